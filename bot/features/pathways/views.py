"""What is said in Pathways: the board and announcements for the table, and each player's own question."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from bot.announcing.live import draws_live
from bot.features.ids import BeginPathways, JoinPathways, MyTurn, PathwaysAnswer, make_play_rows
from bot.features.map.views import format_arrow
from bot.features.sheets.views.editing import EXAMPLES, make_text_field
from bot.features.sheets.views.sheets import describe_lead_in_use, render_correction
from bot.ui.controls import make_letter_token
from bot.ui.post import Button, Form, FormField, LiveMessage, News, Option, Post, Rows
from bot.ui.questions import FollowUp, make_menu, split_rows
from bot.ui.text import bold, bullets, capitalise, cut, excerpt, lines, mention, mentions, plain
from engine.actions.outcome import Outcome
from engine.actions.pathways import questions
from engine.actions.pathways.chart import WILD, Grant, Path
from engine.actions.pathways.questions import FINISH, AnswerOption, Blank, PathwaysQuestion, QuestionKind
from engine.actions.pathways.stages import QuestionAnswered, can_go_back, explain_not_asked, is_blank
from engine.campaign.lead import Lead
from engine.campaign.map import LABEL_NOTE, build_map
from engine.campaign.sketch import Shape, ShapeKind
from engine.campaign.state import Campaign
from engine.campaign.walk import Pace, Taken
from engine.core import limits, names
from engine.core.dice import step_rating
from engine.core.traits import Kind, Trait, spell_rating

_LISTED = 12


@draws_live
def draw_board(campaign: Campaign, item: int) -> LiveMessage | None:
    if not (campaign.pathways.chart and campaign.pathways.id == item):
        return None
    each = bullets(_describe_progress(campaign, lead) for lead in questions.list_joined_leads(campaign))
    each[_LISTED:] = [f"- and {len(each) - _LISTED} more"] if len(each) > _LISTED else []
    join = Button("Join", JoinPathways(campaign.id), "success")
    stage = questions.find_group_stage(campaign)
    heading, status, buttons = "", "", [*make_turn_rows(campaign)[0], join]
    if not campaign.pathways.begun:
        heading = "Make your Leads together, stage by stage, and draw the map of who matters to whom."
        status = "Tap **Join** and name your Lead. A GM taps **Begin** once everyone is in."
        buttons = [join, Button("Begin", BeginPathways(campaign.id))]
    elif not campaign.in_pathways:
        status, buttons = "Pathways is over, but a newcomer can still join.", [join]
    elif questions.has_group_finished(campaign):
        status = "Play can begin. Anyone who is catching up can tap **My turn** when they like."
    elif stage is not None and (awaited := questions.list_awaited_players(campaign)):
        heading = format_stage_title(campaign, stage)
        status = f"Waiting for {mentions(awaited, campaign.away)} to tap **My turn** and finish this stage."
    body = lines(f"### Pathways: {plain(campaign.name)}", heading, *each)
    return LiveMessage(body, status, (tuple(buttons),), quiet=True)


def describe_wait(campaign: Campaign) -> str:
    if not campaign.pathways.begun:
        return "Pathways is waiting for players to join, and for a GM to begin"
    if awaited := questions.list_awaited_players(campaign):
        return f"Pathways is waiting for {mentions(awaited, campaign.away)} to take their turn"
    return "Pathways is still open for anyone who is catching up"


def make_turn_rows(campaign: Campaign) -> tuple[tuple[Button, ...]]:
    return ((Button("My turn", MyTurn(campaign.id), "primary"),),)


def format_stage_title(campaign: Campaign, stage: int) -> str:
    stages = questions.get_chart(campaign).stages
    if stage == len(stages):
        return "**Finishing touches**"
    return f"**Stage {stage + 1} of {len(stages)}: {plain(stages[stage].name)}**"


def render_started(outcome: Outcome[None]) -> News:
    return News(Post(""), item=outcome.campaign.pathways.id, summary="Pathways is open to join.")


def render_joined(outcome: Outcome[Lead]) -> News:
    campaign, lead = outcome.campaign, outcome.report
    text = f"{bold(lead.name)} joins Pathways as {mention(lead.player)}'s Lead."
    if lead.of_kind(Kind.RELATIONSHIP):
        text += " They start with a d4 Relationship with each of the other Leads."
    has_others = any(other.player == lead.player for other in campaign.leads if other.id != lead.id)
    is_in_use = (lead.player, lead.id) in campaign.using
    switched = describe_lead_in_use(lead, lead.player or "") if has_others and is_in_use else ""
    if not campaign.pathways.begun:
        return News(Post(text), switched, about=lead.id, covers=("trait",))
    tail = lines("The others have begun, so catch up at your own pace.", switched)
    return News(Post(text, make_turn_rows(campaign)), tail, about=lead.id, covers=("trait",))


def render_begun(outcome: Outcome[None]) -> Post:
    return render_stage_opened(outcome.campaign, "Pathways begins.")


def render_stage_opened(campaign: Campaign, above: str = "") -> Post:
    stage, stages = questions.find_group_stage(campaign) or 0, questions.get_chart(campaign).stages
    prompt = plain(stages[stage].prompt) if stage < len(stages) else ""
    awaited = questions.list_awaited_players(campaign)
    call = f"{mentions(awaited, campaign.away)}, tap **My turn**." if awaited else ""
    text = lines(above, format_stage_title(campaign, stage), prompt, call)
    return Post(text, make_turn_rows(campaign), pings=awaited)


def render_ending(campaign: Campaign) -> Post:
    """Announces that Pathways is over and play can begin, naming any Leads who have yet to finish."""
    behind = [lead.name for lead in campaign.leads if lead.walk and not lead.walk.at.finished]
    ready = "Every Lead is ready."
    if behind:
        ready = f"The group is ready, and {plain(names.join(behind))} can tap **My turn** to finish later."
    [buttons] = make_play_rows(campaign.id)
    buttons += make_turn_rows(campaign)[0] if behind else ()
    return Post(f"{ready} Tap **Play** for the first roll.", (buttons,))


def render_skipped(member: str) -> Post:
    return Post(f"The group goes on without {mention(member)}, who can catch up with `/pathways step`.")


def render_cancelled(_outcome: Outcome[None]) -> News:
    text = "Pathways is cancelled. The Leads and the map stay as they are."
    return News(Post(text), "If that was a mistake, use `/undo`.")


def _describe_progress(campaign: Campaign, lead: Lead) -> str:
    assert lead.walk
    paths = [plain(path) for path in lead.walk.at.paths]
    said = [f"took the {names.join(paths)} path{'s' if paths[1:] else ''}" if paths else "has joined"]
    if lead.walk.at.finished:
        said.append("is ready to play")
    elif lead.walk.pace is not Pace.TOGETHER:
        said.append("is catching up")
    elif campaign.pathways.begun:
        said.append("is still choosing" if questions.is_asked(campaign, lead) else "is done with this stage")
    return f"{bold(lead.name)} ({mention(lead.player)}) {', and '.join(said)}."


# What a path grants.


def describe_grant(campaign: Campaign, grant: Grant) -> str:
    """Words one grant, as in "raise a Heritage or gain an Ability"."""
    if grant == WILD:
        return "raise anything but a Value"
    # A Heritage goes without saying wherever a Distinction steps up.
    up = [kind for kind in grant.up if kind is not Kind.HERITAGE or Kind.DISTINCTION not in grant.up]
    values = [plain(value) for value in questions.list_granted_values(campaign, grant)]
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
    times = {1: "", 2: " twice"}
    text = "; ".join(words + times.get(count, f" {count} times") for words, count in counts.items())
    return f"{capitalise(text)}."


def _name_one(kind: Kind) -> str:
    return kind.label if kind is Kind.GEAR else f"{'an' if kind.label[0] in 'AE' else 'a'} {kind.label}"


# A player's own question in Pathways, with its buttons and forms, and what is said of the answer.

WRITE, BACK = "write", "back"
"""What the Write and Back buttons carry in place of an answer's token."""
NEW_LEAD, STAY_OUT = "new", "out"
"""The answers to "How will you join?" other than the id of an existing Lead."""
_BUTTONS, _FIELDS = 15, 5


