"""The Stress that follows a lost roll or Contest. A loser who could Decrease it is asked first."""

from dataclasses import replace

from engine.actions.access import Actor, require_gm
from engine.actions.outcome import Outcome, require_room_to_wait
from engine.actions.play import after_roll, contests, plot, stress
from engine.actions.play.stress import StressTaken
from engine.actions.play.trigger_words import filter_usable_now, list_usables
from engine.campaign.lead import Lead
from engine.campaign.state import Campaign, by_id
from engine.core import names
from engine.core.dice import Roller, throw
from engine.core.refusal import Refusal
from engine.core.rooms import Venue
from engine.smallville import results, trouble
from engine.smallville.contests import Contest, Contestant
from engine.smallville.rolls import Roll
from engine.smallville.stress import Adjustment, adjust_stress_dice, find_stress_size
from engine.smallville.triggers import Word

Blow = StressTaken | Contest
"""The report of inflicting Stress: the Stress taken, or the Contest if none has been taken.

None is taken while the loser is being asked whether to Decrease it, or if the loser is Trouble.
"""


def can_inflict(campaign: Campaign, roll: Roll) -> bool:
    """Whether this roll has its own Inflict Stress button. A Contest's or Showdown's rolls never do."""
    return roll.can_lead_to_stress and bool(list_targets(campaign, roll))


def list_targets(campaign: Campaign, roll: Roll) -> list[Lead]:
    """Lists who could take a roll's Stress: the roller after a failure, anyone else after a success."""
    if roll.is_in_showdown:
        return []
    if roll.failed:
        return [lead for lead in campaign.leads if lead.id == roll.lead]
    return [lead for lead in campaign.active if lead.id != roll.lead]


def list_stress_kinds(campaign: Campaign, adjustments: tuple[Adjustment, ...]) -> list[str]:
    """Lists the kinds of Stress that a winner may inflict: after an Increase, only those that it named."""
    increased = {kind for each in adjustments if each.increase for kind in each.kinds}
    every = campaign.settings.stresses
    return [kind for kind in every if kind in increased] or list(every)


def get_roll_to_inflict(campaign: Campaign, actor: Actor, roll_id: int) -> Roll:
    roll = after_roll.get_live_roll(campaign, roll_id)
    if not can_inflict(campaign, roll):
        raise Refusal(after_roll.USED)
    if roll.failed:
        require_gm(campaign, actor, "inflict the Stress of a failed roll")
    else:
        after_roll.require_roller(campaign, actor, roll)
    return roll


def inflict(
    campaign: Campaign, actor: Actor, roll_id: int, target: int, kind: str, dice: Roller
) -> Outcome[Blow]:
    roll = get_roll_to_inflict(campaign, actor, roll_id)
    if campaign.lead(target) not in list_targets(campaign, roll):
        raise Refusal("That roll's result has changed. The new winner can tap “Inflict Stress” under it.")
    winner = Contestant(roll.lead, 0, reroll=roll.stress_pool)
    if roll.failed:
        unrolled = tuple((trouble.NAME, die) for die in campaign.trouble)
        winner = Contestant(None, 0, reroll=results.drop_ones(roll.trouble) if roll.trouble else unrolled)
    loser = Contestant(target, 0, adjustments=roll.list_adjustments(own=roll.failed))
    campaign = campaign.with_item(replace(roll, inflicted=True))
    return deal_stress(campaign, winner, loser, kind, dice, roll.label, roll.venue).acting_on(roll.id)


def deal_stress(
    campaign: Campaign, winner: Contestant, loser: Contestant, kind: str, dice: Roller, label: str, at: Venue
) -> Outcome[Blow]:
    """Inflicts the Stress of a roll that was not part of a Contest.

    It makes a Contest that is already lost, so that the loser can be asked about a Decrease in the usual way.
    """
    lost = Contest(campaign.next_id, campaign.next_id + 1, loser, winner, label, test=True, venue=at)
    campaign = replace(campaign, next_id=lost.turn + 1)
    outcome = _name_stress(campaign, lost, kind, dice)
    if isinstance(outcome.report, Contest):
        require_room_to_wait(campaign)
    return outcome


def win(
    campaign: Campaign, actor: Actor, contest_id: int, turn: int, kind: str, dice: Roller
) -> Outcome[Blow]:
    contest = contests.get_contest_to_move_in(campaign, actor, contest_id, turn, decided=True)
    if contest.last.lead is None:
        return Outcome(plot.end_contest(campaign, contest), contest).acting_on(contest.id)
    return _name_stress(campaign, contest, kind, dice)


def take_stress(
    campaign: Campaign, actor: Actor, contest_id: int, turn: int, dice: Roller
) -> Outcome[StressTaken]:
    """Takes the Stress that was named, passing up the Decrease. The loser or a GM may."""
    contest = contests.get_contest_at_turn(campaign, contest_id, turn)
    if not contest.stress:
        raise Refusal("Nobody has named any Stress there. Use /pending to find the latest message.")
    contests.require_side(campaign, actor, contest.last)
    return roll_stress(campaign, contest, dice)


def could_decrease(campaign: Campaign, contest: Contest) -> bool:
    """Whether to ask a loser if they will Decrease their Stress.

    A hidden Feature is never asked, since that would give away its triggers.
    """
    loser = by_id(campaign.leads, contest.last.lead)
    if loser is None or loser.hidden:
        return False
    decreases = [each for each in list_usables(campaign, loser) if each.does(Word.DECREASE)]
    return bool(filter_usable_now(campaign, loser, decreases, None, contest.id))


def roll_stress(campaign: Campaign, contest: Contest, dice: Roller) -> Outcome[StressTaken]:
    """Rolls the Stress that has been named, and ends the Contest."""
    assert contest.last.lead is not None
    campaign = plot.end_contest(campaign, contest)
    pool = adjust_stress_dice(contest.other.reroll, contest.last.adjustments, contest.stress)
    reroll = throw(pool, dice) if contest.other.reroll or contest.last.adjustments else ()
    blow = stress.strike(campaign, campaign.lead(contest.last.lead), contest.stress, find_stress_size(reroll))
    report = replace(blow.report, reroll=reroll, sides=contest.sides)
    return replace(blow, report=report, faces=reroll).acting_on(contest.id)


def _name_stress(campaign: Campaign, contest: Contest, kind: str, dice: Roller) -> Outcome[Blow]:
    allowed = list_stress_kinds(campaign, contest.last.adjustments)
    kind = stress.pick_stress_kind(campaign, kind)
    if kind not in allowed:
        raise Refusal(f"The Increase was for {names.join(allowed, 'or')} Stress, so choose that.")
    contest = replace(contest, stress=kind)
    waiting = campaign.with_item(contest)
    if could_decrease(waiting, contest):
        return Outcome(waiting, contest).acting_on(contest.id)
    return roll_stress(campaign, contest, dice)
