"""A Contest, turn by turn, and a Test, which is a Contest of one answer."""

from dataclasses import replace

from bot.announcing.live import draws_live
from bot.features import ids
from bot.features.growth.views import growth
from bot.features.play.views import rolls
from bot.ui.post import Button, LiveMessage, News, Option, Post, Rows
from bot.ui.questions import FollowUp, make_menu
from bot.ui.text import bold, mentions, plain, quote, small
from engine.actions import pending
from engine.actions.outcome import Outcome
from engine.actions.play import after_roll, plot
from engine.actions.play.contests import CannotPay, Turn, find_by_turn
from engine.actions.play.inflicting import Blow
from engine.actions.play.stress import StressTaken
from engine.campaign.state import Campaign, by_id
from engine.core.dice import spell_dice
from engine.smallville import drives, trouble
from engine.smallville.contests import Contest, Contestant
from engine.smallville.crowds import Crowd
from engine.smallville.rolls import Roll


@draws_live
def draw_turn(campaign: Campaign, turn: int) -> LiveMessage | None:
    """Draws a roll's live message. A Contest's latest roll also gets the Contest's prompt and buttons."""
    if contest := find_by_turn(campaign, turn):
        return _draw_latest_turn(campaign, contest)
    roll = by_id(campaign.rolls, turn)
    # Trouble's roll for a group Test is on that Test's message.
    return rolls.draw_roll(campaign, roll) if roll and roll.crowd != turn else None


def get_side_name(campaign: Campaign, side: Contestant) -> str:
    return trouble.NAME if side.lead is None else campaign.lead(side.lead).name


def format_side_name(campaign: Campaign, side: Contestant) -> str:
    return plain(get_side_name(campaign, side))


def name_contest(campaign: Campaign, contest: Contest) -> str:
    """Names a Contest in plain text, as in "Contest between Mara and Theo"."""
    last, other = (get_side_name(campaign, side) for side in contest.sides)
    if not contest.test:
        return f"Contest between {last} and {other}"
    return f"Stress for {last}" if contest.decided else f"Test for {other}"


def format_heading(campaign: Campaign, contest: Contest, *, afresh: bool = True) -> str:
    """Writes the headline of a Contest's latest turn.

    If `afresh` is False, it leaves out the stakes and challenged Drives that earlier turns have shown.
    """
    last, other = (format_side_name(campaign, side) for side in contest.sides)
    stakes, roll = quote(contest.stakes) if contest.stakes else "", by_id(campaign.rolls, contest.turn)
    if contest.test and contest.decided:
        return f"**{last}** loses the roll{stakes and f' for {stakes}'}."
    if contest.test:
        against = "" if roll else f" against {contest.last.total}"
        return f"**Test** for **{other}**{against}{stakes and f': {stakes}'}"
    opening = contest.other.total is None
    verb = f"{'starts a Contest with' if opening else 'answers'} {other}"
    verb += f" over {stakes}" if stakes and (opening or afresh) else ""
    if contest.last.stakes not in ("", contest.stakes):
        verb += f", playing for {quote(contest.last.stakes)}"
    if roll is None:
        return f"**{last}** {verb}."
    earlier = (each for each in campaign.rolls if (each.contest, each.lead) == (contest.id, roll.lead))
    known = [name for each in earlier if each.id < roll.id and not afresh for name in each.challenged]
    return rolls.format_headline(f"**{last}**", roll, verb, known=known)


def render_play(outcome: Outcome[object]) -> News:
    """Announces a roll, a turn of a Contest or Test, or the opening of a group Test or Showdown."""
    campaign, report = outcome.campaign, outcome.report
    if isinstance(report, Roll):
        return rolls.render_roll(outcome.reporting(report))
    if isinstance(report, Crowd):
        return News(Post(""), item=report.id)
    assert isinstance(report, Turn)
    contest, heading = report.contest, format_heading(campaign, report.contest, afresh=False)
    if report.roll is None:
        return News(Post(""), item=contest.turn, heading=heading)
    if not by_id(campaign.contests, contest.id):
        heading = "" if contest.test else _describe_beating_trouble(campaign, contest)
    return rolls.render_roll(outcome.reporting(report.roll), heading)


