"""Importing a sheet: its form, what is asked first, and what is said afterwards."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.announcing.differences import list_differences
from bot.features.ids import AnswerSheetQuestion, ConfirmSheet, TurnSheetQuestions
from bot.features.sheets.views.sheets import describe_joining, format_sheet, make_lead_rows
from bot.ui.controls import Control
from bot.ui.post import Audience, Button, Form, FormField, Menu, News, Option, Post
from bot.ui.questions import MENU, Cancel
from bot.ui.text import PAGE, bold, bullets, cut, lines, plain, quote, size, split_pages
from engine.actions.outcome import Outcome
from engine.actions.sheets.leads import Preview, SheetImported
from engine.campaign.lead import Lead, make_blank_value
from engine.campaign.settings import Settings
from engine.core import limits, names
from engine.core.traits import Kind
from engine.text.sheet_labels import Field
from engine.text.sheet_questions import NOTE, Doubt, Question
from engine.text.sheet_reader import ReadSheet, list_kept_notes

_ASKED_AT_ONCE = 4
"""How many questions are shown at once: a message has five rows, and the buttons take one."""
TYPE_A_NAME = "\u2026"
_STATEMENT, _ANSWER = 70, 170
_BESIDE_QUESTIONS = PAGE - _ASKED_AT_ONCE * _ANSWER
_WITH_WHOM = "With whom? "


@dataclass(frozen=True, slots=True)
class Waiting:
    """The id of a stored sheet that waits for Confirm, and the page of questions and `part` of text shown."""

    upload: int
    page: int = 0
    part: int = 0


def make_paste_form(settings: Settings) -> Form:
    example = "Name: Mara Voss\nValues\nLove d10: I keep the people I choose.\nDistinctions\nGenius d8"
    if not settings.smallville:
        example = "Name: Mara Voss\nCard Sharp: 4 (signature)\nRapier: 2\nGood Luck: 1"
    field = FormField("sheet", "Paste the sheet", 4000, placeholder=example, paragraph=True)
    return Form("Import a Lead", (field,))


def make_name_form(prompt: str) -> Form:
    """Makes the form that names a Relationship. Its hint is the statement in its menu's `prompt`."""
    field = FormField("name", "Whom is it with?", limits.NAME, placeholder=prompt.removeprefix(_WITH_WHOM))
    return Form("Name the Relationship", (field,))


