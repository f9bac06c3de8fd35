"""Importing a sheet: its form, what is asked first, and what is said afterwards."""

import math
from collections.abc import Sequence
from functools import partial

from bot.announcing.differences import list_differences
from bot.features.ids import AnswerSheetQuestion, ConfirmSheet, TurnSheetQuestions
from bot.features.sheets.views.sheets import describe_joining, format_sheet, make_lead_rows
from bot.ui.controls import Control
from bot.ui.post import Button, Form, FormField, Menu, News, Option, Post
from bot.ui.questions import MENU, Cancel
from bot.ui.text import PAGE, bold, bullets, cut, lines, plain, quote, size, split_pages
from engine.actions.outcome import Outcome
from engine.actions.sheets.leads import SheetImported
from engine.campaign.lead import Lead, make_blank_value
from engine.campaign.settings import Settings
from engine.core import names
from engine.core.traits import Kind
from engine.text.sheet_labels import Field
from engine.text.sheet_questions import NOTE, Doubt, Question
from engine.text.sheet_reader import ReadSheet, list_kept_notes

_ASKED_AT_ONCE = 4
"""How many questions are shown at once: a message has five rows, and the buttons take one."""
TYPE_A_NAME = "\u2026"
"""Begins the value of Type a name…, whose rest is the statement that its form shows as a hint."""
_STATEMENT, _ANSWER = 70, 170
_BESIDE_QUESTIONS = PAGE - _ASKED_AT_ONCE * _ANSWER


def make_paste_form(settings: Settings) -> Form:
    example = "Name: Mara Voss\nValues\nLove d10: I keep the people I choose.\nDistinctions\nGenius d8"
    if not settings.smallville:
        example = "Name: Mara Voss\nCard Sharp: 4 (signature)\nRapier: 2\nGood Luck: 1"
    field = FormField("sheet", "Paste the sheet", 4000, placeholder=example, paragraph=True)
    return Form("Import a Lead", (field,))


def render_review(preview: Outcome[SheetImported], upload: int, page: int = 0, part: int = 0) -> Post:
    """Shows this `part` of an imported sheet as it was read, with menus for this `page` of its questions."""
    report, campaign = preview.report, preview.campaign.id
    questions, replacing = report.sheet.questions, report.lead.id if report.replaced else 0
    pages = max(1, math.ceil(len(questions) / _ASKED_AT_ONCE))
    page %= pages
    asked = questions[page * _ASKED_AT_ONCE :][:_ASKED_AT_ONCE]
    parts = split_pages(_write_review(preview), _BESIDE_QUESTIONS if asked else PAGE)
    part %= len(parts)
    turn, buttons = partial(TurnSheetQuestions, campaign, upload), []
    if len(parts) > 1:
        buttons.append(Button(f"Read on ({part + 1} of {len(parts)})", turn(page, part + 1), "primary"))
    if pages > 1:
        buttons.append(Button(f"More questions ({page + 1} of {pages})", turn(page + 1, part), "primary"))
    confirm = ConfirmSheet(campaign, upload, replacing)
    buttons.append(Button("Confirm", confirm, "danger" if replacing else "success"))
    buttons.append(Button("Cancel", Cancel(0, upload)))
    menus = (_make_menu(AnswerSheetQuestion(campaign, upload, page, each.key), each) for each in asked)
    ending = "**Confirm** saves it, and **Edit** can then change any part."
    if asked:
        ending = "I had to guess. If I got something wrong, change it below, then tap **Confirm**."
    text = lines(parts[part], f"\n{ending}", *(cut(_describe_answer(each), _ANSWER) for each in asked))
    return Post(text, rows=(*menus, tuple(buttons)), private=True)


def _write_review(preview: Outcome[SheetImported]) -> str:
    report, settings = preview.report, preview.campaign.settings
    lead, sheet = report.lead, report.sheet
    added = sheet.added_values if settings.smallville and not report.replaced else ()
    missing = "any Values" if len(added) == len(settings.values) else plain(names.join(added, "or"))
    other_game = "Signature" if settings.smallville else "Smallville"
    unplayed = any(not settings.plays(t.kind) and t != make_blank_value(t.name) for t in sheet.lead.traits)
    notes = [(holder, quote(cut(note, _STATEMENT))) for holder, note in list_kept_notes(sheet.lead)]
    left_out = list(dict.fromkeys(sheet.left_out))
    remarks = [
        added and f"The sheet does not list {missing}, so I started {'them' if added[1:] else 'it'} at d4.",
        *(f"I kept this as a note on {plain(holder)}: {note}" for holder, note in notes),
        left_out and f"I left out {names.join([quote(line) for line in left_out])}.",
        unplayed and f"I will also keep the {other_game} Traits, though this campaign does not use them.",
        report.points_held_back and "I ignored the points on the sheet, since only a GM can set those.",
    ]
    head, changes = f"This is how I read {bold(lead.name)}'s sheet.", list[str]()
    if report.replaced:
        found = list_differences(preview.before, preview.campaign, lead.id)
        ask = "Replace their sheet?" if found else "This sheet matches theirs, so nothing would change."
        head = f"{bold(lead.name)} is already in this campaign. {ask}"
        kept = _describe_kept(preview.before.lead(lead.id), sheet)
        changes = [kept, "This would change:" if found else "", *found]
    said = bullets(str(each) for each in remarks if each)
    return lines(head, *said, *changes, format_sheet(preview.campaign, lead))


def render_imported(outcome: Outcome[SheetImported]) -> News:
    campaign, lead = outcome.campaign, outcome.report.lead
    replaced = f"{bold(lead.name)} has a new sheet."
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
    text = "I will keep any section that the new sheet leaves out."
    return f"{text} To clear one, add a line such as `{kept[-1]}: none`." if kept else ""


def _describe_answer(question: Question) -> str:
    if question.doubt is Doubt.WHOM:
        about, whom = quote(cut(question.about, _STATEMENT)), question.answer
        return f"- I took {about} to be about {bold(whom)}." if whom else f"- **Who** is {about} about?"
    if question.doubt is Doubt.KIND:
        return f"- I put {plain(question.about)} under {bold(Kind(question.answer or '').section)}."
    label = _label_option(question, question.answer or "", "a")
    return f"- I read {quote(question.about)} as {bold(label)}."


def _label_option(question: Question, option: str, article: str = "A") -> str:
    match question.doubt:
        case Doubt.KIND:
            return Kind(option).label
        case Doubt.RATING:
            return f"{article} note" if option == NOTE else f"{article} Trait at {option}"
        case Doubt.REPLACES:
            what = "Lead, not an update" if option == question.about else f"sheet for {option}"
            return f"{article} new {what}"
    return option


def _make_menu(control: Control, question: Question) -> Menu:
    answer, about = question.answer, question.about
    if question.doubt is Doubt.WHOM:
        offered = dict.fromkeys(name for name in (answer, *question.options) if name and size(name) <= 100)
        people = [Option(name, name, chosen=name == answer) for name in offered][: MENU - 1]
        typed = Option("Type a name…", TYPE_A_NAME + cut(about, _STATEMENT))
        return Menu(f"Who is “{cut(about, _STATEMENT)}” about?", control, (*people, typed))
    # A menu shows its chosen option in place of its question, so each option says what it is about.
    fitting = (each for each in question.options if size(each) <= 100)
    options = tuple(Option(_label_option(question, each), each, about, each == answer) for each in fitting)
    prompt = "Which is the name?" if question.doubt is Doubt.NAME else f"What is {about}?"
    return Menu(prompt, control, options)
