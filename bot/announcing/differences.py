"""Before and after: every difference between two states of a campaign, so that none goes unannounced."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from functools import partial
from itertools import groupby, product

from bot.announcing import formats
from bot.announcing.formats import format_aid, format_pool, format_rating, format_setting, format_stress
from bot.ui.text import bold, bullets, format_count, lines, mention, plain, quote, remark, size
from engine.actions.campaign.settings import match_renames
from engine.actions.map.sketching import build_table_map
from engine.campaign.lead import Lead
from engine.campaign.settings import Settings
from engine.campaign.state import Campaign, diff_by_id
from engine.core import names
from engine.core.dice import Die
from engine.core.traits import LUCK, RESOURCE_USES, Kind, Mark, Trait
from engine.signature.points import Currency

Topics = Collection[str]
_SMALL_PRINT = 200
"""The most characters of differences shown as one line of small print. More become a bulleted list."""
_NOW_HAS, _NO_LONGER, _NAMED_TOGETHER = "now has ", "is no longer ", 12
_PLURALS = {_NOW_HAS: "now each have ", "has ": "have ", "no longer has ": "no longer have "}


@dataclass(frozen=True, slots=True)
class Difference:
    """One difference between two states of a campaign, as text.

    `words` describes it, and `was` is the old value, which the history shows after the words `past`.
    `topic` is a tag such as "points". An announcement that lists it in `News.covers` adds only the `balance`,
    if there is one, and one that lists "all points" adds nothing.
    `owner` is the Lead whose sheet it is on. `joiner` goes between their name and the words: a space if the
    words begin with a verb, and nothing if they are a sentence without the name.
    """

    words: str
    was: str = ""
    topic: str = ""
    balance: str = ""
    owner: Lead | None = None
    joiner: str = "'s "
    past: str = "was"

    def as_sentence(self, name: str) -> str:
        return f"{name}{self.joiner}{self.words.removeprefix('the ')}" if self.joiner else self.words

    def with_old_value(self) -> "Difference":
        return replace(self, words=f"{self.words} ({self.past} {self.was})") if self.was else self


_does = partial(Difference, joiner=" ")
_sentence = partial(Difference, joiner="")


def find_differences(before: Campaign, after: Campaign) -> list[Difference]:
    """Finds all that changed: in the settings, then on the sheets, and then in the rest of the campaign."""
    rules = _compare_settings(before.settings, after.settings)
    return [*rules, *find_sheet_differences(before, after), *_compare_campaigns(before, after)]


def find_sheet_differences(before: Campaign, after: Campaign) -> Iterator[Difference]:
    stresses = match_renames(before.settings.stresses, after.settings.stresses)
    for lead_id, was, now in diff_by_id(before.leads, after.leads):
        if was and now:
            found = (*_compare_leads(was, now, stresses), *_explain_full_names(was, now, before, after))
            yield from (replace(each, owner=now) for each in found)
        elif lead := was or now:
            fate = "leaves" if was else "is back in"
            yield Difference(f"{bold(lead.name)} {fate} the campaign", topic=f"lead {lead_id}")


def _explain_full_names(was: Lead, now: Lead, *states: Campaign) -> Iterator[Difference]:
    """Says why a Relationship took its person's full name, if a namesake has just joined the map."""
    for old in was.of_kind(Kind.RELATIONSHIP) if was.traits is not now.traits else ():
        if (new := now.trait_with_id(old.id)) and new.name != old.name:
            maps = map(build_table_map, states)
            before, after = ([one.name for one in each.shapes if old.name in one.name] for each in maps)
            if new.name in before and len(after) > len(before):
                yield _sentence(f"That is because the map now has more than one {plain(old.name)}")


def list_differences(before: Campaign, after: Campaign, subject: int | None = None) -> list[str]:
    """Lists all that changed, in full. `subject` is a Lead whom the message has named already."""
    return list_in_full(find_differences(before, after), subject)


def list_in_full(found: Iterable[Difference], subject: int | None = None, covered: Topics = ()) -> list[str]:
    """Formats differences as bullets, with their old values. A `covered` one must have more to tell."""
    shown = (each for each in found if each.topic != f"lead {subject}")
    new = (each for each in shown if each.topic not in covered or each.was or "“" in each.words)
    return bullets(_make_sentences(map(Difference.with_old_value, new), subject))


