"""Before and after: every difference between two states of a campaign, so that none goes unannounced."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from functools import partial
from itertools import groupby

from bot.announcing import formats
from bot.announcing.formats import format_aid, format_pool, format_rating, format_setting, format_stress
from bot.ui.text import bold, bullets, format_count, lines, mention, plain, quote, size, small
from engine.actions.campaign.settings import match_renames
from engine.campaign.lead import Lead
from engine.campaign.settings import Settings
from engine.campaign.state import Campaign, diff_by_id
from engine.core import names
from engine.core.dice import Die
from engine.core.traits import RESOURCE_USES, Kind, Mark, Trait
from engine.signature.points import Currency

_SMALL_PRINT = 200
"""The most characters of differences shown as one line of small print. More become a bulleted list."""


@dataclass(frozen=True, slots=True)
class Difference:
    """One difference between two states of a campaign, as text.

    `words` describes it, and `was` is the old value, which the history shows.
    `topic` is a tag such as "points". An announcement that lists it in `News.covers` shows `rest` in place of
    `words`, and one that lists "all points" shows nothing.
    `owner` is the Lead whose sheet it is on. `joiner` goes between their name and the words: a space if the
    words begin with a verb, and nothing if they are a sentence without the name.
    """

    words: str
    was: str = ""
    topic: str = ""
    rest: str = ""
    owner: Lead | None = None
    joiner: str = "'s "

    def as_sentence(self, name: str) -> str:
        return f"{name}{self.joiner}{self.words}" if self.joiner else self.words


_does = partial(Difference, joiner=" ")
_sentence = partial(Difference, joiner="")


def find_differences(before: Campaign, after: Campaign) -> list[Difference]:
    """Finds all that changed: on the sheets first, and then in the campaign."""
    return [*find_sheet_differences(before, after), *_compare_campaigns(before, after)]


def find_sheet_differences(before: Campaign, after: Campaign) -> Iterator[Difference]:
    stresses = match_renames(before.settings.stresses, after.settings.stresses)
    for lead_id, was, now in diff_by_id(before.leads, after.leads):
        if was and now:
            yield from (replace(each, owner=now) for each in _compare_leads(was, now, stresses))
        elif lead := was or now:
            fate = "leaves" if was else "is back in"
            yield Difference(f"{bold(lead.name)} {fate} the campaign", topic=f"lead {lead_id}")


def list_differences(before: Campaign, after: Campaign, subject: int | None = None) -> list[str]:
    """Lists all that changed, in full. `subject` is a Lead whom the message has named already."""
    return list_in_full(find_differences(before, after), subject)


def list_in_full(found: Iterable[Difference], subject: int | None = None) -> list[str]:
    """Formats differences as a bulleted list, each with its old value."""
    shown = (each for each in found if each.topic != f"lead {subject}")
    full = (replace(each, words=f"{each.words} (was {each.was})") if each.was else each for each in shown)
    return bullets(_group_by_owner(full, subject, "; "))


def format_briefly(found: Iterable[Difference], subject: int | None, covered: Collection[str]) -> str:
    """Formats the differences whose topics are not `covered`: as small print or, if long, as a list."""
    covered = {*covered, f"lead {subject}"}
    left = [replace(each, words=each.rest, joiner=": ") if each.topic in covered else each for each in found]
    left = [each for each in left if each.words and f"all {each.topic}" not in covered]
    line = small(*_group_by_owner(left, subject, ", "))
    return line if size(line) <= _SMALL_PRINT else lines(*bullets(_group_by_owner(left, subject, "; ")))


def _group_by_owner(found: Iterable[Difference], subject: int | None, between: str) -> Iterator[str]:
    """Groups differences under each Lead's name. The Lead `subject` comes first, named only before a verb."""
    ordered = sorted(found, key=lambda each: not (each.owner and each.owner.id == subject))
    for owner, group in groupby(ordered, lambda each: each.owner):
        theirs, name = list(group), plain(owner.name) if owner else ""
        if owner is None or owner.id == subject:
            yield from (
                each.as_sentence(name) if name and each.joiner == " " else each.words for each in theirs
            )
        elif all(each.joiner == " " for each in theirs):
            yield f"{name} {names.join([each.words for each in theirs])}"
        else:
            listed = between.join(each.words for each in theirs)
            yield f"{name}: {listed}" if theirs[1:] else theirs[0].as_sentence(name)


def _compare(what: str, was: object, now: object, topic: str = "") -> Iterator[Difference]:
    if was != now:
        yield Difference(f"{what} now {now}", str(was), topic, joiner=" " if what == "is" else "'s ")


def _compare_members(was: Sequence[str], now: Sequence[str], joins: str, leaves: str) -> Iterator[Difference]:
    yield from (Difference(f"{mention(each)} {joins}") for each in now if each not in was)
    yield from (Difference(f"{mention(each)} {leaves}") for each in was if each not in now)


