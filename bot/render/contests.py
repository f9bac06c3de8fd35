"""A Contest, turn by turn."""

from dataclasses import replace

from bot.render import rolls
from bot.render.controls import Verb, custom_id
from bot.render.post import Button, Drawing, Field, Form, News, Post, Rows, Showing
from bot.render.text import PAGE, bold, cut, lines, mentions, plain, size
from engine.actions import after_roll
from engine.actions.after_roll import Plotted
from engine.actions.contests import Closed, Turn
from engine.actions.outcome import Outcome
from engine.campaign.lead import Lead
from engine.campaign.state import Campaign, by_id
from engine.core import limits, names
from engine.core.traits import Kind
from engine.smallville.contests import Contest
from engine.smallville.rolls import Roll

_EXAMPLE_KINDS = (Kind.VALUE, Kind.RELATIONSHIP, Kind.DISTINCTION)
_PLACEHOLDER = 100


def drawing(campaign: Campaign, turn: int) -> Drawing | None:
    """A roll, with its Contest's call and controls while it is that Contest's latest."""
    roll = by_id(campaign.rolls, turn)
    contest = next((each for each in campaign.contests if each.turn == turn), None)
    if contest:
        return _turn_drawing(campaign, contest)
    if roll is None:
        return None
    drawn = rolls.drawing(campaign, roll)
    if roll.contest is None or roll.void:
        return drawn
    going = by_id(campaign.contests, roll.contest)
    return replace(drawn, status="-# This roll has been answered." if going else "-# This Contest is over.")


def turn_taken(outcome: Outcome[Turn]) -> News:
    campaign, contest = outcome.campaign, outcome.report.contest
    head = heading(campaign, contest, "against" if contest.other.total is None else "answers")
    return _awaiting(campaign, contest, head)


def plotted(outcome: Outcome[Plotted]) -> News:
    """In a Contest, a Plot Point changes the number to beat, and perhaps whose move it is."""
    campaign, news = outcome.campaign, rolls.plotted(outcome)
    contest = by_id(campaign.contests, outcome.report.roll.contest)
    return _awaiting(campaign, contest, news.post.text.partition("\n")[0]) if contest else news


def heading(campaign: Campaign, contest: Contest, link: str = "against") -> str:
    one, other = (plain(campaign.lead(lead).name) for lead in contest.leads)
    return lines(f"**Contest**: {one} {link} {other}", _stakes(contest))


def answer_form(campaign: Campaign, contest: Contest) -> Form:
    example = _example(campaign.lead(contest.other.lead))
    fields = (
        Field("dice", "Traits and dice", limits.TEXT, contest.other.typed, example),
        Field("challenge", "A Drive to challenge, if any", limits.NAME, required=False),
    )
    return Form(
        f"Beat {contest.last.total}", custom_id(Verb.ANSWER, campaign.id, contest.id, contest.turn), fields
    )


def gave_in(outcome: Outcome[Closed]) -> News:
    campaign, contest = outcome.campaign, outcome.report.contest
    winner, giver = map(campaign.lead, contest.leads)
    cost = "pays them a Plot Point" if outcome.report.paid else "pays nothing, having not yet rolled"
    text = f"{bold(giver.name)} gives in to {plain(winner.name)}, takes no Stress, and {cost}."
    return News(Post(lines(text, _stakes(contest))), about=giver.id)


def called_off(outcome: Outcome[Closed]) -> Post:
    return Post(
        lines(heading(outcome.campaign, outcome.report.contest), "The GM calls it off. Nobody takes Stress.")
    )


def _stakes(contest: Contest) -> str:
    return contest.stakes and f"Stakes: {plain(contest.stakes)}"


def _example(lead: Lead) -> str:
    """A form has no autocomplete, so it shows a roll from this very sheet."""
    usable = ([trait for trait in lead.of_kind(kind) if not trait.shutdown] for kind in _EXAMPLE_KINDS)
    return cut(", ".join([*(traits[0].name for traits in usable if traits), "d6"]), _PLACEHOLDER)


def _turn_drawing(campaign: Campaign, contest: Contest) -> Drawing:
    """A Contest from a campaign file has no roll."""
    hands, roll = campaign.hands_of(campaign.lead(contest.other.lead)), by_id(campaign.rolls, contest.turn)
    challenged = plain(names.listed([drive for drive, _ in contest.last.challenged]))
    verb = f"rolls, challenging {challenged} in this Contest" if challenged else "rolls"
    drawn = rolls.drawing(campaign, roll, verb) if roll else Drawing("")
    call = f"{mentions(hands)}: {_move(campaign, contest, roll)}"
    return Drawing(drawn.body, call, _rows(campaign, contest) + drawn.rows, hands)


def _awaiting(campaign: Campaign, contest: Contest, above: str) -> News:
    drawn = _turn_drawing(campaign, contest)
    text, call = lines(above, drawn.body), drawn.status
    # A long text ends in a file, where a mention would notify nobody.
    text, tail = (lines(call, text), "") if size(text) > PAGE else (text, call)
    post = Post(text, drawn.rows, pings=drawn.pings, shows=Showing(campaign.id, contest.turn, above))
    return News(post, tail, contest.last.lead)


def _move(campaign: Campaign, contest: Contest, roll: Roll | None) -> str:
    last, other = (plain(campaign.lead(lead).name) for lead in contest.leads)
    if not contest.decided:
        cost = "for free" if contest.other.total is None else "for a Plot Point"
        return f"{other} must beat {contest.last.total}, or give in {cost}. Whoever falls short takes Stress."
    won = f"{other} wins, and names the Stress that {last} takes."
    can_add = roll and after_roll.is_live(campaign, roll) and after_roll.can_add_die(campaign, roll)
    return f"{won} Until then, {last} can still spend a Plot Point." if can_add else won


def _rows(campaign: Campaign, contest: Contest) -> Rows:
    def control(verb: Verb) -> str:
        return custom_id(verb, campaign.id, contest.id, contest.turn)

    call_off = Button("Call off", control(Verb.CALL_OFF))
    if contest.decided:
        return rolls.stress_menu(campaign, control(Verb.WIN)), (call_off,)
    return (
        (
            Button("Answer", control(Verb.ANSWER), "primary"),
            Button("Give in", control(Verb.GIVE_IN)),
            call_off,
        ),
    )
