"""A Lead in the making: what the lines of a sheet have said so far."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import chain, repeat

from engine.campaign.lead import Lead, check_lead, fit_values, sort_in_sheet_order
from engine.campaign.settings import Settings
from engine.core import limits, names
from engine.core.dice import Die
from engine.core.refusal import Refusal
from engine.core.traits import SOLE_MARKS, Kind, Mark, Trait, clean_note
from engine.signature.points import Purse
from engine.smallville.triggers import HOLD_TRIGGERS
from engine.text import sheet_labels
from engine.text.markup import Line, value
from engine.text.sheet_labels import NOTHING, POINTS, Field
from engine.text.sheet_questions import Doubt, Question, is_like, likeliest_kinds, whom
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
    `stated` maps each field and section that the sheet has to the number of its line.
    """

    def __init__(self, settings: Settings, answers: Mapping[int, str] | None = None) -> None:
        self.settings, self.answers = settings, answers or {}
        self.questions: list[Question] = []
        self.entries: dict[str, Entry] = {}
        self.notes: dict[int, str] = {}
        self.left_out: list[str] = []
        self.stated: dict[Field | Kind, int] = {}
        self.unsorted: list[tuple[Entry, tuple[Kind, ...]]] = []
        self.unnamed: dict[int, Entry] = {}
        self._keys: Counter[int] = Counter()
        self._lines: dict[int, str] = {}
        self._faults: list[tuple[int, str]] = []
        self._unread: list[str] = []
        self._lead = Lead("")
        self._points: dict[Field, int] = {}

    @property
    def name(self) -> str:
        return self._lead.name

    def is_value(self, name: str) -> bool:
        return names.find_name(self.settings.values, name) is not None

    def find_heritage(self, name: str) -> str | None:
        entry = self.entries.get(names.key(name))
        return entry.trait.name if entry and entry.trait.kind is Kind.HERITAGE else None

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
            fault = str(refusal) if line in str(refusal) else f"{line}. {refusal}"
            self._faults.append((number, f"Line {number}: {fault}"))
            self._unread.append(names.key(raw[: limits.TEXT]))

    def make_key(self, number: int) -> int:
        """Makes the id of a new question about line `number`. Answers about other lines never change it."""
        self._keys[number] += 1
        return (number + 1) * _KEYS_A_LINE + self._keys[number]

    def choose(self, key: int, options: Sequence[str]) -> str:
        """Returns the player's answer to the question with this key, or the first option if there is none."""
        return self.answers[key] if self.answers.get(key) in options else options[0]

    def ask(self, key: int, doubt: Doubt, about: str, options: Sequence[str]) -> str:
        """Adds a question for the player, and returns their answer, or the first option if there is none."""
        answer = self.choose(key, options)
        self.questions.append(Question(key, doubt, about, tuple(options), answer))
        return answer

    def add(self, number: int, trait: Trait) -> Entry:
        """Adds a Trait. One with no name waits in `unnamed` for `name_relationships`."""
        waiting = 0 if trait.name else len(self.unnamed)
        limits.check_count(len(self.entries) + waiting + 1, limits.TRAITS, "Traits on a sheet")
        entry = Entry(number, trait)
        if not trait.name:
            self.unnamed[self.make_key(number)] = entry
            return entry
        self.stated[trait.kind] = number
        trait = entry.trait = replace(trait, name=self._check_name(trait))
        rivals = next((marks for marks in SOLE_MARKS if trait.mark in marks), ())
        if other := next((each for each in self.entries.values() if each.trait.mark in rivals), None):
            _settle_mark(entry, other)
        self.entries[names.key(trait.name)] = entry
        return entry

    def _check_name(self, trait: Trait) -> str:
        """Refuses a name that this Trait cannot have. Returns it, spelt as the campaign does if a Value's."""
        values = self.settings.values
        value_name = names.find_name(values, trait.name)
        if trait.kind is Kind.VALUE and not value_name:
            remedy = f"Use {names.join(values, 'or')}, or ask a GM to add it in /campaign settings."
            raise Refusal(f"This campaign has no Value called “{names.shorten(trait.name)}”. {remedy}")
        name = value_name or trait.name
        if other := self.entries.get(names.key(name)):
            raise Refusal(f"{name} is also on line {other.number}. Each Trait needs a name of its own.")
        if value_name and trait.kind is not Kind.VALUE:
            self.settings.require_unreserved(name)
            raise Refusal(f"{name} is one of this campaign's Values. Move it under Values, or rename it.")
        return name

    def keep(self, number: int, note: str, entry: Entry | None = None) -> None:
        """Keeps line `number` as a note on the Trait in `entry`, or on the Lead if there is no entry."""
        if note and entry:
            entry.notes.append(note)
        elif note:
            self.notes[number] = clean_note(f"{self.notes.get(number, '')} {note}")

    def state(self, number: int, label: Field, text: str) -> None:
        """Reads the text after a field's label. Growth and Stress may go on over several lines."""
        lead, is_empty = self._lead, NOTHING.fullmatch(text) or text == "0"
        if is_empty and label in (Field.GROWTH, Field.STRESS):
            pass
        elif label is Field.GROWTH:
            lead = replace(lead, growth=sheet_labels.read_growth(text, lead.growth))
        elif label is Field.STRESS:
            for stress in sheet_labels.read_stress(text, self.settings.stresses):
                if lead.stress_of(stress.name):
                    raise Refusal(f"{stress.name} is listed twice. Give each kind of Stress one die.")
                lead = lead.stressed(self.settings, stress.name, stress)
        elif label in self.stated:
            raise Refusal(f"{label} is also on line {self.stated[label]}. Import one Lead at a time.")
        elif label in POINTS:
            self._points[label] = sheet_labels.read_points(text, label)
        elif label is Field.NAME:
            lead = replace(lead, name=names.clean_name(value(text)))
        elif label is Field.DEPTH:
            lead = replace(lead, depth=sheet_labels.read_depth(text))
        elif label is Field.TYPE:
            lead = replace(lead, feature=sheet_labels.is_feature(text))
        else:
            side, heroic = sheet_labels.read_side(text)
            lead = replace(lead, side=side, heroic=heroic)
        self._lead, self.stated[label] = lead, number

    def name_from(self, top: dict[int, Line]) -> None:
        """Picks the Lead's name from the lines at the top of a sheet with no `Name:` line. Asks if unsure."""
        if self._lead.name:
            return
        short = [number for number in top if 0 < len(self.notes.get(number, "")) <= limits.NAME]
        if not short or not (self.stated or self.unnamed or self._faults):
            self._faults.append((0, "The sheet has no name. Begin it with a line such as Name: Mara Voss."))
            return
        best = max(_score_as_name(self.notes[at], top[at]) for at in short)
        likely = {self.notes[at]: at for at in short if _score_as_name(self.notes[at], top[at]) == best}
        name, *others = list(likely)[:_MOST_NAMES]
        if others or not all(best[:-1]):
            rest = [self.notes[at] for at in short[:_MOST_NAMES]]
            options = list(dict.fromkeys([name, *others, *rest]))
            name = self.ask(self.make_key(0), Doubt.NAME, "The name", options)
        number = next(at for at in short if self.notes[at] == name)
        with self.on_line(number):
            self.state(number, Field.NAME, top[number].text)
        del self.notes[number]

    def match_name(self, cast: Sequence[Lead], replaceable: Sequence[Lead]) -> None:
        """Asks whether a new name, such as Milo or Milo Tran v2, means a Lead that is there already."""
        fitting = (each for each in replaceable if each.feature or not self._lead.depth)
        like = [each.name for each in fitting if is_like(each.name, self.name)][:_MOST_NAMES]
        if like and not names.find([*cast, *replaceable], self.name):
            name = self.ask(self.make_key(0), Doubt.REPLACES, self.name, [*like, self.name])
            self._lead = replace(self._lead, name=name)

    def guess_kinds(self, had: Lead | None) -> list[Kind]:
        """Guesses the kind of each Trait that has no heading. `had` is the Lead that would be replaced."""
        sheet = [entry.trait for entry in self.entries.values()]
        return [
            likeliest_kinds(replace(entry.trait, notes=tuple(entry.notes)), kinds, sheet, had)[0]
            for entry, kinds in self.unsorted
        ]

    def name_relationships(self, cast: Sequence[Lead], had: Lead | None) -> None:
        """Gives a name to each Relationship written as only a statement, adding a question where unsure."""
        held = had.of_kind(Kind.RELATIONSHIP) if had else []
        # A Relationship that the Lead has keeps its name, and with it any open challenge.
        own = [each.name for each in held]
        others = (each.name for each in cast if each is not had)
        characters = own + [name for name in others if not any(is_like(name, each) for each in own)]
        # Answers are left out of this, so that giving one never changes which questions are asked.
        taken = {*self.entries, *map(names.key, self.settings.values)}
        for key, entry in self.unnamed.items():
            statement = entry.trait.text
            same = [each.name for each in held if names.is_same(each.text, statement)]
            same = [name for name in same if names.key(name) not in taken]
            found = same[0] if same else whom(key, statement, characters, taken)
            name = guess = found if isinstance(found, str) else found.answer
            if isinstance(found, Question):
                name = self.answers.get(key, guess)
                self.questions.append(replace(found, answer=name))
            taken.add(names.key(guess or ""))
            if name:
                with self.on_line(entry.number):
                    text = "" if name == statement else statement
                    named = replace(entry.trait, name=names.clean_name(name), text=text, id=0)
                    self.add(entry.number, named).notes = entry.notes

    def lead(self) -> Lead:
        settings = self.settings
        entries = sorted(self.entries.values(), key=lambda entry: entry.number)
        allotted = settings.allotment(self._lead.side)
        points = {Field.PLOT: settings.plot_points, Field.WILD: allotted.wild, Field.HEART: allotted.heart}
        points |= self._points
        lead = replace(
            self._lead,
            feature=self._lead.feature or (bool(self._lead.depth) and Field.TYPE not in self.stated),
            notes=tuple(self.notes.values()),
            traits=sort_in_sheet_order([self._build_trait(entry) for entry in entries]),
            plot=points[Field.PLOT],
            purse=Purse(points[Field.WILD], points[Field.HEART]),
        )
        if self._faults:
            more = ["I stopped reading there."] if self.is_hopeless else []
            raise Refusal("\n".join([*(fault for _, fault in sorted(self._faults)), *more]))
        lead = fit_values(lead, settings)
        check_lead(lead, settings)
        return lead

    def _build_trait(self, entry: Entry) -> Trait:
        trait = replace(entry.trait, effects=tuple(entry.effects), notes=tuple(entry.notes))
        trait = _make_triggers(trait, entry.sentences)
        if trait.heritage is None:
            return trait
        if heritage := self.find_heritage(trait.heritage):
            return replace(trait, heritage=heritage)
        if LINE_LABEL.match(trait.heritage):
            # The brackets of `Flight d8 (limit: lead)`.
            if effect := EFFECT_LABEL.match(trait.heritage):
                return replace(trait, heritage=None, effects=(trait.heritage[effect.end() :], *trait.effects))
            return replace(trait, heritage=None, notes=(trait.heritage, *trait.notes))
        # The Heritage's own line may be among those that could not be read.
        if not any(names.key(trait.heritage) in line for line in self._unread):
            with self.on_line(entry.number):
                why = f"{trait.name} is attached to “{names.shorten(trait.heritage)}”"
                raise Refusal(f"{why}. Add that under Heritages, or take the brackets out.")
        return trait


