"""Protobuf's descriptor types. Its stubs also give each a private C twin, which `Any` stands in for."""

from typing import Any, TypeAlias

from google.protobuf.descriptor import Descriptor, EnumDescriptor, FieldDescriptor

MessageType: TypeAlias = Descriptor | Any
EnumType: TypeAlias = EnumDescriptor | Any
Field: TypeAlias = FieldDescriptor | Any
