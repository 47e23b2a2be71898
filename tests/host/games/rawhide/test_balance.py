"""Rawhide's balance targets: a slice here, and all 1,000 games under `make soak`."""

from collections import Counter

import pytest

from springtable.games.rawhide import Rawhide
from springtable.rules.catalog import random_move
from tests.support.bots import events_of, fair_balance, play


@pytest.mark.parametrize("players", [2, 3, 4])
def test_smart_bots_make_a_fortune_in_about_four_drives_and_use_every_action(players):
    game, kinds, winning_sales = Rawhide.new(players), Counter(), 0
    for seed in range(12):
        played = play(game, seed)
        events = events_of(played)
        kinds.update(event.kind for event in events)
        winning_sales += sum(
            e.kind == "sold" and e.facts["seat"] in played.result.winners for e in events
        )
    assert kinds["fortune"] == 12
    assert 3 <= winning_sales / 12 <= 4.5
    assert {"built", "hung", "bloomed", "allowed", "refused", "starved"} <= set(kinds)


@pytest.mark.parametrize("players", [2, 3, 4])
def test_a_smart_bot_beats_random_ones(players):
    game, wins = Rawhide.new(players), 0
    for seed in range(8):
        bots = dict.fromkeys(range(players), random_move) | {seed % players: game.smart_move}
        wins += play(game, seed, bots).result.winners == (seed % players,)
    assert wins >= 7


@pytest.mark.soak
@pytest.mark.timeout(1800)
@pytest.mark.parametrize("length", ["full", "short"])
@pytest.mark.parametrize("players", [2, 3, 4])
def test_a_thousand_games_meet_every_target(players, length):
    balance = fair_balance(Rawhide, players, length=length)
    assert balance.smart_bot >= 1.5
    assert balance.minutes == pytest.approx(Rawhide.minutes[length], abs=3)
