"""Reading a request in protobuf's binary form."""

from google.protobuf.message import DecodeError, Message

from president_service import limits
from president_service.errors import ApiError, Fault, malformed


def check_size(size: int) -> None:
    if size > limits.REQUEST_BYTES:
        raise ApiError(Fault.TOO_LARGE, f"a request may be at most {limits.REQUEST_BYTES // 1024} KiB")


def parse(request_type: type[Message], data: bytes) -> Message:
    check_size(len(data))
    try:
        request = request_type.FromString(data)
    except DecodeError:
        raise malformed("the request", f"is not a {request_type.DESCRIPTOR.full_name} in binary form") from None
    # Refuse unknown fields, so that a newer client's house rule is not silently ignored.
    size = request.ByteSize()
    request.DiscardUnknownFields()
    if request.ByteSize() != size:
        raise malformed("the request", "has a field that this server does not know")
    return request
