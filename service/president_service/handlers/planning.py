"""Checks a request for a new game, and turns it into the plan that the lobby creates it from."""

from datetime import timedelta
from typing import Final

from president.v1 import game_service_pb2 as pb
from president.v1.game_pb2 import (
    PLAYER_KIND_OPEN,
    PLAYER_KIND_PERSON,
    REMATCH_AT_ONCE,
    REMATCH_BY_CONSENT,
    Game,
    Rematch,
)
from president_engine.game_setup import Setup
from president_engine.moves import Player
from president_engine.presets import preset
from president_engine.refusals import Reason
from president_service import limits
from president_service.auth.caller import Caller
from president_service.auth.permissions import require_key_for
from president_service.convert.moves import scripted_deal_from_proto
from president_service.convert.rules import checked_rules, rules_to_store
from president_service.convert.state import script_to_proto
from president_service.errors import ApiError, malformed, not_allowed
from president_service.game import seats
from president_service.handlers import fields
from president_service.limits.accounts import payer_of
from president_service.schema.store_pb2 import Occupant, Seat, Snapshot
from president_service.settings import Settings

_DEFAULT_DEALS: Final = 3
_BOT_DELAY: Final = timedelta(seconds=0.6)
_BOT_DELAYS_IN_A_PAUSE: Final = 4


def plan_game(caller: Caller, settings: Settings, request: pb.CreateGameRequest) -> Snapshot:
    presets = settings.presets
    chosen = preset(request.preset, presets) if request.preset.strip() else presets[0]
    rules = checked_rules(request.rules, chosen.rules)
    chosen.check_player_count(len(request.players), rules)
    usual_deals = limits.DEALS if request.target_points else max(_DEFAULT_DEALS, len(request.scripted_deals))
    deal_count = request.deal_count or usual_deals
    if not 1 <= deal_count <= limits.DEALS:
        raise malformed("deal_count", f"must be from 1 to {limits.DEALS}, not {deal_count}")
    if len(request.scripted_deals) > limits.DEALS:
        raise ApiError(Reason.INVALID_SCRIPTED_DEAL, f"there may be at most {limits.DEALS} scripted deals")
    scripts = tuple(map(scripted_deal_from_proto, request.scripted_deals))
    setup = Setup(rules, len(request.players), deal_count, scripts, tuple(request.place_points), request.target_points)
    shared = Game(
        preset=chosen.name,
        rules=rules_to_store(rules),
        deal_count=deal_count,
        place_points=setup.place_points,
        target_points=setup.target_points,
        scripted=bool(scripts),
        allow_spectators=request.allow_spectators if request.HasField("allow_spectators") else not caller.has_key,
    )
    _set_pace(request, shared)
    _set_policies(caller, request, shared)
    shared.feed_turns |= settings.feed_turns
    plan = Snapshot(
        shared=shared,
        seats=[_seat(caller, player, entry) for player, entry in enumerate(request.players, 1)],
        scripts=map(script_to_proto, scripts),
        labels=_labels(caller, request),
        among_strangers=request.listed,
    )
    for player, entry in enumerate(request.players, 1):
        if plan.seats[player - 1].kind == PLAYER_KIND_PERSON:
            at = f"players[{player - 1}]."
            occupant = person(caller, entry, "" if plan.occupants else caller.user, at)
            require_name(occupant, at)
            if occupant.person and any(each.person == occupant.person for each in plan.occupants):
                raise malformed(f"{at}external_id", "is in an earlier seat too, but a person may have only one")
            occupant.player = player
            plan.occupants.append(occupant)
    return plan


def person(
    caller: Caller, entry: pb.NewPlayer | pb.JoinGameRequest | pb.QuickJoinRequest, user: str, at: str = ""
) -> Occupant:
    """It may lack a name, and lacks its `person_id`. `at` starts the field names in errors, as in `players[0].`."""
    if entry.external_id:
        require_key_for(f"{at}external_id", caller)
    external_id = user or fields.text(entry.external_id, f"{at}external_id", limits.EXTERNAL_ID_LENGTH)
    return Occupant(
        name=entry.name and fields.name(entry.name, f"{at}name"),
        metadata=fields.metadata(entry.metadata, f"{at}metadata"),
        person=external_id,
        address="" if caller.is_user else payer_of(caller),
    )