def render_question(campaign: Campaign, lead: Lead, above: str = "", page: int = 0) -> Post:
    """Shows a Lead's open question with its buttons. `above` tells what the last answer did."""
    assert lead.walk
    asked, at = questions.find_question(campaign, lead), lead.walk.at
    last = (Button("Back", make_control(campaign, lead, BACK)),) if can_go_back(campaign, lead.walk) else ()
    if asked is None:
        why = plain(explain_not_asked(campaign, lead))
        if at.finished:
            return Post(why, private=True)
        return Post(lines(above, why), ((*make_turn_rows(campaign)[0], *last),), private=True)
    heading = f"{format_stage_title(campaign, at.stage)}, for {plain(lead.name)}"
    text = lines(excerpt(above, 300), heading, cut(_write_prompt(campaign, lead, asked), 1500))
    controls = _make_rows(campaign, lead, asked, page)
    return Post(text, (*controls, last) if last else controls, private=True)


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
    text = f"You already play {plain(names.join([lead.name for lead in made_before]))}"
    text += "." if blank else ", but Pathways starts from a blank sheet."
    return FollowUp("How will you join?", options, text=f"{text} How would you like to join?")


def make_answer_form(asked: PathwaysQuestion, answer: AnswerOption) -> Form | None:
    """Makes the form for an answer's name and label, or None if there is nothing to type."""
    fields = [FormField("name", "Name", limits.NAME)] if answer.new else []
    if asked.asks is QuestionKind.TARGET:
        longest, example = limits.TEXT - len(LABEL_NOTE), "owes a favour to"
        fields.append(FormField("text", "Label for the arrow", longest, placeholder=example, required=False))
    title = answer.name if answer.new or not asked.source else f"{asked.source.name} → {answer.name}"
    return Form(title, tuple(fields)) if fields else None


