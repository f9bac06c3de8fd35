"""Before and after: every difference between two states of a campaign, so that none goes unannounced."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import fields, replace

from bot.announcing import triggers
from bot.ui.text import bold, bullets, mention, mentions, plain, quote
from engine.actions.campaign.settings import match_renames
from engine.campaign.lead import Lead
from engine.campaign.settings import Settings
from engine.campaign.state import Campaign, diff_by_id
from engine.core.dice import Die, spell_dice
from engine.core.traits import RESOURCE_USES, RESOURCES, Mark, Trait
from engine.signature.points import Currency
from engine.smallville import results
from engine.smallville.stress import Stress


def list_differences(before: Campaign, after: Campaign, subject: int | None = None) -> list[str]:
    """Lists all that changed, a line each. `subject` is a Lead whom the message has named already."""
    return bullets(_compare_campaigns(before, after)) + list_sheet_differences(before, after, subject)


def list_sheet_differences(before: Campaign, after: Campaign, subject: int | None = None) -> list[str]:
    found: list[str] = []
    stresses = match_renames(before.settings.stresses, after.settings.stresses)
    for lead_id, was, now in diff_by_id(before.leads, after.leads):
        if was and now:
            each = list(_compare_leads(was, now, stresses))
            if lead_id == subject:
                found += each
            elif each:
                found.append(f"{plain(now.name)}: {'; '.join(each)}")
        elif lead_id != subject:
            found += [
                f"{bold(lead.name)} {verb}" for lead, verb in ((was, "is gone"), (now, "is back")) if lead
            ]
    return bullets(found)


def format_pool(dice: Sequence[Die]) -> str:
    return spell_dice(dice) or "empty"


def format_rating(trait: Trait) -> str:
    """Formats a Trait's rating with its state, as a sheet shows it."""
    states = [
        f"challenged, down {trait.down}" if trait.down else "",
        plain(trait.heritage or ""),
        "" if trait.mark is Mark.NONE else trait.mark.value,
        _format_uses(trait) if trait.uses else "",
        "shut down" if trait.out_of_action else "",
    ]
    return trait.rated + "".join(f" ({state})" for state in states if state)


def format_stress(stress: Stress | None) -> str:
    return f"{stress.die}{' (Stressed Out)' if stress.out else ''}" if stress else "none"


def format_aid(lead: Lead) -> str:
    return ", ".join(f"+{results.sum_all([face])} from {plain(face.source)}" for face in lead.aid)


def format_scene_gains(lead: Lead) -> str:
    gained = (f"{plain(trait.name)} {format_rating(trait)} ({trait.kind.label})" for trait in lead.gained)
    return ", ".join([*gained, *(f"{plain(each.name)} {each.die} (Detail)" for each in lead.details)])


def format_setting(settings: Settings, name: str) -> str:
    value = getattr(settings, name)
    return plain(", ".join(value) if isinstance(value, tuple) else str(value).lower())


def _compare(what: str, was: object, now: object) -> Iterator[str]:
    if was != now:
        yield f"{what} {was} → {now}"


def _compare_campaigns(before: Campaign, after: Campaign) -> Iterator[str]:
    yield from _compare("Campaign:", plain(before.name), plain(after.name))
    if before.settings != after.settings:
        for name in (each.name for each in fields(Settings)):
            yield from _compare(
                f"{name}:", format_setting(before.settings, name), format_setting(after.settings, name)
            )
    yield from _compare("Episode", before.episode.number, after.episode.number)
    if before.episode.id == after.episode.id:
        yield from _compare("Scene", before.scene.number, after.scene.number)
    yield from _compare("GMs:", mentions(before.gms), mentions(after.gms))
    yield from _compare("Away:", mentions(before.away), mentions(after.away))
    if before.pool_open != after.pool_open:
        yield f"The Wild Pool is now {'open' if after.pool_open else 'closed'}"
    yield from _compare("Wild Pool:", before.pool.wild, after.pool.wild)
    yield from _compare("Heart Points in the pool:", before.pool.heart, after.pool.heart)
    if after.settings.smallville:
        yield from _compare("Trouble:", format_pool(before.trouble), format_pool(after.trouble))


