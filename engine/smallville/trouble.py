"""The GM's Trouble pool."""

from engine.core.dice import Die, pool_of, stepped, without

NAME = "Trouble"
START = (Die.D6, Die.D6)


def steps_back(trouble: tuple[Die, ...]) -> bool:
    """With two dice left, one steps back instead of leaving."""
    return len(trouble) <= len(START)


def removable(trouble: tuple[Die, ...], rolled_one: Die) -> list[Die]:
    """The sizes that a player may take for a Trouble die that rolled 1. A d4 cannot step back."""
    sizes = {die for die in trouble if die <= rolled_one} - ({Die.D4} if steps_back(trouble) else set())
    return sorted(sizes, reverse=True)


def eased(trouble: tuple[Die, ...], die: Die) -> tuple[Die, ...]:
    rest = without(trouble, die, NAME)
    return pool_of((*rest, Die(stepped(die, -1)))) if steps_back(trouble) else rest
