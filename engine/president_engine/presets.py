"""The named games. They are only data: no rule depends on a preset's name."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Final

from president_engine.playing_cards import card
from president_engine.refusals import Reason, Refusal, quoted
from president_engine.rules import (
    Completion,
    FollowCount,
    FollowRank,
    LaterLead,
    RankOrder,
    Revolution,
    Rules,
    check_player_range,
)
from president_engine.typed_text import plain_form


@dataclass(frozen=True, slots=True)
class Preset:
    """A named game: its rules, the numbers of players that it takes, and a title and description to display."""

    name: str
    title: str
    description: str
    min_players: int
    max_players: int
    rules: Rules

    def check_player_count(self, count: int, rules: Rules | None = None) -> None:
        """Raises `Refusal` with `INVALID_PLAYER_COUNT` unless `count` is from `min_players` to `max_players`.

        `rules` are the game's, if they differ from the preset's. With a `hand_size`, it takes two players too.
        """
        check_player_range(self.name, count, self.min_players, self.max_players, rules or self.rules)


_DAIFUGO: Final = Rules(
    jokers=1,
    lone_jokers=True,
    lead_card=card("3D"),
    later_lead=LaterLead.LEAD_CARD,
    pass_locks=True,
    may_top_own=True,
    runs=True,
    suit_lock=True,
    eight_clears=True,
    spade_three_beats_joker=True,
    revolution=Revolution.DEAL,
    vice_exchange_count=1,
)

PRESETS: Final[tuple[Preset, ...]] = (
    Preset(
        name="president",
        title="President",
        description="The Swedish game. All cards are dealt, twos are high, and the last player trades with the first.",
        min_players=3,
        max_players=14,
        rules=Rules(),
    ),
    Preset(
        name="presidentin_koira",
        title="Presidentin koira",
        description="The Finnish President's dog. First win cards in tricks, then be the first to get rid of them.",
        min_players=3,
        max_players=6,
        rules=Rules(
            decks=1,
            jokers=2,
            rank_order=RankOrder.ACE_HIGH,
            collect_phase=True,
            lead_card=card("2S"),
            must_play_lead_card=True,
            later_lead=LaterLead.LEAD_CARD,
            follow_count=FollowCount.AT_LEAST,
            top_rank_clears=True,
            set_limit=5,
            vice_titles=False,
            title_reset_streak=3,
        ),
    ),
    Preset(
        name="daifugo",
        title="Daifugō",
        description="The Japanese game as the UECda computer tournament plays it: runs, suit locks and revolutions.",
        min_players=3,
        max_players=7,
        rules=_DAIFUGO,
    ),
    Preset(
        name="tycoon",
        title="Tycoon",
        description="Two jokers, eights that clear, revolutions, and a president who must win again or fall to last.",
        min_players=3,
        max_players=6,
        rules=Rules(
            jokers=2,
            lone_jokers=True,
            lead_card=card("3D"),
            later_lead=LaterLead.LAST,
            pass_locks=True,
            eight_clears=True,
            spade_three_beats_joker=True,
            revolution=Revolution.DEAL,
            president_falls=True,
            vice_exchange_count=1,
        ),
    ),
    Preset(
        name="dutch",
        title="Dutch President",
        description="A pass lasts the whole trick, twos clear the table, and the last player leads the next deal.",
        min_players=3,
        max_players=6,
        rules=Rules(later_lead=LaterLead.LAST, pass_locks=True, top_rank_clears=True, vice_exchange_count=1),
    ),
    Preset(
        name="french",
        title="French President",
        description="The queen of hearts leads, an equal rank may follow, and going out on a two costs the deal.",
        min_players=3,
        max_players=6,
        rules=Rules(
            lead_card=card("QH"),
            later_lead=LaterLead.LAST,
            follow_rank=FollowRank.EQUAL_OR_HIGHER,
            top_rank_clears=True,
            foul_finish=True,
            vice_exchange_count=1,
        ),
    ),
    Preset(
        name="american",
        title="American President",
        description="An equal rank skips the next player, a two clears, and anyone may jump in to make four of a rank.",
        min_players=3,
        max_players=14,
        rules=Rules(
            follow_rank=FollowRank.EQUAL_SKIPS,
            two_clears=True,
            four_on_table_clears=True,
            completion=Completion.ANY_TIME,
            vice_exchange_count=1,
        ),
    ),
    Preset(
        name="daifugo_party",
        title="Party Daifugō",
        description="Daifugō with the popular local rules: fives skip, sevens give, tens discard and jacks reverse.",
        min_players=3,
        max_players=7,
        rules=replace(
            _DAIFUGO,
            later_lead=LaterLead.LAST,
            may_top_own=False,
            jack_reverses=True,
            skip_rank="5",
            seven_gives=True,
            ten_discards=True,
            foul_finish=True,
            president_falls=True,
        ),
    ),
)
"""Every preset. `preset` finds one by name."""


def preset(name: str, among: Sequence[Preset] = PRESETS) -> Preset:
    """Finds a preset by its name, in any case, with spaces or hyphens for underscores.

    Raises `Refusal` with `UNKNOWN_PRESET` if there is none.

    >>> preset("Presidentin koira").max_players
    6
    """
    wanted = canonical_name(name)
    for each in among:
        if each.name == wanted:
            return each
    known = ", ".join(each.name for each in among)
    raise Refusal(Reason.UNKNOWN_PRESET, f"{quoted(name)} is not a preset: choose one of {known}")


def canonical_name(name: str) -> str:
    return "_".join(plain_form(name).lower().replace("-", " ").replace("ō", "o").split())
