import pytest

from president_engine import JOKER, Refusal, card, card_name, card_names, cards, preset


@pytest.mark.parametrize("typed", ["10H", "10h", "TH", "th", "♥10", "♥️10", "10♥", "10♡", "h10", "HT", " 10H\n", "10 ♥"])
def test_a_card_is_read_as_people_type_it(typed):
    assert card_name(card(typed)) == "10H"


@pytest.mark.parametrize(
    "typed", ["１０Ｈ", "１０ｈ", "10\xa0H", "10\u3000♥", "\u200e10H", "\ufeff10\u200bH"], ids=ascii
)
def test_a_card_is_read_as_it_is_pasted(typed):
    assert card_name(card(typed)) == "10H"


@pytest.mark.parametrize("typed", ["daifugo\u0304", "ＤＡＩＦＵＧＯ", "\u200edaifugo\xa0"], ids=ascii)
def test_a_presets_name_is_read_as_it_is_pasted(typed):
    assert preset(typed).name == "daifugo"


@pytest.mark.parametrize("typed", ["JK", "jk", "joker", "Joker", "🃏"])
def test_a_joker_is_read_as_people_type_it(typed):
    assert card(typed) == JOKER


def test_the_stored_codes_are_fixed():
    assert cards("2C 2D 2H 2S 3C 10H AS JK") == (0, 1, 2, 3, 4, 34, 51, 52)


def test_every_name_reads_back():
    assert [card(name) for name in card_names(range(53))] == list(range(53))


def test_cards_are_separated_by_spaces_or_commas():
    assert card_names(cards("7h, 7s  joker")) == card_names(cards("７Ｈ，７Ｓ、ＪＫ")) == ["7H", "7S", "JK"]


@pytest.mark.parametrize("typed", ["", "1H", "11H", "7", "H", "7X", "7HH", "KJ", "7H 7S"])
def test_an_unknown_card_is_refused_and_quoted(typed):
    with pytest.raises(Refusal) as refused:
        card(typed)
    assert refused.value.reason == "UNKNOWN_CARD"
    assert refused.value.message.startswith(f"{typed!r} is not a card")


def test_a_long_or_unprintable_card_is_quoted_short_and_harmless():
    with pytest.raises(Refusal) as refused:
        card("\x1b[2J\n" + "x" * 10_000)
    assert len(refused.value.message) < 150
    assert refused.value.message.isprintable()


@pytest.mark.parametrize("code", [-1, 53])
def test_a_code_outside_the_deck_has_no_name(code):
    with pytest.raises(Refusal, match="not the code of a card"):
        card_name(code)