def render_review(preview: Preview, waiting: Waiting) -> Post:
    """Shows an imported sheet as it was read, after what may surprise, with a menu for each open question."""
    lead, sheet, upload = preview.report.lead, preview.report.sheet, waiting.upload
    campaign, replacing = preview.before.id, lead.id if preview.report.replaced else 0
    page_count = max(1, -(-len(sheet.questions) // _ASKED_AT_ONCE))
    page = waiting.page % page_count
    asked = sheet.questions[page * _ASKED_AT_ONCE :][:_ASKED_AT_ONCE]
    parts = split_pages(_write_review(preview), _BESIDE_QUESTIONS if asked else PAGE)
    part = waiting.part % len(parts)
    turns = (
        (f"Read on ({part + 1} of {len(parts)})", len(parts), page, part + 1),
        (f"More questions ({page + 1} of {page_count})", page_count, page + 1, part),
    )
    buttons = (
        *(
            Button(label, TurnSheetQuestions(campaign, upload, *to), "primary")
            for label, count, *to in turns
            if count > 1
        ),
        Button("Confirm", ConfirmSheet(campaign, upload, replacing), "danger" if replacing else "success"),
        Button("Cancel", Cancel(0, upload)),
    )
    menus = (_make_menu(AnswerSheetQuestion(campaign, upload, page, each.key), each) for each in asked)
    ending = "**Confirm** saves it, and **Edit** can then change any part."
    if asked:
        ending = "I had to guess at these. Correct any with its menu, then tap **Confirm**."
    text = lines(parts[part], f"\n{ending}", *(cut(_describe_answer(each), _ANSWER) for each in asked))
    return Post(text, rows=(*menus, buttons), audience=Audience.CALLER)


def _write_review(preview: Preview) -> str:
    report, settings = preview.report, preview.after.settings
    lead, sheet = report.lead, report.sheet
    added = sheet.added_values if settings.smallville and not report.replaced else ()
    unplayed = [
        trait.name
        for trait in sheet.lead.traits
        if not settings.plays(trait.kind) and trait != make_blank_value(trait.name)
    ]
    notes = [(holder, quote(cut(note, _STATEMENT))) for holder, note in list_kept_notes(sheet.lead)]
    left_out = list(dict.fromkeys(sheet.left_out))
    remarks = [
        added and f"Not on the sheet, so set to d4: {plain(names.join(added))}.",
        *(f"Kept as a note on {plain(holder)}: {note}" for holder, note in notes),
        left_out and f"Left out: {names.join([quote(line) for line in left_out])}.",
        unplayed and f"Kept, but not used in this campaign's game: {plain(names.join(unplayed))}.",
        report.points_held_back and "I ignored the sheet's points, since only a GM gives those.",
    ]
    head, changes = f"This is how I read {bold(lead.name)}.", list[str]()
    if report.replaced:
        head = f"Replace {bold(lead.name)}? They are already in this campaign."
        found = list_differences(preview.before, preview.after, lead.id)
        changes = [
            _describe_kept(preview.before.lead(lead.id), sheet),
            *(["This would change:", *found] if found else ["This would change nothing."]),
        ]
    return lines(
        head, *bullets(str(each) for each in remarks if each), *changes, format_sheet(preview.after, lead)
    )


def render_imported(outcome: Outcome[SheetImported]) -> News:
    campaign, lead = outcome.campaign, outcome.report.lead
    replaced = f"{bold(lead.name)}'s sheet is replaced."
    head = replaced if outcome.report.replaced else describe_joining(campaign, lead)
    return News(Post(head, make_lead_rows(campaign, lead)), about=lead.id)


def _describe_kept(old: Lead, sheet: ReadSheet) -> str:
    held: Sequence[tuple[Kind | Field, object]] = [
        *((kind, old.of_kind(kind)) for kind in Kind if kind is not Kind.VALUE),
        (Field.STRESS, old.stress),
        (Field.GROWTH, old.growth),
    ]
    unstated = [part for part, there in held if there and part not in sheet.stated]
    kept = [part.section if isinstance(part, Kind) else part.value for part in unstated]
    if not kept:
        return ""
    return f"Not on this sheet, so kept: {names.join(kept)}. A line such as `{kept[-1]}: none` empties one."


def _describe_answer(question: Question) -> str:
    if question.doubt is Doubt.WHOM:
        whom = bold(question.answer) if question.answer else "**whom?**"
        return f"- {quote(cut(question.about, _STATEMENT))} is a Relationship with {whom}"
    return f"- {plain(question.about)}: {bold(_label_option(question, question.answer or ''))}"


def _label_option(question: Question, option: str) -> str:
    match question.doubt:
        case Doubt.KIND:
            return Kind(option).label
        case Doubt.RATING:
            return "A note" if option == NOTE else f"A Trait at {option}"
        case Doubt.REPLACES:
            return f"A new Lead, {option}" if option == question.about else f"Replace {option}"
    return option


def _make_menu(control: Control, question: Question) -> Menu:
    answer, about = question.answer, question.about
    if question.doubt is Doubt.WHOM:
        offered = dict.fromkeys(name for name in (answer, *question.options) if name and size(name) <= 100)
        people = [Option(name, name, chosen=name == answer) for name in offered][: MENU - 1]
        typed = Option("Type a name…", TYPE_A_NAME)
        return Menu(f"{_WITH_WHOM}{cut(about, _STATEMENT)}", control, (*people, typed))
    # A menu shows its chosen option in place of its question, so each option says what it is about.
    fitting = (each for each in question.options if size(each) <= 100)
    options = tuple(Option(_label_option(question, each), each, about, each == answer) for each in fitting)
    prompt = "Which is the name?" if question.doubt is Doubt.NAME else f"What is {about}?"
    return Menu(prompt, control, options)
