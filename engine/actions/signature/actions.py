"""Trying Luck, taking an action, defending against one, and the wound that may follow."""

import re
from dataclasses import dataclass, replace

from engine.actions import access
from engine.actions.access import Actor, LeadRef, get_lead_to_change
from engine.actions.outcome import Outcome, put_leads, require_room_to_wait
from engine.actions.play.rolling import WOULD_REVEAL, count_roll, is_unmet
from engine.actions.signature import points
from engine.campaign.lead import Lead
from engine.campaign.settings import Game
from engine.campaign.state import Campaign, by_id
from engine.core import limits, names
from engine.core.dice import Face, Roller
from engine.core.refusal import Refusal
from engine.core.traits import Kind, Trait
from engine.signature import successes
from engine.signature.points import Currency, Purse
from engine.signature.successes import Action, Clash, Luck, Method, Strength, Tech

OVER = "That action is over. To give a wound now, tap Edit on the sheet."


@dataclass(frozen=True, slots=True)
class ActionRequest:
    """The options of /action, as typed. `chance` is Luck's Difficulty, or None if Luck plays no part."""

    trait: str
    against: int | None = None
    opponent: str | None = None
    opposing_trait: str | None = None
    modifier: int = 0
    tech: Tech | None = None
    chance: int | None = None
    method: Method = Method.COIN


@dataclass(frozen=True, slots=True)
class ActionTaken:
    """The report of an action. `clash` is its id, if it is kept for a defence or a wound."""

    lead: Lead | None
    opponent: Lead | None
    action: Action
    clash: int | None = None


@dataclass(frozen=True, slots=True)
class Boost:
    """A defender's bonus: whether the one that they hold is used, and the points that they spend on top."""

    held: bool = False
    points: int = 0
    currency: Currency = Currency.WILD


def try_luck(
    campaign: Campaign, actor: Actor, ref: LeadRef, difficulty: int, method: Method, roll: Roller
) -> Outcome[tuple[Lead, Luck]]:
    lead = get_lead_to_change(campaign, actor, ref, Game.SIGNATURE)
    luck = _test_luck(lead, difficulty, method, roll)
    return Outcome(campaign, (lead, luck), _list_flips(luck)).about(lead)


def act(
    campaign: Campaign, actor: Actor, ref: LeadRef, declared: ActionRequest, roll: Roller
) -> Outcome[ActionTaken]:
    campaign.settings.require(Game.SIGNATURE)
    # A caller with several Leads must say which if any holds a bonus, so that the bonus is not skipped.
    holding = any(lead.bonus for lead in campaign.leads if lead.player == actor.id)
    find_lead = get_lead_to_change if holding else access.find_lead_to_change
    lead = find_lead(campaign, actor, ref)
    number = _read_successes(lead, declared.trait)
    ours = number or _get_strength(campaign, get_lead_to_change(campaign, actor, ref), declared.trait)
    opponent, theirs = _read_opposition(campaign, declared)
    limits.check_range(declared.modifier, -limits.NUMBER, limits.NUMBER, "A Modifier")
    luck = None
    if declared.chance is not None:
        luck = _test_luck(get_lead_to_change(campaign, actor, ref), declared.chance, declared.method, roll)
    ours = replace(ours, doubled=declared.tech is Tech.OURS)
    action = Action(ours, theirs, declared.modifier, lead.bonus if lead else 0, luck)
    if lead and lead.bonus:
        campaign = put_leads(campaign, replace(lead, bonus=0))
    if lead and not lead.feature:
        campaign = count_roll(campaign, lead.id)
    outcome = Outcome(campaign, ActionTaken(lead, opponent, action), _list_flips(luck))
    # A hidden Feature's action stays behind the screen, unless someone must answer it.
    if opponent is None or (theirs and (opponent == lead or opponent.hidden or (lead and lead.hidden))):
        return outcome.about(lead, opponent)
    if opponent == lead:
        raise Refusal(f"{opponent.name} is on both sides. Use opposing_trait: to say which Trait resists.")
    access.require_at_table(campaign, actor, "act against a character")
    if lead and number and ref is None and is_unmet(campaign, actor, lead):
        raise Refusal(WOULD_REVEAL.format(lead.name))
    if theirs is None:
        if opponent.retired:
            raise Refusal(f"{opponent.name} is retired, and takes no part in an action.")
        require_room_to_wait(campaign)
    # The oldest results make room for this action, and only lose their buttons.
    oldest = [each for each in campaign.clashes if not each.waits][: 1 - limits.OPEN_REQUESTS]
    campaign, clash_id = campaign.without(*oldest).take_id()
    venue = actor.venue_in(campaign)
    clash = Clash(clash_id, lead.id if lead else None, opponent.id, action, declared.tech, venue=venue)
    report = replace(outcome.report, clash=clash_id)
    return replace(_keep(campaign, clash), faces=outcome.faces).reporting(report)


