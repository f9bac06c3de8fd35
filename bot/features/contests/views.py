"""A Contest, turn by turn, and a Test, which is a Contest of one answer."""

from dataclasses import replace

from bot.features.contests.ids import (
    AnswerContest,
    CallOff,
    GiveIn,
    GoOn,
    LetItEnd,
    TakeStress,
    TurnControl,
    WinContest,
)
from bot.features.growth.views import growth
from bot.features.hand.ids import HandMove
from bot.features.rolls.views import rolls
from bot.ui.menus import make_menu
from bot.ui.post import Button, LiveMessage, News, Option, Post, Rows, Showing
from bot.ui.questions import FollowUp
from bot.ui.text import PAGE, bold, lines, mentions, plain, size
from engine.actions import pending
from engine.actions.outcome import Outcome
from engine.actions.play import after_roll
from engine.actions.play.contests import CannotPay, ContestClosed, Turn
from engine.actions.play.inflicting import Blow
from engine.actions.play.stress import StressTaken
from engine.campaign.state import Campaign, by_id
from engine.core.dice import spell_dice
from engine.smallville import drives, trouble
from engine.smallville.contests import Contest, Contestant
from engine.smallville.rolls import Roll


def draw_turn(campaign: Campaign, turn: int) -> LiveMessage | None:
    """Draws a roll, with its Contest's prompt and buttons while it is that Contest's latest."""
    roll = by_id(campaign.rolls, turn)
    contest = next((each for each in campaign.contests if each.turn == turn), None)
    if contest:
        return _draw_latest_turn(campaign, contest)
    if roll is None:
        return None
    drawn = rolls.draw_roll(campaign, roll)
    if roll.contest is None or roll.void:
        return drawn
    going = by_id(campaign.contests, roll.contest)
    over = "-# This no longer waits for an answer." if roll.by_trouble else "-# This Contest is over."
    return replace(drawn, status="-# This roll has been answered." if going else over)


def get_side_name(campaign: Campaign, side: Contestant) -> str:
    return trouble.NAME if side.lead is None else campaign.lead(side.lead).name


def format_side_name(campaign: Campaign, side: Contestant) -> str:
    return plain(get_side_name(campaign, side))


def name_contest(campaign: Campaign, contest: Contest, link: str = "against", marked: str = "{}") -> str:
    """Names a Contest, as in "Contest: Mara against Theo". `marked` puts markup on the first word."""
    last, other = (format_side_name(campaign, side) for side in contest.sides)
    if not contest.test:
        return f"{marked.format('Contest')}: {last} {link} {other}"
    return (
        f"{marked.format('Stress')} for {last}" if contest.decided else f"{marked.format('Test')} for {other}"
    )


def format_heading(campaign: Campaign, contest: Contest, link: str = "against") -> str:
    return lines(name_contest(campaign, contest, link, "**{}**"), _format_stakes(contest))


def describe_wait(campaign: Campaign, contest: Contest) -> str:
    move = f"beat {contest.last.total}"
    if contest.halted_by is not None:
        move = "go on, or let it end"
    elif contest.stress:
        move = "Decrease the Stress, or take it"
    elif contest.decided:
        move = "claim the win" if contest.last.lead is None else "name the Stress"
    what = name_contest(campaign, contest).replace("Contest:", "Contest,", 1)
    return f"{what}: waiting for {mentions(pending.list_members_to_move(campaign, contest))} to {move}"


def render_turn(outcome: Outcome[Turn]) -> News:
    campaign, contest, roll = outcome.campaign, outcome.report.contest, outcome.report.roll
    head = format_heading(campaign, contest, "against" if contest.other.total is None else "answers")
    if by_id(campaign.contests, contest.id):
        return render_awaiting(campaign, contest, head)
    assert roll is not None
    if contest.test:
        return rolls.render_roll(outcome.reporting(roll))
    drawn = rolls.draw_roll(campaign, roll)
    above = lines(head, _describe_beating_trouble(campaign, contest))
    return News(Post(lines(above, drawn.body), drawn.rows, shows=Showing(campaign.id, roll.id, above)))