def require_name(occupant: Occupant, at: str = "") -> None:
    fields.name(occupant.name, f"{at}name")


def _set_pace(request: pb.CreateGameRequest, shared: Game) -> None:
    if turn_timeout := fields.duration(request.turn_timeout, "turn_timeout", limits.TURN_TIMEOUT):
        shared.turn_timeout.FromTimedelta(turn_timeout)
    if away_timeout := fields.duration(request.away_turn_timeout, "away_turn_timeout", limits.TURN_TIMEOUT):
        if not turn_timeout:
            raise malformed("away_turn_timeout", "needs a turn_timeout")
        shared.away_turn_timeout.FromTimedelta(away_timeout)
    bot_delay = _BOT_DELAY
    if request.HasField("bot_delay"):
        bot_delay = fields.duration(request.bot_delay, "bot_delay", limits.BOT_DELAY)
    deal_pause = _BOT_DELAYS_IN_A_PAUSE * bot_delay
    if request.HasField("deal_pause"):
        deal_pause = fields.duration(request.deal_pause, "deal_pause", limits.DEAL_PAUSE)
    shared.bot_delay.FromTimedelta(bot_delay)
    shared.deal_pause.FromTimedelta(deal_pause)


def _set_policies(caller: Caller, request: pb.CreateGameRequest, shared: Game) -> None:
    fill_with = fields.bot_level(request.fill_with, "fill_with")
    if request.HasField("start_after"):
        shared.start_after.FromTimedelta(fields.duration(request.start_after, "start_after", limits.START_AFTER))
    shared.fill_with = fill_with if request.HasField("start_after") else request.fill_with
    if request.listed and request.scripted_deals:
        raise malformed("listed", "cannot be set with scripted_deals, whose cards the creator knows")
    if request.listed and not caller.has_key and sum(bool(p.name and not p.bot) for p in request.players) > 1:
        raise not_allowed("without an API key, a `listed` game may name only one person")
    fields.in_enum(request.rematch, Rematch.DESCRIPTOR, "rematch")
    fields.not_negative(request.forfeit_after, "forfeit_after")
    shared.listed, shared.hold, shared.forfeit_after = request.listed, request.hold, request.forfeit_after
    shared.allow_late_join = request.allow_late_join
    shared.auto_pass = request.auto_pass
    shared.allow_signals = request.allow_signals if request.HasField("allow_signals") else not caller.has_key
    shared.rematch = request.rematch or REMATCH_AT_ONCE
    if request.listed and shared.rematch == REMATCH_AT_ONCE:
        shared.rematch = REMATCH_BY_CONSENT
    shared.end_when_abandoned = request.end_when_abandoned
    shared.allow_hints = request.allow_hints or not request.HasField("allow_hints")
    shared.allow_autoplay = request.allow_autoplay or not request.HasField("allow_autoplay")
    if request.feed_turns:
        require_key_for("feed_turns", caller)
    shared.feed_turns = request.feed_turns


def _seat(caller: Caller, player: Player, entry: pb.NewPlayer) -> Seat:
    at = f"players[{player - 1}]."
    if entry.bot:
        if entry.external_id:
            require_key_for(f"{at}external_id", caller)
            raise malformed(f"{at}external_id", "is for people, but this seat is a bot")
        name = entry.name and fields.name(entry.name, f"{at}name")
        seat = seats.bot(player, fields.bot_level(entry.bot, f"{at}bot"), name)
        seat.metadata.update(fields.metadata(entry.metadata, f"{at}metadata"))
        return seat
    return Seat(kind=PLAYER_KIND_PERSON if entry.name or entry.external_id or entry.metadata else PLAYER_KIND_OPEN)


def _labels(caller: Caller, request: pb.CreateGameRequest) -> dict[str, str]:
    if request.labels:
        require_key_for("labels", caller)
    if len(request.labels) > limits.LABELS:
        raise malformed("labels", f"has {len(request.labels)} entries, but may have at most {limits.LABELS}")
    for key, value in request.labels.items():
        if not key or "=" in key:
            raise malformed("labels", "cannot have a key that is empty or holds '='")
        fields.text(key, "a key of labels", limits.LABEL_KEY_LENGTH)
        fields.text(value, "a value of labels", limits.LABEL_VALUE_LENGTH)
    return dict(request.labels)
