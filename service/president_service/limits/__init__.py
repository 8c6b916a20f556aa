"""The fixed limits, and in this package's modules all that enforces them. An operator's limits are in `settings`."""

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
CONNECTIONS_BESIDES_STREAMS: Final = 25_000
BUFFERED_BYTES: Final = 32 * 1024 * 1024
"""In one process, the total of unfinished HTTP requests and unread answers, and also that of large messages in use."""
SMALL_MESSAGE_BYTES: Final = 16 * 1024
"""A larger message counts towards BUFFERED_BYTES."""
LOOP_PERCENT: Final = 25
RATE_BYTES: Final = 2 * 1024 * 1024
"""A caller may use that much of a process's time, or this much a second received, sent and stored, or a mix."""
WAITING_CALLS: Final = 200
TURN_WAIT: Final = timedelta(seconds=5)
"""So many calls of a caller who is past that share may wait, for so long."""

PERSON_LISTED: Final = 3
PERSON_LOBBIES: Final = 50
PERSON_GAMES: Final = 200
"""Games that are not over, whether created or joined. Abandoned ones count until they expire."""
PERSON_STORED_BYTES: Final = 32 * 1024 * 1024
ADDRESS_LISTED: Final = 50
ADDRESS_LOBBIES: Final = 1000
ADDRESS_GAMES: Final = 2000
ADDRESS_STORED_BYTES: Final = 128 * 1024 * 1024
GAME_BYTES: Final = 64 * 1024
"""For `--create-rate`, a game counts once more each time that it has stored this much. A usual one stores half."""
LARGE_GAME_BYTES: Final = 2 * GAME_BYTES
"""A game cannot grow past this while its payer is at the cap on stored bytes, or the store is nearly full."""
STORE_PERCENT: Final = 90
"""Of Redis's `maxmemory`. The rest is kept for the moves of running games."""

NAME_LENGTH: Final = 64
EXTERNAL_ID_LENGTH: Final = 255
REQUEST_ID_LENGTHS: Final = range(16, 129)
LABELS: Final = 32
LABEL_KEY_LENGTH: Final = 64
LABEL_VALUE_LENGTH: Final = 256
METADATA_BYTES: Final = 1024
POOL_LENGTH: Final = 128
AVOID: Final = 200
NOTE_LENGTH: Final = 500
SIGNAL_KIND_LENGTH: Final = 32
SIGNAL_TEXT_LENGTH: Final = 280
SIGNALS: Final = 20
SIGNAL_WINDOW: Final = timedelta(seconds=10)
"""One seat may send SIGNALS in this time."""

DEALS: Final = 100
CARDS: Final = 108
"""The longest list of cards in a request: two decks with their jokers."""
SEAT_CHANGES: Final = 500
"""The most changes by a player to their seat, and the most pauses of a game. A host may make twice as many."""
PERSON_STAYS: Final = 50
ADDRESS_STAYS: Final = 150
STAYS: Final = 1000
"""How often a game may be joined: by one person, from one address, and in all."""

TURN_TIMEOUT: Final = timedelta(days=7)
START_AFTER: Final = timedelta(days=1)
BOT_DELAY: Final = timedelta(minutes=1)
DEAL_PAUSE: Final = timedelta(minutes=10)
LONG_POLL: Final = timedelta(minutes=1)
