"""Before and after: every difference between two states of a campaign, so that none goes unannounced."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import fields, replace

from bot.announcing import triggers
from bot.ui.text import bold, bullets, mention, mentions, plain, quoted
from engine.actions.campaign.settings import renames
from engine.campaign.lead import Lead
from engine.campaign.settings import Settings
from engine.campaign.state import Campaign, differing
from engine.core.dice import Die, spelled
from engine.core.traits import RESOURCE_USES, RESOURCES, Mark, Trait
from engine.signature.points import Currency
from engine.smallville import results
from engine.smallville.stress import Stress


def differences(before: Campaign, after: Campaign, subject: int | None = None) -> list[str]:
    """`subject` is a Lead that the message has named already."""
    return bullets(_table(before, after)) + sheet_differences(before, after, subject)


def sheet_differences(before: Campaign, after: Campaign, subject: int | None = None) -> list[str]:
    found: list[str] = []
    stresses = renames(before.settings.stresses, after.settings.stresses)
    for lead_id, was, now in differing(before.leads, after.leads):
        if was and now:
            each = list(_lead(was, now, stresses))
            if lead_id == subject:
                found += each
            elif each:
                found.append(f"{plain(now.name)}: {'; '.join(each)}")
        elif lead_id != subject:
            found += [
                f"{bold(lead.name)} {verb}" for lead, verb in ((was, "is gone"), (now, "is back")) if lead
            ]
    return bullets(found)


def pool(dice: Sequence[Die]) -> str:
    return spelled(dice) or "empty"


def rating(trait: Trait) -> str:
    """A Trait's rating with its state, as a sheet shows it."""
    states = [
        f"challenged, down {trait.down}" if trait.down else "",
        plain(trait.heritage or ""),
        "" if trait.mark is Mark.NONE else trait.mark.value,
        _uses(trait) if trait.uses else "",
        "shut down" if trait.out_of_action else "",
    ]
    return trait.rated + "".join(f" ({state})" for state in states if state)


def stress_die(stress: Stress | None) -> str:
    return f"{stress.die}{' (Stressed Out)' if stress.out else ''}" if stress else "none"


def aid(lead: Lead) -> str:
    return ", ".join(f"+{results.worth([face])} from {plain(face.source)}" for face in lead.aid)


def for_scene(lead: Lead) -> str:
    gained = (f"{plain(trait.name)} {rating(trait)} ({trait.kind.label})" for trait in lead.gained)
    return ", ".join([*gained, *(f"{plain(each.name)} {each.die} (Detail)" for each in lead.details)])


def setting(settings: Settings, name: str) -> str:
    value = getattr(settings, name)
    return plain(", ".join(value) if isinstance(value, tuple) else str(value).lower())


def _moved(what: str, was: object, now: object) -> Iterator[str]:
    if was != now:
        yield f"{what} {was} → {now}"


def _table(before: Campaign, after: Campaign) -> Iterator[str]:
    yield from _moved("Campaign:", plain(before.name), plain(after.name))
    if before.settings != after.settings:
        for name in (each.name for each in fields(Settings)):
            yield from _moved(f"{name}:", setting(before.settings, name), setting(after.settings, name))
    yield from _moved("Episode", before.episode.number, after.episode.number)
    if before.episode.id == after.episode.id:
        yield from _moved("Scene", before.scene.number, after.scene.number)
    yield from _moved("GMs:", mentions(before.gms), mentions(after.gms))
    yield from _moved("Away:", mentions(before.away), mentions(after.away))
    if before.pool_open != after.pool_open:
        yield f"The Wild Pool is now {'open' if after.pool_open else 'closed'}"
    yield from _moved("Wild Pool:", before.pool.wild, after.pool.wild)
    yield from _moved("Heart Points in the pool:", before.pool.heart, after.pool.heart)
    if after.settings.smallville:
        yield from _moved("Trouble:", pool(before.trouble), pool(after.trouble))


