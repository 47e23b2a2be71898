"""Flags, arguments and game options."""

import pytest

from propd.table import shipped_table
from propd.wire.ports import free_port

pytestmark = pytest.mark.xdist_group("capped")

HUGE = "9" * 5000
LONG = "x" * 100_000
JACK = shipped_table("jack")

# The command, with {} for what is tried; values past the limit; and what the refusal names.
FLAGS = [
    ("springtable host HOST --port {}", [65536, -1, HUGE], "--port"),
    ("springtable host HOST --port 0 --pace {}", [10.1, "inf", "nan"], "--pace"),
    ("springtable host HOST --port 0 --table-id {}", ["t" * 33, LONG], "up to 32"),
    ("springtable torture --seeds {}", [0, 10**9 + 1], "--seeds"),
    ("springtable torture --jobs {}", [0, 257], "--jobs"),
    ("springtable selfplay teddy --games {}", [0, HUGE], "--games"),
    ("springtable selfplay teddy --option max_turns={}", [HUGE, "[" * 100_000], "max_turns"),
    ("propd sim --table JACK --broker BROKER --port {}", [0, 65536], "--port"),
    ("propd safe --table JACK --sim 127.0.0.1:{}", [65536, HUGE], "--sim"),
    ("propd send {} crank --broker BROKER", ["j" * 33, LONG], "up to 32"),
    ("propd send jack crank --broker BROKER --wait {}", [-1], "--wait"),
    ("propd send jack crank --broker mqtt://127.0.0.1:{}", [65536, HUGE], "port is not valid"),
    ("propd send jack crank --broker mqtt://{}@PLACE", [LONG], "user"),
    ("setup install --port {}", [1023, 65536, HUGE], "1024 to 65535"),
    ("setup install --hotspot {}", ["w" * 33, LONG], "1 to 32 bytes"),
    ("setup add-table {} folder", ["t" * 33, LONG], "up to 32"),
]


def tried(line, values, names):
    """Typer checks a range, and is slow to draw its error. The quick cases are our own checks."""
    is_ours = line.startswith("setup") or names in ("max_turns", "--sim", "user")
    return pytest.param(line, values, names, id=line, marks=() if is_ours else pytest.mark.soak)


@pytest.mark.parametrize(("line", "values", "names"), [tried(*flag) for flag in FLAGS])
def test_a_flag_past_its_limit(capped, tmp_path, line, values, names):
    place = f"127.0.0.1:{free_port()}"
    host = ["--broker", f"mqtt://{place}", "--bind", "127.0.0.1", "--data", tmp_path / "data"]
    stands_for = {"HOST": host, "JACK": [JACK], "BROKER": [f"mqtt://{place}"]}
    for value in values:
        words = [word.format(value).replace("PLACE", place) for word in line.split()]
        argv = [part for word in words for part in stands_for.get(word, [word])]
        assert capped(*argv).is_refusal(names)
    assert not any(tmp_path.iterdir())


def test_a_password_too_long_for_mqtt(capped):
    argv = ["send", "jack", "crank", "--broker", f"mqtt://ada@127.0.0.1:{free_port()}"]
    ending = capped("propd", *argv, env={"SPRINGTABLE_MQTT_PASSWORD": LONG})
    assert ending.is_refusal("SPRINGTABLE_MQTT_PASSWORD")


PLAYERS = {
    "teddy": (4, 4),
    "jungle": (3, 6),
    "vampires": (5, 5),
    "frienemies": (3, 5),
    "rawhide": (2, 4),
    "alliances": (2, 8),
    "enemies": (4, 8),
    "friends": (4, 12),
}
OPTIONS = [
    ("teddy", "max_turns", 10_000),
    ("jungle", "max_turns", 2000),
    ("frienemies", "max_rounds", 200),
    ("rawhide", "max_rounds", 1000),
    ("enemies", "max_cards", 500),
    ("friends", "max_cards", 500),
]


@pytest.mark.soak
@pytest.mark.parametrize("game", PLAYERS)
def test_the_number_of_players(capped, game):
    fewest, most = PLAYERS[game]
    play = ["springtable", "selfplay", game, "--players"]
    assert capped(*play, most, cpu_s=60).code == 0
    for players in (fewest - 1, most + 1, 10**12):
        assert capped(*play, players).is_refusal("players")


@pytest.mark.soak
@pytest.mark.parametrize(("game", "option", "most"), OPTIONS)
def test_a_games_length(capped, game, option, most):
    play = ["springtable", "selfplay", game, "--option"]
    assert capped(*play, f"{option}={most}", cpu_s=60).code == 0
    for value in (0, most + 1, 10**30):
        assert capped(*play, f"{option}={value}").is_refusal(option)
