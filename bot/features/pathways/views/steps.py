"""Each question of Pathways, and what its answer gave."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from bot.features.ids import PathwaysAnswer
from bot.features.map.views import format_arrow
from bot.features.pathways.views.board import format_stage_title, make_turn_rows
from bot.features.sheets.views.editing import EXAMPLES, make_text_field
from bot.features.sheets.views.sheets import describe_edit
from bot.ui.controls import make_letter_token
from bot.ui.post import Audience, Button, Form, FormField, News, Option, Post, Row
from bot.ui.questions import FollowUp, make_menu
from bot.ui.text import bold, bullets, cut, lines, plain
from engine.actions.outcome import Outcome
from engine.actions.pathways.answers import QuestionAnswered, can_go_back
from engine.actions.pathways.chart import WILD, Grant, Path
from engine.actions.pathways.questions import (
    FINISH,
    MOVE_ON,
    AnswerOption,
    Blank,
    PathwaysQuestion,
    QuestionKind,
    find_question,
    get_chart,
    get_grants,
    list_blanks,
    list_granted_values,
)
from engine.actions.pathways.stages import explain_not_asked, is_blank
from engine.campaign.lead import Lead
from engine.campaign.map import LABEL_NOTE, build_map
from engine.campaign.sketch import Shape, ShapeKind
from engine.campaign.state import Campaign
from engine.campaign.walk import Taken
from engine.core import limits, names
from engine.core.dice import step_rating
from engine.core.traits import Kind, Trait, spell_rating


def describe_grant(campaign: Campaign, grant: Grant) -> str:
    """Words one grant, as in "raise a Heritage or gain an Ability"."""
    if grant == WILD:
        return "raise anything but a Value"
    # A Heritage goes without saying wherever a Distinction steps up.
    up = [kind for kind in grant.up if kind is not Kind.HERITAGE or Kind.DISTINCTION not in grant.up]
    values = [plain(value) for value in list_granted_values(campaign, grant)]
    ways = {
        "gain or raise": [_name_one(kind) for kind in grant.new if kind in up],
        "raise": values + [_name_one(kind) for kind in up if kind not in grant.new],
        "gain": [_name_one(kind) for kind in grant.new if kind not in up],
        "gain your first": [kind.label for kind in grant.first],
    }
    return " or ".join(f"{verb} {names.join(what, 'or')}" for verb, what in ways.items() if what)


def summarise_grants(campaign: Campaign, grants: Sequence[Grant]) -> str:
    """Words a path's grants, as in "Raise Duty or Power twice; gain a Distinction."."""
    counts = Counter(describe_grant(campaign, grant) for grant in grants)
    text = "; ".join(
        words + {1: "", 2: " twice"}.get(count, f" {count} times") for words, count in counts.items()
    )
    return f"{text[:1].upper()}{text[1:]}."


def _name_one(kind: Kind) -> str:
    return kind.label if kind is Kind.GEAR else f"{'an' if kind.label[0] in 'AE' else 'a'} {kind.label}"


# A player's own question in Pathways, with its buttons and forms, and what is said of the answer.

WRITE, BACK = "write", "back"
"""What the Write and Back buttons carry in place of an answer's token."""
NEW_LEAD, STAY_OUT = "new", "out"
"""The answers to "How will you join?" other than the id of an existing Lead."""
_BUTTONS, _ROW, _FIELDS = 15, 5, 5


def render_question(campaign: Campaign, lead: Lead, above: str = "", page: int = 0) -> Post:
    """Shows a Lead's open question with its buttons. `above` tells what the last answer did."""
    assert lead.walk
    asked, at = find_question(campaign, lead), lead.walk.at
    last = (Button("Back", make_control(campaign, lead, BACK)),) if can_go_back(campaign, lead.walk) else ()
    if asked is None:
        why = plain(explain_not_asked(campaign, lead))
        if at.finished:
            return Post(why, audience=Audience.CALLER)
        return Post(lines(above, why), ((*make_turn_rows(campaign)[0], *last),), audience=Audience.CALLER)
    heading = f"{format_stage_title(campaign, at.stage)}, for {plain(lead.name)}"
    text = lines(cut(above, 300), heading, cut(_write_prompt(campaign, lead, asked), 1500))
    controls = _make_rows(campaign, lead, asked, page)
    return Post(text, (*controls, last) if last else controls, audience=Audience.CALLER)


def make_control(campaign: Campaign, lead: Lead, *answers: str) -> PathwaysAnswer:
    return PathwaysAnswer(campaign.id, lead.id, make_turn_token(lead), answers=answers)


