"""The headline."""

from springtable.games.alliances.pieces import TEAMS, View


def headline(view: View) -> str:
    match view.phase:
        case "over" if len(view.winning_teams) > 1:
            return f"{len(view.winning_teams)} teams share the ship"
        case "over":
            return f"The {TEAMS[view.winning_teams[0]]} are rescued!"
        case "draw":
            return f"{{{view.mover}}} picks up a card"
        case "play":
            return f"{{{view.mover}}} plays a card"
        case "steal":
            return f"{{{view.mover}}} tries a steal"
        case "trim" if len(view.trimming) > 1:
            return f"{len(view.trimming)} players must discard"
        case "trim":
            return f"{{{view.trimming[0]}}} must discard"
        case "shuffle":
            return "Shuffling the piles"
        case "deal" if view.trophies:
            return f"A challenge to the {TEAMS[view.trophies[-1].team]}!"
    return "Washed ashore: find your team"