def _compare_leads(was: Lead, now: Lead, stresses: Mapping[str, str]) -> Iterator[str]:
    yield from _compare("Name:", plain(was.name), plain(now.name))
    yield from _compare("Player:", mention(was.player), mention(now.player))
    yield from _compare("Role:", _name_role(was), _name_role(now))
    if was.retired != now.retired:
        yield "Retires" if now.retired else "Comes out of retirement"
    if was.portrait != now.portrait:
        yield "Has a new portrait" if now.portrait else "No longer has a portrait"
    yield from _compare("Side:", was.side, now.side)
    yield from _compare("Standing:", *("heroic" if each.heroic else "not heroic" for each in (was, now)))
    if was.traits is not now.traits:
        yield from _compare_traits(was.traits, now.traits, tuple(stresses))
    yield from _compare_notes(plain(now.name), "note", was.notes, now.notes)
    yield from _compare_stress(was, now, stresses)
    yield from _compare("Growth Pool:", format_pool(was.growth), format_pool(now.growth))
    yield from _compare("Plot Points:", was.plot, now.plot)
    for currency in Currency:
        yield from _compare(f"{currency.label}:", was.purse[currency], now.purse[currency])
    yield from _compare("Aid for the next roll:", format_aid(was) or "none", format_aid(now) or "none")
    yield from _compare(
        "For this scene:", format_scene_gains(was) or "nothing", format_scene_gains(now) or "nothing"
    )
    yield from _compare("Held bonus:", f"+{was.bonus}", f"+{now.bonus}")


def _name_role(lead: Lead) -> str:
    return "hidden Feature" if lead.hidden else "Feature" if lead.feature else "Lead"


def _compare_stress(was: Lead, now: Lead, former: Mapping[str, str]) -> Iterator[str]:
    """Lists the changes in Stress. `former` maps each kind to the name that it had before."""
    if was.stress == now.stress:
        return
    for name, old_name in former.items():
        old, new = was.stress_of(old_name), now.stress_of(name)
        if old and new and name != old_name:
            yield f"{plain(old_name)} {format_stress(old)} → {plain(name)} {format_stress(new)}"
        else:
            yield from _compare(plain(name), format_stress(old), format_stress(new))
    for added in (each for each in now.stress if each.name not in former):
        yield from _compare(plain(added.name), format_stress(None), format_stress(added))
    for dropped in (each for each in was.stress if each.name not in former.values()):
        yield f"Stress removed: {plain(dropped.name)} {format_stress(dropped)}"


def _compare_traits(was: Sequence[Trait], now: Sequence[Trait], stresses: tuple[str, ...]) -> Iterator[str]:
    old, names = {trait.name: trait for trait in was}, {trait.name for trait in now}
    gone = [trait for trait in was if trait.name not in names]
    for trait in now:
        former = old.get(trait.name) or next((each for each in gone if each.id == trait.id), None)
        if former is None:
            yield f"New {trait.kind.label}: {_format_trait(trait)}"
            yield from _compare_notes(plain(trait.name), "Special Effect", (), trait.effects)
            yield from triggers.list_trigger_changes(None, trait, stresses)
        elif former != trait:
            gone = [each for each in gone if each is not former]
            yield from _compare_trait(former, trait, stresses)
    for trait in gone:
        yield f"{trait.kind.label} removed: {_format_trait(trait)}"


def _compare_trait(was: Trait, now: Trait, stresses: tuple[str, ...]) -> Iterator[str]:
    name = plain(now.name)
    if was.name != now.name:
        yield f"{plain(was.name)} {was.rated} → {name} {format_rating(now)}"
        if was.mark not in (now.mark, Mark.NONE):
            yield f"{name} loses the {was.mark} mark"
    elif was.kind is not now.kind:
        yield f"{name}: {was.kind.label} {format_rating(was)} → {now.kind.label} {format_rating(now)}"
    elif was.rating != now.rating and (was.heritage, was.mark) == (now.heritage, now.mark):
        yield f"{name} {was.rated} → {format_rating(now)}"
    elif format_rating(replace(was, uses=0)) != format_rating(replace(now, uses=0)):
        yield f"{name} {format_rating(was)} → {format_rating(now)}"
    elif was.uses != now.uses:
        yield f"{name}: {_format_uses(was)} → {_format_uses(now)}"
    if was.text != now.text:
        yield from _compare(f"{name}:", *(quote(each.text) if each.text else "blank" for each in (was, now)))
    yield from _compare_notes(name, "Special Effect", was.effects, now.effects)
    yield from _compare_notes(name, "note", was.notes, now.notes)
    yield from triggers.list_trigger_changes(was, now, stresses)


def _compare_notes(holder: str, what: str, was: Sequence[str], now: Sequence[str]) -> Iterator[str]:
    old, new = set(was), set(now)
    yield from (f"{holder} gains the {what} {quote(each)}" for each in now if each not in old)
    yield from (f"{holder} loses the {what} {quote(each)}" for each in was if each not in new)


def _format_trait(trait: Trait) -> str:
    return f"{plain(trait.name)} {format_rating(trait)}" + (f", {quote(trait.text)}" if trait.text else "")


def _format_uses(trait: Trait) -> str:
    left = RESOURCE_USES - trait.uses if trait.kind in RESOURCES else 0
    return ("spent", "one use left", "two uses left")[left]