def make_turn_token(lead: Lead) -> str:
    """Makes a token that changes with every answer, so that a second tap cannot answer the next question."""
    assert lead.walk
    at = lead.walk.at
    return make_letter_token(f"{at.stage} {at.step} {at.paths} {len(lead.walk.taken)}", 6)


def make_answer_token(answer: AnswerOption) -> str:
    return make_letter_token(answer.name, 8)


def label_answer(asked: PathwaysQuestion, answer: AnswerOption) -> str:
    if isinstance(trait := answer.subject, Trait) and asked.asks is QuestionKind.GRANT and not answer.new:
        return f"{answer.name} {trait.rated} → {spell_rating(trait.kind, step_rating(trait.rating, 1))}"
    return answer.name


JOIN_FORM = Form("Join Pathways", (FormField("name", "Your Lead's name", limits.NAME),))


def ask_how_to_join(campaign: Campaign, made_before: list[Lead]) -> FollowUp:
    """Asks a player who has a Lead already whether to join Pathways with it, with a new one, or not."""
    blank = [lead for lead in made_before if is_blank(campaign, lead)]
    options = [
        *(Option(f"Join with {lead.name}", str(lead.id), "The sheet is still blank") for lead in blank),
        Option("Join with a new Lead", NEW_LEAD, "You keep what you have, too"),
        Option("Sit Pathways out", STAY_OUT, "Play your sheet as it is"),
    ]
    text = f"You have {plain(names.join([lead.name for lead in made_before]))} already."
    if len(blank) < len(made_before):
        text += " Pathways starts from a blank sheet. To use the same name, `/lead delete` first."
    return FollowUp("How will you join?", options, text=text)


def make_answer_form(asked: PathwaysQuestion, answer: AnswerOption) -> Form | None:
    """Makes the form for an answer's name and label, or None if there is nothing to type."""
    fields = [FormField("name", "Name", limits.NAME)] if answer.new else []
    if asked.asks is QuestionKind.TARGET:
        longest = limits.TEXT - len(LABEL_NOTE)
        fields.append(
            FormField("text", "Label for the arrow", longest, placeholder="owes a favour to", required=False)
        )
    title = answer.name if answer.new or not asked.source else f"{asked.source.name} → {answer.name}"
    return Form(title, tuple(fields)) if fields else None


def make_blanks_form(asked: PathwaysQuestion) -> Form:
    """Makes the form for what is still blank on the sheet. Each field is named by its answer's token."""
    fields = (
        make_text_field(
            make_answer_token(each),
            f"{cut(each.subject.trait.name, 27)}: {each.subject.part}",
            each.subject.part,
        )
        for each in asked.answers[:_FIELDS]
        if isinstance(each.subject, Blank)
    )
    return Form("Leave blank what can wait", tuple(fields))


def render_answer(outcome: Outcome[QuestionAnswered]) -> News:
    report = outcome.report
    lead, subject = outcome.campaign.lead(report.lead), report.answer.subject
    assert lead.walk
    if report.answer == FINISH:
        did = "is ready to play"
    elif isinstance(subject, Path):
        did = f"takes the {bold(subject.name)} path"
    elif report.asked.asks is QuestionKind.TARGET:
        did = f"draws an arrow: {_describe_step(outcome.campaign, lead, lead.walk.taken[-1])}"
    elif isinstance(subject, Shape):
        did = f"starts an arrow at {plain(subject.name)}"
    elif isinstance(subject, Blank):
        did = (
            "fills in the sheet"
            if lead.traits != report.before.lead(lead.id).traits
            else "leaves that for later"
        )
    elif subject:
        return describe_edit(report.before.lead(lead.id), lead)
    else:
        did = "moves on"
    return News(Post(f"{bold(lead.name)} {did}."), about=lead.id)


def render_taken_back(outcome: Outcome[Lead]) -> News:
    return News(Post(f"{bold(outcome.report.name)} takes back an answer."), about=outcome.report.id)


def summarise_stage(campaign: Campaign, lead: Lead) -> Post:
    """Makes the public summary of a stage that a Lead has finished by tapping in private."""
    assert lead.walk
    stage = get_chart(campaign).stages[lead.walk.at.stage - 1]
    done = filter(None, (_describe_step(campaign, lead, each) for each in lead.walk.taken))
    return Post(
        lines(
            f"{bold(lead.name)} took the {bold(lead.walk.at.paths[-1])} path in {plain(stage.name)}:",
            *bullets(done),
        )
    )


