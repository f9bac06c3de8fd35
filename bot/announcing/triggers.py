"""Saying what a trigger costs and does, and whether it is locked."""

from collections.abc import Iterator, Sequence

from bot.ui.text import plain, quote
from engine.campaign.lead import Lead
from engine.core import names
from engine.core.traits import Trait
from engine.smallville.advancement import Advance
from engine.smallville.triggers import COSTS, Clause, Usable, Word
from engine.text.trigger_text import list_triggers, usables_of


def describe_trigger(usable: Usable) -> str:
    """Says in plain text what a trigger does, as in "add a d6 to Trouble → reroll a die"."""
    return (
        describe_clauses(usable.clauses) if usable.confirmed else "You confirm what it does, the first time"
    )


def describe_clauses(clauses: Sequence[Clause]) -> str:
    costs = [describe_clause(each) for each in clauses if each.word in COSTS]
    benefits = [describe_clause(each) for each in clauses if each.word not in COSTS]
    return " → ".join(", ".join(part) for part in (costs, benefits) if part) or "story only"


def describe_limit(limit: str) -> str:
    return f"the Limit of {plain(names.shorten(limit))}" if limit else "a Limit"


def index_triggers(trait: Trait, stresses: tuple[str, ...]) -> dict[str, Usable]:
    """Maps each note of a Trait that is a trigger to that trigger."""
    return {each.text: each for each in usables_of(trait, stresses) if each.unlocks}


def list_lock_changes(was: Trait | None, now: Trait, stresses: tuple[str, ...]) -> Iterator[str]:
    """Says which triggers a change of rating unlocks or locks."""
    old = index_triggers(was, stresses) if was else {}
    for note, trigger in index_triggers(now, stresses).items():
        if note in old and old[note].locked != trigger.locked:
            yield f"{plain(now.name)} {'locks' if trigger.locked else 'unlocks'} {quote(note)}"


def describe_unlocks(lead: Lead, advance: Advance) -> str:
    """Quotes the triggers that a step-up would unlock, in plain text."""
    trait = lead.find(advance.name)
    return "; ".join(note for note, die in list_triggers(trait) if die is advance.to) if trait else ""


def describe_clause(clause: Clause) -> str:
    points = "a Plot Point" if clause.count == 1 else f"{clause.count} Plot Points"
    stress = f"{names.join(clause.stresses, 'or')} Stress".strip()
    gained = " or a ".join(each.gained for each in (clause, clause.alternative) if each)
    return {
        Word.SPEND: f"spend {points}",
        Word.ADD: f"add a {clause.die} to Trouble",
        Word.GIVE: f"give the opposition a {clause.die}",
        Word.EXACERBATE: f"step up your {stress}",
        Word.INCREASE_OWN: f"increase the {stress} that you take",
        Word.CHOOSE: "choose (story only)",
        Word.EARN: f"earn {points}",
        Word.REVEAL: "reveal (story only)",
        Word.REROLL: "reroll a die" if clause.count == 1 else f"reroll {clause.count} dice",
        Word.INCREASE: f"increase your opponent's {stress}",
        Word.DECREASE: f"decrease the {stress} that you take",
        Word.RECOVER: f"recover {stress}",
        Word.GAIN: f"gain a {gained}",
    }[clause.word]
