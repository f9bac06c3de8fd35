"""The GM's Trouble pool."""

from engine.core.dice import Die, make_pool, remove_die, step_rating

NAME = "Trouble"
START = (Die.D6, Die.D6)


def is_at_minimum(trouble: tuple[Die, ...]) -> bool:
    """Whether Trouble is down to two dice, so that one steps back instead of leaving."""
    return len(trouble) <= len(START)


def list_removable(trouble: tuple[Die, ...], rolled_one: Die) -> list[Die]:
    """Lists the sizes of die that a player may take from Trouble when a die of size `rolled_one` shows a 1.

    With only two dice left, one steps back instead of leaving, which a d4 cannot do.
    """
    sizes = {die for die in trouble if die <= rolled_one} - ({Die.D4} if is_at_minimum(trouble) else set())
    return sorted(sizes, reverse=True)


def remove_or_step_back(trouble: tuple[Die, ...], die: Die) -> tuple[Die, ...]:
    rest = remove_die(trouble, die, NAME)
    return make_pool((*rest, Die(step_rating(die, -1)))) if is_at_minimum(trouble) else rest
