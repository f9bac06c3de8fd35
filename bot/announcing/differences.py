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
_NOW_HAS, _BACK_TO, _NO_LONGER, _NAMED_TOGETHER = "now has ", "is back to ", "is no longer ", 12
_PLURALS = {
    "now has no ": "now have no {}",
    _NOW_HAS: "now have {} each",
    _BACK_TO: "are back to {} each",
    "goes from ": "each go from {}",
    "has ": "have {}",
    "can ": "can {}",
}


@dataclass(frozen=True, slots=True)
class Difference:
    """One difference between two states of a campaign, as text.

    `words` describes it. The history prefers `full`, which adds the old value, and an undo or a redo `back`.
    `topic` is a tag such as "points". An announcement that lists it in `News.covers` adds only the `balance`,
    if there is one, and one that lists "all points" adds nothing.
    `owner` is the Lead whose sheet it is on. `joiner` goes between their name and the words: a space if the
    words begin with a verb, and nothing if they are a sentence without the name.
    """

    words: str
    full: str = ""
    topic: str = ""
    back: str = ""
    balance: str = ""
    owner: Lead | None = None
    joiner: str = "'s "

    def as_sentence(self, name: str) -> str:
        return f"{name}{self.joiner}{self.words.removeprefix('the ')}" if self.joiner else self.words

    def with_old_value(self) -> "Difference":
        return replace(self, words=self.full or self.words)

    def as_restored(self) -> "Difference":
        return replace(self, words=self.back, full="") if self.back else self


_does = partial(Difference, joiner=" ")
_sentence = partial(Difference, joiner="")


def find_differences(before: Campaign, after: Campaign) -> list[Difference]:
    """Finds all that changed: in the settings and the episode, on the sheets, and in what is shared."""
    sheets = find_sheet_differences(before, after)
    if before.settings.heart_points is not after.settings.heart_points:
        # The new rule says which kind of point is gone.
        sheets = (each for each in sheets if not each.words.startswith("now has no "))
    first = (*_compare_settings(before.settings, after.settings), *_compare_story(before, after))
    return [*first, *sheets, *_compare_table(before, after)]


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
                yield _sentence(f"The map now has more than one {plain(old.name)}, hence the full name")


def list_differences(before: Campaign, after: Campaign, subject: int | None = None) -> list[str]:
    """Lists all that changed, in full. `subject` is a Lead whom the message has named already."""
    return list_in_full(find_differences(before, after), subject)


def list_in_full(found: Iterable[Difference], subject: int | None = None, covered: Topics = ()) -> list[str]:
    """Formats differences as bullets, with their old values. A `covered` one must have more to tell."""
    shown = (each for each in found if each.topic != f"lead {subject}")
    new = (each for each in shown if each.topic not in covered or each.full or "“" in each.words)
    return bullets(_make_sentences(map(Difference.with_old_value, new), subject))


def find_unsaid(found: Iterable[Difference], subject: int | None, covered: Topics) -> Iterator[Difference]:
    """Finds the differences that are not `covered`. Of those that are, it keeps the balances."""
    for each in found:
        is_covered = each.topic in covered or each.topic == f"lead {subject}"
        if f"all {each.topic}" not in covered and (each.balance or not is_covered):
            is_own = each.owner is not None and each.owner.id == subject
            yield each if is_covered and is_own else replace(each, balance="")


def format_briefly(found: Iterable[Difference], subject: int | None = None, lead_in: str = "") -> str:
    """Formats differences as sentences in small print or, if they are long, as a list."""
    said = list(_make_sentences(found, subject))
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
    for name, deeds in said:
        verb = next(filter(deeds.startswith, _PLURALS), "")
        who = [other for other, same in said if other and same == deeds] if name and verb else []
        if ", and " in deeds or not 1 < len(who) <= _NAMED_TOGETHER:
            yield f"{name} {deeds}".lstrip()
        elif name == who[0]:
            yield f"{names.join(who)} {_PLURALS[verb].format(deeds.removeprefix(verb))}"


