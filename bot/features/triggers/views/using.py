"""Using a trigger or a Special Effect: what is on offer, its questions, and what it did."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from bot.announcing import triggers
from bot.features.growth.views import growth
from bot.features.triggers.ids import make_token
from bot.ui.dice import name_die
from bot.ui.post import Form, FormField, News, Option, Post
from bot.ui.questions import FollowUp
from bot.ui.text import PAGE, SMALL, bold, cut, lines, plain, small
from engine.actions.outcome import Outcome
from engine.actions.play.trigger_words import AnswerNeeded
from engine.actions.play.using import TriggerUsed
from engine.campaign.lead import Lead
from engine.campaign.state import by_id
from engine.core import limits
from engine.smallville.triggers import Usable, Word

DETAIL = "detail"
_FIELDS = 5
_BEAR_ON_A_ROLL = (Word.GIVE, Word.REROLL, Word.INCREASE, Word.INCREASE_OWN, Word.DECREASE)


def ask_what_to_use(lead: Lead, offered: Sequence[Usable]) -> FollowUp:
    options = {
        make_token(each): Option(each.name, make_token(each), triggers.describe_trigger(each))
        for each in offered
    }
    options[DETAIL] = Option("A Useful Detail", DETAIL, "spend a Plot Point → a d6 to roll all scene")
    texts = (
        f"- {bold(each.name if each.unlocks else each.trait.name)} · {plain(each.words)}" for each in offered
    )
    fit = "" if offered else "No trigger or Special Effect fits this moment. "
    head = f"What does {bold(lead.name)} use? {fit}Plot Points: {lead.plot}"
    text = cut(lines(head, *texts), PAGE)
    return FollowUp("Use…", list(options.values()), text=text)


def ask_choice(usable: Usable, asked: AnswerNeeded) -> FollowUp:
    options = [Option(label, str(at)) for at, label in enumerate(asked.options)]
    text = lines(f"> {plain(usable.text)}", f"**{asked.question}**")
    return FollowUp(asked.question, options, text=text)


def make_name_form(title: str) -> Form:
    return Form(title, (FormField("name", "Its name", limits.NAME),))


def make_gains_form(usable: Usable, asked: AnswerNeeded) -> Form:
    """Makes one form that asks for the name of everything a trigger gains, as a form cannot open another."""
    gains = [each.gained for each in usable.clauses if each.word is Word.GAIN]
    if len(gains) == 1:
        return make_name_form(asked.question)
    fields = (FormField(f"name{at}", f"The {gained}", limits.NAME) for at, gained in enumerate(gains))
    return Form("What is each called?", tuple(islice(fields, _FIELDS)))


def render_use(outcome: Outcome[TriggerUsed], under: int) -> News:
    """Announces a trigger's use. If it affects a roll or a Contest, it is added to that one's message."""
    campaign, report = outcome.campaign, outcome.report
    lead, usable = report.lead, report.usable
    what = usable.name if usable.unlocks else f"a Special Effect of {usable.trait.name}"
    said = f"{bold(lead.name)} uses {plain(what)}: *{plain(usable.words)}*"
    effects = small(
        "A Feature takes a die out of Trouble instead" if lead.feature and usable.does(Word.ADD) else "",
        *(f"The opposition gains a d{face.sides}, which rolls {face.value}" for face in report.given),
        *(f"{name_die(old)} is rerolled from {old.value} to {new.value}" for old, new in report.rerolled),
    )
    news = News(
        Post(lines(said, effects)),
        about=lead.id,
        working=lines(
            said, f"It means: {plain(triggers.describe_trigger(usable))}", effects.removeprefix(SMALL)
        ),
    )
    if report.struck:
        blow = growth.render_stress_taken(outcome.reporting(report.struck))
        post, working = Post(lines(news.post.text, blow.post.text)), lines(news.working, blow.working)
        return replace(news, post=post, working=working, covers=blow.covers, item=under)
    roll, contest = by_id(campaign.rolls, report.moment.roll), by_id(campaign.contests, report.moment.contest)
    if any(map(usable.does, _BEAR_ON_A_ROLL)):
        if contest:
            return replace(news, item=contest.turn)
        if roll:
            return replace(news, item=roll.id)
    return news


def render_detail_bought(outcome: Outcome[Lead]) -> News:
    lead, detail = outcome.report, outcome.report.details[-1]
    what = f"{plain(detail.name)} {detail.die}, a Useful Detail for this scene"
    text = f"{bold(lead.name)} spends a Plot Point on {what}."
    return News(Post(text), about=lead.id, covers=("plot", "gain"))
