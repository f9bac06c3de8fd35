"""Contests and Tests: opening one, answering, giving in, and calling it off."""

from dataclasses import dataclass, replace

from engine.actions.access import Actor, LeadRef, get_lead_to_change, list_known, require_gm, require_in_scene
from engine.actions.growth.drives import change_and_record
from engine.actions.outcome import Outcome, put_leads, require_room_to_wait
from engine.actions.play import plot, rolling
from engine.actions.play.pools import RollContext
from engine.actions.play.rolling import RollRequest
from engine.campaign.lead import Lead
from engine.campaign.scene import Did
from engine.campaign.settings import Game
from engine.campaign.state import Campaign, by_id, get_by_id
from engine.core import names
from engine.core.dice import Dice, Roller, throw
from engine.core.refusal import Refusal
from engine.core.traits import DRIVES, Trait
from engine.smallville import drives, trouble
from engine.smallville.contests import Contest, Contestant
from engine.smallville.rolls import Roll
from engine.text.notation import TROUBLE, read_against, read_dice

_MOVED_ON = "That Contest has moved on since. Use /pending to find its latest message."


@dataclass(frozen=True, slots=True)
class Turn:
    """The report of one turn of a Contest or Test. A Test against a number has no `roll`."""

    contest: Contest
    roll: Roll | None


class CannotPay(Refusal):
    """Raised when a Lead has no Plot Point to give in with. They can get one by stepping back a Drive."""

    def __init__(self, lead: Lead, able: list[Trait]) -> None:
        super().__init__(f"{lead.name} has no Plot Point to give in with. Step back a Drive to raise one.")
        self.lead, self.drives = lead, able


def roll_in_contest(
    campaign: Campaign,
    actor: Actor,
    ref: LeadRef,
    opponent: str | int | None,
    request: RollRequest,
    stakes: str | None,
    roll: Roller,
) -> Outcome[Turn]:
    """Rolls to open a Contest with an opponent, or to answer the one that the two are already in."""
    context = prepare_contest_roll(campaign, actor, ref, opponent)
    assert context.contest is not None
    contest = context.contest.with_stakes(context.side.lead, names.clean_text(stakes or "", "the stakes"))
    rolling.require_no_accidental_reveal(context, actor, ref, rolling.parse_roll(context, request).pool)
    return _roll_leads_turn(context.campaign.with_item(contest), actor, contest, request, roll)


def prepare_contest_roll(
    campaign: Campaign, actor: Actor, ref: LeadRef, opponent: str | int | None
) -> RollContext:
    """Builds the context for a Lead's roll in a new or open Contest. An `opponent` of None is Trouble."""
    campaign.settings.require(Game.SMALLVILLE)
    other = get_opponent(campaign, opponent)
    ref = ref or rolling.find_awaited_lead(campaign, actor, test=False, opponent=other.id if other else None)
    lead = get_lead_to_change(campaign, actor, ref)
    if other and other.id == lead.id:
        raise Refusal(f"{lead.name} cannot be their own opponent. Name another Lead or a Feature.")
    name, other_id = (other.name, other.id) if other else (trouble.NAME, None)
    for contest in list_known(campaign, actor, campaign.contests):
        if contest.test or {side.lead for side in contest.sides} != {lead.id, other_id}:
            continue
        require_in_scene(campaign, actor.readers, contest)
        if contest.halted_by is not None:
            campaign = plot.end_contest(campaign, contest)
        elif contest.last.lead == lead.id and contest.stress:
            raise Refusal(f"{lead.name} still has Stress to take from {name}. Use /pending to jump to it.")
        elif contest.last.lead == lead.id:
            wait = f"{name} to {'choose the Stress' if contest.decided else 'answer'}"
            raise Refusal(f"Their Contest is still waiting for {wait}. Use /pending to jump to it.")
        elif not contest.decided:
            return prepare_turn(campaign, contest)
    for each in filter(None, (lead, other)):
        require_standing(each)
    require_room_to_wait(campaign)
    campaign, contest_id = campaign.take_id()
    sides = Contestant(other_id), Contestant(lead.id)
    return prepare_turn(campaign, Contest(contest_id, 0, *sides, venue=actor.venue_in(campaign)))