def _merge_deeds(deeds: Sequence[str]) -> list[str]:
    """Puts all that a Lead no longer is into one clause, and all their points into another, at the end."""
    merged = [each for each in deeds if not each.startswith((_NO_LONGER, _NOW_HAS, _BACK_TO))]
    for verb, joiner in ((_NO_LONGER, "or"), (_NOW_HAS, "and"), (_BACK_TO, "and")):
        if alike := sorted(each.removeprefix(verb) for each in deeds if each.startswith(verb)):
            merged.append(verb + names.join(alike, joiner))
    return merged


def _pair_up(clauses: Sequence[str]) -> list[str]:
    """Joins clauses two to a sentence. One with a quotation, a colon or a comma ends its sentence."""
    paired, is_open = list[str](), False
    for each in clauses:
        paired.append(f"{paired.pop()}, and {each}" if is_open else each)
        is_open = not is_open and not re.search("[“:,]", each)
    return paired


def _compare(what: str, was: str, now: str) -> Iterator[Difference]:
    if was != now:
        words, joiner = f"{what} now {now}", " " if what == "is" else "'s "
        yield Difference(words, f"{words} instead of {was}", back=f"{what} {now} again", joiner=joiner)


def _compare_members(was: Sequence[str], now: Sequence[str], joins: str, leaves: str) -> Iterator[Difference]:
    yield from (Difference(f"{mention(each)} {joins}") for each in now if each not in was)
    yield from (Difference(f"{mention(each)} {leaves}") for each in was if each not in now)


def _count_points(number: int, one: str) -> str:
    return format_count(number, one) if number else f"no {one}s"


def _compare_points(one: str, was: int, now: int, topic: str) -> Iterator[Difference]:
    if was != now:
        count, full = _count_points(now, one), f"goes from {_count_points(was, one)} to {now or 'none'}"
        balance = f"has {now or 'none'} left" if now < was else f"now has {now}"
        yield _does(_NOW_HAS + count, full, topic, _BACK_TO + count if now else "", balance)


def _compare_pools(name: str, was: Sequence[Die], now: Sequence[Die], topic: str) -> Iterator[Difference]:
    lost, gained = ([*(Counter(a) - Counter(b)).elements()] for a, b in ((was, now), (now, was)))
    sides = (("loses", lost), ("gains", gained))
    if moves := [f"{verb} {'a ' * (len(dice) == 1)}{format_pool(dice)}" for verb, dice in sides if dice]:
        words, held = f"{name} {' and '.join(moves)}", format_pool(now)
        full = f"{words}, {'making' if gained else 'leaving'} {held if now else 'it empty'}"
        back = f"{name} is back to {held}" if now else f"{name} is empty again"
        yield Difference(words if now else f"{name} is now empty", full if was else words, topic, back)


def _compare_settings(was: Settings, now: Settings) -> Iterator[Difference]:
    for name in (each.name for each in fields(Settings)):
        if getattr(was, name) != getattr(now, name):
            words = formats.describe_setting(now, name)
            yield Difference(words, f"{words} (was {format_setting(was, name)})")


def _compare_story(before: Campaign, after: Campaign) -> Iterator[Difference]:
    if before.name != after.name:
        yield Difference(f"{plain(before.name)} is now called {plain(after.name)}")
    if (number := after.episode.number) != before.episode.number:
        yield Difference(f"We are now in Episode {number}", "", "episode", f"We are back in Episode {number}")
    if before.episode.id == after.episode.id and (number := after.scene.number) != before.scene.number:
        yield Difference(f"We are now in Scene {number}", "", "scene", f"We are back in Scene {number}")


