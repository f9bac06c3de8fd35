"""Group Tests and Showdowns: opening one, rolling in it, giving in, and the Stress that the winner deals."""

import re
from collections.abc import Collection
from dataclasses import replace

from engine.actions.access import (
    Actor,
    LeadRef,
    get_lead_to_change,
    is_gm,
    is_in_scene,
    list_played_by,
    require_gm,
    require_in_scene,
)
from engine.actions.outcome import Outcome, require_room_to_wait
from engine.actions.play import contests, inflicting, rolling
from engine.actions.play.contest_deeds import close_if_settled, record_showdown_end
from engine.actions.play.pools import RollContext
from engine.actions.play.rolling import RollRequest
from engine.campaign.lead import Lead
from engine.campaign.settings import Game
from engine.campaign.state import Campaign, by_id
from engine.core import limits, names
from engine.core.dice import Roller, throw
from engine.core.refusal import Refusal
from engine.smallville.contests import Contestant
from engine.smallville.crowds import Crowd, Entrant
from engine.smallville.rolls import Roll
from engine.text.notation import TROUBLE

EVERYONE = "everyone"
_BETWEEN_NAMES = re.compile(r"[,;&+]|\band\b", re.IGNORECASE)
_FINISHED_KEPT = 5


def read_names(campaign: Campaign, typed: str, absent: Collection[str] = ()) -> list[str | int]:
    """Splits typed text such as "Mara, Theo and June" into names.

    The word "everyone" gives the ids of all the Leads who are not Stressed Out, and whose player is not
    `absent`.
    """
    if names.find(campaign.leads, typed):
        return [typed]
    if names.simplify(typed) in (EVERYONE, "everybody", "all"):
        if standing := [
            lead.id for lead in campaign.cast if not (lead.stressed_out or lead.player in absent)
        ]:
            return [*standing]
        raise Refusal("There is no Lead who could roll. Name a character instead.")
    parts = [part.strip() for part in _BETWEEN_NAMES.split(typed) if part.strip()]
    limits.check_count(len(parts), limits.LEADS, "names")
    # Two parts can name one character, as "salt and pep" does Salt and Pepper.
    every = [lead.name for lead in campaign.leads]
    return [*{names.match_name(every, part) or part: part for part in parts}.values()] or [typed]


def call_group_test(
    campaign: Campaign,
    actor: Actor,
    targets: list[str | int],
    roll: Roller,
    vs: str | None = None,
    label: str | None = None,
    extra: str | None = None,
) -> Outcome[Crowd]:
    """Calls for one Test of several characters. The opposition rolls once, and each then answers."""
    campaign.settings.require(Game.SMALLVILLE)
    require_gm(campaign, actor, "call for a Test")
    number, added = contests.read_opposition(vs, extra)
    campaign, crowd = _make_crowd(
        campaign, actor, [campaign.lead(each) for each in targets], label, "a label"
    )
    if number is not None:
        crowd = replace(crowd, to_beat=number)
        return Outcome(campaign.with_crowd(crowd), crowd).acting_on(crowd.id)
    dice = rolling.get_trouble_dice(campaign) + added
    limits.check_count(len(dice), limits.DICE, "dice in a roll")
    made = Roll((), trouble=throw(dice, roll), id=crowd.id, episode=campaign.episode.id, roller=actor.id)
    campaign = campaign.with_crowd(crowd).with_crowd_roll(replace(made, venue=crowd.venue, crowd=crowd.id))
    return Outcome(campaign, get_crowd(campaign, crowd.id), made.trouble).acting_on(crowd.id)


