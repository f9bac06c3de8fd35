"""A pool before it is rolled: dice that know their source, and what they cost by the book."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from engine.core.dice import Die
from engine.core.traits import DRIVES, RESOURCES, Kind


class Source(StrEnum):
    TRAIT = "trait"
    GAINED = "gained"
    BORROWED = "borrowed"
    DETAIL = "detail"
    THEIR_DETAIL = "their detail"
    THEIR_STRESS = "their stress"
    OWN_STRESS = "own stress"
    PLAIN = "plain"


@dataclass(frozen=True, slots=True)
class Pick:
    """One Trait, Useful Detail, Stress or plain die chosen for a pool.

    `id` is the Trait's id or, for plain dice, a number that tells equal dice apart.
    `owner` is the Lead whose Resource is being borrowed.
    `count` is how many dice a Resource has left.
    """

    source: Source
    name: str
    die: Die
    kind: Kind | None = None
    id: int = 0
    owner: int = 0
    count: int = 1

    @property
    def identity(self) -> str:
        """A key that stays the same if its Trait is renamed or resized, or its Detail paid for."""
        if self.source is Source.PLAIN:
            return f"{self.name} {self.die} {self.id}"
        source = Source.DETAIL if self.source is Source.THEIR_DETAIL else self.source
        return f"{source} {self.owner} {self.id or self.name}"

    @property
    def is_resource(self) -> bool:
        return self.kind in RESOURCES

    @property
    def can_be_challenged(self) -> bool:
        return self.source is Source.TRAIT and self.kind in DRIVES

    @property
    def can_be_tripled(self) -> bool:
        return self.kind is not None and not self.is_resource


@dataclass(frozen=True, slots=True)
class Pool:
    """The Traits and dice chosen for a roll.

    `challenge` is the Drive being challenged, and `limit` the Trait tripled against an opponent's Limit.
    """

    picks: tuple[Pick, ...] = ()
    challenge: Pick | None = None
    limit: Pick | None = None


@dataclass(frozen=True, slots=True)
class Detail:
    """A Useful Detail, which lasts for the scene."""

    name: str
    die: Die = Die.D6


def list_costly_picks(picks: Iterable[Pick], *, by_the_book: bool) -> list[Pick]:
    """Lists the picks that cost a Plot Point each.

    A borrowed Resource always does. By the book, so do one's own Stress, another's Useful Detail, and each
    Value, Relationship, Asset or opponent's Stress after the first.
    """
    filled: set[str] = set()
    costly = []
    for pick in picks:
        slot = _get_free_slot(pick)
        always = pick.source in (Source.OWN_STRESS, Source.THEIR_DETAIL)
        if pick.source is Source.BORROWED or (by_the_book and (always or slot in filled)):
            costly.append(pick)
        elif slot:
            filled.add(slot)
    return costly


def _get_free_slot(pick: Pick) -> str | None:
    if pick.source is Source.THEIR_STRESS:
        return "stress"
    if pick.kind is None or pick.is_resource:
        return None
    return pick.kind if pick.kind in DRIVES else "asset"
