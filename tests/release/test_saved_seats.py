"""The terminal's saved seats. The web table's need a browser, and are in `tests/system/web`."""

from president_cli.terminal import seats

SAVED_BY_0_1_0 = (
    '{"server": {"address": "127.0.0.1:19028", "tls": false, "tls_ca": ""}, "game_id": "GA9KPZS1K4WA", '
    '"name": "Bot 4", "token": "player_FWKhz5qZ6z9sl-fQKOAXEGt6CQUBpRkt", '
    '"host_token": "host_OSSDzVvXrSaM7wc8bKWHfmH7"}'
)


def test_a_seat_that_the_release_saved_is_found_and_can_be_forgotten(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    file = tmp_path / "president/seats/5f0db7f80ad593fa.json"
    file.parent.mkdir(parents=True)
    file.write_text(SAVED_BY_0_1_0)

    ((_, seat),) = seats.saved_seats()
    assert (seat.server.address, seat.game_id) == ("127.0.0.1:19028", "GA9KPZS1K4WA")
    assert (seat.token, seat.host_token) == ("player_FWKhz5qZ6z9sl-fQKOAXEGt6CQUBpRkt", "host_OSSDzVvXrSaM7wc8bKWHfmH7")
    seats.forget(seat)
    assert not file.exists()
