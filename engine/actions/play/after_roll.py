"""What can be done to a roll once it has fallen. Each thing is for one person, and works once."""

from dataclasses import dataclass, replace

from engine.actions.access import Actor, acting_lead, is_gm, require_at_table, require_gm
from engine.actions.outcome import Outcome, put
from engine.actions.play import plot
from engine.campaign.lead import Lead
from engine.campaign.settings import Game
from engine.campaign.state import Campaign, by_id
from engine.core.dice import Die, Face, pool_of, without
from engine.core.refusal import Refusal
from engine.smallville import trouble
from engine.smallville.contests import Contest
from engine.smallville.rolls import Roll

USED = "That button has been used already, or the roll has changed since. Use the buttons that it has now."
_TOO_LATE = "It is too late to add to that roll: it has been answered, or its Stress inflicted."


@dataclass(frozen=True, slots=True)
class Added:
    """One more die counts, for a Plot Point or a Trouble die."""

    roll: Roll
    face: Face


def is_live(campaign: Campaign, roll: Roll) -> bool:
    return (
        campaign.settings.smallville
        and not (roll.secret or roll.void)
        and roll.episode == campaign.episode.id
    )


def is_dead(campaign: Campaign, roll: Roll, restorable: set[int]) -> bool:
    """No button of it can work again. `restorable` are the episodes that an undo or redo could bring back."""
    return not roll.secret and roll.episode not in {campaign.episode.id, *restorable}


def is_in_hand(campaign: Campaign, roll: Roll) -> bool:
    """Whether a roll can still change: nobody has answered it, used its aid, or named its Stress."""
    if roll.inflicted or not is_live(campaign, roll):
        return False
    if roll.aiding is not None:
        helped, helper = by_id(campaign.leads, roll.aiding), by_id(campaign.leads, roll.lead)
        return bool(helped and helper and aid_from(helper, roll) in helped.aid)
    if roll.interfering is not None:
        target = _interfered(campaign, roll)
        return bool(roll.failed and target and target.under_way and target.last.total == roll.number)
    if roll.contest is None:
        return True
    going = by_id(campaign.contests, roll.contest)
    return bool(going and going.turn == roll.id and not going.stress and going.halted_by is None)


def carried_through(campaign: Campaign, roll: Roll) -> Campaign:
    """Keeps a changed roll, and brings all that depends on it into line."""
    campaign = campaign.with_roll(roll)
    if roll.aiding is not None and roll.lead is not None:
        helped, given = campaign.lead(roll.aiding), aid_from(campaign.lead(roll.lead), roll)
        aid = tuple(given if face.source == given.source else face for face in helped.aid)
        return put(campaign, replace(helped, aid=aid))
    if not roll.failed and (target := _interfered(campaign, roll)):
        return campaign.with_contest(replace(target, halted_by=roll.lead))
    going = by_id(campaign.contests, roll.contest)
    if going is None:
        return campaign
    side = replace(going.side_of(roll.lead), total=roll.total, reroll=roll.stress_pool)
    if going.turn != roll.id and (answer := by_id(campaign.rolls, going.turn)):
        campaign = campaign.with_roll(replace(answer, number=roll.total))
    going = going.having(side)
    return campaign.with_contest(going if going.decided else replace(going, stress=""))


def aid_from(helper: Lead, roll: Roll) -> Face:
    return replace(roll.highest, source=alias_of(helper) if roll.anonymous else helper.name)


def alias_of(helper: Lead) -> str:
    """What anonymous aid is called. Each helper gives one aid, so no two share an alias."""
    return f"unseen helper {helper.id}"


def can_add_die(campaign: Campaign, roll: Roll) -> bool:
    """Aid is one face, so another die would add nothing to it."""
    has_one = roll.lead is not None and roll.next_face is not None
    return has_one and roll.aiding is None and is_in_hand(campaign, roll)


def can_spend_trouble(campaign: Campaign, roll: Roll) -> bool:
    face = roll.next_trouble_face
    held = face is not None and (face.source != trouble.NAME or face.sides in campaign.trouble)
    return held and is_in_hand(campaign, roll)


def can_buy_ones(campaign: Campaign, roll: Roll) -> bool:
    """The GM pays a player, so there is nothing to buy from a Feature's roll."""
    lead = by_id(campaign.leads, roll.lead)
    return lead is not None and not lead.feature


def easings(campaign: Campaign, roll: Roll) -> dict[Die, int]:
    """Each size of Trouble die that could go, with the position of the smallest 1 that allows it."""
    ones = reversed(roll.trouble_ones)
    return {
        die: at for at in ones for die in trouble.removable(campaign.trouble, Die(roll.trouble[at].sides))
    }


