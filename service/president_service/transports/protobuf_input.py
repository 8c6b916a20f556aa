"""Reading a request in protobuf's binary form, and the limits on a request in any form."""

from google.protobuf.message import DecodeError, Message

from president_service import limits
from president_service.errors import Fault, malformed
from president_service.limits.refusals import limited, too_large


def check_size(size: int) -> None:
    if size > limits.REQUEST_BYTES:
        raise too_large()


def check_counts(objects: int, values: int) -> None:
    """Size alone does not bound the work: 256 KiB holds over 100,000 empty messages."""
    if objects > limits.REQUEST_OBJECTS or values > limits.REQUEST_VALUES:
        most = f"at most {limits.REQUEST_VALUES} values and {limits.REQUEST_OBJECTS} objects, nested ones included"
        message = f"the request has more values than any call takes: it may have {most}"
        raise limited("request_values", message, reason=Fault.MALFORMED_REQUEST)


def parse(request_type: type[Message], data: bytes) -> Message:
    check_size(len(data))
    try:
        request = request_type.FromString(data)
    except DecodeError:
        raise malformed("the request", f"is not a {request_type.DESCRIPTOR.full_name} in binary form") from None
    # Each value takes at least a byte, so a short request needs no count.
    if len(data) > limits.REQUEST_OBJECTS:
        _count_values(request)
    # Refuse unknown fields, so that a newer client's house rule is not silently ignored.
    size = request.ByteSize()
    request.DiscardUnknownFields()
    if request.ByteSize() != size:
        raise malformed("the request", "has a field that this server does not know")
    return request


def _count_values(request: Message) -> None:
    messages, values = [request], 0
    for message in messages:
        for field, value in message.ListFields():
            items = value if field.is_repeated else [value]
            values += len(items)
            if field.message_type and not field.message_type.GetOptions().map_entry:
                messages += items[: limits.REQUEST_OBJECTS]
            check_counts(len(messages), values)
