"""Before and after: every difference between two states of a campaign, so that none goes unannounced."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from enum import Enum
from functools import partial
from itertools import groupby, product
from typing import NamedTuple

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
from engine.smallville.triggers import LIMIT_LABEL
from engine.text.trigger_text import strip_die

Topics = Collection[str]
_SMALL_PRINT = 200
"""The most characters of differences shown as one line of small print. More become a bulleted list."""
_NAMED_TOGETHER = 12


class Verb(Enum):
    """What a Lead does, as it is said of `one` and of `many`. `conjunction` lists several things."""

    NO_LONGER = "is no longer {}", "are no longer {}", "or"
    NOW_HAS = "now has {}", "now have {} each", "and"
    OUT_OF = "is out of {}", "are out of {}", "and"
    BACK_TO = "is back to {}", "are back to {} each", "and"
    GOES_FROM = "goes from {}", "each go from {}", ""
    HAS = "has {}", "have {}", ""
    CAN = "can {}", "can {}", ""

    def __init__(self, one: str, many: str, conjunction: str) -> None:
        self.one, self.many, self.conjunction = one, many, conjunction


class Phrase(NamedTuple):
    """Words that are kept in parts, so that they can be merged with others or said of several Leads."""

    verb: Verb
    rest: str

    def __str__(self) -> str:
        return self.verb.one.format(self.rest)


Words = str | Phrase


@dataclass(frozen=True, slots=True)
class Difference:
    """One difference between two states of a campaign, as text.

    `words` describes it. The history prefers `full`, which says more, and an undo or a redo `back`.
    `topic` is a tag such as "points". An announcement that lists it in `News.covers` leaves it out, unless it
    `is_balance`, and one that lists "all points" leaves it out even then.
    `owner` is the Lead whose sheet it is on. `joiner` goes between their name and the words: a space if the
    words begin with a verb, and nothing if they are a sentence without the name. With no name before them,
    the words take their `article`.
    """

    words: Words
    full: Words = ""
    topic: str = ""
    back: Words = ""
    is_balance: bool = False
    owner: Lead | None = None
    joiner: str = "'s "
    article: str = ""

    def as_sentence(self, name: str) -> str:
        if name and self.joiner:
            return f"{name}{self.joiner}{self.words}"
        return f"{self.article.capitalize()}{self.words}"

    def with_old_value(self) -> "Difference":
        return replace(self, words=self.full or self.words)

    def as_restored(self) -> "Difference":
        return replace(self, words=self.back, full="") if self.back else self


_does = partial(Difference, joiner=" ")
_sentence = partial(Difference, joiner="")
_the = partial(Difference, article="the ")


def find_differences(before: Campaign, after: Campaign) -> list[Difference]:
    """Finds all that changed: in the settings and the episode, on the sheets, and in what is shared."""
    sheets = find_sheet_differences(before, after)
    if before.settings.heart_points is not after.settings.heart_points:
        # The new rule says which kind of point is gone.
        sheets = (each for each in sheets if (each.topic, _get_verb(each.words)) != ("points", Verb.OUT_OF))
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
    new = (each for each in shown if each.topic not in covered or each.full)
    return bullets(_make_sentences(map(Difference.with_old_value, new), subject))


def format_briefly(
    found: Iterable[Difference], subject: int | None, covered: Topics, lead_in: str = ""
) -> str:
    """Formats what is not `covered`, and the balances: in small print or, if that is long, as a list."""
    shown = (each for each in found if each.topic != f"lead {subject}" and f"all {each.topic}" not in covered)
    unsaid = (each for each in shown if each.is_balance or each.topic not in covered)
    said = list(_make_sentences(unsaid, subject))
    text = remark(lead_in, *said) if said else ""
    return text if size(text) <= _SMALL_PRINT else lines(lead_in, *bullets(said))


def _make_sentences(found: Iterable[Difference], subject: int | None) -> Iterator[str]:
    """Joins each Lead's differences into sentences. The `subject` is named only before a verb."""
    said: list[tuple[str, Words]] = []
    for (owner, joiner), group in groupby(found, lambda each: (each.owner, each.joiner)):
        if not (owner and joiner):
            said += [("", each.as_sentence("")) for each in group]
        elif joiner == " ":
            pairs = _pair_up(_merge_phrases([each.words for each in group]))
            said += [(plain(owner.name), _join(one.words, more)) for one, more in pairs]
        else:
            name = "" if owner.id == subject else plain(owner.name)
            said += [("", _join(one.as_sentence(name), more)) for one, more in _pair_up(group)]
    for name, words in said:
        who = [other for other, same in said if same == words] if isinstance(words, Phrase) else []
        if not (isinstance(words, Phrase) and 1 < len(who) <= _NAMED_TOGETHER):
            yield f"{name} {words}".lstrip()
        elif name == who[0]:
            yield f"{names.join(who)} {words.verb.many.format(words.rest)}"


def _get_verb(words: Words) -> Verb | None:
    return words.verb if isinstance(words, Phrase) else None