def render_going_on(outcome: Outcome[Contest]) -> News:
    campaign, contest = outcome.campaign, outcome.report
    if willing := next((side for side in contest.sides if side.goes_on), None):
        return News(Post(f"**{format_side_name(campaign, willing)}** wants to go on."), item=contest.turn)
    who = _name_interferer(campaign, by_id(outcome.before.contests, contest.id))
    said = f"Both sides pay {who and f'{who} '}a Plot Point, and the Contest goes on."
    return News(Post(said), covers=("plot",), item=contest.turn)


def render_let_end(outcome: Outcome[Contest]) -> News:
    contest = outcome.report
    said = f"The {name_contest(outcome.campaign, contest)} is broken up for good. Nobody takes Stress."
    passed = small(growth.describe_points_passed(outcome.campaign, contest.sides))
    return News(Post(plain(said)), item=contest.turn, small_print=passed)


def render_blow(outcome: Outcome[Blow], turn: int) -> News:
    """Announces the Stress or the win, as an addition to the message of the roll with id `turn`."""
    campaign, report = outcome.campaign, outcome.report
    if isinstance(report, StressTaken):
        news, lost = growth.render_stress_taken(outcome.reporting(report)), by_id(campaign.rolls, turn)
        rivals = (each for each in campaign.rolls if lost and lost.contest and each.contest == lost.contest)
        winning = next((each for each in rivals if each.lead != report.lead.id), None)
        won = f"{rolls.name_roller(campaign, winning)} wins. " if winning else ""
        return replace(news, post=Post(won + news.post.text), working=won + news.working, item=turn)
    if report.last.lead is None:
        return News(Post(_describe_beating_trouble(campaign, report)), item=turn)
    if report.turn != turn:
        heading = format_heading(campaign, report)
        return News(Post(""), about=report.last.lead, item=report.turn, heading=heading)
    loser, winner = (format_side_name(campaign, side) for side in report.sides)
    said = f"**{winner}** chooses {plain(report.stress)} Stress for {loser}."
    return News(Post(said), item=turn)


def render_giving_in(outcome: Outcome[Contest]) -> News:
    campaign, contest, paid = outcome.campaign, outcome.report, outcome.report.costs_to_give_in
    winner, giver = (format_side_name(campaign, side) for side in contest.sides)
    text = f"**{giver}** gives in to {winner}{', and pays them a Plot Point' if paid else ''}."
    passed, covers = small(growth.describe_points_passed(campaign, contest.sides)), ("plot",) if paid else ()
    return News(Post(text), about=contest.other.lead, covers=covers, item=contest.turn, small_print=passed)


def ask_which_drive(lacking: CannotPay) -> FollowUp:
    steps = ((each, drives.challenge_drive(each).rated) for each in lacking.drives)
    options = [Option(f"{each.name} {each.rated} → {lower}", str(each.id)) for each, lower in steps]
    text = f"{bold(lacking.lead.name)} has no Plot Point, but can give in by stepping back a Drive. "
    text += "You get no Growth die for it, and settle its statement in your Tag Scene."
    return FollowUp("Step back a Drive, and give in", options, str(lacking), text)


def render_called_off(outcome: Outcome[Contest]) -> News:
    said = f"The GM calls off the {name_contest(outcome.campaign, outcome.report)}. Nobody takes Stress."
    return News(Post(plain(said)), item=outcome.report.turn)


def _describe_beating_trouble(campaign: Campaign, contest: Contest) -> str:
    return f"Trouble's roll falls short, so **{format_side_name(campaign, contest.other)} wins**."


def _name_interferer(campaign: Campaign, contest: Contest | None) -> str:
    by = by_id(campaign.leads, contest.halted_by) if contest else None
    # A hidden Feature may have interfered from a room that this message's readers cannot see.
    return plain(by.name) if by and not by.hidden else ""


