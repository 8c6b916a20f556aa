"""Aliases for protobuf's descriptor types. Its stubs declare a Python and a C class for each, and either may appear."""

from typing import TYPE_CHECKING, TypeAlias

from google.protobuf import descriptor

if TYPE_CHECKING:
    from google._upb import _message as upb

MessageType: TypeAlias = "descriptor.Descriptor | upb.Descriptor"
EnumType: TypeAlias = "descriptor.EnumDescriptor | upb.EnumDescriptor"
Field: TypeAlias = "descriptor.FieldDescriptor | upb.FieldDescriptor"