def prepare_turn(campaign: Campaign, contest: Contest) -> RollContext:
    return RollContext(campaign, by_id(campaign.leads, contest.other.lead), contest.venue, contest)


def open_test(
    campaign: Campaign, actor: Actor, lead: Lead, number: int | None, added: Dice, label: str, roll: Roller
) -> Outcome[Turn]:
    """Opens a Test of one character, against `number` or, for None, Trouble's dice and those `added`."""
    require_standing(lead)
    require_room_to_wait(campaign)
    campaign, test_id = campaign.take_id()
    sides = Contestant(lead.id), Contestant(None)
    test = Contest(test_id, 0, *sides, label, test=True, venue=actor.venue_in(campaign))
    if number is None:
        return _roll_troubles_turn(campaign, actor, test, added, roll)
    campaign, turn = campaign.take_id()
    test = replace(test, turn=turn, last=Contestant(None, number), other=test.last)
    return Outcome(campaign.with_item(test), Turn(test, None)).acting_on(test.id)


def read_opposition(vs: str | None, extra: str | None) -> tuple[int | None, Dice]:
    """Parses a Test's `vs` and `extra` options into the number to beat and the dice to add to Trouble's.

    The number is None if the Test is against Trouble.
    """
    against = read_against(vs or TROUBLE)
    if not isinstance(against, int):
        added = read_dice(extra).terms if extra else ()
        return None, tuple((each.label or "GM's extra", each.die) for each in added)
    if extra:
        raise Refusal("Either set a number to beat, or add dice to Trouble's roll, but not both.")
    return against, ()


def require_standing(lead: Lead) -> None:
    """Refuses a character who is out of the action: retired, or Stressed Out."""
    lead.require_active()
    if lead.stressed_out:
        raise Refusal(f"{lead.name} is Stressed Out, and sits out until someone uses /stress relieve.")


def get_contest_at_turn(campaign: Campaign, contest_id: int, turn: int) -> Contest:
    """Gets a Contest by id, and refuses if it is no longer at `turn`, as when an old button is tapped."""
    contest = get_contest(campaign, contest_id)
    if contest.turn != turn:
        raise Refusal(_MOVED_ON)
    return contest


def get_contest_to_move_in(
    campaign: Campaign, actor: Actor, contest_id: int, turn: int, *, decided: bool
) -> Contest:
    """Gets a Contest, and refuses unless it is at `turn` and the next move is the caller's.

    That move must be to choose the Stress if `decided` is set, and otherwise to answer the last roll.
    """
    contest = get_contest_at_turn(campaign, contest_id, turn)
    if contest.decided != decided or contest.stress or contest.halted_by is not None:
        raise Refusal(_MOVED_ON)
    require_side(campaign, actor, contest.other)
    require_in_scene(campaign, actor.readers, contest)
    return contest


def require_side(campaign: Campaign, actor: Actor, side: Contestant) -> None:
    if side.lead is None:
        require_gm(campaign, actor, "act for Trouble")
    else:
        get_lead_to_change(campaign, actor, side.lead, Game.SMALLVILLE)


def answer_contest(
    campaign: Campaign, actor: Actor, contest_id: int, turn: int, request: RollRequest, roll: Roller
) -> Outcome[Turn]:
    """Rolls a Contest's next turn with the dice in `request` or, on Trouble's turn, with Trouble's dice."""
    contest = get_contest_to_move_in(campaign, actor, contest_id, turn, decided=False)
    if contest.other.lead is None:
        given = tuple(("Opponent's extra", die) for die in contest.other.given)
        return _roll_troubles_turn(campaign, actor, contest, given, roll)
    return _roll_leads_turn(campaign, actor, contest, request, roll)


