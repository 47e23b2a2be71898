"""What one seat sees, and what a page or a bot can work out from that."""

from springtable.games.rawhide import legal
from springtable.games.rawhide.land import Area, Land, new_enclosures
from springtable.games.rawhide.pieces import Drive, Herd, Position
from springtable.games.rawhide.upkeep import entered


class View(Position, frozen=True, kw_only=True):
    land: Land
    seat: int | None
    target: int
    max_rounds: int
    hand: tuple[int, ...]
    unplayed: tuple[tuple[int, ...], ...]  # every hand, once the game is over

    @property
    def round(self) -> int:
        return min(self.turns // len(self.ranches) + 1, self.max_rounds)

    @property
    def just_enclosed(self) -> Area:
        if self.built is None:
            return Area()
        return Area().union(*new_enclosures(self.land, self.barriers, self.built))

    @property
    def enclosed(self) -> Area:
        """Every place that lies in an enclosure."""
        barriers = self.barriers
        return Area().union(*(a for b in barriers for a in new_enclosures(self.land, barriers, b)))

    def would_enclose(self, border: int) -> bool:
        return bool(new_enclosures(self.land, self.barriers | {border}, border))

    def herd_after(self, step: Drive) -> Herd:
        assert self.ranch.herd
        place = self.land.places[step.to]
        return entered(self.ranch.herd, step.to, place, step.to in self.grass, step.forfeit)

    def gatekeeper(self, step: Drive) -> int | None:
        return legal.gatekeeper(self.land, self, step)


def headline(view: View) -> str:
    mover = f"{{{view.mover}}}"
    match view.phase:
        case "over" if len(view.richest) == 1:
            return f"{{{view.richest[0]}}} is cattle baron!"
        case "over":
            return "The richest share the win" if view.richest else "Nobody sold a cow"
        case "beef" | "lots":
            return "Everyone: who ate beef last?"
        case "act" | "draw":
            return f"{mover} has the reins"
        case "gate":
            return f"{mover} earns a gate"
        case "bloom":
            return f"{mover} grows grass"
        case "permit":
            assert view.asking
            return f"Will {{{view.gatekeeper(view.asking)}}} open up?"
    return "The cards are being dealt"
