"""Checks the enum values that callers send."""

from president_bridge.descriptors import EnumType
from president_service.errors import ApiError, malformed


def check_chosen(number: int, enum: EnumType, field: str) -> None:
    """Refuses an unknown value, and UNSPECIFIED."""
    if not number or number not in enum.values_by_number:
        raise not_in_enum(field, enum)


def not_in_enum(field: str, enum: EnumType) -> ApiError:
    return malformed(field, f"must be one of {', '.join(value.name for value in enum.values if value.number)}")