def _compare_points(one: str, was: int, now: int, topic: str, where: str = "") -> Iterator[Difference]:
    if was != now:
        rest = f"{format_count(now, one)} {where or ('left' if now < was else 'now')}"
        yield _does(f"{'The pool ' if where else ''}now has {format_count(now, one)}", str(was), topic, rest)


def _compare_pools(name: str, was: Sequence[Die], now: Sequence[Die], topic: str) -> Iterator[Difference]:
    if was == now:
        return
    lost, gained = ([*(Counter(a) - Counter(b)).elements()] for a, b in ((was, now), (now, was)))
    moves = " and ".join(
        f"{verb} {'a ' * (len(dice) == 1)}{format_pool(dice)}"
        for verb, dice in (("loses", lost), ("gains", gained))
        if dice
    )
    if moves:
        yield Difference(f"{name} {moves if now else 'is now empty'}", format_pool(was), topic)


def _compare_campaigns(before: Campaign, after: Campaign) -> Iterator[Difference]:
    if before.name != after.name:
        yield Difference(f"The campaign is now called {plain(after.name)}", plain(before.name))
    if before.settings != after.settings:
        for name in (each.name for each in fields(Settings)):
            if (was := format_setting(before.settings, name)) != format_setting(after.settings, name):
                yield Difference(formats.describe_setting(after.settings, name), was)
    yield from _compare(
        "It is", f"Episode {before.episode.number}", f"Episode {after.episode.number}", "episode"
    )
    if before.episode.id == after.episode.id:
        yield from _compare("It is", f"Scene {before.scene.number}", f"Scene {after.scene.number}", "scene")
    yield from _compare_members(before.gms, after.gms, "is now a GM", "is no longer a GM")
    yield from _compare_members(before.away, after.away, "is away", "is back")
    if before.pool_open != after.pool_open:
        yield Difference(f"The Wild Pool is now {'open' if after.pool_open else 'closed'}", topic="pool open")
    for currency in Currency:
        had, has = before.pool[currency], after.pool[currency]
        yield from _compare_points(currency.label[:-1], had, has, "pool", "in the pool")
    if after.settings.smallville:
        yield from _compare_pools("Trouble", before.trouble, after.trouble, "trouble")
    for _, old, new in diff_by_id(before.contests, after.contests):
        if old and new and old.stakes != new.stakes:
            yield Difference(
                f"The stakes are now {quote(new.stakes)}" if new.stakes else "There are no stakes now"
            )


def _compare_leads(was: Lead, now: Lead, stresses: Mapping[str, str]) -> Iterator[Difference]:
    if was.name != now.name:
        yield _sentence(f"{plain(was.name)} is now called {plain(now.name)}")
    if was.player != now.player:
        played = f"is now played by {mention(now.player)}" if now.player else "no longer has a player"
        yield _does(played, mention(was.player) if was.player else "")
    yield from _compare("is", _name_role(was), _name_role(now))
    if was.retired != now.retired:
        yield _does("retires" if now.retired else "comes out of retirement")
    if was.portrait != now.portrait:
        yield _does("has a new portrait" if now.portrait else "no longer has a portrait")
    yield from _compare("is", f"a {was.side}", f"a {now.side}")
    if was.heroic != now.heroic:
        yield _does("is heroic again" if now.heroic else "is no longer heroic", topic="standing")
    yield from _compare("Depth is", *(f"2{each.depth}" if each.depth else "none" for each in (was, now)))
    if was.traits is not now.traits:
        yield from _compare_traits(was.traits, now.traits, tuple(stresses))
    yield from _compare_notes("", "note", was.notes, now.notes)
    if was.meanings != now.meanings:
        yield from _compare_meanings(was, now)
    yield from _compare_stress(was, now, stresses)
    yield from _compare_pools("Growth Pool", was.growth, now.growth, "growth")
    yield from _compare_points("Plot Point", was.plot, now.plot, "plot")
    for currency in Currency:
        yield from _compare_points(currency.label[:-1], was.purse[currency], now.purse[currency], "points")
    if (aid := format_aid(now)) != format_aid(was):
        yield _does(f"gets {aid} on the next roll" if aid else "has no aid left", format_aid(was), "aid")
    had, has = formats.list_scene_gains(was), formats.list_scene_gains(now)
    yield from (_does(f"has {each} for this scene", topic="gain") for each in has if each not in had)
    yield from (_does(f"no longer has {each}") for each in had if each not in has)
    if was.bonus != now.bonus:
        holds = f"holds a +{now.bonus} bonus" if now.bonus else "no longer holds a bonus"
        yield _does(holds, f"+{was.bonus}" if was.bonus else "", "bonus")


def _compare_meanings(was: Lead, now: Lead) -> Iterator[Difference]:
    had = set(was.meanings)
    new = [each for each in now.meanings if each not in had]
    for each in new:
        yield _sentence(f"{quote(each.words)} now means: {plain(formats.describe_clauses(each.clauses))}")
    if not new and len(now.meanings) < len(was.meanings):
        yield _does("has a trigger to confirm again")


