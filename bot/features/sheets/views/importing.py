"""Importing a sheet: its form, what is asked first, and what is said afterwards."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from bot.announcing import triggers
from bot.announcing.differences import list_differences
from bot.features.sheets.ids import AnswerSheetQuestion, ConfirmSheet, TurnSheetQuestions
from bot.features.sheets.views.sheets import describe_joining, describe_lead_in_use
from bot.ui.controls import Control
from bot.ui.menus import MENU
from bot.ui.post import Audience, Button, Form, FormField, Menu, News, Option, Post, Row
from bot.ui.questions import Cancel
from bot.ui.text import CONTENT, bold, cut, format_count, lines, plain, quote, size, split_pages
from engine.actions.outcome import Outcome
from engine.actions.sheets.leads import Preview, SheetImported
from engine.campaign.lead import Lead
from engine.core import limits, names
from engine.core.traits import Kind
from engine.text import headings
from engine.text.sheet_questions import NOTE, Doubt, Question
from engine.text.sheet_reader import ReadSheet

_ASKED_AT_ONCE = 4
"""How many questions are shown at once: a message has five rows, and the buttons take one."""
TYPE_A_NAME = "\u2026"
_STATEMENT = 70
_WITH_WHOM = "With whom? "


@dataclass(frozen=True, slots=True)
class Waiting:
    """The id of a stored sheet that waits for Confirm, and which page of its questions is shown."""

    upload: int
    page: int = 0


def make_paste_form() -> Form:
    example = "Name: Mara Voss\nValues\nLove d10: I keep the people I choose.\nDistinctions\nGenius d8"
    field = FormField("sheet", "Paste the sheet", 4000, placeholder=example, paragraph=True)
    return Form("Import a Lead", (field,))


def make_name_form(prompt: str) -> Form:
    """Makes the form that names a Relationship. Its hint is the statement in its menu's `prompt`."""
    field = FormField("name", "Whom is it with?", limits.NAME, placeholder=prompt.removeprefix(_WITH_WHOM))
    return Form("Name the Relationship", (field,))


