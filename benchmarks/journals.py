"""Journals that hold a year of games. They are large, so they are kept for the next run."""

import shutil
import time
from contextlib import closing
from datetime import date
from functools import partial
from pathlib import Path
from random import Random

from benchmarks.stage import KEPT
from springtable.match import Journal, Match, Tempo
from springtable.rules.catalog import GameClass, installed_games
from springtable.rules.playthrough import Playthrough

YEAR_S = 365 * 24 * 3600


def year_of_games(games: int) -> Path:
    """A data folder. It is made again each month, before its host begins to forget names."""
    folder = KEPT / f"games-{games}-{date.today():%Y-%m}"
    if not folder.exists():
        for stale in KEPT.glob(f"games-{games}-*"):
            shutil.rmtree(stale)
        draft = folder.with_suffix(".draft")
        _fill(draft, games)
        draft.rename(folder)
    return folder


def _fill(folder: Path, games: int) -> None:
    """Copies of one whole game of each kind. They go in turn, so any two journals begin alike."""
    with closing(Journal(folder)) as journal:
        with journal.transaction() as db:
            db.execute("PRAGMA journal_mode = OFF")  # or every byte would be written twice
            db.execute("PRAGMA synchronous = OFF")
        models = [_play(journal, game) for game in installed_games().values()]
        with journal.transaction() as db:
            for n in range(len(models), games):
                began, model = time.time() - YEAR_S * (1 - n / games), models[n % len(models)]
                id = db.execute(
                    "INSERT INTO games SELECT NULL, game, rules, setup, names, position, result,"
                    " ?, ? + 900, bots, stopped, day, named FROM games WHERE id = ?",
                    [began, began, model],
                ).lastrowid
                db.execute(
                    "INSERT INTO moves SELECT ?, n, entry FROM moves WHERE game = ?", [id, model]
                )
            db.execute("DELETE FROM tallies")
            db.execute(
                "INSERT INTO tallies SELECT span, starting, chart, bar, count(*) FROM tallied"
                " GROUP BY 1, 2, 3, 4"
            )
        with journal.transaction() as db:
            db.execute("PRAGMA synchronous = FULL")
            db.execute("PRAGMA journal_mode = WAL")  # which waits for the disk to take it all


def _play(journal: Journal, game: GameClass) -> int:
    """Bots play it, and it is recorded as if the first were a person."""
    seats = range(game.min_players)
    start = Playthrough.start(game.new(len(seats)))
    id = journal.new_game(start, [f"Player {seat + 1}" for seat in seats], seats[1:])
    bots = dict.fromkeys(seats, game.smart_move)
    match = Match(start, bots, partial(journal.add_move, id), Tempo(Random(1), 0), 0)
    while not match.play.result:
        match.step(match.deadline)
    return id
