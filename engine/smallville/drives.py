"""Challenging a Drive, and the two ways to resolve it."""

from dataclasses import replace

from engine.core import names
from engine.core.dice import stepped, steps_to_top
from engine.core.refusal import Refusal
from engine.core.traits import Kind, Trait

CHALLENGE_DICE = 3


def challenged(drive: Trait) -> Trait:
    return replace(drive, rating=stepped(drive.die, -1), down=drive.down + 1)


def rewritten(drive: Trait, statement: str) -> Trait:
    _require_challenged(drive)
    statement = names.clean_text(statement, "a statement")
    if not names.key(statement):
        raise Refusal(f"Write a new statement for {drive.name}; it cannot be blank.")
    if names.same(statement, drive.text):
        raise Refusal(
            f"That is the statement {drive.name} already has. Write a different one, or use /drive leave."
        )
    return replace(drive, rating=restored(drive), down=0, text=statement)


def restored(drive: Trait) -> int:
    return stepped(drive.rating, drive.down)


def corrected(trait: Trait, rating: int) -> Trait:
    """Raising a challenged Drive by hand gives back lost steps, so a rewrite cannot give them again."""
    if trait.down and rating > trait.rating:
        regained = steps_to_top(trait.rating) - steps_to_top(rating)
        trait = replace(trait, down=max(0, trait.down - regained))
    return replace(trait, rating=rating)


def left(drive: Trait) -> Trait:
    _require_challenged(drive)
    if drive.shutdown:
        raise Refusal(f"{drive.name} is Shutdown, so it cannot be left as it is. Use /drive rewrite.")
    return replace(drive, down=0)


def room(value: Trait) -> int:
    """How many of another Value's lost steps this Trait can take."""
    return steps_to_top(value.rating) if value.kind is Kind.VALUE and not value.shutdown else 0


def raised(value: Trait, steps: int) -> Trait:
    die = value.die
    if steps > room(value):
        raise Refusal(
            f"{value.name} is {die}, and {steps} more would take it past d12. "
            "Choose another Value, or split the steps with split_with."
        )
    return replace(value, rating=stepped(die, steps))


def _require_challenged(drive: Trait) -> None:
    if not drive.down:
        raise Refusal(
            f"{drive.name} has not been challenged, so there is nothing to resolve. "
            "To correct it, use /trait edit."
        )
