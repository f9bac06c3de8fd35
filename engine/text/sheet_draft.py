"""A Lead in the making: what the lines of a sheet have said so far."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import chain, repeat

from engine.campaign.lead import Lead, check_lead, make_blank_value, sort_in_sheet_order
from engine.campaign.settings import Settings
from engine.core import limits, names
from engine.core.dice import Die
from engine.core.refusal import Refusal
from engine.core.traits import SOLE_MARKS, Kind, Mark, Trait, clean_note
from engine.signature.points import Purse, Side
from engine.smallville.stress import Stress
from engine.smallville.triggers import HOLD_TRIGGERS
from engine.text.headings import POINTS, Field
from engine.text.markup import Line, value
from engine.text.sheet_labels import (
    NOTHING,
    is_feature,
    read_depth,
    read_growth,
    read_points,
    read_side,
    read_stress,
)
from engine.text.sheet_questions import Doubt, Question, is_like
from engine.text.trait_line import LINE_LABEL
from engine.text.trigger_text import EFFECT_LABEL, is_trigger, strip_die

TITLE = re.compile(
    r"\b(?:sheets?|character|campaign|season|episode|session|smallville|cortex|rpg|exported|updated|draft)\b",
    re.IGNORECASE,
)


_MOST_FAULTS = 30
_MOST_NAMES = 10
_KEYS_A_LINE = 1000


@dataclass(slots=True)
class Entry:
    """A Trait read from line `number` of a sheet, with the Special Effects and notes found under it.

    `sentences` are those of its notes that are triggers if no other trigger of the Trait states its die.
    """

    number: int
    trait: Trait
    effects: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    sentences: set[str] = field(default_factory=set)


class Draft:
    """A Lead being built from sheet text, with the faults found and the questions for the player so far.

    `answers` maps the `key` of each question to the player's answer.
    """

    def __init__(self, settings: Settings, answers: Mapping[int, str] | None = None) -> None:
        self.settings, self.answers = settings, answers or {}
        self.questions: list[Question] = []
        self.entries: dict[str, Entry] = {}
        self.notes: dict[int, str] = {}
        self.left_out: list[str] = []
        self.stated: set[Field | Kind] = set()
        self.unsorted: list[tuple[Entry, tuple[Kind, ...]]] = []
        self.unnamed: dict[int, Entry] = {}
        self._keys: Counter[int] = Counter()
        self._lines: dict[int, str] = {}
        self._faults: list[tuple[int, str]] = []
        self._unread: list[str] = []
        self._lead = Lead("")
        self._stated: dict[Field, int] = {}
        self._points: dict[Field, int] = {}
        self._stress: dict[str, Stress] = {}
        self._growth: tuple[Die, ...] = ()

    @property
    def name(self) -> str:
        return self._lead.name

    def is_value(self, name: str) -> bool:
        return any(names.is_same(name, each) for each in self.settings.values)

    @property
    def is_hopeless(self) -> bool:
        return len(self._faults) >= _MOST_FAULTS

    @contextmanager
    def on_line(self, number: int, raw: str = "") -> Iterator[None]:
        """Catches a Refusal as a fault on this line, so that all of a sheet's faults are reported at once."""
        raw = self._lines.setdefault(number, raw)
        try:
            yield
        except Refusal as refusal:
            line = f"“{names.shorten(raw)}”"
            self._faults.append(
                (number, f"Line {number}: {'' if line in str(refusal) else f'{line} · '}{refusal}")
            )
            self._unread.append(names.key(raw[: limits.TEXT]))

    def make_key(self, number: int) -> int:
        """Makes the id of a new question about line `number`. Answers about other lines never change it."""
        self._keys[number] += 1
        return (number + 1) * _KEYS_A_LINE + self._keys[number]

    def choose(self, key: int, options: Sequence[str]) -> str:
        """Returns the player's answer to the question with this key, or the first option if there is none."""
        return self.answers[key] if self.answers.get(key) in options else options[0]

    def ask(self, key: int, doubt: Doubt, trait: Trait, options: Sequence[str]) -> str:
        """Adds a question for the player, and returns their answer, or the first option if there is none."""
        answer = self.choose(key, options)
        self.questions.append(
            Question(key, key // _KEYS_A_LINE - 1, trait, tuple(options), answer, doubt=doubt)
        )
        return answer

    def add_unnamed(self, number: int, trait: Trait) -> Entry:
        limits.check_count(len(self.entries) + len(self.unnamed) + 1, limits.TRAITS, "Traits on a sheet")
        entry = self.unnamed[self.make_key(number)] = Entry(number, trait)
        return entry

    def give_name(self, entry: Entry, name: str) -> None:
        text = "" if name == entry.trait.text else entry.trait.text
        with self.on_line(entry.number):
            trait = replace(entry.trait, name=names.clean_name(name), text=text, id=0)
            self.add(entry.number, trait).notes = entry.notes

    def add(self, number: int, trait: Trait) -> Entry:
        limits.check_count(len(self.entries) + 1, limits.TRAITS, "Traits on a sheet")
        self.stated.add(trait.kind)
        if trait.kind is Kind.VALUE:
            trait = replace(trait, name=self._match_value_name(trait.name))
        if other := self.entries.get(names.key(trait.name)):
            raise Refusal(f"{trait.name} is also on line {other.number}. Each Trait needs a name of its own.")
        for marks in (marks for marks in SOLE_MARKS if trait.mark in marks):
            if other := next((each for each in self.entries.values() if each.trait.mark in marks), None):
                # A mark that comes only from a name, as in Good Luck 2, gives way.
                if names.is_same(trait.name, trait.mark):
                    trait = replace(trait, mark=Mark.NONE)
                    break
                if names.is_same(other.trait.name, other.trait.mark):
                    other.trait = replace(other.trait, mark=Mark.NONE)
                    break
                raise Refusal(
                    f"{trait.name} is marked {trait.mark}, and {other.trait.name} on line {other.number} "
                    f"is marked {other.trait.mark}. Only one of them can keep its mark."
                )
        entry = self.entries[names.key(trait.name)] = Entry(number, trait)
        return entry

    def keep(self, number: int, note: str, entry: Entry | None = None) -> None:
        """Keeps line `number` as a note on the Trait in `entry`, or on the Lead if there is no entry."""
        if note and entry:
            entry.notes.append(note)
        elif note:
            self.notes[number] = clean_note(f"{self.notes.get(number, '')} {note}")

    def state(self, number: int, label: Field, text: str) -> None:
        if label is Field.GROWTH:
            self._growth = read_growth(text, self._growth)
        elif label is Field.STRESS:
            self._add_stress(text)
        elif label in self._stated:
            raise Refusal(f"{label} is also on line {self._stated[label]}. A sheet holds one Lead; keep one.")
        elif label in POINTS:
            self._points[label] = read_points(text, label)
        elif label is Field.NAME:
            self._lead = replace(self._lead, name=names.clean_name(value(text)))
        elif label is Field.DEPTH:
            self._lead = replace(self._lead, depth=read_depth(text))
        elif label is Field.TYPE:
            self._lead = replace(self._lead, feature=is_feature(text))
        else:
            side, heroic = (Side.HERO, True) if NOTHING.fullmatch(text) else read_side(text)
            self._lead = replace(self._lead, side=side, heroic=heroic)
        self._stated[label] = number
        self.stated.add(label)

    def name_from(self, top: dict[int, Line]) -> None:
        """Picks the Lead's name from the lines at the top of a sheet with no `Name:` line. Asks if unsure."""
        if self._lead.name:
            return
        short = [number for number in top if 0 < len(self.notes.get(number, "")) <= limits.NAME]
        if not short or not (self.entries or self.unnamed or self._stated or self._faults):
            self._faults.append((0, "The sheet has no name. Begin it with a line such as Name: Mara Voss."))
            return
        best = max(_score_as_name(self.notes[at], top[at]) for at in short)
        likely = {self.notes[at]: at for at in short if _score_as_name(self.notes[at], top[at]) == best}
        name, *others = list(likely)[:_MOST_NAMES]
        if others or not all(best[:-1]):
            rest = [self.notes[at] for at in short[:_MOST_NAMES]]
            options = list(dict.fromkeys([name, *others, *rest]))
            name = self.ask(self.make_key(0), Doubt.NAME, Trait(Kind.DISTINCTION, name, 0), options)
        number = next(at for at in short if self.notes[at] == name)
        with self.on_line(number):
            self.state(number, Field.NAME, top[number].text)
        del self.notes[number]

    def match_name(self, cast: Sequence[Lead], replaceable: Sequence[Lead]) -> None:
        """Asks whether a new name, such as Milo or Milo Tran v2, means a Lead that is there already."""
        fitting = (each for each in replaceable if each.feature or not self._lead.depth)
        like = [each.name for each in fitting if is_like(each.name, self.name)][:_MOST_NAMES]
        if like and not names.find([*cast, *replaceable], self.name):
            about = Trait(Kind.DISTINCTION, self.name, 0)
            name = self.ask(self.make_key(0), Doubt.REPLACES, about, [*like, self.name])
            self._lead = replace(self._lead, name=name)

    def missing_values(self) -> tuple[str, ...]:
        """Lists the Values that the sheet lacks, which start at d4. A Minor Feature is given none."""
        missing = (name for name in self.settings.values if names.key(name) not in self.entries)
        return () if self._lead.depth else tuple(missing)

    def lead(self) -> Lead:
        settings = self.settings
        entries = sorted(self.entries.values(), key=lambda entry: entry.number)
        others = [self._build_trait(each) for each in entries if each.trait.kind is not Kind.VALUE]
        allotted = settings.allotment(self._lead.side)
        points = {Field.PLOT: settings.plot_points, Field.WILD: allotted.wild, Field.HEART: allotted.heart}
        points |= self._points
        values = [name for name in settings.values if names.key(name) in self.entries or not self._lead.depth]
        lead = replace(
            self._lead,
            feature=self._lead.feature or (bool(self._lead.depth) and Field.TYPE not in self.stated),
            notes=tuple(self.notes.values()),
            traits=sort_in_sheet_order([*map(self._build_value, values), *others]),
            stress=tuple(self._stress[name] for name in settings.stresses if name in self._stress),
            growth=self._growth,
            plot=points[Field.PLOT],
            purse=Purse(points[Field.WILD], points[Field.HEART]),
        )
        if self._faults:
            more = ["I stopped reading there."] if self.is_hopeless else []
            raise Refusal("\n".join([*(fault for _, fault in sorted(self._faults)), *more]))
        check_lead(lead, settings)
        return lead

    def _add_stress(self, text: str) -> None:
        for stress in read_stress(text, self.settings.stresses):
            if stress.name in self._stress:
                raise Refusal(f"{stress.name} is listed twice. Give each kind of Stress one die.")
            self._stress[stress.name] = stress

    def _match_value_name(self, typed: str) -> str:
        values = self.settings.values
        for name in values:
            if names.is_same(name, typed):
                return name
        raise Refusal(
            f"This campaign has no Value called “{names.shorten(typed)}”. Its Values are "
            f"{names.join(values)}. A GM can change them with the values setting of /campaign settings."
        )

    def _build_value(self, name: str) -> Trait:
        entry = self.entries.get(names.key(name))
        if entry and entry.trait.kind is not Kind.VALUE:
            with self.on_line(entry.number):
                self.settings.require_unreserved(name)
                raise Refusal(f"{name} is one of this campaign's Values. Move it under Values, or rename it.")
        return self._build_trait(entry) if entry else make_blank_value(name)

    def _build_trait(self, entry: Entry) -> Trait:
        trait = replace(entry.trait, effects=tuple(entry.effects), notes=tuple(entry.notes))
        trait = _make_triggers(trait, entry.sentences)
        if trait.heritage is None:
            return trait
        heritage = self.entries.get(names.key(trait.heritage))
        if heritage and heritage.trait.kind is Kind.HERITAGE:
            return replace(trait, heritage=heritage.trait.name)
        if LINE_LABEL.match(trait.heritage):
            # The brackets of `Flight d8 (limit: lead)`.
            if effect := EFFECT_LABEL.match(trait.heritage):
                return replace(trait, heritage=None, effects=(trait.heritage[effect.end() :], *trait.effects))
            return replace(trait, heritage=None, notes=(trait.heritage, *trait.notes))
        # The Heritage's own line may be among those that could not be read.
        if not any(names.key(trait.heritage) in line for line in self._unread):
            with self.on_line(entry.number):
                raise Refusal(
                    f"{trait.name} is attached to “{names.shorten(trait.heritage)}”, and the sheet has no "
                    "Heritage of that name. Add it under Heritages, or take the brackets out."
                )
        return trait


def _make_triggers(trait: Trait, sentences: set[str]) -> Trait:
    """Makes triggers of the sentences under a Distinction, whatever their words, by writing in their dice."""
    if trait.kind not in HOLD_TRIGGERS or any(strip_die(note) != note for note in trait.notes):
        return trait
    triggers = (note for note in trait.notes if note in sentences or is_trigger(note))
    dice = dict(zip(triggers, chain((Die.D4, Die.D8), repeat(Die.D12)), strict=False))
    notes = (
        f"{dice[note]}: {note}" if note in dice and not is_trigger(note) else note for note in trait.notes
    )
    return replace(trait, notes=tuple(notes))


def _score_as_name(text: str, line: Line) -> tuple[bool, ...]:
    """Scores how much a line looks like a name, as a tuple of tests with the most important first."""
    sentence = ":" in text or len(text.split()) > 6 or (text.endswith((".", "!", "?")) and not text.istitle())
    return (not sentence, not TITLE.search(text), any(map(str.isalpha, text)), line.heading)