def _merge_phrases(done: Sequence[Words]) -> Iterator[Difference]:
    """Puts all that a Lead no longer is into one phrase, and all their points into another, at the end."""
    merging = [verb for verb in Verb if verb.conjunction]
    yield from (_does(each) for each in done if _get_verb(each) not in merging)
    for verb in merging:
        if alike := sorted(each.rest for each in done if isinstance(each, Phrase) and each.verb is verb):
            yield _does(Phrase(verb, names.join(alike, verb.conjunction)))


def _pair_up(found: Iterable[Difference]) -> Iterator[tuple[Difference, Difference | None]]:
    """Takes differences two to a sentence. One with a quotation, a colon or a comma ends its sentence."""
    left = iter(found)
    for each in left:
        yield each, next(left, None) if set("“:,").isdisjoint(str(each.words)) else None


def _join(first: Words, more: Difference | None) -> Words:
    return f"{first}, and {more.article}{more.words}" if more else first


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
        full = Phrase(Verb.GOES_FROM, f"{_count_points(was, one)} to {now or 'none'}")
        has, back = (Phrase(verb, format_count(now, one)) for verb in (Verb.NOW_HAS, Verb.BACK_TO))
        none = Phrase(Verb.OUT_OF, f"{one}s")
        yield _does(has if now else none, full, topic, back if now else none, is_balance=True)


def _compare_pools(name: str, was: Sequence[Die], now: Sequence[Die], topic: str) -> Iterator[Difference]:
    lost, gained = ([*(Counter(a) - Counter(b)).elements()] for a, b in ((was, now), (now, was)))
    sides = (("loses", lost), ("gains", gained))
    if moves := [f"{verb} {'a ' * (len(dice) == 1)}{format_pool(dice)}" for verb, dice in sides if dice]:
        words, held = f"{name} {' and '.join(moves)}", format_pool(now)
        full = f"{words}, {'making' if gained else 'leaving'} {held if now else 'it empty'}"
        back = f"{name} is back to {held}" if now else f"{name} is empty again"
        words, full = words if now else f"{name} is now empty", full if was else words
        yield Difference(words, full, topic, back, article="the " if topic == "growth" else "")


def _compare_settings(was: Settings, now: Settings) -> Iterator[Difference]:
    for name in (each.name for each in fields(Settings)):
        if getattr(was, name) != getattr(now, name):
            words = formats.describe_setting(now, name)
            yield Difference(words, f"{words} (was {format_setting(was, name)})")


def _compare_story(before: Campaign, after: Campaign) -> Iterator[Difference]:
    if before.name != after.name:
        yield Difference(f"{plain(before.name)} is now called {plain(after.name)}")
    if (number := after.episode.number) != before.episode.number:
        yield Difference(
            f"We are now in Episode {number}", "", "episode", f"That puts us in Episode {number}"
        )
    if before.episode.id == after.episode.id and (number := after.scene.number) != before.scene.number:
        yield Difference(f"We are now in Scene {number}", topic="scene")


def _compare_table(before: Campaign, after: Campaign) -> Iterator[Difference]:
    yield from _compare_members(before.gms, after.gms, "is now a GM", "is no longer a GM")
    yield from _compare_members(before.away, after.away, "is away", "is back")
    if before.pool_open != after.pool_open:
        state = "open" if after.pool_open else "closed"
        yield Difference(f"The Wild Pool is now {state}", "", "pool open", f"The Wild Pool is {state} again")
    # A pool that closes is shared out, so its being empty is no news.
    kinds = (each for each in Currency if after.pool[each] or after.pool_open >= before.pool_open)
    if moved := [each for each in kinds if before.pool[each] != after.pool[each]]:
        counts = ([_count_points(c.pool[kind], kind.unit) for kind in moved] for c in (before, after))
        was, now = map(names.join, counts)
        full = f"The Wild Pool goes from {was} to {now}" if before.pool_open else ""
        yield Difference(f"The Wild Pool now holds {now}", full, "pool", is_balance=True)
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
        yield _does("is heroic again" if now.heroic else Phrase(Verb.NO_LONGER, "heroic"), topic="standing")
    yield from _compare("Depth is", *(f"2{each.depth}" if each.depth else "none" for each in (was, now)))
    if was.traits is not now.traits:
        yield from _compare_traits(was.traits, now.traits, tuple(stresses))
    yield from _compare_notes("", "note", was.notes, now.notes)
    yield from _compare_meanings(was, now) if was.meanings != now.meanings else ()
    yield from _compare_stress(was, now, stresses) if was.stress != now.stress else ()
    yield from _compare_pools("Growth Pool", was.growth, now.growth, "growth")
    yield from _compare_points("Plot Point", was.plot, now.plot, "plot")
    for currency in Currency:
        yield from _compare_points(currency.unit, was.purse[currency], now.purse[currency], "points")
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
        yield _does(Phrase(Verb.CAN, f"use {added} for this scene"), "", "gain", f"can use {added} again")
    if gone := names.join([each for each in had if each not in has], "or"):
        yield _does(Phrase(Verb.CAN, f"no longer use {gone}"))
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
            eased = Phrase(Verb.NO_LONGER, plain(old.name))
            yield _does(eased, f"{eased} (it was a {old.die})", f"stress {old.name}")