def _describe_step(campaign: Campaign, lead: Lead, taken: Taken) -> str:
    was, now = taken.was, taken.now
    if was and now:
        return f"{plain(now.name)} rises to {now.rated}"
    for arrow in build_map(campaign).arrows if now or taken.line else ():
        is_that_trait = now and arrow.trait and (arrow.source.lead, arrow.trait.id) == (lead.id, now.id)
        if is_that_trait or (arrow.line and arrow.line == taken.line):
            return format_arrow(replace(arrow, trait=now))
    return f"New {now.kind.label}: {plain(now.name)} {now.rated}" if now else ""


def _write_prompt(campaign: Campaign, lead: Lead, asked: PathwaysQuestion) -> str:
    assert lead.walk
    chart, at = get_chart(campaign), lead.walk.at
    if asked.answers == (MOVE_ON,):
        return "This step has nothing for you, so move on."
    if asked.source:
        start = "your square" if asked.source.kind is ShapeKind.LEAD else bold(asked.source.name)
        key = "-# An Extra is a minor character who can help you. A Location is a useful place."
        return lines(f"Draw an arrow from {start}. Where does it point?", key if asked.answers[0].new else "")
    if asked.asks is QuestionKind.SOURCE:
        return "Draw an arrow between two shapes on the map. Where does it start?"
    if asked.asks is QuestionKind.PATH:
        paths = (each.subject for each in asked.answers if isinstance(each.subject, Path))
        each = (
            lines(f"{bold(p.name)}. {plain(p.prompt)}", f"-# {summarise_grants(campaign, p.grants)}")
            for p in paths
        )
        key = "A raise is one die size, and a new Trait starts at d4."
        return lines(f"{plain(chart.stages[at.stage].prompt)} Pick a path.".strip(), *each, key)
    if asked.grant:
        place, steps = at.step + 1, chart.final_value_steps
        if at.stage < len(chart.stages):
            place, steps = at.step - len(chart.stages[at.stage].arrows), len(get_grants(chart, at))
        unfit = describe_grant(campaign, asked.instead_of) if asked.instead_of else ""
        instead = unfit and f"-# You cannot {unfit} just now, so you get this instead."
        return lines(f"Step {place} of {steps}: {describe_grant(campaign, asked.grant)}.", instead)
    return _describe_blanks(lead, asked)


def _describe_blanks(lead: Lead, asked: PathwaysQuestion) -> str:
    """Lists the statements, triggers and other text that a sheet lacks, with an example of each kind."""
    open_ = [each.subject for each in asked.answers if isinstance(each.subject, Blank)]
    listed = plain(names.join([_name_blank(blank) for blank in open_ or list_blanks(lead)]))
    if not listed:
        return "That is everything. **Finish** shows the sheet to the table."
    later = "You can also add them later, with **Edit** on your sheet."
    if not open_:
        return lines(f"Left blank for now: {listed}.", f"{later} **Finish** shows the sheet to the table.")
    parts = dict.fromkeys(blank.part for blank in open_)
    examples = (f"-# Example {part.removeprefix('two ')}: {EXAMPLES[part]}" for part in parts)
    return lines(f"Still to write: {cut(listed, 600)}.", *examples, f"Tap **Write** to fill them in. {later}")


def _name_blank(blank: Blank) -> str:
    return blank.name if blank.name == blank.trait.name else f"{blank.trait.name}'s {blank.part}"


def _make_rows(campaign: Campaign, lead: Lead, asked: PathwaysQuestion, page: int) -> tuple[Row, ...]:
    def button(answer: AnswerOption) -> Button:
        return Button(
            label_answer(asked, answer),
            make_control(campaign, lead, make_answer_token(answer)),
            "primary" if answer.new else "secondary",
        )

    if asked.asks is QuestionKind.BLANKS:
        write = (
            (Button("Write", make_control(campaign, lead, WRITE), "primary"),)
            if len(asked.answers) > 1
            else ()
        )
        return ((*write, replace(button(FINISH), style="success")),)
    if len(asked.answers) <= _BUTTONS:
        buttons = [button(each) for each in asked.answers]
        return tuple(tuple(buttons[at : at + _ROW]) for at in range(0, len(buttons), _ROW))
    options = [Option(label_answer(asked, each), make_answer_token(each)) for each in asked.answers]
    return (make_menu("Choose one", make_control(campaign, lead), options, page),)