def get_clash(campaign: Campaign, actor: Actor, clash_id: int) -> Clash:
    clash = by_id(campaign.clashes, clash_id)
    if clash is None or clash.called_off:
        raise Refusal(OVER)
    access.require_in_scene(campaign, actor.readers, clash)
    campaign.settings.require(Game.SIGNATURE)
    return clash


def get_defender(campaign: Campaign, actor: Actor, clash: Clash) -> Lead:
    """Gets the character who may still answer an action, with a Trait or a bonus. Refuses anyone else."""
    lead = get_lead_to_change(campaign, actor, clash.defender)
    if not can_answer(campaign, clash):
        raise Refusal(f"{lead.name} has already answered that action.")
    return lead


def can_answer(campaign: Campaign, clash: Clash) -> bool:
    """Whether the defender may still answer. They may not once its wound has been healed or changed."""
    victim = by_id(campaign.leads, clash.loser)
    is_as_dealt = clash.wound is None or (victim is not None and clash.wound in victim.traits)
    return is_as_dealt and not (clash.defended or clash.called_off)


def defend(
    campaign: Campaign, actor: Actor, clash_id: int, trait: str | None, boost: Boost
) -> Outcome[Clash]:
    """Answers an action that waits, with a Trait or with none."""
    clash = get_clash(campaign, actor, clash_id)
    lead = get_defender(campaign, actor, clash)
    if not clash.waits:
        raise Refusal(f"{lead.name}'s Trait was named with that action. Only a bonus can be added.")
    theirs = _get_strength(campaign, lead, trait) if trait else Strength(0)
    action = replace(clash.action, theirs=replace(theirs, doubled=bool(trait) and clash.tech is Tech.THEIRS))
    return _keep(*_apply_boost(campaign, actor, replace(clash, action=action), boost))


def add_bonus(campaign: Campaign, actor: Actor, clash_id: int, boost: Boost) -> Outcome[Clash]:
    """Adds the defender's bonus to an action that named their Trait. Any wound follows the new net."""
    was = get_clash(campaign, actor, clash_id)
    lead = get_defender(campaign, actor, was)
    if was.waits:
        raise Refusal(f"Pick {lead.name}'s Trait first: tap Defend.")
    campaign, clash = _apply_boost(campaign, actor, was, boost)
    if not clash.action.their_bonus:
        raise Refusal(f"{lead.name} holds no bonus to add.")
    if was.wound and was.loser:
        victim = campaign.lead(was.loser)
        wound = replace(was.wound, rating=_rate_wound(clash)) if clash.loser == was.loser else None
        victim = victim.changing(was.wound, wound) if wound else victim.removing(was.wound)
        campaign, clash = put_leads(campaign, victim), replace(clash, wound=wound)
    return _keep(campaign, clash)


def get_victim(campaign: Campaign, actor: Actor, clash: Clash) -> Lead:
    """Gets the character who lost an action. Refuses all but the winner's player and the GMs."""
    winner, victim = by_id(campaign.leads, clash.winner), by_id(campaign.leads, clash.loser)
    if victim is None:
        raise Refusal("Nobody has lost that action, so there is nobody to wound.")
    if clash.wound:
        raise Refusal(f"That action has dealt its wound already: {clash.wound.name}.")
    player = winner.player if winner and not victim.hidden else None
    if actor.id != player and not access.is_gm(campaign, actor):
        who = f"{winner.name}'s player or a GM" if winner and player else "a GM"
        raise Refusal(f"Only {who} can name this wound.")
    return victim


def wound(campaign: Campaign, actor: Actor, clash_id: int, name: str) -> Outcome[Clash]:
    """Gives the loser of an action a Trait of this name, rated at the net."""
    clash = get_clash(campaign, actor, clash_id)
    victim, rating = get_victim(campaign, actor, clash), _rate_wound(clash)
    # The source writes a wound with its rating, and people will type it so.
    name = names.clean_name(re.sub(rf"(?<=\S):? {rating}$", "", names.tidy(name)))
    campaign.settings.require_unreserved(name)
    campaign = put_leads(campaign, victim.adding(Trait(Kind.SIGNATURE, name, rating)))
    return _keep(campaign, replace(clash, wound=campaign.lead(victim.id).trait(name)))


