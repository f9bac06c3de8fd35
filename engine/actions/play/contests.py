"""Contests and Tests: opening one, answering, giving in, and calling it off."""

from dataclasses import dataclass, replace

from engine.actions.access import Actor, LeadRef, acting_lead, require_gm
from engine.actions.growth.drives import done
from engine.actions.outcome import Outcome, put, require_room_to_wait
from engine.actions.play import plot, rolling
from engine.actions.play.pools import Stance
from engine.actions.play.rolling import Called
from engine.campaign.lead import Lead
from engine.campaign.scene import Did
from engine.campaign.settings import Game
from engine.campaign.state import Campaign, by_id, dropped
from engine.core import limits, names
from engine.core.dice import Dice, Roller, throw
from engine.core.refusal import Refusal
from engine.core.traits import DRIVES, Trait
from engine.smallville import drives, trouble
from engine.smallville.contests import Contest, Contestant
from engine.smallville.rolls import Roll
from engine.text.notation import TROUBLE, read_against, read_dice

_MOVED_ON = "That Contest has moved on since. Use its latest message; /pending has the link."


@dataclass(frozen=True, slots=True)
class Turn:
    """A Test against a number has no roll."""

    contest: Contest
    roll: Roll | None


@dataclass(frozen=True, slots=True)
class Closed:
    """A Contest that ended with no Stress, as it stood. `paid`: giving in cost a Plot Point."""

    contest: Contest
    paid: bool = False


class CannotPay(Refusal):
    """Giving in takes a Plot Point that the Lead lacks. Stepping back one of these Drives would raise it."""

    def __init__(self, lead: Lead, able: list[Trait]) -> None:
        super().__init__(f"{lead.name} has no Plot Point to give in with. Step back a Drive to raise one.")
        self.lead, self.drives = lead, able


def contest(
    campaign: Campaign,
    actor: Actor,
    ref: LeadRef,
    opponent: str | int | None,
    called: Called,
    stakes: str | None,
    roll: Roller,
    *,
    moves: bool = True,
) -> Outcome[Turn]:
    """Opens a Contest, or answers the one that these two are in. A turn that `moves` it brings it here."""
    stance = facing(campaign, actor, ref, opponent)
    assert stance.contest is not None
    stakes = names.clean_text(stakes or "", "the stakes")
    going = replace(stance.contest, stakes=stakes or stance.contest.stakes)
    rolling.require_meant(stance, actor, ref, rolling.read(stance, called).pool)
    rooms = tuple(pair for pair in campaign.rooms if not (moves and pair[0] == going.id))
    return _turn(replace(stance.campaign, rooms=rooms).with_contest(going), actor, going, called, roll)


def facing(campaign: Campaign, actor: Actor, ref: LeadRef, opponent: str | int | None) -> Stance:
    """A Lead about to roll against an opponent, or with None against Trouble."""
    lead, other = acting_lead(campaign, actor, ref, Game.SMALLVILLE), _opponent(campaign, opponent)
    if other and other.id == lead.id:
        raise Refusal(f"{lead.name} needs someone else to contest. Name another Lead or a Feature.")
    name, other_id = (other.name, other.id) if other else (trouble.NAME, None)
    for going in campaign.contests:
        if going.test or {side.lead for side in going.sides} != {lead.id, other_id}:
            continue
        if going.halted_by is not None:
            campaign = plot.settled_up(campaign, going)
        elif going.last.lead == lead.id and going.stress:
            raise Refusal(
                f"{lead.name} has lost a Contest with {name}, and must first Decrease its Stress or Pass. "
                "/pending has the link."
            )
        elif going.last.lead == lead.id:
            wait = "to name the Stress" if going.decided else "to answer"
            raise Refusal(
                f"{lead.name} is already in a Contest, and it is {name}'s turn {wait}. /pending has the link."
            )
        elif not going.decided:
            return Stance(campaign, campaign.lead(lead.id), going)
    for each in filter(None, (lead, other)):
        require_standing(each)
    require_room_to_wait(campaign)
    campaign, contest_id = campaign.minted()
    opening = Contest(contest_id, 0, Contestant(other_id), Contestant(lead.id))
    return Stance(campaign, campaign.lead(lead.id), opening)


def call_test(
    campaign: Campaign,
    actor: Actor,
    target: str | int,
    roll: Roller,
    vs: str | None = None,
    label: str | None = None,
    extra: str | None = None,
) -> Outcome[Turn]:
    """The opposition rolls first, and the Test then waits for its target."""
    campaign.settings.require(Game.SMALLVILLE)
    require_gm(campaign, actor, "call for a Test")
    lead, against = campaign.lead(target), read_against(vs or TROUBLE)
    label = names.clean_text(label or "", "a label")
    require_standing(lead)
    require_room_to_wait(campaign)
    campaign, test_id = campaign.minted()
    test = Contest(test_id, 0, Contestant(lead.id), Contestant(None), label, test=True)
    if not isinstance(against, int):
        more = tuple((each.label or "Extra", each.die) for each in read_dice(extra).terms) if extra else ()
        return _troubles_turn(campaign, actor, test, more, roll)
    if extra:
        raise Refusal("extra adds dice to Trouble's, so it cannot go with a number. Leave out one of them.")
    campaign, turn = campaign.minted()
    test = replace(test, turn=turn, last=Contestant(None, against), other=test.last)
    return Outcome(campaign.with_contest(test), Turn(test, None)).acting_on(test.id)


