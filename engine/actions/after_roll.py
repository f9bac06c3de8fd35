"""What can be done to a roll once it has fallen. Each thing is for one person, and works once."""

from dataclasses import dataclass, replace

from engine.actions import stress
from engine.actions.access import Actor, acting_lead, is_gm, require_at_table, require_gm
from engine.actions.outcome import Outcome, put
from engine.actions.points import with_plot
from engine.actions.stress import Struck
from engine.campaign.lead import Lead
from engine.campaign.settings import Game
from engine.campaign.state import Campaign, by_id, placed
from engine.core.dice import Die, Face, Roller, pool_of
from engine.core.refusal import Refusal
from engine.smallville import trouble
from engine.smallville.rolls import Roll

_USED = "That button has been used already, or the roll has changed since. Use the buttons that it has now."


@dataclass(frozen=True, slots=True)
class Plotted:
    lead: Lead
    roll: Roll
    added: Face


def is_live(campaign: Campaign, roll: Roll) -> bool:
    return (
        campaign.settings.smallville
        and not (roll.secret or roll.void)
        and roll.episode == campaign.episode.id
    )


def can_add_die(campaign: Campaign, roll: Roll) -> bool:
    contest = by_id(campaign.contests, roll.contest)
    current = roll.contest is None or (contest is not None and contest.turn == roll.id)
    return current and roll.lead is not None and roll.next_face is not None and not roll.inflicted


def can_buy_ones(campaign: Campaign, roll: Roll) -> bool:
    """The GM pays a player, so there is nothing to buy from a Feature's roll."""
    lead = by_id(campaign.leads, roll.lead)
    return lead is not None and not lead.feature


def can_inflict(campaign: Campaign, roll: Roll) -> bool:
    """The winner may: the roller, or the GM when Trouble won. A Contest inflicts its own."""
    if roll.contest is not None or roll.inflicted or not (roll.all_faces and roll.stress_pool):
        return False
    return bool(roll.trouble or not roll.failed) and bool(targets(campaign, roll))


def targets(campaign: Campaign, roll: Roll) -> list[Lead]:
    return [lead for lead in campaign.leads if (lead.id == roll.lead) == roll.failed]


def easings(campaign: Campaign, roll: Roll) -> dict[Die, int]:
    """Each size of Trouble die that could go, with the position of the smallest 1 that allows it."""
    ones = reversed(roll.trouble_ones)
    return {
        die: at for at in ones for die in trouble.removable(campaign.trouble, Die(roll.trouble[at].sides))
    }


def add_die(campaign: Campaign, actor: Actor, roll_id: int, kept: int) -> Outcome[Plotted]:
    """Spends a Plot Point. `kept` is how many dice counted when the button was drawn."""
    roll = _live(campaign, roll_id)
    if roll.lead is None or roll.next_face is None or kept != roll.kept:
        raise Refusal(_USED)
    lead = acting_lead(campaign, actor, roll.lead)
    if not can_add_die(campaign, roll):
        raise Refusal("It is too late to add to that roll: it has been answered, or its Stress inflicted.")
    lead, added, roll = with_plot(lead, -1), roll.next_face, replace(roll, kept=kept + 1)
    if contest := by_id(campaign.contests, roll.contest):
        contest = replace(contest, last=replace(contest.last, total=roll.total))
        campaign = replace(campaign, contests=placed(campaign.contests, contest))
    return Outcome(put(_keeping(campaign, roll), lead), Plotted(lead, roll, added))


def buy_one(campaign: Campaign, actor: Actor, roll_id: int, at: int) -> Outcome[tuple[Lead, Die]]:
    require_gm(campaign, actor, "buy a 1 for Trouble")
    roll = _live(campaign, roll_id)
    if roll.lead is None or at not in roll.ones_for_sale.values():
        raise Refusal(_USED)
    if not can_buy_ones(campaign, roll):
        raise Refusal("A 1 is bought from a player, and no Lead of this campaign made that roll.")
    lead, die = with_plot(campaign.lead(roll.lead), 1), Die(roll.all_faces[at].sides)
    campaign = _keeping(campaign, replace(roll, bought=(*roll.bought, at)))
    return Outcome(put(replace(campaign, trouble=pool_of((*campaign.trouble, die))), lead), (lead, die))


def ease_trouble(campaign: Campaign, actor: Actor, roll_id: int, at: int, die: Die) -> Outcome[None]:
    roll = _live(campaign, roll_id)
    if roll.faces or roll.resources:
        _require_roller(campaign, actor, roll)
    else:
        require_at_table(campaign, actor, "take a die from Trouble")
    if at not in roll.trouble_ones:
        raise Refusal(_USED)
    if die not in trouble.removable(campaign.trouble, Die(roll.trouble[at].sides)):
        raise Refusal(f"Trouble has changed since, and has no {die} to give up. /table shows what it holds.")
    campaign = _keeping(campaign, replace(roll, eased=(*roll.eased, at)))
    return Outcome(replace(campaign, trouble=trouble.eased(campaign.trouble, die)), None)


def for_inflicting(campaign: Campaign, actor: Actor, roll_id: int) -> Roll:
    roll = _live(campaign, roll_id)
    if not can_inflict(campaign, roll):
        raise Refusal(_USED)
    if roll.failed:
        require_gm(campaign, actor, "inflict Trouble's Stress")
    else:
        _require_roller(campaign, actor, roll)
    return roll


def inflict(
    campaign: Campaign, actor: Actor, roll_id: int, target: int, kind: str, dice: Roller
) -> Outcome[Struck]:
    roll, loser = for_inflicting(campaign, actor, roll_id), campaign.lead(target)
    if loser not in targets(campaign, roll):
        raise Refusal("That roll has a different winner now. Tap Inflict Stress on it again.")
    return stress.inflicted(
        _keeping(campaign, replace(roll, inflicted=True)), loser, kind, roll.stress_pool, dice
    )


def reveal(campaign: Campaign, actor: Actor, roll_id: int) -> Outcome[Roll]:
    roll = _stored(campaign, roll_id)
    if actor.id != roll.roller and not is_gm(campaign, actor):
        raise Refusal("Only whoever rolled, or a GM, can reveal a secret roll.")
    if not roll.secret:
        raise Refusal("That roll has been revealed already. /history has it.")
    roll = replace(roll, secret=False)
    return Outcome(_keeping(campaign, roll), roll, roll.all_faces + roll.trouble, final=True)


def _stored(campaign: Campaign, roll_id: int) -> Roll:
    roll = by_id(campaign.rolls, roll_id)
    if roll is None:
        raise Refusal("That roll is no longer kept. Roll again with /roll.")
    return roll


def _live(campaign: Campaign, roll_id: int) -> Roll:
    campaign.settings.require(Game.SMALLVILLE)
    roll = _stored(campaign, roll_id)
    if not is_live(campaign, roll):
        why = "was undone" if roll.void else "belongs to another episode"
        raise Refusal(f"That roll {why}, so its buttons no longer work. Roll again with /roll.")
    return roll


def _require_roller(campaign: Campaign, actor: Actor, roll: Roll) -> None:
    if roll.lead is not None:
        acting_lead(campaign, actor, roll.lead)
        return
    require_at_table(campaign, actor, "do that")
    if actor.id != roll.roller and not is_gm(campaign, actor):
        raise Refusal("That is not your roll. Only whoever rolled, or a GM, can do that.")


def _keeping(campaign: Campaign, roll: Roll) -> Campaign:
    return replace(campaign, rolls=placed(campaign.rolls, roll))
