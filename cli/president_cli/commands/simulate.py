"""`president simulate`: many games between bots, offline."""

import json
import os
import secrets
from collections.abc import Iterable

import click
from rich.console import Console
from rich.progress import track

from president_cli.commands.repeats import StrictCommand
from president_cli.house_rules import differences, with_house_rules, written_out
from president_cli.presets_file import read_presets
from president_cli.simulation.matches import Outcome, Simulation, play_matches
from president_cli.simulation.players import BadBot, bot_name, load
from president_cli.simulation.report import as_data, as_table
from president_cli.simulation.standings import tally
from president_engine.game_setup import Setup
from president_engine.presets import PRESETS, Preset, preset
from president_engine.refusals import Refusal
from president_engine.wording import counted


@click.command(cls=StrictCommand, context_settings={"show_default": True})
@click.argument("bots", nargs=-1)
@click.option(
    "--preset",
    "preset_name",
    default="president",
    metavar="NAME",
    help=f"One of {', '.join(each.name for each in PRESETS)}.",
)
@click.option("--presets", type=read_presets, metavar="FILE", help="A TOML file of your own presets.")
@click.option("--rule", "house_rules", multiple=True, metavar="OPTION=VALUE", help="Change a rule. May be repeated.")
@click.option(
    "--games",
    type=click.IntRange(1, 10**9),
    default=1000,
    metavar="N",
    help="Rounded up, so that every bot gets every seat equally often.",
)
@click.option(
    "--deals", type=click.IntRange(1, 100), default=3, metavar="N", help="Deals in a game. The first has no titles."
)
@click.option(
    "--think-ms",
    type=click.IntRange(1, 60_000),
    default=50,
    metavar="N",
    help="CPU time for each move of a search bot.",
)
@click.option("--seed", type=int, metavar="N", show_default="random", help="Repeats an earlier run's shuffles.")
@click.option(
    "--workers", type=click.IntRange(1, 1024), metavar="N", show_default="all cores", help="Processes to play in."
)
@click.option("--json", "as_json", is_flag=True, help="Print JSON instead of a table.")
def simulate(
    bots: tuple[str, ...],
    preset_name: str,
    presets: tuple[Preset, ...] | None,
    house_rules: tuple[str, ...],
    games: int,
    deals: int,
    think_ms: int,
    seed: int | None,
    workers: int | None,
    as_json: bool,
) -> None:
    """Play many games between bots, to compare them or to try a house rule.

    BOTS names a bot for each seat: random, heuristic, search, or your own as module:function. Without any, four
    heuristic bots play.

    \b
    president simulate --rule revolution=deal --rule exchange_count=1
    president simulate search heuristic heuristic --preset daifugo --games 60
    president simulate my_bot:choose heuristic heuristic heuristic
    """
    seed = secrets.randbelow(10**6) if seed is None else seed
    try:
        names = tuple(map(bot_name, " ".join(bots).replace(",", " ").split())) or ("heuristic",) * 4
        for name in names:
            load(name, think_ms / 1000)
        chosen = preset(preset_name, presets or PRESETS)
        in_force = with_house_rules(chosen.rules, house_rules)
        chosen.check_player_count(len(names), in_force)
        simulation = Simulation(Setup(in_force, len(names), deals), names, games, seed, think_ms / 1000)
        standings = tally(simulation, _with_progress(simulation, workers or _core_count()))
    except (Refusal, BadBot) as error:
        raise click.ClickException(str(error)) from None

    if as_json:
        run = {
            "preset": chosen.name,
            "rules": written_out(in_force),
            "bots": names,
            "games": simulation.game_count,
            "deals": deals,
            "think_ms": think_ms,
            "seed": seed,
        }
        click.echo(json.dumps(run | as_data(standings), indent=2))
        return
    click.echo(", ".join([chosen.name, *differences(in_force, chosen.rules)]))
    length = f"{counted(simulation.game_count, 'game')} of {counted(deals, 'deal')}"
    click.echo(f"{len(names)} players, {length}, seed {seed}\n")
    Console().print(as_table(standings, len(names)))


def _with_progress(simulation: Simulation, workers: int) -> Iterable[list[Outcome]]:
    console, matches = Console(stderr=True), play_matches(simulation, workers)
    count = simulation.match_count
    return track(matches, "Playing", count, console=console, transient=True, disable=not console.is_terminal)


def _core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
