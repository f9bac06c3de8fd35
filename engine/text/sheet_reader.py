"""Sheet text, as exported or as people type and paste it, read into a Lead."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from engine.campaign.lead import Lead
from engine.campaign.settings import Settings
from engine.core import limits, names
from engine.core.refusal import Refusal
from engine.core.traits import Kind
from engine.smallville.triggers import HOLD_TRIGGERS, is_limit
from engine.text.sheet_labels import Field
from engine.text.sheet_questions import Doubt, Question
from engine.text.sheet_rows import is_an_export
from engine.text.sheet_sections import read_sections
from engine.text.trigger_text import is_trigger

_OTHER_KIND = "That is {}, and I read only plain text. Open it, copy its text and paste it into /lead import."
_BY_ENDING = {
    "pdf": "a PDF",
    "rtf": "an RTF file",
    "json": "a JSON file",
    **dict.fromkeys(("doc", "docx", "odt"), "a Word file"),
    **dict.fromkeys(("xls", "xlsx", "ods"), "a spreadsheet"),
}
_BY_BEGINNING = {
    "a PDF": rb"%PDF-[0-9]",
    "an RTF file": rb"\{\\rtf[0-9]",
    "a JSON file": rb'\s*(?:\[\s*)?\{\s*"[^"\n]*"\s*:',
    "a Word or spreadsheet file": rb"PK\x03\x04|\xd0\xcf\x11\xe0",
}
_HEAD = 200


@dataclass(frozen=True, slots=True)
class ReadSheet:
    """The `lead` that a sheet's text describes, given the answers to `questions` so far.

    `left_out` are the lines that are no part of the Lead, such as column titles.
    `added_values` are the Values that the text did not list.
    `stated` holds the fields and sections that the text has.
    """

    lead: Lead
    left_out: tuple[str, ...]
    added_values: tuple[str, ...]
    stated: frozenset[Field | Kind]
    questions: tuple[Question, ...]


def check_file(name: str, size: int) -> None:
    """Refuses a file that cannot be a sheet, before it is fetched."""
    if kind := _BY_ENDING.get(name.rpartition(".")[2].lower()):
        raise Refusal(_OTHER_KIND.format(kind))
    _require_size(size)


def _refuse_other_kinds(head: bytes) -> None:
    for kind, beginning in _BY_BEGINNING.items():
        if re.match(beginning, head):
            raise Refusal(_OTHER_KIND.format(kind))


def decode_sheet(data: bytes) -> str:
    _require_size(len(data))
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        _refuse_other_kinds(data[:_HEAD])
        raise Refusal("I cannot read that file. Save it as UTF-8 plain text, and import it again.") from None


def read_sheet(
    text: str,
    settings: Settings,
    cast: Sequence[Lead] = (),
    answers: Mapping[int, str] | None = None,
    replaceable: Sequence[Lead] = (),
) -> ReadSheet:
    """Parses sheet text into a Lead, with questions for the player about whatever is unclear.

    `cast` are the campaign's characters, and `replaceable` those that the sheet may be an update of.
    `answers` maps the `key` of each question to the player's answer.
    """
    _require_size(len(text.encode(errors="replace")))
    if not is_an_export(text):
        _refuse_other_kinds(text[:_HEAD].encode(errors="replace"))
    draft = read_sections(text, settings, (), answers)
    draft.match_name(cast, replaceable)
    had = names.find([*cast, *replaceable], draft.name)
    if draft.unsorted:
        # A Trait's kind decides what its brackets and the lines under it mean.
        draft = read_sections(text, settings, draft.guess_kinds(had), answers)
        draft.match_name(cast, replaceable)
    draft.name_relationships(cast, had)
    lead = draft.lead()
    questions = tuple(sorted(draft.questions, key=lambda question: question.key))
    added = tuple(each.name for each in lead.of_kind(Kind.VALUE) if names.key(each.name) not in draft.entries)
    return ReadSheet(lead, tuple(draft.left_out), added, frozenset(draft.stated), questions)


def require_traits(sheet: ReadSheet, *, replaces: bool) -> None:
    """Refuses a sheet with no Traits, unless it updates part of a Lead or is the export of a blank one."""
    has_traits = sheet.lead.depth or len(sheet.lead.traits) > len(sheet.added_values)
    has_traits = has_traits or any(question.doubt is Doubt.WHOM for question in sheet.questions)
    is_blank_export = {Field.SIDE, Field.WILD} <= sheet.stated
    if not (has_traits or is_blank_export or (replaces and sheet.stated - {Field.NAME})):
        raise Refusal("I found no Traits on that sheet. Give each a line, as in Genius d8 or Rapier: 2.")


def list_kept_notes(lead: Lead) -> list[tuple[str, str]]:
    """Lists the lines that were read as mere notes, each after the name of its Trait or Lead."""
    under_traits = (
        (trait.name, note)
        for trait in lead.traits
        for note in trait.notes
        if not (is_limit(note) or (trait.kind in HOLD_TRIGGERS and is_trigger(note)))
    )
    return [*((lead.name, note) for note in lead.notes), *under_traits]


def _require_size(size: int) -> None:
    limits.check_size(size, limits.SHEET_BYTES, "That sheet", "Shorten it, and import one Lead at a time.")