def give_in(
    campaign: Campaign, actor: Actor, contest_id: int, turn: int, drive: int | None = None
) -> Outcome[Contest]:
    """Gives in to the other side. `drive` is the id of a Drive to step back if no Plot Point is left."""
    contest = get_contest_to_move_in(campaign, actor, contest_id, turn, decided=False)
    giver, paid = by_id(campaign.leads, contest.other.lead), contest.costs_to_give_in
    if paid and giver and not plot.can_pay(giver, 1):
        able = [each for each in giver.of_kind(*DRIVES) if not each.shutdown]
        if (chosen := by_id(tuple(able), drive)) is None:
            raise CannotPay(giver, able)
        lowered = change_and_record(campaign, giver, Did.STEPPED_BACK, chosen, drives.challenge_drive(chosen))
        campaign = put_leads(campaign, plot.adjust_plot(lowered, 1))
    if paid:
        campaign = plot.transfer_plot(campaign, contest.other.lead, contest.last.lead, 1)
    return Outcome(plot.end_contest(campaign, contest), contest).acting_on(contest.id)


def call_off(campaign: Campaign, actor: Actor, contest_id: int) -> Outcome[Contest]:
    require_gm(campaign, actor, "call off a Contest or a Test")
    contest = get_contest(campaign, contest_id)
    return Outcome(campaign.without(contest), contest).acting_on(contest.id)


def find_by_turn(campaign: Campaign, turn: int | None) -> Contest | None:
    return next((each for each in campaign.contests if each.turn == turn), None)


def get_contest(campaign: Campaign, contest_id: int) -> Contest:
    why = "That Contest or Test is over. /pending shows what is still open."
    return get_by_id(campaign.contests, contest_id, why)


def get_opponent(campaign: Campaign, ref: str | int | None) -> Lead | None:
    """Gets the character with this name or id, or None for Trouble."""
    is_trouble = isinstance(ref, str) and names.is_same(ref, TROUBLE) and not names.find(campaign.leads, ref)
    return None if ref is None or is_trouble else campaign.lead(ref)


def _roll_leads_turn(
    campaign: Campaign, actor: Actor, contest: Contest, request: RollRequest, roll: Roller
) -> Outcome[Turn]:
    context = prepare_turn(campaign, contest)
    parsed = rolling.parse_unopposed(context, request, "You are rolling against the other side's total.")
    campaign, made = rolling.pay_and_roll(context, parsed, roll)
    if contest.test:
        ended = rolling.resolve_test(campaign, actor, contest, made)
        return ended.reporting(Turn(contest, ended.report))
    pool, contest = parsed.pool, get_contest(campaign, contest.id)
    picks = tuple(pick for pick in pool.picks if not pick.is_resource)
    challenged = {pick.id: pick for pick in (*context.challenged, pool.challenge) if pick}
    paid_for = context.side.paid_for + tuple(p.identity for p in context.price(pool) if not p.is_resource)
    side = replace(contest.other, picks=picks, challenged=tuple(challenged.values()), paid_for=paid_for)
    return _record_turn(campaign, actor, contest.having(side), made)


def _roll_troubles_turn(
    campaign: Campaign, actor: Actor, contest: Contest, more: Dice, roll: Roller
) -> Outcome[Turn]:
    dice = rolling.get_trouble_dice(campaign, more)
    outcome = _record_turn(campaign, actor, contest, Roll((), trouble=throw(dice, roll), venue=contest.venue))
    contest, made = outcome.report.contest, outcome.report.roll
    # Trouble takes no Stress, so once it has fallen short with no die to spend there is nothing to wait for.
    if contest.decided and made and made.next_trouble_face is None:
        return replace(outcome, campaign=plot.end_contest(outcome.campaign, contest))
    return outcome


def _record_turn(campaign: Campaign, actor: Actor, contest: Contest, made: Roll) -> Outcome[Turn]:
    made = replace(made, contest=contest.id, number=contest.last.total)
    rolled = rolling.record_roll(campaign, actor, made)
    side = replace(contest.other, total=made.total, roll=rolled.report.id, reroll=made.stress_pool, given=())
    contest = replace(contest, turn=side.roll, last=side, other=contest.last)
    campaign = rolled.campaign.with_item(contest)
    return Outcome(campaign, Turn(contest, rolled.report), rolled.faces).acting_on(contest.id)
