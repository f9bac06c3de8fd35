"""Which commands belong to one game alone."""

from engine.campaign.settings import Game

_ONLY_FOR = {
    Game.SMALLVILLE: (
        "aid, contest, detail, drive, effect, growth, interfere, map, odds, pathways, plot, season prep, "
        "shutdown, stepback, stepup, stress, tagscene, test, trouble, use"
    ),
    Game.SIGNATURE: "action, complication, heart, luck, wild, wildpool",
}


def is_played(command: str, played: Game) -> bool:
    """Whether a command, such as "map" or "season prep", applies to a campaign that plays this game."""
    unplayed = (each.split(", ") for game, each in _ONLY_FOR.items() if played not in (game, Game.BOTH))
    return not any(command in commands or command.partition(" ")[0] in commands for commands in unplayed)
