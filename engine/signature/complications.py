from dataclasses import dataclass, replace

from engine.core.refusal import Refusal
from engine.core.traits import OPPORTUNITIES, PROBLEMS, Kind, Mark, Trait

COST = 1


@dataclass(frozen=True, slots=True)
class Complication:
    trait: str
    becomes: str
    problems: str
    opportunities: str


def can_turn(trait: Trait) -> bool:
    return trait.kind is not Kind.VALUE and trait.mark is not Mark.COMPLICATION


def turn_into_complication(trait: Trait, complication: Complication) -> Trait:
    if not can_turn(trait):
        why = "is a Value" if trait.kind is Kind.VALUE else "is one already"
        raise Refusal(f"{trait.name} cannot become a Complication: it {why}. Pick another Trait.")
    notes = (*trait.notes, PROBLEMS + complication.problems, OPPORTUNITIES + complication.opportunities)
    return replace(trait, name=complication.becomes, mark=Mark.COMPLICATION, notes=notes)
