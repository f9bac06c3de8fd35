"""The GM's Trouble pool."""

from engine.core.dice import Die, make_pool, remove_die, step_rating

NAME = "Trouble"
START = (Die.D6, Die.D6)


def is_at_minimum(trouble: tuple[Die, ...]) -> bool:
    """Whether Trouble is down to two dice, so that one steps back instead of leaving."""
    return len(trouble) <= len(START)


def list_removable(trouble: tuple[Die, ...], rolled_one: Die) -> list[Die]:
    """Lists the sizes of die that a player may take from Trouble after one of its dice has shown a 1.

    They are the sizes in Trouble up to that die's size, `rolled_one`. When Trouble has only two dice, the
    chosen die shrinks instead of leaving, so a d4 is not listed.
    """
    sizes = {die for die in trouble if die <= rolled_one} - ({Die.D4} if is_at_minimum(trouble) else set())
    return sorted(sizes, reverse=True)


def remove_or_step_back(trouble: tuple[Die, ...], die: Die) -> tuple[Die, ...]:
    rest = remove_die(trouble, die, NAME)
    return make_pool((*rest, Die(step_rating(die, -1)))) if is_at_minimum(trouble) else rest