def render_review(preview: Preview, waiting: Waiting) -> Post:
    """Shows an imported sheet for review: a menu for each open question, and what Confirm would change."""
    lead, sheet, upload = preview.report.lead, preview.report.sheet, waiting.upload
    before = preview.before
    page_count = max(1, -(-len(sheet.questions) // _ASKED_AT_ONCE))
    page = waiting.page % page_count
    asked = sheet.questions[page * _ASKED_AT_ONCE :][:_ASKED_AT_ONCE]
    rows: list[Row] = [
        _make_menu(AnswerSheetQuestion(before.id, upload, page, each.key), each) for each in asked
    ]
    replacing = lead.id if preview.report.replaced else 0
    buttons = [
        Button(
            "Confirm",
            ConfirmSheet(before.id, upload, replacing),
            "danger" if replacing else "success",
        ),
        Button("Cancel", Cancel(0, upload)),
    ]
    if page_count > 1:
        turn = TurnSheetQuestions(before.id, upload, page + 1)
        buttons.insert(0, Button(f"More questions ({page + 1} of {page_count})", turn, "primary"))
    head = f"{bold(lead.name)} is ready to import."
    kept, changes = "", _list_as_read(sheet)
    if replacing:
        head = f"Replace {bold(lead.name)}? They are already in this campaign."
        kept = _describe_kept(before.lead(lead.id), sheet)
        found = list_differences(before, preview.after, lead.id)
        changes = ["This would change:", *found] if found else ["This would change nothing."]
    intro = "The sheet leaves these open. Correct any with its menu, then tap **Confirm**." if asked else ""
    text = lines(head, intro, *map(_describe_answer, asked), kept, *changes)
    rows.append(tuple(buttons))
    return Post(text, rows=tuple(rows), audience=Audience.CALLER)


def cut_to_one_message(text: str) -> str:
    """Cuts a review's text to fit one message, since an edit cannot overflow into more as a new post can."""
    return text if size(text) <= CONTENT else lines(split_pages(text)[0], "-# And more.")


def render_imported(outcome: Outcome[SheetImported], importer: str) -> News:
    campaign, report = outcome.campaign, outcome.report
    lead, read = report.lead, report.sheet
    head = f"{bold(lead.name)}'s sheet is replaced." if report.replaced else describe_joining(campaign, lead)
    added = read.added_values if campaign.settings.smallville and not report.replaced else ()
    remarks = [
        f"Read {format_count(len(read.lead.traits) - len(read.added_values), 'Trait')}. `/sheet` shows them.",
        describe_lead_in_use(lead, importer),
        f"Not on the sheet, so set to d4: {plain(names.join(added))}." if added else "",
        "The sheet's points were not taken as written: a GM gives points." if report.points_held_back else "",
        *(f"Line {number} is the Relationship with {plain(name)}." for number, name in read.recognised),
        *(f"Line {number} was kept as a note: {plain(text)}" for number, text in read.kept),
        # A replacement's own before-and-after lines give the readings of its new triggers.
        *(
            line
            for trait in lead.traits
            if not report.replaced
            for line in triggers.list_readings(None, trait, campaign.settings.stresses)
        ),
    ]
    return News(Post(head), lines(*remarks), about=lead.id)


def _describe_kept(old: Lead, sheet: ReadSheet) -> str:
    held: Sequence[tuple[Kind | headings.Field, object]] = [
        *((kind, old.of_kind(kind)) for kind in Kind if kind is not Kind.VALUE),
        (headings.Field.STRESS, old.stress),
        (headings.Field.GROWTH, old.growth),
    ]
    unstated = [part for part, there in held if there and part not in sheet.stated]
    kept = [part.section if isinstance(part, Kind) else part.value for part in unstated]
    if not kept:
        return ""
    return f"Not on this sheet, so kept: {names.join(kept)}. A line such as `{kept[-1]}: none` empties one."


def _list_as_read(sheet: ReadSheet) -> list[str]:
    """Lists a new Lead's Traits by section, and its notes, as they were read from the sheet."""
    listed = [trait for trait in sheet.lead.traits if trait.name not in sheet.added_values]
    sections = (
        f"- {kind.section}: {', '.join(f'{plain(trait.name)} {trait.rated}' for trait in traits)}"
        for kind, traits in groupby(listed, key=lambda trait: trait.kind)
    )
    notes = (f"- Note: {plain(cut(text, _STATEMENT))}" for _, text in sheet.kept)
    depth = [f"- Depth: 2{sheet.lead.depth}"] if sheet.lead.depth else []
    return ["As it was read:", *depth, *sections, *notes]


def _describe_answer(question: Question) -> str:
    if question.asks_name:
        whom = bold(question.answer) if question.answer else "**whom?**"
        return f"- {quote(cut(question.trait.text, _STATEMENT))} is a Relationship with {whom}"
    return f"- {plain(_name_subject(question))}: {bold(_label_option(question, question.answer or ''))}"


def _name_subject(question: Question) -> str:
    trait = question.trait
    if question.doubt is Doubt.KIND:
        return f"{trait.name} {trait.rated}"
    return "The name" if question.doubt is Doubt.NAME else trait.name


def _label_option(question: Question, option: str) -> str:
    match question.doubt:
        case Doubt.KIND:
            return Kind(option).label
        case Doubt.RATING:
            return "A note" if option == NOTE else f"A Trait at {option}"
        case Doubt.REPLACES:
            return f"A new Lead, {option}" if option == question.trait.name else f"Replace {option}"
    return option


def _make_menu(control: Control, question: Question) -> Menu:
    answer, about = question.answer, _name_subject(question)
    offered = (
        dict.fromkeys(filter(None, [answer, *question.options])) if question.asks_name else question.options
    )
    options = [
        Option(_label_option(question, each), each, chosen=each == answer)
        for each in offered
        if size(each) <= 100
    ]
    if question.asks_name:
        typed = Option("Type a name…", TYPE_A_NAME)
        return Menu(
            f"{_WITH_WHOM}{cut(question.trait.text, _STATEMENT)}", control, (*options[: MENU - 1], typed)
        )
    # A menu shows its chosen option in place of its question, so each option says what it is about.
    described = tuple(replace(option, description=about) for option in options)
    return Menu(
        "Which is the name?" if question.doubt is Doubt.NAME else f"What is {about}?", control, described
    )
