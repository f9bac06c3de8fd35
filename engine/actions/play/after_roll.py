"""What can be done to a roll afterwards, such as adding a die, buying a 1 or revealing it."""

from dataclasses import dataclass, replace

from engine.actions.access import Actor, get_lead_to_change, is_gm, require_at_table, require_gm
from engine.actions.outcome import Outcome, put_leads
from engine.actions.play import contests, plot
from engine.campaign.lead import Lead
from engine.campaign.settings import Game
from engine.campaign.state import Campaign, by_id, get_by_id
from engine.core.dice import Die, Face, make_pool, remove_die
from engine.core.refusal import Refusal
from engine.smallville import trouble
from engine.smallville.rolls import Roll

USED = "That button has been used already, or the roll has changed since. Use its latest buttons."
_TOO_LATE = "It is too late to add to that roll: someone has answered it, or taken Stress from it."


@dataclass(frozen=True, slots=True)
class DieAdded:
    """The report of one of a roll's dice being added to its total or, if it was a 1, to Trouble."""

    roll: Roll
    face: Face


def is_live(campaign: Campaign, roll: Roll) -> bool:
    """Whether a roll's buttons work: it is of this episode, and is neither secret nor undone."""
    return (
        campaign.settings.smallville
        and not (roll.secret or roll.void)
        and roll.episode == campaign.episode.id
    )


def is_dead(campaign: Campaign, roll: Roll, restorable: set[int]) -> bool:
    """Whether a roll's buttons can never work again, because its episode is over for good.

    `restorable` are the ids of the episodes that an undo could still bring back.
    """
    return not roll.secret and roll.episode not in {campaign.episode.id, *restorable}


def can_still_change(campaign: Campaign, roll: Roll) -> bool:
    """Whether a roll can still change: nobody has answered it, used its aid, or named its Stress."""
    if roll.inflicted or not is_live(campaign, roll):
        return False
    if roll.aiding is not None:
        helped, helper = by_id(campaign.leads, roll.aiding), by_id(campaign.leads, roll.lead)
        waiting = helped.aid_in(roll.venue) if helped else ()
        return any(helper and is_aid_from(helper, aid) and aid.value == roll.highest.value for aid in waiting)
    if roll.interfering is not None:
        target = contests.find_by_turn(campaign, roll.interfering)
        return bool(roll.failed and target and target.under_way and target.last.total == roll.number)
    if roll.is_in_showdown or (roll.crowd and roll.by_trouble):
        crowd = by_id(campaign.crowds, roll.crowd)
        return crowd is not None and crowd.allows_change(roll)
    if roll.contest is None:
        return True
    contest = by_id(campaign.contests, roll.contest)
    return bool(contest and contest.turn == roll.id and not contest.stress and contest.halted_by is None)


def has_result(campaign: Campaign, roll: Roll, *, winning: bool) -> bool:
    """Whether a roll outside a Contest has won, if `winning` is set, or has lost, if it is not."""
    crowd = by_id(campaign.crowds, roll.crowd)
    if crowd is None or crowd.is_test:
        return roll.failed != winning
    return bool(crowd.to_stress) and roll.lead in (crowd.awaited if winning else crowd.to_stress)


def update_roll(campaign: Campaign, roll: Roll) -> Campaign:
    """Stores a changed roll, and updates the aid, Contest or crowd that depends on it."""
    campaign = campaign.with_crowd_roll(roll)
    if roll.aiding is not None and roll.lead is not None:
        helped, helper = campaign.lead(roll.aiding), campaign.lead(roll.lead)
        given = [face for face in helped.aid_in(roll.venue) if is_aid_from(helper, face)]
        aid = tuple(make_aid_face(helper, roll) if face in given else face for face in helped.aid)
        return put_leads(campaign, replace(helped, aid=aid))
    if not roll.failed and (target := contests.find_by_turn(campaign, roll.interfering)):
        return campaign.with_item(replace(target, halted_by=roll.lead))
    contest = by_id(campaign.contests, roll.contest)
    if contest is None:
        return campaign
    side = replace(contest.side_of(roll.lead), total=roll.total, reroll=roll.stress_pool)
    if contest.turn != roll.id and (answer := by_id(campaign.rolls, contest.turn)):
        campaign = campaign.with_item(replace(answer, number=roll.total))
    contest = contest.having(side)
    return campaign.with_item(contest if contest.decided else replace(contest, stress=""))


