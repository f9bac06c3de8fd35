"""What a Lead has done in this episode, and how far through its Tag Scene it is."""

from dataclasses import dataclass
from enum import StrEnum

from engine.core.dice import Die
from engine.core.rooms import TABLE, Room, Venue
from engine.core.traits import Trait
from engine.smallville.advancement import Advance


@dataclass(frozen=True, slots=True)
class Offer:
    """The chance, after losing an advancement roll, to advance anyway by stepping back another Trait."""

    id: int
    advance: Advance
    venue: Venue = TABLE


@dataclass(frozen=True, slots=True)
class TagScene:
    """A Lead's progress through this episode's Tag Scene.

    Leads who share a Tag Scene have the same `id`. `spent` holds the Growth dice that the first attempt used
    up, which the second still rolls.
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
    """The aside in which the Tag Scene was framed, if any."""
    during: int | None = None
    """The id of the scene in which it was last moved on. What its Leads say there belongs to it."""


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
    """One thing that a Lead did in an episode, kept for the recap.

    `before` and `after` are the Trait's ratings, as a sheet spells them.
    `statement_before` and `statement_after` are set for a rewrite, except in data from format 1.
    The end of a Contest has an `opponent` and `stakes`, and no `trait`. Its `order` numbers it within the
    episode, and is the same in both sides' deeds.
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
