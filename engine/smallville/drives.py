"""Challenging a Drive, and the two ways to resolve it."""

from dataclasses import replace

from engine.core import names
from engine.core.dice import count_steps_to_d12, step_rating
from engine.core.refusal import Refusal
from engine.core.traits import Kind, Trait

CHALLENGE_DICE = 3


def challenge_drive(drive: Trait) -> Trait:
    return replace(drive, rating=step_rating(drive.die, -1), down=drive.down + 1)


def rewrite_drive(drive: Trait, statement: str) -> Trait:
    _require_challenged(drive)
    statement = names.clean_text(statement, "a statement")
    if not names.key(statement):
        raise Refusal(f"Write a new statement for {drive.name}. It cannot be blank.")
    if names.is_same(statement, drive.text):
        raise Refusal(f"{drive.name} already says that. Write a new statement, or use /drive leave.")
    return replace(drive, rating=get_full_rating(drive), down=0, text=statement)


def get_full_rating(drive: Trait) -> int:
    return step_rating(drive.rating, drive.down)


def correct_rating(trait: Trait, rating: int) -> Trait:
    """Sets a Trait's rating by hand.

    Raising a challenged Drive counts as getting lost steps back, so that a rewrite does not add them again.
    """
    if trait.down and rating > trait.rating:
        regained = count_steps_to_d12(trait.rating) - count_steps_to_d12(rating)
        trait = replace(trait, down=max(0, trait.down - regained))
    return replace(trait, rating=rating)


def leave_drive(drive: Trait) -> Trait:
    _require_challenged(drive)
    if drive.shutdown:
        raise Refusal(f"{drive.name} is Shutdown, so you cannot keep its statement. Use /drive rewrite.")
    return replace(drive, down=0)


def count_spare_steps(value: Trait) -> int:
    """Counts the steps that a Value can rise before d12. It is 0 for a Shutdown Value or any other Trait."""
    return count_steps_to_d12(value.rating) if value.kind is Kind.VALUE and not value.shutdown else 0


def raise_value_by(value: Trait, steps: int) -> Trait:
    die = value.die
    if steps > count_spare_steps(value):
        raise Refusal(
            f"{value.name} is {die}, and {steps} more would take it past d12. "
            "Choose another Value, or split the steps with split_with."
        )
    return replace(value, rating=step_rating(die, steps))


def _require_challenged(drive: Trait) -> None:
    if not drive.down:
        raise Refusal(
            f"{drive.name} has not been challenged, so there is nothing to rewrite or keep. "
            "To fix the wording of its statement, use /trait edit."
        )
