"""The fixed limits. Those that an operator can change are in `settings`."""

from datetime import timedelta
from typing import Final

REQUEST_BYTES: Final = 256 * 1024
REQUEST_OBJECTS: Final = 2_000
REQUEST_VALUES: Final = 20_000
"""The largest request, 100 scripted deals for 14 players, has about 1,500 objects and 14,000 values."""
HEAD_BYTES: Final = 64 * 1024
HEADERS: Final = 200
PIPELINED_REQUESTS: Final = 128
PAGE_BYTES: Final = 1024 * 1024
"""A page of a list ends early once its protobuf encoding is larger than this."""

CALLS: Final = 4000
"""Calls in flight in one process."""
CALL_RATE: Final = 200
"""Calls a second from one address or user. Refusals count and, if strangers may create games, every call but a move."""
CONNECTIONS_BESIDES_STREAMS: Final = 25_000
BUFFERED_BYTES: Final = 32 * 1024 * 1024
"""The total size of unfinished HTTP requests and unread responses in one process."""
LARGE_MESSAGE_BYTES: Final = 48 * 1024
LARGE_MESSAGE_RATE_BYTES: Final = 512 * 1024
"""Bytes a second from one address, counting only messages above LARGE_MESSAGE_BYTES."""

NAME_LENGTH: Final = 64
EXTERNAL_ID_LENGTH: Final = 128
REQUEST_ID_LENGTHS: Final = range(16, 129)
LABELS: Final = 32
LABEL_KEY_LENGTH: Final = 64
LABEL_VALUE_LENGTH: Final = 256
METADATA_BYTES: Final = 1024
POOL_LENGTH: Final = 128
SIGNAL_KIND_LENGTH: Final = 32
SIGNAL_TEXT_LENGTH: Final = 280
SIGNALS: Final = 20
SIGNAL_WINDOW: Final = timedelta(seconds=10)
"""One seat may send SIGNALS in this time."""

DEALS: Final = 100
CARDS: Final = 108
"""The longest list of cards in a request: two decks with their jokers."""
SEAT_CHANGES: Final = 500
"""The most changes to one seat, and the most pauses of one game. With DEALS, this bounds the length of a game's log."""

TURN_TIMEOUT: Final = timedelta(days=7)
START_AFTER: Final = timedelta(days=1)
BOT_DELAY: Final = timedelta(minutes=1)
DEAL_PAUSE: Final = timedelta(minutes=10)
LONG_POLL: Final = timedelta(minutes=1)