def require_standing(lead: Lead) -> None:
    if lead.stressed_out:
        raise Refusal(f"{lead.name} is Stressed Out, and out of the action until /stress relieve helps them.")


def at_turn(campaign: Campaign, contest_id: int, turn: int) -> Contest:
    """The Contest behind a button, if it still stands where it did."""
    going = open_contest(campaign, contest_id)
    if going.turn != turn:
        raise Refusal(_MOVED_ON)
    return going


def to_move(campaign: Campaign, actor: Actor, contest_id: int, turn: int, *, decided: bool) -> Contest:
    """The same, for the side that must answer or, if it is `decided`, name the Stress."""
    going = at_turn(campaign, contest_id, turn)
    if going.decided != decided or going.stress or going.halted_by is not None:
        raise Refusal(_MOVED_ON)
    require_side(campaign, actor, going.other)
    return going


def require_side(campaign: Campaign, actor: Actor, side: Contestant) -> None:
    if side.lead is None:
        require_gm(campaign, actor, "act for Trouble")
    else:
        acting_lead(campaign, actor, side.lead, Game.SMALLVILLE)


def answer(
    campaign: Campaign, actor: Actor, contest_id: int, turn: int, called: Called, roll: Roller
) -> Outcome[Turn]:
    """Rolls the next turn. On Trouble's turn its own dice are rolled, and `called` is ignored."""
    going = to_move(campaign, actor, contest_id, turn, decided=False)
    if going.other.lead is None:
        return _troubles_turn(
            campaign, actor, going, tuple(("Given", die) for die in going.other.given), roll
        )
    return _turn(campaign, actor, going, called, roll)


def give_in(
    campaign: Campaign, actor: Actor, contest_id: int, turn: int, drive: int | None = None
) -> Outcome[Closed]:
    """`drive` is the id of a Drive to step back, for a Lead with no Plot Point left."""
    going = to_move(campaign, actor, contest_id, turn, decided=False)
    giver, paid = by_id(campaign.leads, going.other.lead), going.other.total is not None
    if paid and giver and not plot.can_pay(giver, 1):
        able = [each for each in giver.of_kind(*DRIVES) if not each.shutdown]
        if (chosen := by_id(tuple(able), drive)) is None:
            raise CannotPay(giver, able)
        lowered = done(campaign, giver, Did.STEPPED_BACK, chosen, drives.challenged(chosen))
        campaign = put(campaign, plot.with_plot(lowered, 1))
    if paid:
        campaign = plot.paid(campaign, going.other.lead, going.last.lead, 1)
    return Outcome(plot.settled_up(campaign, going), Closed(going, paid)).acting_on(going.id)


def call_off(campaign: Campaign, actor: Actor, contest_id: int) -> Outcome[Closed]:
    require_gm(campaign, actor, "call off a Contest or a Test")
    going = open_contest(campaign, contest_id)
    return Outcome(replace(campaign, contests=dropped(campaign.contests, going.id)), Closed(going)).acting_on(
        going.id
    )


def open_contest(campaign: Campaign, contest_id: int) -> Contest:
    going = by_id(campaign.contests, contest_id)
    if going is None:
        raise Refusal("That Contest or Test is over. /pending shows what still waits.")
    return going


def _opponent(campaign: Campaign, ref: str | int | None) -> Lead | None:
    if ref is None or (
        isinstance(ref, str) and names.same(ref, TROUBLE) and not names.find(campaign.leads, ref)
    ):
        return None
    return campaign.lead(ref)


def _turn(campaign: Campaign, actor: Actor, going: Contest, called: Called, roll: Roller) -> Outcome[Turn]:
    stance = Stance(campaign, by_id(campaign.leads, going.other.lead), going)
    call = rolling.read_unopposed(stance, called, "The number to beat is the other side's last result.")
    campaign, made = rolling.thrown(stance, call, roll)
    if going.test:
        ended = rolling.tested(campaign, actor, going, made)
        return ended.reporting(Turn(going, ended.report))
    pool, going = call.pool, open_contest(campaign, going.id)
    picks = tuple(pick for pick in pool.picks if not pick.is_resource)
    challenged = {pick.id: pick for pick in (*stance.challenged, pool.challenge) if pick}
    side = replace(going.other, picks=picks, challenged=tuple(challenged.values()))
    return _taken(campaign, actor, going.having(side), made)


def _troubles_turn(
    campaign: Campaign, actor: Actor, going: Contest, more: Dice, roll: Roller
) -> Outcome[Turn]:
    dice = rolling.trouble_dice(campaign) + more
    limits.within(len(dice), limits.DICE, "dice in a roll")
    outcome = _taken(campaign, actor, going, Roll((), trouble=throw(dice, roll)))
    going, made = outcome.report.contest, outcome.report.roll
    # Trouble takes no Stress, so once it has fallen short with no die to spend there is nothing to wait for.
    if going.decided and made and made.next_trouble_face is None:
        return replace(outcome, campaign=plot.settled_up(outcome.campaign, going))
    return outcome


def _taken(campaign: Campaign, actor: Actor, going: Contest, made: Roll) -> Outcome[Turn]:
    rolled = rolling.recorded(campaign, actor, replace(made, contest=going.id, number=going.last.total))
    made = rolled.report
    side = replace(going.other, total=made.total, roll=made.id, reroll=made.stress_pool, given=())
    going = replace(going, turn=made.id, last=side, other=going.last)
    return Outcome(rolled.campaign.with_contest(going), Turn(going, made), rolled.faces).acting_on(going.id)
