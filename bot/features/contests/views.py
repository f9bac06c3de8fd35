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
from bot.ui.menus import menu
from bot.ui.post import Button, Drawing, News, Option, Post, Rows, Showing
from bot.ui.questions import FollowUp
from bot.ui.text import PAGE, bold, lines, mentions, plain, size
from engine.actions import pending
from engine.actions.outcome import Outcome
from engine.actions.play import after_roll
from engine.actions.play.contests import CannotPay, Closed, Turn
from engine.actions.play.inflicting import Blow
from engine.actions.play.stress import Struck
from engine.campaign.state import Campaign, by_id
from engine.core.dice import spelled
from engine.smallville import drives, trouble
from engine.smallville.contests import Contest, Contestant
from engine.smallville.rolls import Roll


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
    over = "-# This no longer waits for an answer." if roll.by_trouble else "-# This Contest is over."
    return replace(drawn, status="-# This roll has been answered." if going else over)


def bare_name(campaign: Campaign, side: Contestant) -> str:
    return trouble.NAME if side.lead is None else campaign.lead(side.lead).name


def name_of(campaign: Campaign, side: Contestant) -> str:
    return plain(bare_name(campaign, side))


def named(campaign: Campaign, contest: Contest, link: str = "against", marked: str = "{}") -> str:
    """As in "Contest: Mara against Theo". `marked` puts markup on the first word."""
    last, other = (name_of(campaign, side) for side in contest.sides)
    if not contest.test:
        return f"{marked.format('Contest')}: {last} {link} {other}"
    return (
        f"{marked.format('Stress')} for {last}" if contest.decided else f"{marked.format('Test')} for {other}"
    )


def heading(campaign: Campaign, contest: Contest, link: str = "against") -> str:
    return lines(named(campaign, contest, link, "**{}**"), _stakes(contest))


def waiting_line(campaign: Campaign, contest: Contest) -> str:
    move = f"beat {contest.last.total}"
    if contest.halted_by is not None:
        move = "go on, or let it end"
    elif contest.stress:
        move = "Decrease the Stress, or take it"
    elif contest.decided:
        move = "claim the win" if contest.last.lead is None else "name the Stress"
    what = named(campaign, contest).replace("Contest:", "Contest,", 1)
    return f"{what}: waiting for {mentions(pending.to_move(campaign, contest))} to {move}"


def turn_taken(outcome: Outcome[Turn]) -> News:
    campaign, contest, roll = outcome.campaign, outcome.report.contest, outcome.report.roll
    head = heading(campaign, contest, "against" if contest.other.total is None else "answers")
    if by_id(campaign.contests, contest.id):
        return awaiting(campaign, contest, head)
    assert roll is not None
    if contest.test:
        return rolls.rolled(outcome.reporting(roll))
    drawn = rolls.drawing(campaign, roll)
    above = lines(head, _beats_trouble(campaign, contest))
    return News(Post(lines(above, drawn.body), drawn.rows, shows=Showing(campaign.id, roll.id, above)))


def roll_changed(campaign: Campaign, roll: Roll, words: str, about: int | None) -> News:
    """A changed roll can change a Contest's number to beat, and whose move it is."""
    if contest := by_id(campaign.contests, roll.contest):
        return replace(awaiting(campaign, contest, words), about=about)
    return _with_halt(campaign, roll, News(Post(lines(words, rolls.total(roll))), about=about))


def interfered(outcome: Outcome[Roll]) -> News:
    return _with_halt(outcome.campaign, outcome.report, rolls.rolled(outcome))


def went_on(outcome: Outcome[Contest]) -> News:
    campaign, contest = outcome.campaign, outcome.report
    willing = next((side for side in contest.sides if side.goes_on), None)
    said = (
        f"{name_of(campaign, willing)} would go on."
        if willing
        else "Both sides pay the interferer, and go on."
    )
    return replace(awaiting(campaign, contest, lines(heading(campaign, contest), said)), about=None)


def let_end(outcome: Outcome[Closed]) -> Post:
    contest, said = outcome.report.contest, "It stays halted, and ends with no Stress."
    return Post(lines(heading(outcome.campaign, contest), said, growth.points_passed(contest.spent)))


def blow(outcome: Outcome[Blow]) -> News | Post:
    campaign, report = outcome.campaign, outcome.report
    if isinstance(report, Struck):
        return growth.struck(outcome.reporting(report))
    if report.last.lead is None:
        return Post(lines(heading(campaign, report), _beats_trouble(campaign, report)))
    return awaiting(campaign, report, heading(campaign, report))