def _compare_table(before: Campaign, after: Campaign) -> Iterator[Difference]:
    yield from _compare_members(before.gms, after.gms, "is now a GM", "is no longer a GM")
    yield from _compare_members(before.away, after.away, "is away", "is back")
    if before.pool_open != after.pool_open:
        state = "open" if after.pool_open else "closed"
        yield Difference(f"The Wild Pool is now {state}", "", "pool open", f"The Wild Pool is {state} again")
    # A pool that closes is shared out, so its being empty is no news.
    kinds = (each for each in Currency if after.pool[each] or after.pool_open >= before.pool_open)
    if moved := [each for each in kinds if before.pool[each] != after.pool[each]]:
        counts = ([_count_points(c.pool[kind], kind.label[:-1]) for kind in moved] for c in (before, after))
        was, now = map(names.join, counts)
        full = f"The Wild Pool goes from {was} to {now}"
        yield Difference(f"The Wild Pool now holds {now}", full, "pool", balance=now)
    if after.settings.smallville:
        yield from _compare_pools("Trouble", before.trouble, after.trouble, "trouble")
    for _, old, new in diff_by_id(before.contests, after.contests):
        if old and new and old.stakes != new.stakes:
            stakes = f"The stakes are now {quote(new.stakes)}" if new.stakes else "There are no stakes now"
            yield Difference(stakes)


def _compare_leads(was: Lead, now: Lead, stresses: Mapping[str, str]) -> Iterator[Difference]:
    if was.name != now.name:
        old, new = plain(was.name), plain(now.name)
        yield _sentence(f"{old} is now called {new}", back=f"{old} is called {new} again")
    if was.player != now.player and not now.feature:
        played = f"is now played by {mention(now.player)}" if now.player else "no longer has a player"
        yield _does(played, f"{played} (was {mention(was.player)})" if was.player else "")
    yield from _compare("is", _name_role(was), _name_role(now))
    if was.retired != now.retired:
        yield _does("retires" if now.retired else "comes out of retirement")
    if was.portrait != now.portrait:
        back = "has the earlier portrait again" if now.portrait else ""
        yield _does("has a new portrait" if now.portrait else "no longer has a portrait", back=back)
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
        gone = f"no longer has aid from {plain(names.join([each.source for each in was.aid]))}"
        yield _does(f"gets {format_aid(now)} on the next roll" if now.aid else gone, topic="aid")
    yield from _compare_scene_gains(was, now)
    if was.bonus != now.bonus:
        holds = f"has a +{now.bonus} bonus ready" if now.bonus else f"no longer has the +{was.bonus} bonus"
        yield _does(holds, "", "bonus", f"gets the +{now.bonus} bonus back" if now.bonus else "")


def _compare_scene_gains(was: Lead, now: Lead) -> Iterator[Difference]:
    had, has = formats.list_scene_gains(was), formats.list_scene_gains(now)
    if added := names.join([each for each in has if each not in had]):
        yield _does(f"can use {added} for this scene", "", "gain", f"can use {added} again")
    if gone := names.join([each for each in had if each not in has], "or"):
        yield _does(f"can no longer use {gone}")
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
        had, has = format_stress(old), format_stress(new)
        if old and new and old.name != new.name:
            yield Difference(f"{plain(old.name)} Stress is now called {plain(new.name)}, at {has}")
        elif new and new != old:
            name, moves = f"{plain(new.name)} Stress", "eases to" if old and new.die < old.die else "is now"
            words, full = f"{name} {moves} {has}", f"{name} goes from {had} to {has}"
            yield Difference(words, full, f"stress {new.name}", f"{name} is back to {has}")
        elif old and not new:
            name = plain(old.name)
            yield _does(f"is no longer {name}", f"is rid of {old.die} {name} Stress", f"stress {old.name}")


