"""What a Trait can become in a Tag Scene, what Watchtower rolls against it, and what can pay for it."""

from dataclasses import dataclass, replace

from engine.core import names
from engine.core.dice import Die, Face, step_rating
from engine.core.refusal import Refusal
from engine.core.traits import Kind, Trait, spell_rating
from engine.smallville import results

SECOND_DIE = {
    Kind.RELATIONSHIP: Die.D6,
    Kind.DISTINCTION: Die.D10,
    Kind.HERITAGE: Die.D10,
    Kind.ABILITY: Die.D12,
    Kind.GEAR: Die.D8,
    Kind.EXTRA: Die.D6,
    Kind.LOCATION: Die.D8,
}
"""Watchtower's second die, for every kind that can advance."""


@dataclass(frozen=True, slots=True)
class Advance:
    """The step-up or new Trait that a Tag Scene roll is for.

    `to` is the die that the Trait would have, so d4 means a new Trait. `heritage`, `text` and `effect` are
    written on a new Trait.
    """

    kind: Kind
    name: str
    to: Die
    heritage: str | None = None
    text: str = ""
    effect: str = ""

    @property
    def is_new(self) -> bool:
        return self.to is Die.D4

    @property
    def rated(self) -> str:
        return spell_rating(self.kind, self.to.value)

    @property
    def was(self) -> str:
        return spell_rating(self.kind, step_rating(self.to, -1))

    @property
    def watchtower(self) -> tuple[Die, Die]:
        return self.to, SECOND_DIE[self.kind]


@dataclass(frozen=True, slots=True)
class Attempt:
    advance: Advance
    watchtower: tuple[Face, ...]
    player: tuple[Face, ...]

    @property
    def against(self) -> int:
        return sum(face.value for face in self.watchtower)

    @property
    def total(self) -> int:
        return results.sum_best(self.player)

    @property
    def won(self) -> bool:
        return results.beats(self.total, self.against)


def can_advance(trait: Trait) -> bool:
    return trait.kind in SECOND_DIE and Die.D4 <= trait.rating < Die.D12


def plan_step_up(trait: Trait) -> Advance:
    _require_advancing(trait.kind)
    if trait.die is Die.D12:
        raise Refusal(f"{trait.name} is already {trait.rated}, and nothing goes above d12. Pick another.")
    return Advance(trait.kind, trait.name, Die(step_rating(trait.die, 1)), trait.heritage)


def plan_new_trait(kind: Kind, name: str, heritage: str | None, text: str, effect: str) -> Advance:
    name, text = names.clean_name(name), names.clean_text(text)
    _require_advancing(kind)
    return Advance(kind, name, Die.D4, heritage, text, names.clean_text(effect, "a Special Effect"))


def make_new_trait(advance: Advance) -> Trait:
    trait = Trait(advance.kind, advance.name, advance.to.value, advance.text, heritage=advance.heritage)
    return replace(trait, effects=(advance.effect,) if advance.effect else (), advanced=True)


def explain_cannot_pay(trait: Trait, advance: Advance, *, same_kind: bool) -> str | None:
    if trait.kind not in SECOND_DIE:
        return "it is a Value" if trait.kind is Kind.VALUE else "it has no die"
    if trait.name == advance.name:
        return "it is the Trait that would advance"
    if trait.advanced:
        return "it advanced in this Tag Scene"
    if trait.rating <= Die.D4:
        return f"it is already {trait.rated}"
    if same_kind and trait.kind is not advance.kind:
        return f"in this campaign it must be another {advance.kind.label}"
    return None


def step_trait_back(trait: Trait) -> Trait:
    return replace(trait, rating=step_rating(trait.die, -1))


def _require_advancing(kind: Kind) -> None:
    if kind not in SECOND_DIE:
        what = "Value" if kind is Kind.VALUE else "Trait with no die"
        raise Refusal(f"A Tag Scene cannot step up a {what}. Pick an Asset, a Resource or a Relationship.")