def make_aid_face(helper: Lead, roll: Roll) -> Face:
    return replace(roll.highest, source=helper.name, helper=helper.id, venue=roll.venue)


def is_aid_from(helper: Lead, face: Face) -> bool:
    # Aid from before format 4 has only the helper's name.
    return face.helper == helper.id if face.helper else face.source == helper.name


def can_add_die(campaign: Campaign, roll: Roll) -> bool:
    """Whether this roll's Lead could pay a Plot Point to add a die to its total. Aid takes none."""
    lead = by_id(campaign.leads, roll.lead)
    has_both = lead is not None and plot.can_pay(lead, 1) and roll.next_face is not None
    return has_both and roll.aiding is None and can_still_change(campaign, roll)


def can_plot_turn_verdict(campaign: Campaign, roll: Roll) -> bool:
    """Whether all of its Lead's Plot Points would save a failed roll, or put it ahead in a Showdown."""
    lead = by_id(campaign.leads, roll.lead)
    more = 0 if lead is None else len(roll.faces) if lead.feature else lead.plot
    if roll.is_in_showdown and (crowd := by_id(campaign.crowds, roll.crowd)):
        rivals = (each.total for each in crowd.entrants if each.lead != roll.lead and each.total is not None)
        roll = replace(roll, number=max(rivals, default=None))
    return roll.failed and not replace(roll, kept=roll.kept + more).failed


def can_trouble_turn_verdict(roll: Roll) -> bool:
    """Whether one more of Trouble's dice would turn a roll's verdict in Trouble's favour."""
    return replace(roll, trouble_kept=roll.trouble_kept + 1).failed != roll.failed


def can_spend_trouble(campaign: Campaign, roll: Roll) -> bool:
    face = roll.next_trouble_face
    held = face is not None and (face.source != trouble.NAME or face.sides in campaign.trouble)
    return held and can_still_change(campaign, roll)


def can_buy_ones(campaign: Campaign, roll: Roll) -> bool:
    """Whether the GM may buy this roll's 1s for Trouble, which only a player's roll allows."""
    lead = by_id(campaign.leads, roll.lead)
    return lead is not None and not lead.feature


def find_removable_trouble(campaign: Campaign, roll: Roll) -> dict[Die, int]:
    """Finds the sizes of die that a player may take from Trouble because Trouble rolled 1s.

    Each size maps to the position, in `roll.trouble`, of the smallest die whose 1 allows it.
    """
    ones = {at: Die(roll.trouble[at].sides) for at in reversed(roll.trouble_ones)}
    return {die: at for at, size in ones.items() for die in trouble.list_removable(campaign.trouble, size)}


def add_die(campaign: Campaign, actor: Actor, roll_id: int, kept: int) -> Outcome[DieAdded]:
    """Spends a Plot Point to count one more die in a roll's total.

    `kept` is how many dice counted when the button was shown, so that a second tap is refused.
    """
    roll = get_live_roll(campaign, roll_id)
    if roll.lead is None or roll.next_face is None or kept != roll.kept:
        raise Refusal(USED)
    lead = get_lead_to_change(campaign, actor, roll.lead)
    if roll.aiding is not None or not can_still_change(campaign, roll):
        raise Refusal(_TOO_LATE)
    added = DieAdded(replace(roll, kept=kept + 1), roll.next_face)
    campaign = plot.charge_plot(campaign, lead.id, 1, roll.contest)
    return Outcome(update_roll(campaign, added.roll), added).acting_on(roll.id)


def spend_trouble(campaign: Campaign, actor: Actor, roll_id: int, kept: int) -> Outcome[DieAdded]:
    """Adds Trouble's next highest die to its total. If the die came from the Trouble pool, it leaves it."""
    require_gm(campaign, actor, "spend a Trouble die")
    roll = get_live_roll(campaign, roll_id)
    face = roll.next_trouble_face
    if face is None or kept != roll.trouble_kept:
        raise Refusal(USED)
    if not can_still_change(campaign, roll):
        raise Refusal(_TOO_LATE)
    if face.source == trouble.NAME:
        campaign = replace(campaign, trouble=remove_die(campaign.trouble, Die(face.sides), trouble.NAME))
    added = DieAdded(replace(roll, trouble_kept=kept + 1), face)
    return Outcome(update_roll(campaign, added.roll), added).acting_on(roll.id)