def _compare_traits(
    was: Sequence[Trait], now: Sequence[Trait], stresses: tuple[str, ...]
) -> Iterator[Difference]:
    old, names = {trait.name: trait for trait in was}, {trait.name for trait in now}
    gone = [trait for trait in was if trait.name not in names]
    for trait in now:
        former = old.get(trait.name) or next((each for each in gone if each.id == trait.id), None)
        if former is None:
            yield _does(f"gains {_introduce(trait)}", "", "trait", f"has {_name_rated(trait)} again")
            yield from _compare_notes(plain(trait.name), "Special Effect", (), trait.effects)
        elif former == trait:
            continue
        else:
            gone = [each for each in gone if each is not former]
            yield from _compare_trait(former, trait)
        yield from map(_sentence, formats.list_lock_changes(former, trait, stresses))
    for trait in gone:
        words = f"loses {_name_rated(trait)}"
        yield _does(words, trait.text and f"{words}: {quote(trait.text)}", "trait")


def _compare_trait(was: Trait, now: Trait) -> Iterator[Difference]:
    kind = "the Relationship with " if was.kind is now.kind is Kind.RELATIONSHIP else ""
    name, topic = kind + plain(now.name), f"rating {now.name}"
    if was.name != now.name:
        old, new = plain(was.name), plain(now.name)
        words = f"the sheet now says {new} instead of {old}" if kind else f"{old} is now called {new}"
        yield Difference(words, "", topic, f"the sheet says {new} again, instead of {old}")
    if was.kind is not now.kind:
        words = f"{name} {now.rated} is now under {now.kind.section}"
        yield Difference(words, f"{words} (was {was.rated}, under {was.kind.section})")
    elif was.rating != now.rating:
        moves = f"{name} {'rises' if now.rating > was.rating else 'drops'}"
        to = "Shutdown" if now.shutdown else now.rated
        words = f"{name} is Shutdown" if now.shutdown else f"{moves} to {to}"
        yield Difference(words, f"{moves} from {was.rated} to {to}", topic, f"{name} is back to {to}")
    elif was.down != now.down:
        yield Difference(f"{name} is {'' if now.down else 'no longer '}challenged", topic=topic)
    if was.heritage != now.heritage:
        state, heritage = "now" if now.heritage else "no longer", plain(now.heritage or was.heritage or "")
        yield Difference(f"{name} is {state} part of the {heritage} Heritage")
    if was.mark not in (now.mark, Mark.NONE) and not (was.mark in LUCK and now.mark in LUCK):
        yield Difference(f"{plain(was.name)} no longer counts as {formats.name_mark(was.mark)}")
    if now.mark not in (was.mark, Mark.NONE):
        mark = "their Luck" if names.is_same(now.name, now.mark) else formats.name_mark(now.mark)
        yield Difference(f"{name} now counts as {mark}", topic=f"now {now.mark}")
    if was.uses != now.uses:
        uses = ("has no uses of {} left", "has one use of {} left", "has both uses of {} back")
        yield _does(uses[RESOURCE_USES - now.uses].format(name))
    if was.out_of_action != now.out_of_action:
        state = "shut down" if now.out_of_action else "back in action"
        yield Difference(f"{name} is {state}", topic="shutdown")
    if was.text != now.text:
        what = f"the {'statement about' if now.is_drive else 'description of'} {plain(now.name)}"
        old, new = (quote(each.text) if each.text else "blank" for each in (was, now))
        full = was.text and f"{what} is now {new}, instead of {old}"
        yield Difference(f"{what} is now {new}", full, f"text {now.name}", f"{what} is back to {new}")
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


def _name_rated(trait: Trait) -> str:
    name, rated = plain(trait.name), trait.rated
    return f"a {rated} Relationship with {name}" if trait.kind is Kind.RELATIONSHIP else f"{name} {rated}"


def _introduce(trait: Trait) -> str:
    if trait.kind is Kind.RELATIONSHIP:
        return _name_rated(trait) + (trait.text and f": {quote(trait.text)}")
    kind = {Kind.SIGNATURE: "", Kind.GEAR: "new Gear: "}.get(trait.kind, f"a new {trait.kind.label}: ")
    return f"{kind}{plain(trait.name)} {format_rating(trait)}" + (trait.text and f", {quote(trait.text)}")
