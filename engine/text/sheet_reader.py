"""Sheet text, as exported or as people type and paste it, read into a Lead."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from engine.campaign.lead import Lead
from engine.campaign.settings import Settings
from engine.core import limits, names
from engine.core.refusal import Refusal
from engine.core.traits import Kind
from engine.text.headings import Field
from engine.text.sheet_draft import Draft
from engine.text.sheet_questions import Question, likeliest_kinds, whom
from engine.text.sheet_sections import read_sections


@dataclass(frozen=True, slots=True)
class ReadSheet:
    """`kept` is the number and text of each line kept as a note. `added_values` were not listed.

    `stated` holds the fields and sections that the text has. `lead` follows the answers to `questions`.
    `recognised` is the line and name of each Relationship that was named from its statement, unasked.
    """

    lead: Lead
    kept: tuple[tuple[int, str], ...]
    added_values: tuple[str, ...]
    stated: frozenset[Field | Kind]
    questions: tuple[Question, ...]
    recognised: tuple[tuple[int, str], ...]


def decode_sheet(data: bytes) -> str:
    _require_size(len(data))
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise Refusal(
            "That file is not UTF-8 text. Save it as UTF-8 plain text, and import it again."
        ) from None


def read_sheet(
    text: str, settings: Settings, cast: Sequence[Lead] = (), answers: Mapping[int, str] | None = None
) -> ReadSheet:
    """`cast` are the campaign's characters. `answers` are by the key of their question."""
    _require_size(len(text.encode(errors="replace")))
    draft, answers = read_sections(text, settings), answers or {}
    questions = _kind_questions(draft, names.find(cast, draft.name), answers)
    if questions:
        # A Trait's kind decides what its brackets and the lines under it mean.
        draft = read_sections(text, settings, [Kind(each.answer or "") for each in questions])
    characters = [each.name for each in cast if not names.is_same(each.name, draft.name)]
    recognised = _name_relationships(draft, characters, answers, questions)
    lead = draft.lead()
    kept, stated = tuple(draft.kept.items()), frozenset(draft.stated)
    return ReadSheet(lead, kept, draft.missing_values(), stated, tuple(questions), tuple(recognised))


def _kind_questions(draft: Draft, had: Lead | None, answers: Mapping[int, str]) -> list[Question]:
    sheet, questions = [entry.trait for entry in draft.entries.values()], []
    for at, (entry, kinds) in enumerate(draft.unsorted):
        trait = replace(entry.trait, notes=tuple(entry.notes))
        options = tuple(kind.value for kind in likeliest_kinds(trait, kinds, sheet, had))
        answer = answers[at] if answers.get(at) in options else options[0]
        questions.append(Question(at, entry.number, trait, options, answer))
    return questions


def _name_relationships(
    draft: Draft, characters: Sequence[str], answers: Mapping[int, str], questions: list[Question]
) -> list[tuple[int, str]]:
    """Adds to the questions, and gives the names that needed none."""
    recognised = []
    # Answers are left out of this, so that giving one never changes which questions are asked.
    taken = {*draft.entries, *map(names.key, draft.settings.values)}
    for key, entry in enumerate(draft.unnamed, start=len(draft.unsorted)):
        found = whom(key, entry.number, entry.trait, characters, taken)
        if isinstance(found, str):
            name: str | None = found
            recognised.append((entry.number, found))
            taken.add(names.key(found))
        else:
            name = answers.get(key, found.answer)
            questions.append(replace(found, answer=name))
            taken.add(names.key(found.answer or ""))
        if name:
            draft.give_name(entry, name)
    return recognised


def _require_size(size: int) -> None:
    if size > limits.SHEET_BYTES:
        raise Refusal(
            f"The limit is {limits.SHEET_BYTES // 1024} KiB of sheet text, and this is {size:,} bytes. "
            "Shorten its notes, and import one Lead at a time."
        )
