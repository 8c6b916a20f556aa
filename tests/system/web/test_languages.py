"""English, Swedish and Finnish say the same things, and cover all that the server can send."""

import re

import pytest
from playwright.sync_api import expect

from president.v1 import events_pb2, game_pb2, game_service_pb2, moves_pb2, rules_pb2
from president_engine import PRESETS
from president_engine.refusals import Reason
from tests.support.tools import ROOT
from tests.system.web.games import ScriptedGame


def exported(visitor, module, name):
    return visitor.page.evaluate(f"import('/table/{module}.js').then(module => module.{name})")


def values_of(enum):
    return [value.name for value in enum.values if value.number]


def test_every_language_has_the_same_keys_and_values(server, visit):
    ada = visit(server.http_url)
    locales = {code: exported(ada, f"locales/{code}", "default") for code in exported(ada, "i18n", "LANGUAGES")}

    def shape(texts):
        return {key: (type(text), set(re.findall(r"\{(\w+)\}", str(text)))) for key, text in texts.items()}

    assert list(locales) == ["en", "sv", "fi"]
    assert shape(locales["sv"]) == shape(locales["en"]) == shape(locales["fi"])


def test_every_key_in_the_code_and_every_name_in_the_api_has_a_text(server, visit):
    ada = visit(server.http_url)
    source = "".join(path.read_text() for path in (ROOT / "clients/web").rglob("*.js"))
    wanted = set(re.findall(r'\b(?:t|say)\(\s*"([\w.]+)"', source))
    wanted |= {f"preset.{preset.name}{part}" for preset in PRESETS for part in ("", ".about")}
    wanted |= {f"error.{reason}" for reason in Reason if reason != Reason.INVALID_SCRIPTED_DEAL}
    wanted |= {
        f"error.{reason}"
        for reason in [
            "GAME_PAUSED",
            "BANNED",
            "ALREADY_PLAYING",
            "UNKNOWN_QUEUE",
            *re.findall(r'reason: "(\w+)"', source),
        ]
    }
    wanted |= {f"dock.{name}" for name in values_of(moves_pb2.MoveAction.DESCRIPTOR) if not name.endswith("PASS")}
    wanted |= {f"emote.{name}" for name in exported(ada, "watch", "EMOTES")}
    for enum in (rules_pb2.BlindDraw, rules_pb2.FollowCount, rules_pb2.FollowRank, rules_pb2.RankOrder):
        wanted |= {f"help.{name}" for name in values_of(enum.DESCRIPTOR)}
    enums = {
        "bot": game_pb2.BotLevel,
        "phase": game_pb2.Phase,
        "title": game_pb2.Title,
        "end": game_pb2.EndReason,
        "error": game_service_pb2.SeatLoss,
        "report": game_pb2.ReportReason,
        "log": events_pb2.SeatChange,
    }
    wanted |= {f"{group}.{name}" for group, enum in enums.items() for name in values_of(enum.DESCRIPTOR)}

    for option in rules_pb2.Rules.DESCRIPTOR.fields:
        wanted.add(f"option.{option.json_name}")
        if option.enum_type:
            wanted |= {f"option.{option.json_name}.{name}" for name in values_of(option.enum_type)}
    assert wanted - exported(ada, "locales/en", "default").keys() == set()


@pytest.mark.parametrize(
    ("locale", "card", "refusal"),
    [("sv-SE", "hjärter kung", "Det slår inte korten på bordet."), ("fi", "herttakuningas", "Tuo ei voita pöydän")],
)
def test_the_table_speaks_the_language_of_the_browser(server, visit, locale, card, refusal):
    game = ScriptedGame(server, ["4C KH", "5C", "3C 9S"])
    ada = visit(game.invite_link, locale=locale).allow_failed_requests().join("Ada")
    game.move(3, "9S")
    ada.play("4C")
    expect(ada.notice).to_contain_text(refusal)
    expect(ada.card("KH")).to_have_accessible_name(card)


def test_a_chosen_language_outlives_a_reload(server, visit):
    ada = visit(server.http_url, locale="de-DE")
    ada.page.get_by_label("Language").select_option(label="Suomi")
    ada.button("Pelaa heti").wait_for()
    ada.page.reload()
    ada.click("Peliohje")
    expect(ada.page.get_by_role("dialog")).to_contain_text("Pääse eroon korteistasi")
    expect(ada.page.locator("html")).to_have_attribute("lang", "fi")


def test_what_a_newer_server_adds_is_shown_in_its_own_words(server, visit):
    def add_a_preset(route):
        presets = route.fetch().json()["presets"]
        new = presets[0] | {"name": "zheng", "title": "Zheng Shangyou", "rules": {"bombs": True}}
        option = {"name": "bombs", "jsonName": "bombs", "kind": "OPTION_KIND_SWITCH"}
        route.fulfill(json={"presets": [*presets, new], "options": [option]})

    error = {"status": "INVALID_STATE", "message": "no bombs today", "details": [{"reason": "NO_BOMBS"}]}
    ada = visit("about:blank", locale="sv").allow_failed_requests()
    ada.page.route("**/v1/presets", add_a_preset)
    ada.page.route("**/v1/games", lambda route: route.fulfill(status=400, json={"error": error}))
    ada.page.goto(server.http_url)
    ada.set_up().page.locator(".presets").get_by_text("Zheng Shangyou").click()
    ada.page.get_by_text("Husregler").click()
    expect(ada.page.get_by_label("bombs")).to_be_checked()
    ada.page.get_by_label("Ditt namn").fill("Ada")
    ada.click("Dela ut korten")
    expect(ada.notice).to_contain_text("No bombs today")