def buy_one(campaign: Campaign, actor: Actor, roll_id: int, at: int) -> Outcome[DieAdded]:
    """Pays the roller a Plot Point for the 1 at position `at`, and adds a die of its size to Trouble."""
    require_gm(campaign, actor, "buy a 1 for Trouble")
    roll = get_live_roll(campaign, roll_id)
    if roll.lead is None or at not in roll.ones_for_sale.values():
        raise Refusal(USED)
    if not can_buy_ones(campaign, roll):
        raise Refusal("You can only buy a 1 from a Lead's roll.")
    lead, die = plot.adjust_plot(campaign.lead(roll.lead), 1), Die(roll.all_faces[at].sides)
    added = DieAdded(replace(roll, bought=(*roll.bought, at)), roll.all_faces[at])
    campaign = replace(put_leads(campaign, lead), trouble=make_pool((*campaign.trouble, die)))
    return Outcome(campaign.with_item(added.roll), added).about(lead).acting_on(roll.id)


def ease_trouble(campaign: Campaign, actor: Actor, roll_id: int, at: int, die: Die) -> Outcome[None]:
    """Uses the 1 at position `at` of Trouble's roll to remove a die from Trouble.

    If Trouble has only two dice, that die shrinks by a size instead.
    """
    roll = get_live_roll(campaign, roll_id)
    contest = by_id(campaign.contests, roll.contest)
    if not roll.by_trouble:
        require_roller(campaign, actor, roll)
    elif contest:
        get_lead_to_change(campaign, actor, contest.facing(None).lead)
    else:
        require_at_table(campaign, actor, "take a die from Trouble")
    if at not in roll.trouble_ones:
        raise Refusal(USED)
    if die not in trouble.list_removable(campaign.trouble, Die(roll.trouble[at].sides)):
        raise Refusal(f"Trouble has changed since, and has no {die} to give up. /table shows what it holds.")
    campaign = replace(campaign, trouble=trouble.remove_or_step_back(campaign.trouble, die))
    return Outcome(campaign.with_item(replace(roll, eased=(*roll.eased, at))), None).acting_on(roll.id)


def reveal(campaign: Campaign, actor: Actor, roll_id: int) -> Outcome[Roll]:
    roll = _get_stored_roll(campaign, roll_id)
    if roll.blind:
        require_gm(campaign, actor, "reveal a blind roll")
    if actor.id != roll.roller and not is_gm(campaign, actor):
        raise Refusal("Only whoever rolled, or a GM, can reveal a secret roll.")
    if not roll.secret:
        raise Refusal("That roll has been revealed already. /history has it.")
    roll = replace(roll, secret=False)
    faces = roll.all_faces + roll.trouble
    return Outcome(campaign.with_item(roll), roll, faces, final=True).acting_on(roll.id)


def peek(campaign: Campaign, actor: Actor, roll_id: int) -> Roll:
    require_gm(campaign, actor, "peek at a roll")
    return _get_stored_roll(campaign, roll_id)


def get_live_roll(campaign: Campaign, roll_id: int) -> Roll:
    campaign.settings.require(Game.SMALLVILLE)
    roll = _get_stored_roll(campaign, roll_id)
    if not is_live(campaign, roll):
        why = "was undone" if roll.void else "belongs to another episode"
        raise Refusal(f"That roll {why}, so its buttons no longer work. Roll again with /roll.")
    return roll


def require_roller(campaign: Campaign, actor: Actor, roll: Roll) -> None:
    if roll.lead is not None:
        get_lead_to_change(campaign, actor, roll.lead)
        return
    require_at_table(campaign, actor, "do that")
    if actor.id != roll.roller and not is_gm(campaign, actor):
        raise Refusal("That is not your roll. Only whoever rolled, or a GM, can do that.")


def _get_stored_roll(campaign: Campaign, roll_id: int) -> Roll:
    return get_by_id(campaign.rolls, roll_id, "I no longer have that roll. Roll again with /roll.")
