"""What a Lead has done in this episode, and how far through its Tag Scene it is."""

from dataclasses import dataclass
from enum import StrEnum

from engine.campaign.rooms import Room
from engine.core.dice import Die
from engine.core.traits import Trait
from engine.smallville.advancement import Advance


@dataclass(frozen=True, slots=True)
class Offer:
    """A lost attempt that may still be paid for by stepping back another Trait."""

    id: int
    advance: Advance
    thread: int | None = None


@dataclass(frozen=True, slots=True)
class TagScene:
    """A Lead's progress through this episode's Tag Scene.

    Leads who share a guided scene share its `id`. `spent` is what a first attempt took from Growth.
    """

    id: int | None = None
    framing: str = ""
    begun: bool = False
    finished: bool = False
    tried_step_up: bool = False
    tried_new: bool = False
    spent: tuple[Die, ...] = ()
    offer: Offer | None = None
    room: Room | None = None
    """The room in which the Tag Scene was framed."""


class Did(StrEnum):
    CHALLENGED = "challenged"
    REWROTE = "rewrote"
    LEFT = "left"
    RAISED = "raised"
    GAINED = "gained"
    MISSED = "missed"
    STEPPED_BACK = "stepped back"
    BOUGHT_EFFECT = "bought effect"
    COMPLICATED = "complicated"
    WON = "won"
    LOST = "lost"
    GAVE_IN = "gave in"
    HALTED = "halted"


OF_CONTESTS = frozenset({Did.WON, Did.LOST, Did.GAVE_IN, Did.HALTED})


@dataclass(frozen=True, slots=True)
class Deed:
    """One line of a recap. `before` and `after` are ratings as a sheet spells them.

    A rewrite also keeps the Drive's statement as it was and as it became. Format 1 kept neither.
    The end of a Contest has no `trait`. Its `order` in the episode is the same in both sides' deeds.
    """

    episode: int
    did: Did
    trait: str
    before: str = ""
    after: str = ""
    statement_before: str = ""
    statement_after: str = ""
    opponent: str = ""
    stakes: str = ""
    order: int = 0
    room: Room | None = None
    secret_roll: int = 0
    """The id of the roll that this deed was part of, for as long as that roll is secret."""
    trait_id: int | None = None
    """Set once the Trait has been renamed. `trait` stays the name that it had at the time."""

    def is_about(self, trait: Trait) -> bool:
        return self.trait == trait.name if self.trait_id is None else self.trait_id == trait.id