def _name_role(lead: Lead) -> str:
    return "a hidden Feature" if lead.hidden else "a Feature" if lead.feature else "a Lead"


def _compare_stress(was: Lead, now: Lead, former: Mapping[str, str]) -> Iterator[Difference]:
    """Lists the changes in a Lead's Stress. `former` maps each kind to its name before any rename."""
    if was.stress == now.stress:
        return
    pairs = [(was.stress_of(old_name), now.stress_of(name)) for name, old_name in former.items()]
    pairs += [(None, each) for each in now.stress if each.name not in former]
    pairs += [(each, None) for each in was.stress if each.name not in former.values()]
    for old, new in pairs:
        had = format_stress(old) if old else ""
        if old and new and old.name != new.name:
            yield Difference(f"{plain(old.name)} is now {plain(new.name)} {format_stress(new)}", had)
        elif new and new != old:
            yield Difference(f"{plain(new.name)} is now {format_stress(new)}", had, f"stress {new.name}")
        elif old and not new:
            yield _does(f"is no longer {plain(old.name)}", had, f"stress {old.name}")


def _compare_traits(
    was: Sequence[Trait], now: Sequence[Trait], stresses: tuple[str, ...]
) -> Iterator[Difference]:
    old, names = {trait.name: trait for trait in was}, {trait.name for trait in now}
    gone = [trait for trait in was if trait.name not in names]
    for trait in now:
        former = old.get(trait.name) or next((each for each in gone if each.id == trait.id), None)
        if former is None:
            yield _does(f"gains {_format_trait(trait)}", topic="trait")
            yield from _compare_notes(plain(trait.name), "Special Effect", (), trait.effects)
        elif former == trait:
            continue
        else:
            gone = [each for each in gone if each is not former]
            yield from _compare_trait(former, trait)
        yield from map(Difference, formats.list_lock_changes(former, trait, stresses))
    for trait in gone:
        yield _does(f"loses {_format_trait(trait)}", topic="trait")


def _compare_trait(was: Trait, now: Trait) -> Iterator[Difference]:
    name, topic = plain(now.name), f"rating {now.name}"
    if was.name != now.name:
        kind = "Relationship with " if now.kind is Kind.RELATIONSHIP else ""
        yield Difference(f"{kind}{plain(was.name)} is now listed as {name} {now.rated}", was.rated, topic)
    if was.kind is not now.kind:
        yield Difference(
            f"{name} now counts as {now.kind.label} {now.rated}", f"{was.kind.label} {was.rated}"
        )
    elif was.rating != now.rating and was.name == now.name:
        moves = f"{'rises' if now.rating > was.rating else 'drops'} to {now.rated}"
        yield Difference(f"{name} {'is Shutdown' if now.shutdown else moves}", was.rated, topic)
    elif was.down != now.down:
        yield Difference(f"{name} is {'' if now.down else 'no longer '}challenged", topic=topic)
    if was.heritage != now.heritage:
        source = (
            f"now comes from {plain(now.heritage)}" if now.heritage else "no longer comes from a Heritage"
        )
        yield Difference(f"{name} {source}", plain(was.heritage or ""))
    if was.mark is not now.mark:
        marks = (("loses", was.mark), ("gains", now.mark))
        yield from (
            Difference(f"{name} {verb} the {mark} mark", topic=f"{verb} {mark}")
            for verb, mark in marks
            if mark is not Mark.NONE
        )
    if was.uses != now.uses:
        left = formats.format_uses(now) if now.uses < RESOURCE_USES else "no uses left"
        yield _does(f"has {left} of {name}")
    if was.out_of_action != now.out_of_action:
        yield Difference(
            f"{name} is {'shut down' if now.out_of_action else 'back in action'}", topic="shutdown"
        )
    if was.text != now.text:
        reads = f"{name} now reads {quote(now.text)}" if now.text else f"{name} is now blank"
        yield Difference(reads, was.text and quote(was.text), f"text {now.name}")
    yield from _compare_notes(name, "Special Effect", was.effects, now.effects)
    yield from _compare_notes(name, "note", was.notes, now.notes)


def _compare_notes(holder: str, what: str, was: Sequence[str], now: Sequence[str]) -> Iterator[Difference]:
    for verb, these, others in (("gains", now, set(was)), ("loses", was, set(now))):
        for note in (each for each in these if each not in others):
            words = f"{holder} {verb} the {what} {quote(note)}".lstrip()
            yield Difference(words, topic=f"{verb} {what}", joiner="'s " if holder else " ")


def _format_trait(trait: Trait) -> str:
    kind = "" if trait.kind is Kind.SIGNATURE else f"the {trait.kind.label} "
    return f"{kind}{plain(trait.name)} {format_rating(trait)}" + (trait.text and f": {quote(trait.text)}")
