"""Protobuf's descriptor types. Its type stubs give each a C twin, which is the same thing at run time."""

from typing import TYPE_CHECKING, TypeAlias

from google.protobuf import descriptor

if TYPE_CHECKING:
    from google._upb import _message as upb

MessageType: TypeAlias = "descriptor.Descriptor | upb.Descriptor"
EnumType: TypeAlias = "descriptor.EnumDescriptor | upb.EnumDescriptor"
Field: TypeAlias = "descriptor.FieldDescriptor | upb.FieldDescriptor"