def find_unsaid(found: Iterable[Difference], subject: int | None, covered: Topics) -> Iterator[Difference]:
    """Finds the differences that are not `covered`. Of those that are, it keeps the balances."""
    for each in found:
        is_covered = each.topic in covered or each.topic == f"lead {subject}"
        if f"all {each.topic}" not in covered and (each.balance or not is_covered):
            is_own = each.owner is None or each.owner.id == subject
            yield each if is_covered and is_own else replace(each, balance="")


def format_briefly(found: Iterable[Difference], subject: int | None = None, lead_in: str = "") -> str:
    """Formats differences as sentences in small print or, if they are long, as a list."""
    short = (replace(one, words=f"has {one.balance}") if one.balance and one.owner else one for one in found)
    said = list(_make_sentences(short, subject))
    text = remark(lead_in, *said) if said else ""
    return text if size(text) <= _SMALL_PRINT else lines(lead_in, *bullets(said))


def _make_sentences(found: Iterable[Difference], subject: int | None) -> Iterator[str]:
    """Joins each Lead's differences into sentences. The `subject` is named only before a verb."""
    said: list[tuple[str, str]] = []
    for (owner, joiner), group in groupby(found, lambda each: (each.owner, each.joiner)):
        words = [each.words for each in group]
        if not (owner and joiner):
            said += [("", each) for each in words]
        elif joiner == " ":
            said += [(plain(owner.name), deeds) for deeds in _pair_up(_merge_deeds(words))]
        elif owner.id == subject:
            said += [("", re.sub("^the ", "The ", each)) for each in _pair_up(words)]
        else:
            said += [("", Difference(each).as_sentence(plain(owner.name))) for each in _pair_up(words)]
    for deeds, alike in groupby(said, lambda each: each[1]):
        who, verb = [name for name, _ in alike], next(filter(deeds.startswith, _PLURALS), "")
        if verb and all(who) and 1 < len(who) <= _NAMED_TOGETHER and ", and " not in deeds:
            yield f"{names.join(who)} {_PLURALS[verb]}{deeds.removeprefix(verb)}"
        else:
            yield from (f"{name} {deeds}".lstrip() for name in who)


def _merge_deeds(deeds: Sequence[str]) -> list[str]:
    """Puts all that a Lead no longer is into one clause, and all their points into another, at the end."""
    merged = [each for each in deeds if not each.startswith((_NO_LONGER, _NOW_HAS))]
    for verb, joiner in ((_NO_LONGER, "or"), (_NOW_HAS, "and")):
        if alike := sorted(each.removeprefix(verb) for each in deeds if each.startswith(verb)):
            merged.append(verb + names.join(alike, joiner))
    return merged


def _pair_up(clauses: Sequence[str]) -> list[str]:
    """Joins clauses two to a sentence. One with a quotation ends its sentence."""
    paired, is_open = list[str](), False
    for each in clauses:
        paired.append(f"{paired.pop()}, and {each}" if is_open else each)
        is_open = not is_open and "“" not in each
    return paired


def _compare(what: str, was: str, now: str) -> Iterator[Difference]:
    if was != now:
        yield Difference(f"{what} now {now}", was, joiner=" " if what == "is" else "'s ")


def _compare_members(was: Sequence[str], now: Sequence[str], joins: str, leaves: str) -> Iterator[Difference]:
    yield from (Difference(f"{mention(each)} {joins}") for each in now if each not in was)
    yield from (Difference(f"{mention(each)} {leaves}") for each in was if each not in now)


def _compare_points(one: str, was: int, now: int, topic: str) -> Iterator[Difference]:
    if was != now:
        count = format_count(now, one) if now else f"no {one}s"
        own = _does(_NOW_HAS + count, str(was), topic, f"{count} {'left' if now < was else 'in all'}")
        pooled = Difference(f"The Wild Pool {own.words}", own.was, topic, f"{count} in the pool" * bool(now))
        yield pooled if topic == "pool" else own


