"""Triggers and Special Effects: a few costs and benefits, from one small table of words."""

import re
from dataclasses import dataclass
from enum import StrEnum

from engine.core.dice import Die
from engine.core.traits import Kind, Trait, spell_rating

HOLD_TRIGGERS = (Kind.DISTINCTION, Kind.HERITAGE)
LIMIT_LABEL = re.compile(r"^limits?\b(?: [0-9]\b)? ?[:–—=-]? ?", re.IGNORECASE)


class Word(StrEnum):
    """The costs and benefits that a trigger can name, in the order applied: costs first."""

    SPEND = "spend"
    ADD = "add"
    GIVE = "give"
    EXACERBATE = "exacerbate"
    INCREASE_OWN = "increase against self"
    CHOOSE = "choose"
    EARN = "earn"
    REVEAL = "reveal"
    REROLL = "reroll"
    INCREASE = "increase"
    DECREASE = "decrease"
    RECOVER = "recover"
    GAIN = "gain"


COSTS = (Word.SPEND, Word.ADD, Word.GIVE, Word.EXACERBATE, Word.INCREASE_OWN, Word.CHOOSE)


@dataclass(frozen=True, slots=True)
class Clause:
    """One cost or benefit of a trigger.

    `count` is the number of Plot Points or rerolled dice. For a Gain, `kind` is the kind of Trait gained, or
    None for a Useful Detail, and `alternative` is what may be gained instead.
    """

    word: Word
    die: Die = Die.D6
    count: int = 1
    stresses: tuple[str, ...] = ()
    kind: Kind | None = None
    alternative: "Clause | None" = None

    @property
    def gained(self) -> str:
        """What a Gain clause gives, as in "2d8 Extra"."""
        if self.kind is None:
            return f"{self.die} Useful Detail"
        return f"{spell_rating(self.kind, self.die.value)} {self.kind.label}"


@dataclass(frozen=True, slots=True)
class Usable:
    """A trigger or a Special Effect, parsed from its text.

    `clauses` is empty if the text could not be parsed. `unlocks` is the rating that a trigger's Trait needs,
    and is None for a Special Effect.
    """

    trait: Trait
    name: str
    text: str
    clauses: tuple[Clause, ...]
    unlocks: Die | None = None

    @property
    def key(self) -> str:
        """An identifier for this trigger that stays the same when its Trait is renamed."""
        return f"{self.trait.id} {self.text}"

    @property
    def locked(self) -> bool:
        return self.unlocks is not None and self.trait.rating < self.unlocks

    @property
    def ready(self) -> bool:
        return not (self.locked or self.trait.out_of_action)

    def does(self, word: Word) -> bool:
        return any(clause.word is word for clause in self.clauses)


def is_limit(note: str) -> bool:
    return bool(LIMIT_LABEL.match(note))


def has_limit(trait: Trait) -> bool:
    return any(map(is_limit, trait.notes))