def call_off(campaign: Campaign, actor: Actor, clash_id: int) -> Outcome[Clash]:
    clash = get_clash(campaign, actor, clash_id)
    lead = by_id(campaign.leads, clash.lead)
    if not (lead and lead.player == actor.id):
        access.require_gm(campaign, actor, "call off someone else's action")
    if not clash.waits:
        raise Refusal("That action has been answered. /undo takes back an answer.")
    return _keep(end_unanswered(campaign, clash), replace(clash, called_off=True))


def end_unanswered(campaign: Campaign, clash: Clash) -> Campaign:
    """Ends an action that waits, and gives back the bonus that it used, as far as the cap allows."""
    if (lead := by_id(campaign.leads, clash.lead)) and (used := clash.action.bonus):
        cap = max(campaign.settings.max_bonus, lead.bonus, used)
        campaign = put_leads(campaign, replace(lead, bonus=min(cap, lead.bonus + used)))
    return campaign.with_item(replace(clash, called_off=True))


def _keep(campaign: Campaign, clash: Clash) -> Outcome[Clash]:
    # A hidden Feature is left out, since the table is told only its name and the Trait that it used.
    shown = (lead for lead in map(campaign.lead, clash.leads) if not lead.hidden)
    return Outcome(campaign.with_item(clash), clash).about(*shown).acting_on(clash.id)


def _apply_boost(campaign: Campaign, actor: Actor, clash: Clash, boost: Boost) -> tuple[Campaign, Clash]:
    if boost.points:
        campaign = points.spend_points(campaign, actor, clash.defender, boost.currency, boost.points).campaign
    lead = campaign.lead(clash.defender)
    bonus = lead.bonus if boost.held else boost.points
    if bonus:
        campaign = put_leads(campaign, replace(lead, bonus=lead.bonus - bonus))
    action, paid = replace(clash.action, their_bonus=bonus), Purse().holding(boost.currency, boost.points)
    return campaign, replace(clash, action=action, paid=paid, defended=True)


def _rate_wound(clash: Clash) -> int:
    return min(clash.margin, limits.NUMBER)


def _read_opposition(campaign: Campaign, declared: ActionRequest) -> tuple[Lead | None, Strength | None]:
    doubled = declared.tech is Tech.THEIRS
    if declared.opponent is None and declared.opposing_trait is None:
        if declared.against is not None:
            number = limits.check_range(declared.against, 0, limits.NUMBER, "The opposition's Successes")
            return None, Strength(number, doubled=doubled)
        if doubled:
            raise Refusal("Their Advanced Technology needs an opponent or a number to beat. Add one.")
        return None, None
    if declared.against is not None:
        raise Refusal("Give a number to beat or name an opponent, but not both.")
    if declared.opponent is None:
        raise Refusal("Whose Trait is that? Name the character in the opponent option too.")
    opponent, typed = campaign.lead(declared.opponent), declared.opposing_trait
    if typed is None:
        return opponent, None
    theirs = _read_successes(opponent, typed) or _get_strength(campaign, opponent, typed)
    return opponent, replace(theirs, doubled=doubled)


def _read_successes(lead: Lead | None, typed: str) -> Strength | None:
    """Reads a typed number as Successes that the table rolled itself, unless a Trait has that name."""
    digits = names.key(typed)
    if (lead and lead.find(typed)) or not (digits.isascii() and digits.isdigit() and len(digits) < 10):
        return None
    return Strength(limits.check_range(int(digits), 0, limits.NUMBER, "A number of Successes"))


def _get_strength(campaign: Campaign, lead: Lead, name: str) -> Strength:
    trait = lead.played_trait(name, campaign.settings)
    return successes.compute_strength(trait, lead.side, campaign.settings.heart_points)


def _test_luck(lead: Lead, difficulty: int, method: Method, roll: Roller) -> Luck:
    if lead.luck is None:
        how = "Tap Edit on the sheet, pick a Trait, and mark it as Good Luck, Bad Luck or Interesting Luck."
        raise Refusal(f"{lead.name} has no Luck Trait. {how}")
    # An action keeps this Trait, and must keep none of a hidden sheet's words.
    return successes.resolve_luck(replace(lead.luck, text="", notes=()), difficulty, method, roll)


def _list_flips(luck: Luck | None) -> tuple[Face, ...]:
    return (luck.flip,) if luck and luck.flip else ()