def _compare_pools(name: str, was: Sequence[Die], now: Sequence[Die], topic: str) -> Iterator[Difference]:
    lost, gained = ([*(Counter(a) - Counter(b)).elements()] for a, b in ((was, now), (now, was)))
    moves = " and ".join(
        f"{verb} {'a ' * (len(dice) == 1)}{format_pool(dice)}"
        for verb, dice in (("loses", lost), ("gains", gained))
        if dice
    )
    if moves:
        held, past = ("one " * (len(was) == 1) + format_pool(was), "it held" if was else "it was")
        yield Difference(f"{name} {moves if now else 'is now empty'}", held, topic, past=past)


def _compare_settings(was: Settings, now: Settings) -> Iterator[Difference]:
    for name in (each.name for each in fields(Settings)):
        if getattr(was, name) != getattr(now, name):
            yield Difference(formats.describe_setting(now, name), format_setting(was, name))


def _compare_campaigns(before: Campaign, after: Campaign) -> Iterator[Difference]:
    if before.name != after.name:
        yield Difference(f"The campaign is now called {plain(after.name)}", plain(before.name))
    if before.episode.number != after.episode.number:
        yield Difference(f"We are now in Episode {after.episode.number}", topic="episode")
    if before.episode.id == after.episode.id and before.scene.number != after.scene.number:
        yield Difference(f"We are now in Scene {after.scene.number}", topic="scene")
    yield from _compare_members(before.gms, after.gms, "is now a GM", "is no longer a GM")
    yield from _compare_members(before.away, after.away, "is away", "is back")
    if before.pool_open != after.pool_open:
        yield Difference(f"The Wild Pool is now {'open' if after.pool_open else 'closed'}", topic="pool open")
    # A pool that closes is shared out, so its being empty is no news.
    for kind in (each for each in Currency if after.pool[each] or after.pool_open >= before.pool_open):
        yield from _compare_points(kind.label[:-1], before.pool[kind], after.pool[kind], "pool")
    if after.settings.smallville:
        yield from _compare_pools("Trouble", before.trouble, after.trouble, "trouble")
    for _, old, new in diff_by_id(before.contests, after.contests):
        if old and new and old.stakes != new.stakes:
            stakes = f"The stakes are now {quote(new.stakes)}" if new.stakes else "There are no stakes now"
            yield Difference(stakes)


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
    yield from _compare_meanings(was, now) if was.meanings != now.meanings else ()
    yield from _compare_stress(was, now, stresses) if was.stress != now.stress else ()
    yield from _compare_pools("the Growth Pool", was.growth, now.growth, "growth")
    yield from _compare_points("Plot Point", was.plot, now.plot, "plot")
    for currency in Currency:
        yield from _compare_points(currency.label[:-1], was.purse[currency], now.purse[currency], "points")
    # A helper's new name is no change to their aid.
    if [(each.sides, each.value) for each in was.aid] != [(each.sides, each.value) for each in now.aid]:
        aid = format_aid(now)
        yield _does(f"gets {aid} on the next roll" if aid else "has no aid left", format_aid(was), "aid")
    yield from _compare_scene_gains(was, now)
    if was.bonus != now.bonus:
        holds = f"holds a +{now.bonus} bonus" if now.bonus else "no longer holds a bonus"
        yield _does(holds, f"+{was.bonus}" if was.bonus else "", "bonus")


def _compare_scene_gains(was: Lead, now: Lead) -> Iterator[Difference]:
    had, has = formats.list_scene_gains(was), formats.list_scene_gains(now)
    yield from (_does(f"has {each} for this scene", topic="gain") for each in has if each not in had)
    yield from (_does(f"no longer has {each}") for each in had if each not in has)
    for old, new in product(was.gained, now.gained):
        if (old.name, old.rated) == (new.name, new.rated):
            yield from _compare_trait(old, new)


def _compare_meanings(was: Lead, now: Lead) -> Iterator[Difference]:
    had = set(was.meanings)
    new = [each for each in now.meanings if each not in had]
    for each in new:
        yield _sentence(f"{quote(each.words)} now means: {plain(formats.describe_clauses(each.clauses))}")
    if not new and len(now.meanings) < len(was.meanings):
        yield _does("will be asked again what one of their triggers does")


def _name_role(lead: Lead) -> str:
    return "a hidden Feature" if lead.hidden else "a Feature" if lead.feature else "a Lead"


