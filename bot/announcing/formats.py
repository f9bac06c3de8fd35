"""Parts of a sheet, triggers, deeds and settings, as text."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from bot.ui.text import capitalise, format_count, plain, quote
from engine.campaign.lead import Lead
from engine.campaign.scene import Deed, Did
from engine.campaign.settings import Settings
from engine.campaign.state import Campaign, Scene
from engine.core import names
from engine.core.dice import Die, spell_dice
from engine.core.rooms import Venue
from engine.core.traits import RESOURCE_USES, Kind, Mark, Trait
from engine.smallville import results
from engine.smallville.advancement import Advance
from engine.smallville.stress import Stress
from engine.smallville.triggers import COSTS, Clause, Usable, Word
from engine.text.trigger_text import list_triggers, strip_die, usables_of

_SETTINGS: dict[str, str | dict[str, str]] = {
    "game": {"both": "We play both Smallville and Signature", "": "We play only {game}"},
    "advances": {
        "both": "In a Tag Scene, a Lead may try both to step up a Trait and to gain a new one",
        "one": "In a Tag Scene, a Lead may try for only one advance",
    },
    "growth_spent": {
        "on_win": "A Lead who fails to advance keeps their Growth Pool",
        "always": "Trying to advance spends the Growth Pool, even if the roll fails",
    },
    "step_back": {
        "any": "After a failed roll, a Lead may advance by stepping back any Trait",
        "same_kind": "After a failed roll, a Lead may advance by stepping back a Trait of the same kind",
    },
    "heritage_helps_itself": {
        "true": "A Lead who tries to step up a Heritage adds that Heritage's die to the roll",
        "false": "A Lead who tries to step up a Heritage leaves that Heritage's die out of the roll",
    },
    "refresh": {"episode": "Wild Points refill each episode", "never": "Spent Wild Points do not come back"},
    "plot_rules": {
        "loose": "Adding more Traits to a roll is free, and nobody collects spent Plot Points",
        "book": "Adding more Traits to a roll costs Plot Points, and spent points go to the opponent",
    },
    "values": "For Values, we use {}",
    "stresses": "For Stress, we use {}",
    "plot_points": "Each Lead starts an episode with {}",
    "wild_points": "Each Lead gets {}",
    "max_bonus": "A Lead can spend up to {} of their own points on one action",
    "heart_points": {
        "off": "We do not use Heart Points",
        "extra": "Heroes get Heart Points as well as Wild Points",
        "instead": "Heroes get Heart Points instead of Wild Points",
    },
    "vote_hours": "A vote stays open for {}",
    "remind_hours": {"0 hours": "Reminders are off", "": "I nudge a player who has not answered in {}"},
}
_UNITS = {"plot_points": "Plot Point", "wild_points": "Wild Point"}


def describe_setting(settings: Settings, name: str) -> str:
    """Says what a setting means for play, as in "Wild Points refill each episode"."""
    value = format_setting(settings, name)
    unit = "hour" if name.endswith("_hours") else _UNITS.get(name)
    value = format_count(int(value), unit) if unit else value
    words = _SETTINGS[name]
    words = words if isinstance(words, str) else words.get(value) or words[""]
    return words.format(value, game=settings.game.title())


def format_pool(dice: Sequence[Die]) -> str:
    return spell_dice(dice) or "empty"


def format_rating(trait: Trait) -> str:
    """Formats a Trait's rating with its state, as a sheet shows it."""
    states = [
        f"challenged, {format_count(trait.down, 'step')} down" if trait.down else "",
        plain(trait.heritage or ""),
        "" if trait.mark is Mark.NONE or names.is_same(trait.name, trait.mark) else trait.mark.value,
        ("spent" if trait.uses == RESOURCE_USES else "one use left") if trait.uses else "",
        "shut down" if trait.out_of_action else "",
    ]
    return trait.rated + "".join(f" ({state})" for state in states if state)


def format_stress(stress: Stress | None) -> str:
    return f"{stress.die}{' (Stressed Out)' if stress.out else ''}" if stress else "none"


def format_aid(lead: Lead) -> str:
    return ", ".join(f"+{results.sum_all([face])} from {plain(face.source)}" for face in lead.aid)


def list_scene_gains(lead: Lead) -> list[str]:
    gained = (f"{plain(trait.name)} {trait.rated}" for trait in lead.gained)
    return [*gained, *(f"{plain(each.name)} {each.die}" for each in lead.details)]


def name_mark(mark: Mark) -> str:
    special = {Mark.SIGNATURE: "the Signature Trait", Mark.COMPLICATION: "a Complication"}
    return special.get(mark, mark.title())