def gave_in(outcome: Outcome[Closed]) -> News:
    campaign, contest = outcome.campaign, outcome.report.contest
    winner, giver = (name_of(campaign, side) for side in contest.sides)
    cost = "pays them a Plot Point" if outcome.report.paid else "pays nothing, having not yet rolled"
    text = f"**{giver}** gives in to {winner}, takes no Stress, and {cost}."
    return News(
        Post(lines(text, _stakes(contest), growth.points_passed(contest.spent))), about=contest.other.lead
    )


def drive_question(lacking: CannotPay) -> FollowUp:
    options = [
        Option(f"{each.name} {each.rated} → {drives.challenged(each).rated}", str(each.id))
        for each in lacking.drives
    ]
    text = (
        f"{bold(lacking.lead.name)} has no Plot Point to give in with. You can raise one by stepping back a "
        "Drive. You settle it in your Tag Scene, and it gives no Growth die."
    )
    return FollowUp("Step back a Drive, and give in", options, str(lacking), text)


def called_off(outcome: Outcome[Closed]) -> Post:
    return Post(
        lines(heading(outcome.campaign, outcome.report.contest), "The GM calls it off. Nobody takes Stress.")
    )


def awaiting(campaign: Campaign, contest: Contest, above: str) -> News:
    """The Contest as it stands, in a new message that pings whoever must move."""
    drawn = _turn_drawing(campaign, contest)
    text, call = lines(above, drawn.body), drawn.status
    # A long text ends in a file, where a mention would notify nobody.
    text, tail = (lines(call, text), "") if size(text) > PAGE else (text, call)
    post = Post(text, drawn.rows, pings=drawn.pings, shows=Showing(campaign.id, contest.turn, above))
    return News(post, tail, contest.last.lead)


def _with_halt(campaign: Campaign, roll: Roll, news: News) -> News:
    """An interference that succeeds is followed by the Contest that it halts."""
    halted = next((each for each in campaign.contests if each.turn == roll.interfering), None)
    if halted is None or roll.failed:
        return news
    call = awaiting(campaign, halted, heading(campaign, halted))
    return replace(
        news, post=replace(news.post, then=(replace(call.post, text=lines(call.post.text, call.tail)),))
    )


def _stakes(contest: Contest) -> str:
    return contest.stakes and f"{'For' if contest.test else 'Stakes'}: {plain(contest.stakes)}"


def _beats_trouble(campaign: Campaign, contest: Contest) -> str:
    return f"**{name_of(campaign, contest.other)} wins.** Trouble takes no Stress."


def _turn_drawing(campaign: Campaign, contest: Contest) -> Drawing:
    """A Test against a number has no roll, and nor has a Contest from a campaign file."""
    roll, awaited = by_id(campaign.rolls, contest.turn), pending.to_move(campaign, contest)
    use = tuple(rolls.use_buttons(campaign, contest.turn, contest.leads))
    drawn = rolls.drawing(campaign, roll) if roll else Drawing("", rows=(use,) if use else ())
    call = f"{mentions(awaited)}: {_move(campaign, contest, roll)}"
    return Drawing(drawn.body, call, _rows(campaign, contest) + drawn.rows, awaited)


def _move(campaign: Campaign, contest: Contest, roll: Roll | None) -> str:
    last, other = (name_of(campaign, side) for side in contest.sides)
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
        given = f", given {spelled(contest.other.given)} to roll," if contest.other.given else ""
        must = f"{other}{given} must beat {contest.last.total}, or give in {cost}."
        return f"{must} Whoever falls short takes Stress."
    if contest.last.lead is None:
        return f"Trouble falls short, so {other} wins, unless the GM spends a Trouble die first."
    won = f"{other} wins, and names the Stress that {last} takes."
    can_add = roll and after_roll.can_add_die(campaign, roll)
    return f"{won} Until then, {last} can still spend a Plot Point." if can_add else won


def _rows(campaign: Campaign, contest: Contest) -> Rows:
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
        return menu(
            rolls.NAME_THE_STRESS, control, rolls.stress_options(campaign, contest.last.adjustments)
        ), (call_off,)
    moves = [button("Roll" if contest.test else "Answer", AnswerContest, main=True)]
    if not contest.test:
        moves.append(button("Give in", GiveIn))
    if contest.other.lead is not None and (contest.test or len(campaign.leads) > len(contest.leads)):
        moves.append(Button("Aid", HandMove(campaign.id, 0, "aid", answers=(str(contest.other.lead),))))
    if not contest.test and len(campaign.leads) > len(contest.leads):
        moves.append(Button("Interfere", HandMove(campaign.id, 0, "interfere", answers=(str(contest.id),))))
    return ((*moves, call_off),)
