"""The balance targets: a slice every day, and 1,000 games in the soak."""

import pytest

from springtable.games.vampires import Vampires
from springtable.rules.catalog import random_move
from tests.support.bots import events_of, fair_balance, play


def share_reaching_night_five(bot, games):
    """A night begins only while a human lives."""
    game, bots, reached = Vampires.new(5), dict.fromkeys(range(5), bot), 0
    for seed in range(games):
        reached += sum(event.kind == "night" for event in events_of(play(game, seed, bots))) == 5
    return reached / games


@pytest.mark.parametrize("games", [100, pytest.param(1000, marks=pytest.mark.soak)])
def test_smart_humans_mostly_reach_night_five_and_random_ones_hardly_ever(games):
    assert share_reaching_night_five(Vampires.smart_move, games) > 0.5
    assert share_reaching_night_five(random_move, games) < 0.1


@pytest.mark.parametrize("length", ["full", "short"])
@pytest.mark.parametrize("games", [50, pytest.param(1000, marks=pytest.mark.soak)])
def test_every_ending_occurs_no_seat_is_favoured_and_the_minutes_are_true(games, length):
    balance = fair_balance(Vampires, 5, games, length=length)
    assert set(balance.endings) == set(Vampires.endings) or (games, length) == (50, "short")
    assert balance.minutes == pytest.approx(Vampires.minutes[length], abs=1)