def _draw_latest_turn(campaign: Campaign, contest: Contest) -> LiveMessage:
    """Draws the live message of a Contest's latest turn: its roll, if one is stored, and the next move."""
    roll, awaited = by_id(campaign.rolls, contest.turn), pending.list_awaited(campaign, contest)
    status = f"{mentions(awaited, campaign.away)}: {_describe_next_move(campaign, contest, roll)}"
    moves, helping, last = _list_moves(campaign, contest)
    asks = moves[-1].label if moves else rolls.NAME_THE_STRESS
    drawn = LiveMessage("", status, pings=awaited, heading=format_heading(campaign, contest), asks=asks)
    if roll:
        drawn, others = rolls.add_result(drawn, campaign, roll), rolls.list_buttons(campaign, roll, helping)
    else:
        others = helping + rolls.make_use_buttons(campaign, contest.turn, contest.leads)
    menus: Rows = ()
    if not moves:
        kinds = rolls.list_stress_options(campaign, contest.last.adjustments)
        win = ids.WinContest(campaign.id, contest.id, contest.turn)
        menus = (make_menu(rolls.NAME_THE_STRESS, win, kinds),)
    return rolls.add_buttons(drawn, campaign, contest.turn, moves + others + last, menus)


def _describe_next_move(campaign: Campaign, contest: Contest, roll: Roll | None) -> str:
    last, other = (format_side_name(campaign, side) for side in contest.sides)
    if contest.halted_by is not None:
        who = _name_interferer(campaign, contest)
        halt, pay = (f"{who} has interfered", f"pay {who}") if who else ("The Contest is halted", "pay")
        payers = " and ".join(format_side_name(campaign, side) for side in contest.awaited)
        return f"{halt}. {payers} can {pay} a Plot Point to go on, or let it end."
    if contest.stress:
        used = any(not each.increase and contest.stress in each.kinds for each in contest.last.adjustments)
        soften = f"soften {last}'s {plain(contest.stress)} Stress{' further' * used}"
        return f"Tap **Use…** to {soften} with a trigger, or **Pass** to take it."
    if contest.test:
        return f"You must beat {contest.last.total}. Tap **Roll** when you are ready."
    if not contest.decided:
        giving_in = "pay a Plot Point to give in" if contest.costs_to_give_in else "give in for free"
        given = f" They get an extra {spell_dice(contest.other.given)}." if contest.other.given else ""
        return f"{other} must beat {contest.last.total}, or {giving_in}.{given}"
    if contest.last.lead is None:
        return f"Trouble falls short, so {other} wins, unless the GM spends a Trouble die first."
    won = f"{other} wins. Choose which Stress {last} takes."
    if roll and after_roll.can_add_die(campaign, roll) and after_roll.can_plot_turn_verdict(campaign, roll):
        return f"{won} Until you do, {last} can still turn it around with Plot Points."
    return won


def _list_moves(campaign: Campaign, contest: Contest) -> tuple[list[Button], list[Button], list[Button]]:
    """Lists a Contest's buttons in three groups: the awaited side's moves, Aid, and the rarely used ones."""

    def button(label: str, kind: type[ids.TurnControl], *, main: bool = False) -> Button:
        return Button(label, kind(campaign.id, contest.id, contest.turn), "primary" if main else "secondary")

    last = [button("Call off", ids.CallOff)]
    if contest.halted_by is not None:
        payers = (by_id(campaign.leads, side.lead) for side in contest.awaited)
        go_on = [button("Go on", ids.GoOn)] if all(plot.can_pay(each, 1) for each in payers if each) else []
        return [*go_on, button("Let it end", ids.LetItEnd)], [], last
    if contest.stress:
        return [button("Pass", ids.TakeStress)], [], last
    if contest.decided:
        claim = [button("Claim the win", ids.WinContest, main=True)] if contest.last.lead is None else []
        return claim, [], last
    moves, aid = [button("Roll" if contest.test else "Answer", ids.AnswerContest, main=True)], []
    thirds = [lead for lead in campaign.active if lead.id not in contest.leads]
    if contest.other.lead is not None and (contest.test or thirds):
        aid.append(Button("Aid", ids.HandMove(campaign.id, 0, "aid", answers=(str(contest.other.lead),))))
    if not contest.test:
        moves.append(button("Give in", ids.GiveIn))
        if any(plot.can_pay(lead, 1) for lead in thirds):
            interfere = ids.HandMove(campaign.id, 0, "interfere", answers=(str(contest.id),))
            last.insert(0, Button("Interfere", interfere))
    return moves, aid, last
