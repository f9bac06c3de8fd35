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
from engine.text.sheet_questions import Question, is_like, likeliest_kinds, whom
from engine.text.sheet_sections import read_sections
from engine.text.trigger_text import usables_of


@dataclass(frozen=True, slots=True)
class ReadSheet:
    """The result of parsing sheet text.

    `lead` is the Lead that it describes, given the answers to `questions` so far.
    `kept` has the line number and text of each line kept as a note, other than triggers.
    `added_values` are the Values that the text did not list.
    `stated` holds the fields and sections that the text has.
    `recognised` has the line number and name of each Relationship named from its statement without asking.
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
    draft = read_sections(text, settings, (), answers)
    draft.match_name(cast, replaceable)
    had = names.find([*cast, *replaceable], draft.name)
    if draft.unsorted or draft.unnamed:
        # A Trait's kind decides what its brackets and the lines under it mean.
        draft = read_sections(text, settings, _guess_kinds(draft, had), answers)
        draft.match_name(cast, replaceable)
    recognised = _name_relationships(draft, cast, had)
    lead = draft.lead()
    usable = {each.text for trait in lead.traits for each in usables_of(trait, ())}
    kept = tuple((number, note) for number, note in draft.kept.items() if note not in usable)
    questions = tuple(sorted(draft.questions, key=lambda question: question.key))
    return ReadSheet(
        lead, kept, draft.missing_values(), frozenset(draft.stated), questions, tuple(recognised)
    )


def _guess_kinds(draft: Draft, had: Lead | None) -> list[Kind]:
    """Guesses the kind of each Trait that has no heading, as the default answer to its question."""
    sheet = [entry.trait for entry in draft.entries.values()]
    return [
        likeliest_kinds(replace(entry.trait, notes=tuple(entry.notes)), kinds, sheet, had)[0]
        for entry, kinds in draft.unsorted
    ]


def _name_relationships(draft: Draft, cast: Sequence[Lead], had: Lead | None) -> list[tuple[int, str]]:
    """Gives a name to each Relationship written as only a statement, adding a question where unsure.

    Returns the line number and name of those that needed no question.
    """
    held = had.of_kind(Kind.RELATIONSHIP) if had else ()
    # A Relationship that the Lead has keeps its name, and with it any open challenge.
    characters = [each.name for each in held]
    characters += [
        each.name
        for each in cast
        if each is not had and not any(is_like(each.name, own.name) for own in held)
    ]
    recognised = []
    # Answers are left out of this, so that giving one never changes which questions are asked.
    taken = {*draft.entries, *map(names.key, draft.settings.values)}
    for key, entry in draft.unnamed.items():
        same = (each.name for each in held if names.is_same(each.text, entry.trait.text))
        found = next((name for name in same if names.key(name) not in taken), None) or whom(
            key, entry.number, entry.trait, characters, taken
        )
        if isinstance(found, str):
            name: str | None = found
            recognised.append((entry.number, found))
            taken.add(names.key(found))
        else:
            name = draft.answers.get(key, found.answer)
            draft.questions.append(replace(found, answer=name))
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