def render_roll_change(campaign: Campaign, roll: Roll, words: str, about: int | None) -> News:
    """Announces a change to a roll, with its Contest, whose number to beat and next mover may change too."""
    if contest := by_id(campaign.contests, roll.contest):
        return replace(render_awaiting(campaign, contest, words), about=about)
    return _add_halted_contest(
        campaign, roll, News(Post(lines(words, rolls.format_total(roll))), about=about)
    )


def render_interference(outcome: Outcome[Roll]) -> News:
    return _add_halted_contest(outcome.campaign, outcome.report, rolls.render_roll(outcome))


def render_going_on(outcome: Outcome[Contest]) -> News:
    campaign, contest = outcome.campaign, outcome.report
    willing = next((side for side in contest.sides if side.goes_on), None)
    said = (
        f"{format_side_name(campaign, willing)} would go on."
        if willing
        else "Both sides pay the interferer, and go on."
    )
    return replace(
        render_awaiting(campaign, contest, lines(format_heading(campaign, contest), said)), about=None
    )


def render_let_end(outcome: Outcome[ContestClosed]) -> Post:
    contest, said = outcome.report.contest, "It stays halted, and ends with no Stress."
    return Post(
        lines(format_heading(outcome.campaign, contest), said, growth.describe_points_passed(contest.spent))
    )


def render_blow(outcome: Outcome[Blow]) -> News | Post:
    campaign, report = outcome.campaign, outcome.report
    if isinstance(report, StressTaken):
        return growth.render_stress_taken(outcome.reporting(report))
    if report.last.lead is None:
        return Post(lines(format_heading(campaign, report), _describe_beating_trouble(campaign, report)))
    return render_awaiting(campaign, report, format_heading(campaign, report))


def render_giving_in(outcome: Outcome[ContestClosed]) -> News:
    campaign, contest = outcome.campaign, outcome.report.contest
    winner, giver = (format_side_name(campaign, side) for side in contest.sides)
    cost = "pays them a Plot Point" if outcome.report.paid else "pays nothing, having not yet rolled"
    text = f"**{giver}** gives in to {winner}, takes no Stress, and {cost}."
    return News(
        Post(lines(text, _format_stakes(contest), growth.describe_points_passed(contest.spent))),
        about=contest.other.lead,
    )


def ask_which_drive(lacking: CannotPay) -> FollowUp:
    options = [
        Option(f"{each.name} {each.rated} → {drives.challenge_drive(each).rated}", str(each.id))
        for each in lacking.drives
    ]
    text = (
        f"{bold(lacking.lead.name)} has no Plot Point to give in with. You can raise one by stepping back a "
        "Drive. You settle it in your Tag Scene, and it gives no Growth die."
    )
    return FollowUp("Step back a Drive, and give in", options, str(lacking), text)


def render_called_off(outcome: Outcome[ContestClosed]) -> Post:
    return Post(
        lines(
            format_heading(outcome.campaign, outcome.report.contest),
            "The GM calls it off. Nobody takes Stress.",
        )
    )


def render_awaiting(campaign: Campaign, contest: Contest, above: str) -> News:
    """Shows the Contest as it stands, in a new message that pings whoever must move."""
    drawn = _draw_latest_turn(campaign, contest)
    text, call = lines(above, drawn.body), drawn.status
    # A long text ends in a file, where a mention would notify nobody.
    text, tail = (lines(call, text), "") if size(text) > PAGE else (text, call)
    post = Post(text, drawn.rows, pings=drawn.pings, shows=Showing(campaign.id, contest.turn, above))
    return News(post, tail, contest.last.lead)


def _add_halted_contest(campaign: Campaign, roll: Roll, news: News) -> News:
    """Follows a successful interference with a post of the Contest that it halts."""
    halted = next((each for each in campaign.contests if each.turn == roll.interfering), None)
    if halted is None or roll.failed:
        return news
    call = render_awaiting(campaign, halted, format_heading(campaign, halted))
    return replace(
        news, post=replace(news.post, then=(replace(call.post, text=lines(call.post.text, call.tail)),))
    )