def _compare_stress(was: Lead, now: Lead, former: Mapping[str, str]) -> Iterator[Difference]:
    """Lists the changes in a Lead's Stress. `former` maps each kind to its name before any rename."""
    pairs = [(was.stress_of(old_name), now.stress_of(name)) for name, old_name in former.items()]
    pairs += [(None, each) for each in now.stress if each.name not in former]
    pairs += [(each, None) for each in was.stress if each.name not in former.values()]
    for old, new in pairs:
        had = format_stress(old) if old else ""
        if old and new and old.name != new.name:
            yield Difference(f"{plain(old.name)} is now {plain(new.name)} {format_stress(new)}", had)
        elif new and new != old:
            words = f"{plain(new.name)} Stress is now {format_stress(new)}"
            yield Difference(words, had, f"stress {new.name}")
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
    kind = "the Relationship with " if was.kind is now.kind is Kind.RELATIONSHIP else ""
    name, topic = kind + plain(now.name), f"rating {now.name}"
    if was.name != now.name:
        yield Difference(f"{kind}{plain(was.name)} is renamed {plain(now.name)}", topic=topic)
    if was.kind is not now.kind:
        moved = f"{name} {now.rated} moves to {now.kind.section}"
        yield Difference(moved, f"{was.kind.label} {was.rated}")
    elif was.rating != now.rating:
        moves = f"{'rises' if now.rating > was.rating else 'drops'} to {now.rated}"
        yield Difference(f"{name} {'is Shutdown' if now.shutdown else moves}", was.rated, topic)
    elif was.down != now.down:
        yield Difference(f"{name} is {'' if now.down else 'no longer '}challenged", topic=topic)
    if was.heritage != now.heritage:
        source = "now comes from {}" if now.heritage else "no longer comes from a Heritage"
        yield Difference(f"{name} {source.format(plain(now.heritage or ''))}", plain(was.heritage or ""))
    if was.mark not in (now.mark, Mark.NONE) and not (was.mark in LUCK and now.mark in LUCK):
        yield Difference(f"{plain(was.name)} is no longer {formats.name_mark(was.mark)}")
    if now.mark not in (was.mark, Mark.NONE):
        yield Difference(f"{name} is now {formats.name_mark(now.mark)}", topic=f"now {now.mark}")
    if was.uses != now.uses:
        yield _does(f"has {('no uses', 'one use', 'both uses')[RESOURCE_USES - now.uses]} of {name} left")
    if was.out_of_action != now.out_of_action:
        state = "shut down" if now.out_of_action else "back in action"
        yield Difference(f"{name} is {state}", topic="shutdown")
    if was.text != now.text:
        what = f"the {'statement about' if now.is_drive else 'description of'} {plain(now.name)}"
        reads = f"{what} is now {quote(now.text) if now.text else 'blank'}"
        yield Difference(reads, was.text and quote(was.text), f"text {now.name}")
    yield from _compare_notes(name, "Special Effect", was.effects, now.effects)
    yield from _compare_notes(name, "note", was.notes, now.notes)


def _compare_notes(holder: str, what: str, was: Sequence[str], now: Sequence[str]) -> Iterator[Difference]:
    kept = set(was) & set(now)
    gained, lost = ([quote(note) for note in notes if note not in kept] for notes in (now, was))
    said = [("gains", note) for note in gained] + [("loses", note) for note in lost]
    if len(gained) == len(lost) == 1:
        said = [("swaps", f"{lost[0]} for {gained[0]}")]
    for verb, note in said:
        kind = "trigger" if re.match("“d[0-9]+:", note) else what
        if note.startswith("“Limit: ") and verb != "swaps":
            kind, note = "Limit", note.replace("Limit: ", "", 1)
        words = f"{holder} {verb} the {kind} {note}".lstrip()
        yield Difference(words, topic=f"{verb} {what}", joiner="'s " if holder else " ")


def _format_trait(trait: Trait) -> str:
    kind = "" if trait.kind is Kind.SIGNATURE else f"the {trait.kind.label} "
    return f"{kind}{plain(trait.name)} {format_rating(trait)}" + (trait.text and f": {quote(trait.text)}")