def format_setting(settings: Settings, name: str) -> str:
    value = getattr(settings, name)
    return plain(names.join(value) if isinstance(value, tuple) else str(value).lower())


def format_scene_title(scene: Scene) -> str:
    return plain(f"Scene {scene.number}: {scene.title}" if scene.title else scene.untitled_name)


def name_scene(campaign: Campaign, venue: Venue) -> str:
    """Names a scene by its title, with a link to its thread or aside."""
    if venue.key is None:
        return format_scene_title(campaign.scene)
    title = campaign.scene_at(venue).title
    return f"{plain(title)} (<#{venue.key}>)" if title else f"<#{venue.key}>"


def describe_trigger(usable: Usable) -> str:
    """Says in plain text what a trigger does, as in "add a d6 to Trouble → reroll a die"."""
    return describe_clauses(usable.clauses) if usable.confirmed else "I will ask what it does the first time"


def describe_clauses(clauses: Sequence[Clause]) -> str:
    costs = [describe_clause(each) for each in clauses if each.word in COSTS]
    benefits = [describe_clause(each) for each in clauses if each.word not in COSTS]
    return " → ".join(", ".join(part) for part in (costs, benefits) if part) or "story only"


def describe_limit(limit: str) -> str:
    return f"the Limit {plain(names.shorten(limit))}" if limit else "a Limit"


def list_lock_changes(was: Trait | None, now: Trait, stresses: tuple[str, ...]) -> Iterator[str]:
    """Says which triggers a change of rating unlocks or locks."""
    old, new = (
        {each.text: each.locked for each in usables_of(trait, stresses) if each.unlocks} if trait else {}
        for trait in (was, now)
    )
    for note, locked in new.items():
        if old.get(note, locked) != locked:
            yield f"That {'un' * (not locked)}locks {plain(now.name)}'s trigger {quote(strip_die(note))}"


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
        Word.CHOOSE: "make that choice in the story",
        Word.EARN: f"earn {points}",
        Word.REVEAL: "reveal something in the story",
        Word.REROLL: "reroll a die" if clause.count == 1 else f"reroll {clause.count} dice",
        Word.INCREASE: f"increase your opponent's {stress}",
        Word.DECREASE: f"decrease the {stress} that you take",
        Word.RECOVER: f"recover {stress}",
        Word.GAIN: f"gain a {gained}",
    }[clause.word]


def describe_deed(lead: Lead, deed: Deed, escaped: Callable[[str], str] = str, *, named: bool = False) -> str:
    """Describes a Lead's deed, after their name if `named` is set. `escaped` escapes users' text in it."""
    name, opponent = escaped(deed.trait), escaped(deed.opponent)
    trait = next((each for each in lead.traits if deed.is_about(each)), None)
    what = f"the Relationship with {name}" if trait and trait.kind is Kind.RELATIONSHIP else name
    is_out, moved = deed.after == "shutdown", f"{what} to {deed.after}"
    left = "stays shut down" if is_out else f"stays down at {deed.after}"
    # A deed from format 1 has no statement of its own.
    statement = deed.statement_after or (trait.text if trait else "")
    buys_advance = any(one is deed and then.did is Did.GAINED for one, then in pairwise(lead.deeds))
    stakes = f": “{escaped(deed.stakes)}”" if deed.stakes else ""
    words = {
        Did.CHALLENGED: f"challenged {what}, which {'shuts down' if is_out else f'drops to {deed.after}'}",
        Did.REWROTE: f"rewrote {what}, which is back at {deed.after}"
        + (f": “{escaped(statement)}”" if statement else ""),
        Did.LEFT: f"stood by the statement, so {what} {left}",
        Did.RAISED: f"raised {moved} in exchange",
        Did.GAINED: f"stepped up {moved}" if deed.before else f"gained {what} at {deed.after}",
        Did.MISSED: f"failed the roll for {what} at {deed.after}",
        Did.STEPPED_BACK: f"stepped back {moved}{', to advance anyway' * buys_advance}",
        Did.BOUGHT_EFFECT: f"bought a Special Effect for {name}",
        Did.COMPLICATED: f"took on a Complication: {name} {deed.after}",
        Did.WON: f"won a Contest with {opponent}{stakes}",
        Did.LOST: f"lost a Contest with {opponent}{stakes}",
        Did.GAVE_IN: f"gave in to {opponent}{stakes}",
        Did.HALTED: f"was interrupted in a Contest with {opponent}{stakes}",
    }[deed.did]
    return f"{escaped(lead.name)} {words}" if named else capitalise(words)


def format_balance(was: int, now: int) -> str:
    """Ends a sentence about a Lead's points with how many they now have."""
    if was == now:
        return "."
    return f", and now has {now}." if now > was else f", and has {now or 'none'} left."