def _lead(was: Lead, now: Lead, stresses: Mapping[str, str]) -> Iterator[str]:
    yield from _moved("Name:", plain(was.name), plain(now.name))
    yield from _moved("Player:", mention(was.player), mention(now.player))
    yield from _moved("Role:", _role(was), _role(now))
    yield from _moved("Side:", was.side, now.side)
    yield from _moved("Standing:", *("heroic" if each.heroic else "not heroic" for each in (was, now)))
    if was.traits is not now.traits:
        yield from _traits(was.traits, now.traits, tuple(stresses))
    yield from _notes(plain(now.name), "note", was.notes, now.notes)
    yield from _stress(was, now, stresses)
    yield from _moved("Growth Pool:", pool(was.growth), pool(now.growth))
    yield from _moved("Plot Points:", was.plot, now.plot)
    for currency in Currency:
        yield from _moved(f"{currency.label}:", was.purse[currency], now.purse[currency])
    yield from _moved("Aid for the next roll:", aid(was) or "none", aid(now) or "none")
    yield from _moved("For this scene:", for_scene(was) or "nothing", for_scene(now) or "nothing")
    yield from _moved("Held bonus:", f"+{was.bonus}", f"+{now.bonus}")


def _role(lead: Lead) -> str:
    return "hidden Feature" if lead.hidden else "Feature" if lead.feature else "Lead"


def _stress(was: Lead, now: Lead, former: Mapping[str, str]) -> Iterator[str]:
    """`former` gives each kind of Stress the name that it had before."""
    if was.stress == now.stress:
        return
    for name, old_name in former.items():
        old, new = was.stress_of(old_name), now.stress_of(name)
        if old and new and name != old_name:
            yield f"{plain(old_name)} {stress_die(old)} → {plain(name)} {stress_die(new)}"
        else:
            yield from _moved(plain(name), stress_die(old), stress_die(new))
    for added in (each for each in now.stress if each.name not in former):
        yield from _moved(plain(added.name), stress_die(None), stress_die(added))
    for dropped in (each for each in was.stress if each.name not in former.values()):
        yield f"Stress removed: {plain(dropped.name)} {stress_die(dropped)}"


def _traits(was: Sequence[Trait], now: Sequence[Trait], stresses: tuple[str, ...]) -> Iterator[str]:
    old, names = {trait.name: trait for trait in was}, {trait.name for trait in now}
    gone = [trait for trait in was if trait.name not in names]
    for trait in now:
        former = old.get(trait.name) or next((each for each in gone if each.id == trait.id), None)
        if former is None:
            yield f"New {trait.kind.label}: {_whole(trait)}"
            yield from _notes(plain(trait.name), "Special Effect", (), trait.effects)
            yield from triggers.news(None, trait, stresses)
        elif former != trait:
            gone = [each for each in gone if each is not former]
            yield from _trait(former, trait, stresses)
    for trait in gone:
        yield f"{trait.kind.label} removed: {_whole(trait)}"


def _trait(was: Trait, now: Trait, stresses: tuple[str, ...]) -> Iterator[str]:
    name = plain(now.name)
    if was.name != now.name:
        yield f"{plain(was.name)} {was.rated} → {name} {rating(now)}"
        if was.mark not in (now.mark, Mark.NONE):
            yield f"{name} loses the {was.mark} mark"
    elif was.kind is not now.kind:
        yield f"{name}: {was.kind.label} {rating(was)} → {now.kind.label} {rating(now)}"
    elif was.rating != now.rating and (was.heritage, was.mark) == (now.heritage, now.mark):
        yield f"{name} {was.rated} → {rating(now)}"
    elif rating(replace(was, uses=0)) != rating(replace(now, uses=0)):
        yield f"{name} {rating(was)} → {rating(now)}"
    elif was.uses != now.uses:
        yield f"{name}: {_uses(was)} → {_uses(now)}"
    if was.text != now.text:
        yield from _moved(f"{name}:", *(quoted(each.text) if each.text else "blank" for each in (was, now)))
    yield from _notes(name, "Special Effect", was.effects, now.effects)
    yield from _notes(name, "note", was.notes, now.notes)
    yield from triggers.news(was, now, stresses)


def _notes(holder: str, what: str, was: Sequence[str], now: Sequence[str]) -> Iterator[str]:
    old, new = set(was), set(now)
    yield from (f"{holder} gains the {what} {quoted(each)}" for each in now if each not in old)
    yield from (f"{holder} loses the {what} {quoted(each)}" for each in was if each not in new)


def _whole(trait: Trait) -> str:
    return f"{plain(trait.name)} {rating(trait)}" + (f", {quoted(trait.text)}" if trait.text else "")


def _uses(trait: Trait) -> str:
    left = RESOURCE_USES - trait.uses if trait.kind in RESOURCES else 0
    return ("spent", "one use left", "two uses left")[left]