def make_blanks_form(asked: PathwaysQuestion) -> Form:
    """Makes the form for what is still blank on the sheet. Each field is named by its answer's token."""
    fields = []
    for answer in asked.answers[:_FIELDS]:
        if isinstance(blank := answer.subject, Blank):
            label = f"{cut(blank.trait.name, 27)}: {blank.part}"
            fields.append(make_text_field(make_answer_token(answer), label, blank.part))
    return Form("Leave blank what can wait", tuple(fields))


def render_answer(outcome: Outcome[QuestionAnswered]) -> News:
    report, was = outcome.report, outcome.before.lead(outcome.report.lead)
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
        did = "leaves that for later" if lead.traits == was.traits else "fills in the sheet"
    elif subject:
        return render_correction(outcome.reporting(lead))
    else:
        did = "moves on"
    return News(Post(f"{bold(lead.name)} {did}."), about=lead.id, covers=("trait",))


def render_taken_back(outcome: Outcome[Lead]) -> News:
    return News(Post(f"{bold(outcome.report.name)} takes back their last answer."), about=outcome.report.id)


def summarise_stage(campaign: Campaign, lead: Lead) -> Post:
    """Makes the public summary of a stage that a Lead has finished by tapping in private."""
    assert lead.walk
    stage = questions.get_chart(campaign).stages[lead.walk.at.stage - 1]
    done = filter(None, (_describe_step(campaign, lead, each) for each in lead.walk.taken))
    head = f"{bold(lead.name)} took the {bold(lead.walk.at.paths[-1])} path in {plain(stage.name)}:"
    return Post(lines(head, *bullets(done)))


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
    chart, at = questions.get_chart(campaign), lead.walk.at
    if asked.answers == (questions.MOVE_ON,):
        return "This step has nothing for you, so move on."
    if asked.source:
        start = "your square" if asked.source.kind is ShapeKind.LEAD else bold(asked.source.name)
        key = "-# An Extra is a minor character who can help you. A Location is a useful place."
        return lines(f"Draw an arrow from {start}. Where does it point?", key if asked.answers[0].new else "")
    if asked.asks is QuestionKind.SOURCE:
        return "Draw an arrow between two shapes on the map. Where does it start?"
    if asked.asks is QuestionKind.PATH:
        said = [f"{plain(chart.stages[at.stage].prompt)} Pick a path.".strip()]
        for path in (each.subject for each in asked.answers if isinstance(each.subject, Path)):
            said.append(f"{bold(path.name)}. {plain(path.prompt)}")
            said.append(f"-# {summarise_grants(campaign, path.grants)}")
        return lines(*said, "Each raise is one die size, and new Traits start at d4.")
    if asked.grant:
        place, steps = at.step + 1, chart.final_value_steps
        if at.stage < len(chart.stages):
            place, steps = at.step - len(chart.stages[at.stage].arrows), len(questions.get_grants(chart, at))
        unfit = describe_grant(campaign, asked.instead_of) if asked.instead_of else ""
        instead = unfit and f"-# You cannot {unfit} just now, so you get this instead."
        more = f" This is choice {place} of {steps} in this stage." if steps > 1 else ""
        return lines(f"Now {describe_grant(campaign, asked.grant)}.{more}", instead)
    return _describe_blanks(lead, asked)


def _describe_blanks(lead: Lead, asked: PathwaysQuestion) -> str:
    """Lists the statements, triggers and other text that a sheet lacks, with an example of each kind."""
    open_ = [each.subject for each in asked.answers if isinstance(each.subject, Blank)]
    holders: dict[questions.Part, list[str]] = {}
    for blank in open_ or questions.list_blanks(lead):
        holders.setdefault(blank.part, []).append(blank.trait.name)
    said = ["Still to write:" if open_ else "Left for later:" if holders else "That is everything."]
    for part, traits in holders.items():
        article = "" if part is questions.Part.SPECIALTIES else "a "
        said.append(f"- {article}{part} for {cut(plain(names.join(traits)), 100)}")
        said.append(f"-# For example: {EXAMPLES[part]}" if open_ else "")
    later = "**Edit** on your sheet can fill in blanks at any time." if holders else ""
    now = "Tap **Write** to fill them in." if open_ else "**Finish** shows everyone your sheet."
    return lines(*said, f"{now} {later}".strip())


def _make_rows(campaign: Campaign, lead: Lead, asked: PathwaysQuestion, page: int) -> Rows:
    if asked.asks is QuestionKind.BLANKS:
        write = Button("Write", make_control(campaign, lead, WRITE), "primary")
        finish = Button(FINISH.name, make_control(campaign, lead, make_answer_token(FINISH)), "success")
        return ((write, finish) if len(asked.answers) > 1 else (finish,),)
    if len(asked.answers) > _BUTTONS:
        options = [Option(label_answer(asked, each), make_answer_token(each)) for each in asked.answers]
        return (make_menu("Choose one", make_control(campaign, lead), options, page),)
    buttons = []
    for each in asked.answers:
        control = make_control(campaign, lead, make_answer_token(each))
        buttons.append(Button(label_answer(asked, each), control, "primary" if each.new else "secondary"))
    return split_rows(buttons)
