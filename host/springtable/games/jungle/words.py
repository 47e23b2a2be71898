"""How figurines and positions are spoken of."""

from collections.abc import Sequence

from springtable.games.jungle.content import Figurine
from springtable.games.jungle.pieces import View
from springtable.rules.words import counted, listed, names


def things(figurines: Sequence[Figurine]) -> str:
    def phrase(figurine: Figurine) -> str:
        if figurine not in ("treasure", "trap"):
            return f"the {figurine.replace('_', ' ')}"
        count = figurines.count(figurine)
        return f"a {figurine}" if count == 1 else counted(count, figurine)

    return listed([phrase(figurine) for figurine in dict.fromkeys(figurines)]) or "nothing"


def headline(view: View) -> str:
    turn, digger = view.turn, f"{{{view.turn.digger}}}"
    lot = things([view.lot.artifact]) if view.lot else ""
    match view.phase:
        case "over" if len(view.richest) > 1:
            return f"{len(view.richest)} explorers share the win"
        case "over":
            return f"{names(view.richest)} wins!"
        case "lots":
            return "The expedition sets out"
        case "stir" | "ask" if not turn.asked:
            return f"{digger} goes before the council"
        case "vote":
            return f"May {digger} dig {('once', 'twice', '3 times', '4 times')[turn.asked - 1]}?"
        case "mask":
            return f"{names(view.undecided)} has the last word"
        case "verdict":
            return "Permission granted" if turn.granted else "Permission denied"
        case "haul":
            return f"{{{view.clerk}}} names the haul"
        case "check":
            return f"Is {{{view.clerk}}} right?"
        case "onward":
            return f"Will {digger} dig on?"
        case "payout":
            return f"{digger} is trapped!" if turn.trapped else f"{digger} returns to camp"
        case "return":
            return f"{digger} must put it back"
        case "value":
            return f"{digger} prices {lot}"
        case "bid":
            return f"Who will buy {lot}?"
        case "sale":
            return "No sale" if view.lot and view.lot.owner == turn.digger else "Sold!"
    return f"{digger} digs: {len(turn.hauls) + (view.phase != 'found')} of {turn.asked}"