def _settle_mark(entry: Entry, other: Entry) -> None:
    """Of two marks that exclude each other, drops one that comes only from a name, as in Good Luck 2."""
    for each in (entry, other):
        if names.is_same(each.trait.name, each.trait.mark):
            each.trait = replace(each.trait, mark=Mark.NONE)
            return
    raise Refusal(
        f"{entry.trait.name} is marked {entry.trait.mark}, and {other.trait.name} on line {other.number} "
        f"is marked {other.trait.mark}. Only one of them can keep its mark."
    )


def _make_triggers(trait: Trait, sentences: set[str]) -> Trait:
    """Makes triggers of the sentences under a Distinction, whatever their words, by writing in their dice."""
    if trait.kind not in HOLD_TRIGGERS or any(strip_die(note) != note for note in trait.notes):
        return trait
    triggers = (note for note in trait.notes if note in sentences or is_trigger(note))
    dice = zip(triggers, chain((Die.D4, Die.D8), repeat(Die.D12)), strict=False)
    written = {note: f"{die}: {note}" for note, die in dice if not is_trigger(note)}
    return replace(trait, notes=tuple(written.get(note, note) for note in trait.notes))


def _score_as_name(text: str, line: Line) -> tuple[bool, ...]:
    """Scores how much a line looks like a name, as a tuple of tests with the most important first."""
    sentence = ":" in text or len(text.split()) > 6 or (text.endswith((".", "!", "?")) and not text.istitle())
    return (not sentence, not TITLE.search(text), any(map(str.isalpha, text)), line.heading)