def open_showdown(
    campaign: Campaign, actor: Actor, ref: LeadRef, opponents: list[str | int], stakes: str | None
) -> Outcome[Crowd]:
    """Opens a Showdown between a character and several others, which then waits for each of them to roll."""
    lead = get_lead_to_change(campaign, actor, ref, Game.SMALLVILLE)
    if any(
        names.is_same(str(each), TROUBLE) and not names.find(campaign.leads, str(each)) for each in opponents
    ):
        raise Refusal("Trouble cannot be in a Showdown. A GM can make a stand-in with New Feature, in /play.")
    if lead.hidden and ref is None:
        raise Refusal(
            f"That would reveal {lead.name} to this channel. If you want that, name them in the lead option."
        )
    everyone = [lead, *(campaign.lead(each) for each in opponents)]
    campaign, crowd = _make_crowd(campaign, actor, everyone, stakes, "the stakes")
    if len(crowd.entrants) < 2:
        raise Refusal(f"{lead.name} needs someone else to contest. Name another Lead or a Feature.")
    for other in campaign.crowds:
        if set(other.leads) == set(crowd.leads) and other.to_roll and not other.is_test:
            require_in_scene(campaign, actor.readers, other)
            raise Refusal("Those characters are in a Showdown already. /pending has the link.")
    return Outcome(campaign.with_crowd(crowd), crowd).acting_on(crowd.id)


def open_showdown_and_roll(
    campaign: Campaign,
    actor: Actor,
    ref: LeadRef,
    opponents: list[str | int],
    stakes: str | None,
    request: RollRequest,
    roll: Roller,
) -> Outcome[Roll]:
    opened = open_showdown(campaign, actor, ref, opponents, stakes)
    return roll_in_crowd(opened.campaign, actor, opened.report.leads[0], opened.report.id, request, roll)


def find_showdown_to_answer(
    campaign: Campaign, actor: Actor, ref: LeadRef, opponents: list[str | int]
) -> tuple[Crowd, int] | None:
    """Finds a Showdown in this scene that has all these opponents and waits for the caller to roll.

    Returns it with the id of the caller's character who is to roll.
    """
    for crowd in campaign.crowds:
        if crowd.is_test or not crowd.to_roll or not is_in_scene(campaign, actor.readers, crowd):
            continue
        every = [lead.name for lead in campaign.leads]
        named = [each if isinstance(each, int) else names.match_name(every, each) for each in opponents]
        against = {campaign.lead(each).id if each else None for each in named}
        able = list_played_by(campaign, actor) if ref is None else [get_lead_to_change(campaign, actor, ref)]
        # `everyone` names the caller too.
        rollers = [lead.id for lead in able if lead.id in crowd.to_roll and against != {lead.id}]
        if rollers and against <= set(crowd.leads):
            return crowd, next((each for each in rollers if each not in against), rollers[0])
    return None


def get_crowd(campaign: Campaign, crowd_id: int) -> Crowd:
    crowd = by_id(campaign.crowds, crowd_id)
    if crowd is None or crowd.closed:
        raise Refusal("That Test or Showdown is over. /pending shows what is still open.")
    return crowd


def list_able_to_roll(campaign: Campaign, actor: Actor, crowd: Crowd) -> list[Lead]:
    """Lists the caller's characters who have yet to roll in a group Test or Showdown.

    A GM who plays none of them may roll for any.
    """
    awaited = [campaign.lead(each) for each in crowd.to_roll]
    theirs = [lead for lead in awaited if actor.id in campaign.list_controllers(lead)]
    if not (able := theirs or (awaited if is_gm(campaign, actor) else [])):
        raise Refusal("You have nobody left to roll for here. Everyone rolls once.")
    return able


def prepare_crowd_roll(campaign: Campaign, actor: Actor, ref: LeadRef, crowd_id: int) -> RollContext:
    crowd, lead = get_crowd(campaign, crowd_id), get_lead_to_change(campaign, actor, ref, Game.SMALLVILLE)
    if lead.id not in crowd.to_roll:
        raise Refusal(f"{lead.name} has no roll to make here. Everyone rolls once.")
    require_in_scene(campaign, actor.readers, crowd)
    return RollContext(campaign, lead, crowd=crowd)


def roll_in_crowd(
    campaign: Campaign, actor: Actor, ref: LeadRef, crowd_id: int, request: RollRequest, roll: Roller
) -> Outcome[Roll]:
    context = prepare_crowd_roll(campaign, actor, ref, crowd_id)
    call = rolling.parse_unopposed(context, request, "The number to beat is the opposition's result.")
    campaign, made = rolling.pay_and_roll(context, call, roll)
    return rolling.record_crowd_roll(campaign, actor, get_crowd(campaign, crowd_id), made)


