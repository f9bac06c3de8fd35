"""How a trigger was read, and whether it is locked."""

from collections.abc import Iterator

from bot.ui.text import plain, quoted
from engine.campaign.lead import Lead
from engine.core import names
from engine.core.traits import Trait
from engine.smallville.advancement import Advance
from engine.smallville.triggers import COSTS, Clause, Usable, Word
from engine.text.trigger_text import usables_of

_UNREAD = "nothing that the bot can do, so using it only quotes it"


def reading(usable: Usable) -> str:
    """In plain text, as in "add a d6 to Trouble → reroll 1 die"."""
    costs = [_clause(each) for each in usable.clauses if each.word in COSTS]
    benefits = [_clause(each) for each in usable.clauses if each.word not in COSTS]
    return " → ".join(", ".join(part) for part in (costs, benefits) if part) or _UNREAD


def read_as(usable: Usable) -> str:
    locked = f"Locked until {usable.unlocks}. " if usable.locked else ""
    return f"{locked}Read as: {plain(reading(usable))}"


def triggers_of(trait: Trait, stresses: tuple[str, ...]) -> dict[str, Usable]:
    """By their notes."""
    return {each.text: each for each in usables_of(trait, stresses) if each.unlocks}


def news(was: Trait | None, now: Trait, stresses: tuple[str, ...]) -> Iterator[str]:
    """The reading of each trigger that is new, and those that a change of rating unlocks or locks."""
    old = triggers_of(was, stresses) if was else {}
    for note, trigger in triggers_of(now, stresses).items():
        if note not in old:
            yield f"{plain(trigger.name)} trigger. {read_as(trigger)}"
        elif old[note].locked != trigger.locked:
            yield f"{plain(now.name)} {'locks' if trigger.locked else 'unlocks'} {quoted(note)}"


def unlocked_by(lead: Lead, advance: Advance) -> str:
    """The triggers that a step-up would unlock, in plain text."""
    trait = lead.find(advance.name)
    return (
        "; ".join(each.text for each in usables_of(trait, ()) if each.unlocks is advance.to) if trait else ""
    )


def _clause(clause: Clause) -> str:
    points = "a Plot Point" if clause.count == 1 else f"{clause.count} Plot Points"
    stress = f"{names.listed(clause.stresses, 'or')} Stress"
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
        Word.INCREASE: f"increase their {stress}",
        Word.DECREASE: f"decrease your {stress}",
        Word.RECOVER: f"recover {stress}",
        Word.GAIN: f"gain a {gained}",
    }[clause.word]
