"""Which commands belong to one game alone."""

from engine.campaign.settings import Game

_ONLY_FOR = {
    Game.SMALLVILLE: (
        "aid contest detail drive effect growth interfere map odds pathways plot shutdown stepback stepup "
        "stress tagscene test trouble use"
    ),
    Game.SIGNATURE: "action complication heart luck wild wildpool",
}


def is_played(command: str, played: Game) -> bool:
    """Whether a top-level command is of any use where this game is played."""
    return not any(
        played not in (game, Game.BOTH) and command in each.split() for game, each in _ONLY_FOR.items()
    )