def add_die(campaign: Campaign, actor: Actor, roll_id: int, kept: int) -> Outcome[Added]:
    """Spends a Plot Point. `kept` is how many dice counted when the button was drawn."""
    roll = live(campaign, roll_id)
    if roll.lead is None or roll.next_face is None or kept != roll.kept:
        raise Refusal(USED)
    lead = acting_lead(campaign, actor, roll.lead)
    if not can_add_die(campaign, roll):
        raise Refusal(_TOO_LATE)
    added = Added(replace(roll, kept=kept + 1), roll.next_face)
    return Outcome(
        carried_through(plot.spent(campaign, lead.id, 1, roll.contest), added.roll), added
    ).acting_on(roll.id)


def spend_trouble(campaign: Campaign, actor: Actor, roll_id: int, kept: int) -> Outcome[Added]:
    """Trouble's next highest die counts too, and leaves Trouble if it came from there."""
    require_gm(campaign, actor, "spend a Trouble die")
    roll = live(campaign, roll_id)
    face = roll.next_trouble_face
    if face is None or kept != roll.trouble_kept:
        raise Refusal(USED)
    if not is_in_hand(campaign, roll):
        raise Refusal(_TOO_LATE)
    if face.source == trouble.NAME:
        campaign = replace(campaign, trouble=without(campaign.trouble, Die(face.sides), trouble.NAME))
    added = Added(replace(roll, trouble_kept=kept + 1), face)
    return Outcome(carried_through(campaign, added.roll), added).acting_on(roll.id)


def buy_one(campaign: Campaign, actor: Actor, roll_id: int, at: int) -> Outcome[tuple[Lead, Die]]:
    require_gm(campaign, actor, "buy a 1 for Trouble")
    roll = live(campaign, roll_id)
    if roll.lead is None or at not in roll.ones_for_sale.values():
        raise Refusal(USED)
    if not can_buy_ones(campaign, roll):
        raise Refusal("A 1 is bought from a player, and no Lead of this campaign made that roll.")
    lead, die = plot.with_plot(campaign.lead(roll.lead), 1), Die(roll.all_faces[at].sides)
    campaign = campaign.with_roll(replace(roll, bought=(*roll.bought, at)))
    return (
        Outcome(put(replace(campaign, trouble=pool_of((*campaign.trouble, die))), lead), (lead, die))
        .about(lead)
        .acting_on(roll.id)
    )


def ease_trouble(campaign: Campaign, actor: Actor, roll_id: int, at: int, die: Die) -> Outcome[None]:
    roll = live(campaign, roll_id)
    going = by_id(campaign.contests, roll.contest)
    if not roll.by_trouble:
        require_roller(campaign, actor, roll)
    elif going:
        acting_lead(campaign, actor, going.facing(None).lead)
    else:
        require_at_table(campaign, actor, "take a die from Trouble")
    if at not in roll.trouble_ones:
        raise Refusal(USED)
    if die not in trouble.removable(campaign.trouble, Die(roll.trouble[at].sides)):
        raise Refusal(f"Trouble has changed since, and has no {die} to give up. /table shows what it holds.")
    campaign = campaign.with_roll(replace(roll, eased=(*roll.eased, at)))
    return Outcome(replace(campaign, trouble=trouble.eased(campaign.trouble, die)), None).acting_on(roll.id)


def reveal(campaign: Campaign, actor: Actor, roll_id: int) -> Outcome[Roll]:
    roll = _stored(campaign, roll_id)
    if roll.blind:
        require_gm(campaign, actor, "reveal a blind roll")
    if actor.id != roll.roller and not is_gm(campaign, actor):
        raise Refusal("Only whoever rolled, or a GM, can reveal a secret roll.")
    if not roll.secret:
        raise Refusal("That roll has been revealed already. /history has it.")
    roll = replace(roll, secret=False)
    return Outcome(campaign.with_roll(roll), roll, roll.all_faces + roll.trouble, final=True).acting_on(
        roll.id
    )


def peek(campaign: Campaign, actor: Actor, roll_id: int) -> Roll:
    require_gm(campaign, actor, "peek at a roll")
    return _stored(campaign, roll_id)


def live(campaign: Campaign, roll_id: int) -> Roll:
    campaign.settings.require(Game.SMALLVILLE)
    roll = _stored(campaign, roll_id)
    if not is_live(campaign, roll):
        why = "was undone" if roll.void else "belongs to another episode"
        raise Refusal(f"That roll {why}, so its buttons no longer work. Roll again with /roll.")
    return roll


def require_roller(campaign: Campaign, actor: Actor, roll: Roll) -> None:
    if roll.lead is not None:
        acting_lead(campaign, actor, roll.lead)
        return
    require_at_table(campaign, actor, "do that")
    if actor.id != roll.roller and not is_gm(campaign, actor):
        raise Refusal("That is not your roll. Only whoever rolled, or a GM, can do that.")


def _stored(campaign: Campaign, roll_id: int) -> Roll:
    roll = by_id(campaign.rolls, roll_id)
    if roll is None:
        raise Refusal("That roll is no longer kept. Roll again with /roll.")
    return roll


def _interfered(campaign: Campaign, roll: Roll) -> Contest | None:
    return next((each for each in campaign.contests if each.turn == roll.interfering), None)
