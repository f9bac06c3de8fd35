"""Triggers and Special Effects: a few costs and benefits, from one small table of words."""

import re
from dataclasses import dataclass
from enum import StrEnum

from engine.core import limits
from engine.core.dice import Die
from engine.core.refusal import Refusal
from engine.core.traits import RESOURCES, Kind, Trait, spell_rating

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
OF_STRESS = (Word.EXACERBATE, Word.INCREASE_OWN, Word.INCREASE, Word.DECREASE, Word.RECOVER)
MOST_IN_A_CLAUSE = 3
_MOST_CLAUSES = 16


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
class Meaning:
    """What its owner has confirmed that the trigger or Special Effect with these words costs and does.

    A clause of Stress that names no kind takes any kind.
    """

    words: str
    clauses: tuple[Clause, ...] = ()


def check_meaning(meaning: Meaning) -> None:
    limits.check_count(len(meaning.words), limits.TEXT, "characters in a trigger")
    limits.check_count(len(meaning.clauses), _MOST_CLAUSES, "costs and benefits in a trigger")
    for clause in filter(None, (one for each in meaning.clauses for one in (each, each.alternative))):
        limits.check_range(clause.count, 1, MOST_IN_A_CLAUSE, "A trigger's Plot Points or rerolled dice")
        if clause.kind not in (None, Kind.RELATIONSHIP, *RESOURCES):
            raise Refusal("A trigger gains only a Relationship, an Extra, a Location or a Useful Detail.")


@dataclass(frozen=True, slots=True)
class Usable:
    """A trigger or a Special Effect. `words` are its `text` without the die that may begin it.

    `unlocks` is the rating that a trigger's Trait needs, and is None for a Special Effect.
    `clauses` are only a proposal unless it is `confirmed`.
    """

    trait: Trait
    name: str
    text: str
    words: str
    unlocks: Die | None = None
    clauses: tuple[Clause, ...] = ()
    confirmed: bool = False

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


def list_limits(trait: Trait) -> list[str]:
    """Lists a Trait's Limits without their label, leaving out one that says that there is none."""
    written = (LIMIT_LABEL.sub("", note) for note in trait.notes if is_limit(note))
    return [each for each in written if each.casefold().strip(" .-–—()") not in ("", "none", "n/a")]