def _compare_traits(
    was: Sequence[Trait], now: Sequence[Trait], stresses: tuple[str, ...]
) -> Iterator[Difference]:
    old, kept = {trait.name: trait for trait in was}, {trait.name for trait in now}
    gone = [trait for trait in was if trait.name not in kept]
    for trait in now:
        former = old.get(trait.name) or next((each for each in gone if each.id == trait.id), None)
        if former is None:
            words = f"gains {_introduce(trait)}"
            yield _does(words, trait.text and words, "trait", f"has {_name_rated(trait)} again")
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
    kind = "Relationship with " if was.kind is now.kind is Kind.RELATIONSHIP else ""
    name, topic, its = kind + plain(now.name), f"rating {now.name}", _the if kind else Difference
    if was.name != now.name:
        old, new = plain(was.name), plain(now.name)
        words = f"sheet now says {new} instead of {old}" if kind else f"{old} is now called {new}"
        yield its(words, "", topic, f"sheet says {new} again" if kind else f"{old} is called {new} again")
    if was.kind is not now.kind:
        words = f"{name} {now.rated} is now under {now.kind.section}"
        yield Difference(words, f"{words} (was {was.rated}, under {was.kind.section})")
    elif was.rating != now.rating:
        moves = f"{name} {'rises' if now.rating > was.rating else 'drops'}"
        to = "Shutdown" if now.shutdown else now.rated
        words = f"{name} is Shutdown" if now.shutdown else f"{moves} to {to}"
        yield its(words, f"{moves} from {was.rated} to {to}", topic, f"{name} is back to {to}")
    elif was.down != now.down:
        yield its(f"{name} is {'' if now.down else 'no longer '}challenged", topic=topic)
    if was.heritage != now.heritage:
        state, heritage = "now" if now.heritage else "no longer", plain(now.heritage or was.heritage or "")
        yield Difference(f"{name} is {state} part of the {heritage} Heritage")
    if was.mark not in (now.mark, Mark.NONE) and not (was.mark in LUCK and now.mark in LUCK):
        yield Difference(f"{name} no longer counts as {formats.name_mark(was.mark)}")
    if now.mark not in (was.mark, Mark.NONE):
        mark = "their Luck" if names.is_same(now.name, now.mark) else formats.name_mark(now.mark)
        yield Difference(f"{name} now counts as {mark}", topic=f"now {now.mark}")
    if was.uses != now.uses:
        uses = (f"no uses of {name} left", f"one use of {name} left", f"both uses of {name} back")
        yield _does(Phrase(Verb.HAS, uses[RESOURCE_USES - now.uses]))
    if was.out_of_action != now.out_of_action:
        state = "shut down" if now.out_of_action else "back in action"
        yield Difference(f"{name} is {state}", topic="shutdown")
    if was.text != now.text:
        what = f"{'statement about' if now.is_drive else 'description of'} {plain(now.name)}"
        old, new = (quote(each.text) if each.text else "blank" for each in (was, now))
        full = f"{what} is now {new}" + (was.text and f", instead of {old}")
        yield _the(f"{what} is now {new}", full, f"text {now.name}", f"{what} is back to {new}")
    yield from _compare_notes(name, "Special Effect", was.effects, now.effects)
    for each in _compare_notes(name, "note", was.notes, now.notes):
        yield replace(each, article="the ") if kind else each


def _compare_notes(holder: str, what: str, was: Sequence[str], now: Sequence[str]) -> Iterator[Difference]:
    kept = set(was) & set(now)
    gained, lost = ([note for note in notes if note not in kept] for notes in (now, was))
    said = [("gains", _name_note(note, what)) for note in gained]
    said += [("loses", _name_note(note, what)) for note in lost]
    if len(gained) == len(lost) == 1:
        said = [("swaps", f"{_name_note(lost[0], what)} for {quote(gained[0])}")]
    for verb, note in said:
        words = f"{holder} {verb} the {note}".lstrip()
        yield Difference(words, words, f"{verb} {what}", joiner="'s " if holder else " ")


def _name_note(note: str, what: str) -> str:
    if label := LIMIT_LABEL.match(note):
        return f"Limit {quote(note[label.end() :].strip())}"
    return f"{what if strip_die(note) == note else 'trigger'} {quote(note)}"


def _name_rated(trait: Trait) -> str:
    name, rated = plain(trait.name), trait.rated
    return f"a {rated} Relationship with {name}" if trait.kind is Kind.RELATIONSHIP else f"{name} {rated}"


def _introduce(trait: Trait) -> str:
    if trait.kind is Kind.RELATIONSHIP:
        return _name_rated(trait) + (trait.text and f": {quote(trait.text)}")
    kind = {Kind.SIGNATURE: "", Kind.GEAR: "new Gear: "}.get(trait.kind, f"a new {trait.kind.label}: ")
    return f"{kind}{plain(trait.name)} {format_rating(trait)}" + (trait.text and f", {quote(trait.text)}")