def _format_stakes(contest: Contest) -> str:
    return contest.stakes and f"{'For' if contest.test else 'Stakes'}: {plain(contest.stakes)}"


def _describe_beating_trouble(campaign: Campaign, contest: Contest) -> str:
    return f"**{format_side_name(campaign, contest.other)} wins.** Trouble takes no Stress."


def _draw_latest_turn(campaign: Campaign, contest: Contest) -> LiveMessage:
    """Draws a Contest's latest turn. A Test against a number has no roll, nor has an imported Contest."""
    roll, awaited = by_id(campaign.rolls, contest.turn), pending.list_members_to_move(campaign, contest)
    use = tuple(rolls.make_use_buttons(campaign, contest.turn, contest.leads))
    drawn = rolls.draw_roll(campaign, roll) if roll else LiveMessage("", rows=(use,) if use else ())
    call = f"{mentions(awaited)}: {_describe_next_move(campaign, contest, roll)}"
    return LiveMessage(drawn.body, call, _make_rows(campaign, contest) + drawn.rows, awaited)


def _describe_next_move(campaign: Campaign, contest: Contest, roll: Roll | None) -> str:
    last, other = (format_side_name(campaign, side) for side in contest.sides)
    if contest.halted_by is not None:
        by = by_id(campaign.leads, contest.halted_by)
        who = plain(by.name) if by else "Someone"
        return (
            f"{who} halts the Contest, with no Stress. It goes on only if each side pays them a Plot Point."
        )
    if contest.stress:
        coming = f"{last} is about to take {plain(contest.stress)} Stress"
        return f"{coming}, and could Decrease it. Tap Use… or Pass."
    if contest.test:
        return f"{other} must beat {contest.last.total}."
    if not contest.decided:
        cost = "for free" if contest.other.total is None else "for a Plot Point"
        given = f", given {spell_dice(contest.other.given)} to roll," if contest.other.given else ""
        must = f"{other}{given} must beat {contest.last.total}, or give in {cost}."
        return f"{must} Whoever falls short takes Stress."
    if contest.last.lead is None:
        return f"Trouble falls short, so {other} wins, unless the GM spends a Trouble die first."
    won = f"{other} wins, and names the Stress that {last} takes."
    can_add = roll and after_roll.can_add_die(campaign, roll)
    return f"{won} Until then, {last} can still spend a Plot Point." if can_add else won


def _make_rows(campaign: Campaign, contest: Contest) -> Rows:
    def button(label: str, kind: type[TurnControl], *, main: bool = False) -> Button:
        return Button(label, kind(campaign.id, contest.id, contest.turn), "primary" if main else "secondary")

    call_off = button("Call off", CallOff)
    if contest.halted_by is not None:
        return ((button("Go on", GoOn, main=True), button("Let it end", LetItEnd), call_off),)
    if contest.stress:
        return ((button("Pass", TakeStress, main=True), call_off),)
    if contest.decided and contest.last.lead is None:
        return ((button("Claim the win", WinContest, main=True), call_off),)
    if contest.decided:
        control = WinContest(campaign.id, contest.id, contest.turn)
        return make_menu(
            rolls.NAME_THE_STRESS, control, rolls.list_stress_options(campaign, contest.last.adjustments)
        ), (call_off,)
    moves = [button("Roll" if contest.test else "Answer", AnswerContest, main=True)]
    if not contest.test:
        moves.append(button("Give in", GiveIn))
    if contest.other.lead is not None and (contest.test or len(campaign.leads) > len(contest.leads)):
        moves.append(Button("Aid", HandMove(campaign.id, 0, "aid", answers=(str(contest.other.lead),))))
    if not contest.test and len(campaign.leads) > len(contest.leads):
        moves.append(Button("Interfere", HandMove(campaign.id, 0, "interfere", answers=(str(contest.id),))))
    return ((*moves, call_off),)
