"""Parts of a sheet, and settings, as text."""

from collections.abc import Sequence

from bot.ui.text import plain
from engine.campaign.lead import Lead
from engine.campaign.settings import Settings
from engine.core.dice import Die, spell_dice
from engine.core.traits import RESOURCE_USES, RESOURCES, Mark, Trait
from engine.smallville import results
from engine.smallville.stress import Stress

_SETTINGS: dict[str, str | dict[str, str]] = {
    "game": {
        "both": "The campaign plays both games",
        "smallville": "The campaign plays Smallville alone",
        "signature": "The campaign plays Signature alone",
    },
    "advances": {
        "both": "A Tag Scene allows both a step-up and a new Trait",
        "one": "A Tag Scene allows one attempt",
    },
    "growth_spent": {
        "on_win": "Only a won attempt spends the Growth Pool",
        "always": "Every attempt spends the Growth Pool",
    },
    "step_back": {
        "any": "Any Trait can be stepped back to pay for an advance",
        "same_kind": "Only a Trait of the same kind can be stepped back to pay for an advance",
    },
    "heritage_helps_itself": {
        "true": "A Heritage rolls for its own step-up",
        "false": "A Heritage does not roll for its own step-up",
    },
    "refresh": {"episode": "Each episode tops up Wild Points", "never": "Wild Points are never topped up"},
    "plot_rules": {"loose": "Plot Points are played loosely", "book": "Plot Points are played by the book"},
    "values": "The Values are {}",
    "stresses": "The kinds of Stress are {}",
    "plot_points": "An episode starts with {} Plot Points each",
    "wild_points": "A Lead's allotment is {} Wild Points",
    "max_bonus": "The largest bonus is +{}",
    "heart_points": {
        "off": "There are no Heart Points",
        "extra": "Heroes get Heart Points as well as Wild Points",
        "instead": "Heroes get Heart Points instead of Wild Points",
    },
    "vote_hours": "A vote lapses after {} hours",
    "remind_hours": {"0": "Nobody is reminded", "": "A reminder comes after {} hours"},
}


def describe_setting(settings: Settings, name: str) -> str:
    """Says what a setting means for play, as in "Plot Points are played by the book"."""
    value = format_setting(settings, name)
    words = _SETTINGS.get(name, f"The setting {name} is {{}}")
    return (words if isinstance(words, str) else words.get(value) or words[""]).format(value)


def format_pool(dice: Sequence[Die]) -> str:
    return spell_dice(dice) or "empty"


def format_rating(trait: Trait) -> str:
    """Formats a Trait's rating with its state, as a sheet shows it."""
    states = [
        f"challenged, down {trait.down}" if trait.down else "",
        plain(trait.heritage or ""),
        "" if trait.mark is Mark.NONE else trait.mark.value,
        format_uses(trait) if trait.uses else "",
        "shut down" if trait.out_of_action else "",
    ]
    return trait.rated + "".join(f" ({state})" for state in states if state)


def format_stress(stress: Stress | None) -> str:
    return f"{stress.die}{' (Stressed Out)' if stress.out else ''}" if stress else "none"


def format_aid(lead: Lead) -> str:
    return ", ".join(f"+{results.sum_all([face])} from {plain(face.source)}" for face in lead.aid)


def list_scene_gains(lead: Lead) -> list[str]:
    gained = (f"{plain(trait.name)} {format_rating(trait)} ({trait.kind.label})" for trait in lead.gained)
    return [*gained, *(f"{plain(each.name)} {each.die} (Detail)" for each in lead.details)]


def format_scene_gains(lead: Lead) -> str:
    return ", ".join(list_scene_gains(lead))


def format_setting(settings: Settings, name: str) -> str:
    value = getattr(settings, name)
    return plain(", ".join(value) if isinstance(value, tuple) else str(value).lower())


def format_uses(trait: Trait) -> str:
    left = RESOURCE_USES - trait.uses if trait.kind in RESOURCES else 0
    return ("spent", "one use left", "two uses left")[left]
