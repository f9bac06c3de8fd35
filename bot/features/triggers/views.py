"""Using a trigger or a Special Effect: what is on offer, its questions, and what it did."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from bot.announcing import triggers
from bot.features.contests import views as contest_views
from bot.features.growth.views import growth
from bot.features.triggers.ids import PayForQuoted
from bot.ui.controls import make_letter_token
from bot.ui.dice import name_die
from bot.ui.post import Button, Field, Form, News, Option, Post
from bot.ui.questions import FollowUp
from bot.ui.text import PAGE, bold, cut, lines, plain
from engine.actions.outcome import Outcome
from engine.actions.play.trigger_words import AnswerNeeded
from engine.actions.play.using import TriggerUsed
from engine.campaign.lead import Lead
from engine.campaign.state import by_id
from engine.core import limits
from engine.smallville.triggers import Usable, Word
from engine.text.trigger_text import count_unpaid_points

DETAIL = "detail"
_FIELDS = 5
_MOVE_A_CONTEST = (Word.GIVE, Word.REROLL, Word.INCREASE, Word.INCREASE_OWN, Word.DECREASE)


def make_token(usable: Usable) -> str:
    return make_letter_token(usable.key, 8)


def ask_what_to_use(lead: Lead, offered: Sequence[Usable]) -> FollowUp:
    options = {
        make_token(each): Option(each.name, make_token(each), triggers.describe_trigger(each))
        for each in offered
    }
    options[DETAIL] = Option("A Useful Detail", DETAIL, "spend a Plot Point → a d6 to roll all scene")
    texts = (
        f"- {bold(each.name if each.unlocks else each.trait.name)} · {plain(each.text)}" for each in offered
    )
    fit = "These fit this moment." if offered else "No trigger or Special Effect fits this moment."
    head = f"What does {bold(lead.name)} use? {fit} Plot Points: {lead.plot}"
    text = cut(lines(head, *texts), PAGE)
    return FollowUp("Use…", list(options.values()), text=text)


def ask_choice(usable: Usable, asked: AnswerNeeded) -> FollowUp:
    options = [Option(label, str(at)) for at, label in enumerate(asked.options)]
    text = lines(f"> {plain(usable.text)}", triggers.format_reading(usable), f"**{asked.question}**")
    return FollowUp(asked.question, options, text=text)


def make_name_form(title: str) -> Form:
    return Form(title, (Field("name", "Its name", limits.NAME),))


def make_gains_form(usable: Usable, asked: AnswerNeeded) -> Form:
    """Asks the name of each thing that is gained, since one form cannot open another."""
    gains = [each.gained for each in usable.clauses if each.word is Word.GAIN]
    if len(gains) == 1:
        return make_name_form(asked.question)
    fields = (Field(f"name{at}", f"The {gained}", limits.NAME) for at, gained in enumerate(gains))
    return Form("What is each called?", tuple(islice(fields, _FIELDS)))


def render_use(outcome: Outcome[TriggerUsed]) -> News:
    campaign, report = outcome.campaign, outcome.report
    lead, usable = report.lead, report.usable
    what = usable.name if usable.unlocks else f"a Special Effect of {usable.trait.name}"
    words = lines(
        f"{bold(lead.name)} uses {plain(what)}.",
        f"> {plain(usable.text)}",
        triggers.format_reading(usable),
        "A Feature takes a die out of Trouble instead." if lead.feature and usable.does(Word.ADD) else "",
        *(f"The opposition gains a d{face.sides}, which rolls {face.value}." for face in report.given),
        *(f"Rerolled {name_die(old)}: {old.value} → {new.value}" for old, new in report.rerolled),
        growth.render_stress_taken(outcome.reporting(report.struck)).post.text if report.struck else "",
    )
    roll, contest = by_id(campaign.rolls, report.moment.roll), by_id(campaign.contests, report.moment.contest)
    if contest and any(map(usable.does, _MOVE_A_CONTEST)):
        return replace(contest_views.render_awaiting(campaign, contest, words), about=lead.id)
    if roll and (report.given or report.rerolled) and not report.struck:
        return contest_views.render_roll_change(campaign, roll, words, lead.id)
    if points := count_unpaid_points(usable):
        label = "Spend a Plot Point" if points == 1 else f"Spend {points} Plot Points"
        pay = Button(label, PayForQuoted(campaign.id, lead.id, points))
        return News(Post(words, ((pay,),)), about=lead.id)
    return News(Post(words), about=lead.id)


def render_detail_bought(outcome: Outcome[Lead]) -> News:
    lead = outcome.report
    text = f"{bold(lead.name)} spends a Plot Point on a Useful Detail, {plain(lead.details[-1].name)}."
    return News(Post(text), "It can be rolled by name until the scene ends.", lead.id)
