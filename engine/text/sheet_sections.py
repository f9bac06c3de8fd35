"""A sheet's lines in order, each placed in its section and under its Trait."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from engine.campaign.settings import Settings
from engine.core import limits, names
from engine.core.dice import Die
from engine.core.refusal import Refusal
from engine.core.traits import HOLDS_EFFECTS, RESOURCES, Kind, Trait, clean_note
from engine.smallville.triggers import HOLD_TRIGGERS
from engine.text import sheet_labels, sheet_lines
from engine.text.markup import Line, shown, undecorated, value
from engine.text.ratings import DIE, dice_in, rating_in
from engine.text.sheet_draft import TITLE, Draft, Entry
from engine.text.sheet_labels import ANY_KIND, ASSETS, NOTHING, Field, Group, Heading, Label
from engine.text.sheet_lines import Effects, Item, Note, Place, Statement, Unsorted, read_line
from engine.text.sheet_questions import NOTE, Doubt
from engine.text.sheet_rows import SheetLine, ends_a_sentence, list_lines
from engine.text.trait_line import (
    LINE_LABEL,
    is_mark,
    is_sentence,
    labelled_sentence,
    rated_sentence,
    value_named,
)
from engine.text.trigger_text import is_special_effect, is_trigger

_AFTER_NAME = re.compile(r":| [-–—|(] ?|$")
_HOLD_RULES = (*HOLD_TRIGGERS, *HOLDS_EFFECTS)
_BETWEEN_RULES = re.compile(rf"\n|(?:[;,]|(?<=\.)) (?={LINE_LABEL.pattern})", re.IGNORECASE)
_ABOUT = re.compile(
    r"notes:?|(?:about|bio|biography|background|backstory)(?::(?P<rest> (?!d?[0-9]+$).*)?)?", re.IGNORECASE
)
_NUMBERED = re.compile(
    r"(?P<name>[^:]{1,80}?)(?::| [-–—=])? \(?\+?(?P<number>[0-9]{1,3})\)?(?:$|:|,| [-–—(])"
)
_BRACKETED = re.compile(r"\(([^()]*+)\)")
_LIKELY_RATING = 10
_UNFINISHED = re.compile(r"(?:,|\b(?:an?|the|to|your|of|or|and|when|with|for))$")


def read_sections(
    text: str, settings: Settings, kinds: Sequence[Kind] = (), answers: Mapping[int, str] | None = None
) -> Draft:
    """Reads each line of a sheet into a Draft. `kinds` are guesses for the Traits with no heading."""
    draft = Draft(settings, answers)
    lines = list_lines(text)
    reader = _Reader(draft, kinds, lines)
    for line in lines:
        if line.is_left_out:
            draft.left_out.append(names.shorten(line.text))
        elif not draft.is_hopeless:
            with draft.on_line(line.number, line.text):
                reader.read(line.number, undecorated(line.text))
                for cell in line.cells:
                    reader.read_cell(cell)
    draft.name_from(reader.top)
    return draft


class _Reader:
    """Reads a sheet line by line, tracking which section it is in and which Trait it is under."""

    def __init__(self, draft: Draft, kinds: Sequence[Kind], lines: Sequence[SheetLine]) -> None:
        self.draft, self._kinds = draft, kinds
        # What stands above the name is prose, where an export puts it.
        named = (line.number for line in lines if line.text.startswith(f"{Field.NAME}: "))
        self._name_line = next(named, lines[0].number if lines else 0)
        self._has_dice = any(DIE.search(line.text) for line in lines)
        self._under_traits_heading = self._in_about = False
        self._after_trigger = False
        self._under_fault = False
        self.top: dict[int, Line] = {}
        self._at_top = True
        self._section: Label = ANY_KIND
        self._entry: Entry | None = None
        self._entry_line = Line("")
        self._listing_effects = False
        self._number, self._line = 0, Line("")

    def read(self, number: int, line: Line) -> None:
        if not line.text:
            return
        self._number, self._line = number, line
        if isinstance(self._section, Field) and self._continues(self._section):
            self._state(self._section, line.text)
            return
        nested = self._entry is not None and line.is_under(self._entry_line)
        after_trigger, self._after_trigger = self._after_trigger, False
        try:
            if self._entry and after_trigger and self._is_rest_of(self._entry.notes[-1], nested):
                self._entry.notes[-1] = clean_note(f"{self._entry.notes[-1]} {value(line.text)}")
                self._after_trigger = True
                return
            if not nested and not self._at_top and (about := _ABOUT.fullmatch(line.text)):
                self._section, self._entry, self._in_about = ANY_KIND, None, True
                self.draft.keep(number, value(line.text) if about["rest"] else "")
                return
            items = self._read_items(nested)
            if not items and sheet_lines.is_table_head(line.text):
                self.draft.left_out.append(names.shorten(value(line.text)))
            for item in items:
                self._take(item, nested)
        except Refusal:
            # The lines below a faulty one are not to be reported as faults too.
            if sheet_labels.misspelt(self._line.text):
                self._section, self._entry = ANY_KIND, None
            self._under_fault = any(map(str.isdigit, self._line.text))
            raise

    def _is_rest_of(self, trigger: str, nested: bool) -> bool:
        """Whether this line continues a trigger that was wrapped from the line above."""
        line, place = self._line, self._make_place(nested)
        if trigger.endswith((".", "!", "…")) or line.bullet not in ("", self._entry_line.bullet):
            return False
        unfinished = bool(_UNFINISHED.search(trigger))
        if DIE.match(line.text) or is_trigger(line.text):
            return unfinished
        looks_like_an_end = line.text[0].islower() or line.text.endswith(".")
        return (unfinished or looks_like_an_end) and read_line(line, place) == [Note(value(line.text))]

    def _read_items(self, nested: bool) -> list[Item]:
        """Parses the current line into Traits, notes or statements.

        Under Values, a line such as `d8: The TRUTH will out` is the statement of the Value that it names.
        """
        place = self._make_place(nested)
        kinds = self._section.kinds if isinstance(self._section, Group) else (self._section,)
        if nested or Kind.VALUE not in kinds:
            return read_line(self._line, place)
        if _is_pair(self._line.text) and not self._is_a_value(self._line.text):
            return read_line(self._line, replace(place, kind=None))
        try:
            items = read_line(self._line, place)
        except Refusal:
            if found := self._find_value_in_sentence():
                return [found]
            raise
        match items:
            case [Note(labelled=False)] if not self._in_about:
                return self._read_numbered() or items
            case [Unsorted(text)] if not self._is_a_value(text):
                return [self._find_value_in_sentence() or items[0]]
            case [Trait(Kind.VALUE, name)] if name and not self.draft.is_value(name):
                return [self._find_value_in_sentence() or items[0]]
        return items

    def _find_value_in_sentence(self) -> Trait | None:
        found = None if labelled_sentence(self._line.text) else rated_sentence(self._line.text, Kind.VALUE)
        if not found or self._is_a_value(self._line.text):
            return None
        text = found.text
        name = value_named(text, self.draft.settings.values)
        sure = name and (self._section is Kind.VALUE or name.upper() in text) and not text.istitle()
        likely = len(text.split()) > 2 and is_sentence(text)
        return replace(found, name=name, id=0) if name and (sure or likely) else None

    def _make_place(self, nested: bool = False) -> Place:
        kind = self._section if isinstance(self._section, Kind) else None
        return Place(kind, self.draft.settings.stresses, nested, not self._at_top)

    def _take(self, item: Item, nested: bool = False) -> None:
        entry = self._entry
        if isinstance(item, Heading):
            self._open(item)
        elif isinstance(item, Trait):
            self._add(item)
        elif isinstance(item, Unsorted):
            self._add_unsorted(item.text)
        elif self._under_fault:
            return
        elif isinstance(item, Effects) and entry and entry.trait.kind in HOLDS_EFFECTS:
            entry.effects += item.names
            self._listing_effects = not item.names
        elif isinstance(item, Statement) and entry and not entry.trait.text:
            entry.trait = replace(entry.trait, text=item.text)
        elif isinstance(item, Note):
            self._take_note(item, nested)
        else:
            self._take_note(Note(clean_note(value(self._line.text)), labelled=True), nested)

    def _open(self, heading: Heading) -> None:
        label, above = heading.label, self._section
        self._section, self._entry = label, None
        self._under_traits_heading, self._in_about = label == ANY_KIND, False
        self._at_top, self._under_fault = self._at_top and isinstance(label, Field), False
        if isinstance(label, Kind):
            self.draft.stated[label] = self._number
        elif isinstance(label, Group) and label != ANY_KIND:
            self.draft.stated |= dict.fromkeys(label.kinds, self._number)
        if heading.aside:
            self.draft.keep(self._number, clean_note(value(self._line.text)))
        if isinstance(label, Field) and heading.rest:
            self._state(label, heading.rest)
        elif heading.rest and not NOTHING.fullmatch(heading.rest):
            for item in sheet_lines.read_list(heading.rest, self._make_place()):
                self._take(item)
            if isinstance(label, Kind) and label in ASSETS.kinds and self._entry:
                # `Heritage: Moonborn d8` gives the kind of its own line, but perhaps not of those below.
                self._section = above if above == ASSETS else Group((label, *ANY_KIND.kinds))

    def _state(self, label: Field, text: str) -> None:
        self.draft.state(self._number, label, text)
        self._section = label if label in (Field.STRESS, Field.GROWTH) else ANY_KIND

    def _continues(self, label: Field) -> bool:
        """Whether this line belongs to the field named on the line above, as `d8 d6` does under `Growth:`."""
        text, stresses = self._line.text, self.draft.settings.stresses
        if sheet_labels.headings_in(text, None, stresses, nested=False) or labelled_sentence(text):
            return False
        names_a_stress = sheet_labels.is_clear(text, stresses) or names.find_name(stresses, text)
        if label is Field.STRESS and names_a_stress:
            return True
        if label in (Field.NAME, Field.TYPE, Field.SIDE):
            return ":" not in text
        return rating_in(text, Kind.DISTINCTION) is not None

    def _add(self, trait: Trait) -> Entry:
        if trait.kind is Kind.VALUE and not trait.name:
            name = value_named(trait.text, self.draft.settings.values)
            trait = replace(trait, name=name or trait.text, id=0)
        # `Pager d4 Limits: gear` has a Limit. After a colon it is the Trait's text, as in an export.
        is_as_exported = self._line.text.endswith('"') or value(self._line.text).endswith(f": {trait.text}")
        has_rules = trait.kind in _HOLD_RULES and (LINE_LABEL.search(trait.text) or is_trigger(trait.text))
        rules = trait.text if has_rules and not is_as_exported else ""
        entry = self.draft.add(self._number, replace(trait, text="") if rules else trait)
        self._entry, self._entry_line = entry, self._line
        self._listing_effects = self._at_top = self._under_fault = self._in_about = False
        self.read_cell(rules)
        return entry

    def read_cell(self, cell: str) -> None:
        """Reads what stands beside the Trait on this line: its statement, or its triggers and Limit."""
        entry = self._entry if self._entry and self._entry.number == self._number else None
        holds_rules = entry and entry.trait.kind in _HOLD_RULES
        for part in _BETWEEN_RULES.split(cell) if holds_rules else [cell]:
            text = undecorated(part).text
            item, words = sheet_lines.read_detail(text), clean_note(value(text))
            if not words or NOTHING.fullmatch(words):
                continue
            if entry is None:
                self.draft.keep(self._number, words)
            elif isinstance(item, Effects) and entry.trait.kind in HOLDS_EFFECTS:
                entry.effects += item.names
            elif isinstance(item, Effects | Note):
                entry.notes.append(words)
            elif holds_rules and (is_trigger(words) or ends_a_sentence(text)):
                self._add_rule(entry, words)
            elif entry.trait.kind is Kind.ABILITY and self.draft.find_heritage(words):
                entry.trait = replace(entry.trait, heritage=words)
            elif not entry.trait.text:
                entry.trait = replace(entry.trait, text=item.text if item else names.clean_text(words))
            elif entry.trait.kind in RESOURCES:
                entry.trait = replace(entry.trait, text=names.clean_text(f"{entry.trait.text}, {words}"))
            else:
                entry.notes.append(words)

    def _add_rule(self, entry: Entry, text: str) -> None:
        """Adds a sentence under an Asset as its Special Effect, or as its trigger."""
        if entry.trait.kind in HOLDS_EFFECTS:
            entry.effects.append(names.clean_text(text))
        else:
            entry.notes.append(text)
            entry.sentences.add(text)

    def _read_numbered(self) -> list[Item]:
        """Reads a name and a bare number under no heading: a Value's die, or a Trait of Signature."""
        text, found = self._line.text, _NUMBERED.match(self._line.text)
        if not found or self._section != ANY_KIND or self._number <= self._name_line or DIE.search(text):
            return []
        if self.draft.is_value(value(found["name"])) and self.draft.settings.smallville:
            return sheet_lines.read_traits(text, replace(self._make_place(), kind=Kind.VALUE))
        is_listed = self._under_traits_heading or any(map(is_mark, _BRACKETED.findall(text)))
        could_be_a_fact = int(found["number"]) > _LIKELY_RATING or TITLE.search(text)
        if not self.draft.settings.signature or (could_be_a_fact and not is_listed):
            return []
        if self._has_dice and not is_listed and self._ask_rating(found["number"]) == NOTE:
            return [Note(clean_note(value(text)), labelled=True)]
        return sheet_lines.read_traits(text, replace(self._make_place(), kind=Kind.SIGNATURE))

    def _add_unsorted(self, text: str) -> None:
        """Adds a Trait that has no heading. Unless it has a Value's name, the player is asked its kind."""
        if depth := sheet_labels.find_depth(text, None):
            self.draft.state(self._number, Field.DEPTH, depth.rest)
            return
        if self._is_a_value(text):
            for item in sheet_lines.read_traits(text, replace(self._make_place(), kind=Kind.VALUE)):
                self._take(item)
            return
        group = self._section if isinstance(self._section, Group) else ANY_KIND
        key, kinds = self.draft.make_key(self._number), RESOURCES if _is_pair(text) else group.open_kinds
        likeliest = self._kinds[len(self.draft.unsorted) :][:1]
        options = [kind.value for kind in sorted(kinds, key=lambda kind: kind not in likeliest)]
        item = sheet_lines.read_rated(text, Kind(self.draft.choose(key, options)))
        assert not isinstance(item, Unsorted)
        entry = self._add(item)
        if item.name or len(kinds) > 1:
            self.draft.unsorted.append((entry, kinds))
            self.draft.ask(key, Doubt.KIND, f"{item.name or item.text} {item.rated}", options)

    def _is_a_value(self, text: str) -> bool:
        rating = rating_in(text, None)
        name = (text[: rating.start()] or text[rating.end() :]) if rating else text
        name = value(name.partition(":")[0].partition(" - ")[0].strip(" -–—|(["))
        return self.draft.is_value(name)

    def _take_note(self, note: Note, nested: bool) -> None:
        line = self._line
        if line.heading and not note.labelled:
            self._section, self._entry = ANY_KIND, None
        entry = self._entry
        self._listing_effects &= not note.labelled
        if entry and self._listing_effects:
            entry.effects.append(names.clean_text(note.text))
            return
        unrated_value = self._section is Kind.VALUE and not nested and self._is_a_value(line.text)
        is_surely_prose = nested or note.labelled or self._at_top or line.heading or self._in_about
        doubtful = not (is_surely_prose or unrated_value)
        if doubtful and (rated := self._find_ratings(note)):
            if (answer := self._ask_rating(*rated)) != NOTE:
                self._take_as_trait(rated[answer])
                return
        elif isinstance(self._section, Kind) and (unrated_value or not (entry or note.labelled)):
            example = "Stargazer 4" if self._section is Kind.SIGNATURE else "Genius d8"
            raise Refusal(f"{shown(note.text)} has no rating. Put one after the name, as in {example}.")
        elif entry and self._is_statement_of(entry, note):
            entry.trait = replace(entry.trait, text=names.clean_text(note.text))
            return
        elif entry and self._is_rule_of(entry, note):
            self._add_rule(entry, clean_note(note.text))
            return
        like_a_heading = line.bold or line.text.endswith(":") or line.text.isupper()
        if doubtful and like_a_heading and not is_trigger(note.text):
            # It may be a heading of some other game, so the kinds of the Traits below are asked.
            self._section = ANY_KIND
        self.draft.keep(self._number, clean_note(note.text), entry)
        self._after_trigger = bool(entry) and is_trigger(note.text)
        if self._at_top:
            self.top[self._number] = line

    def _find_ratings(self, note: Note) -> dict[str, str]:
        """If this line looks like a Trait that lacks a rating, maps each rating to the line with it added."""
        text, entry = self._line.text, self._entry
        if text.startswith(('"', "“")) or text.endswith(":") or is_trigger(text):
            return {}
        if die := next(dice_in(text), None):
            return {die[0]: f"{text[: die.start()]}{text[die.end() :].lstrip()} {die[0]}"}
        name = _AFTER_NAME.split(text, maxsplit=1)[0]
        is_prose = name.endswith((".", "!", "?")) or len(name.split()) > 5 or len(name) > limits.NAME
        is_statement = entry and self._is_statement_of(entry, note) and not name.istitle()
        if is_prose or is_statement or DIE.search(text) or self._section is Kind.VALUE:
            return {}
        ratings = range(1, 11) if self._section is Kind.SIGNATURE else Die
        return {str(rating): f"{name} {rating}{text[len(name) :]}" for rating in ratings}

    def _ask_rating(self, *ratings: str) -> str:
        """Asks whether this line is a note, or a Trait with one of these ratings."""
        about = names.shorten(value(self._line.text))
        return self.draft.ask(self.draft.make_key(self._number), Doubt.RATING, about, [NOTE, *ratings])

    def _take_as_trait(self, text: str) -> None:
        self._line, kind = replace(self._line, text=text), self._make_place().kind
        for item in self._read_items(nested=False):
            self._take(sheet_lines.read_rated(text, kind) if isinstance(item, Note) else item)

    def _is_rule_of(self, entry: Entry, note: Note) -> bool:
        """Whether this line is a Special Effect or a trigger of the Asset above it, in whatever words."""
        if note.labelled or self._is_as_exported() or entry.trait.kind not in _HOLD_RULES:
            return False
        if entry.trait.kind in HOLDS_EFFECTS and is_special_effect(note.text):
            return True
        return ends_a_sentence(self._line.text) and not is_trigger(note.text)

    def _is_as_exported(self) -> bool:
        """Whether this line starts with a dash and its Trait's does not, as a note in an export does."""
        return self._line.bullet == "-" != self._entry_line.bullet and not self._line.indent

    def _is_statement_of(self, entry: Entry, note: Note) -> bool:
        """Whether this is a statement on the line below its Drive."""
        if not entry.trait.is_drive or entry.trait.text or entry.notes or note.labelled:
            return False
        like_a_heading = note.text.endswith(":") or note.text.istitle() or note.text.isupper()
        is_worded = " " in note.text and (not like_a_heading or is_sentence(note.text))
        return is_worded and not self._is_as_exported()


def _is_pair(text: str) -> bool:
    """Whether a line is rated with two dice, as only a Resource is."""
    rating = rating_in(text, None)
    return rating is not None and rating[0].startswith("2")