def give_in(campaign: Campaign, actor: Actor, ref: LeadRef, crowd_id: int) -> Outcome[tuple[Lead, Crowd]]:
    """Takes a character who has yet to roll out of a Showdown, for free. Only a GM can excuse a Test."""
    context = prepare_crowd_roll(campaign, actor, ref, crowd_id)
    assert context.lead is not None and context.crowd is not None
    if context.crowd.is_test:
        require_gm(campaign, actor, "excuse someone from a Test")
    crowd = context.crowd.having(replace(context.crowd.entrant(context.lead.id), dropped_out=True))
    campaign = close_if_settled(campaign, crowd)
    return Outcome(campaign, (context.lead, crowd)).acting_on(crowd.id)


def get_showdown_won(campaign: Campaign, actor: Actor, crowd_id: int) -> Crowd:
    """Gets a Showdown whose Stress the caller may name now."""
    crowd = get_crowd(campaign, crowd_id)
    if crowd.winner is None or not crowd.to_stress:
        raise Refusal("That Showdown has no winner now, so there is no Stress to inflict.")
    get_lead_to_change(campaign, actor, crowd.winner.lead, Game.SMALLVILLE)
    return crowd


def make_loser(campaign: Campaign, crowd: Crowd, lead: int) -> Contestant:
    """Makes a Contestant of a Showdown's loser, with the Increases and Decreases on their Stress."""
    assert crowd.winner is not None
    rolls = (by_id(campaign.rolls, each.roll) for each in (crowd.winner, crowd.entrant(lead)))
    made = (each for roll in rolls if roll for each in roll.list_adjustments(own=roll.lead == lead))
    return Contestant(lead, 0, adjustments=tuple(made))


def inflict(
    campaign: Campaign, actor: Actor, crowd_id: int, target: int, kind: str, dice: Roller
) -> Outcome[inflicting.Blow]:
    """Inflicts the Showdown winner's Stress on one of those who rolled lower."""
    crowd = get_showdown_won(campaign, actor, crowd_id)
    assert crowd.winner is not None
    if target not in crowd.to_stress:
        raise Refusal(
            "That character did not roll lower, or has taken Stress already. Tap Inflict Stress again."
        )
    winner, loser = (
        Contestant(crowd.winner.lead, 0, reroll=crowd.winner.reroll),
        make_loser(campaign, crowd, target),
    )
    campaign = close_if_settled(campaign, crowd.having(replace(crowd.entrant(target), stressed=True)))
    return inflicting.deal_stress(campaign, winner, loser, kind, dice, crowd.stakes, crowd.venue).acting_on(
        crowd.id
    )


def spare_the_rest(campaign: Campaign, actor: Actor, crowd_id: int) -> Outcome[Crowd]:
    """Ends a Showdown with no more Stress. Its winner or a GM may."""
    crowd = get_showdown_won(campaign, actor, crowd_id)
    return Outcome(_close(record_showdown_end(campaign, crowd), crowd), crowd).acting_on(crowd.id)


def call_off(campaign: Campaign, actor: Actor, crowd_id: int) -> Outcome[Crowd]:
    require_gm(campaign, actor, "call off a Showdown or a Test")
    crowd = get_crowd(campaign, crowd_id)
    return Outcome(_close(campaign, crowd), crowd).acting_on(crowd.id)


def _make_crowd(
    campaign: Campaign, actor: Actor, leads: list[Lead], stakes: str | None, what: str
) -> tuple[Campaign, Crowd]:
    """Makes a group Test or Showdown of these characters, and drops the oldest finished ones."""
    for lead in leads:
        contests.require_standing(lead)
    require_room_to_wait(campaign)
    finished = [each for each in campaign.crowds if not each.awaited][:-_FINISHED_KEPT]
    campaign, crowd_id = replace(
        campaign, crowds=tuple(c for c in campaign.crowds if c not in finished)
    ).take_id()
    entrants = tuple(Entrant(each) for each in dict.fromkeys(lead.id for lead in leads))
    return campaign, Crowd(
        crowd_id, entrants, names.clean_text(stakes or "", what), venue=actor.venue_in(campaign)
    )


def _close(campaign: Campaign, crowd: Crowd) -> Campaign:
    return campaign.with_crowd(replace(crowd, closed=True))
