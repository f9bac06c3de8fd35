"""Group Tests and Showdowns: opening one, rolling in it, giving in, and the Stress that the winner deals."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

from engine.actions import access
from engine.actions.access import Actor, LeadRef, get_lead_to_change, require_gm, require_in_scene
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
from engine.smallville.stress import Adjustment

EVERYONE = "everyone"
_BETWEEN_NAMES = re.compile(r"[,;&+]|\band\b", re.IGNORECASE)
_FINISHED_KEPT = 5


def read_names(campaign: Campaign, typed: str, absent: Collection[str] | None = None) -> list[str | int]:
    """Splits typed text such as "Mara, Theo and June" into names.

    "Everyone" gives the ids of the Leads who are not Stressed Out, and whose player is not `absent`.
    """
    if names.find(campaign.leads, typed):
        return [typed]
    if names.simplify(typed) in (EVERYONE, "everybody", "all"):
        present = (lead for lead in campaign.cast if lead.player not in (absent or ()))
        standing = [lead for lead in present if not lead.stressed_out]
        if not standing:
            raise Refusal("There is no Lead who could roll. Name a character instead.")
        return [lead.id for lead in standing]
    parts = [part.strip() for part in _BETWEEN_NAMES.split(typed) if part.strip()]
    limits.check_count(len(parts), limits.LEADS, "names")
    # Two parts can name one character, as "salt and pep" does Salt and Pepper.
    every = [lead.name for lead in campaign.leads]
    return [*{names.match_name(every, part) or part: part for part in parts}.values()] or [typed]


def call_group_test(
    campaign: Campaign,
    actor: Actor,
    targets: Sequence[str | int],
    roll: Roller,
    vs: str | None = None,
    label: str | None = None,
    extra: str | None = None,
) -> Outcome[Crowd | contests.Turn]:
    """Calls for one Test of several characters, or an ordinary Test of one. The opposition rolls once."""
    require_gm(campaign, actor, "call for a Test", Game.SMALLVILLE)
    leads = [campaign.lead(each) for each in targets]
    number, added = contests.read_opposition(vs, extra)
    label = names.clean_text(label or "", "a label")
    if len(leads) == 1:
        return contests.open_test(campaign, actor, leads[0], number, added, label, roll)
    campaign, crowd = _make_crowd(campaign, actor, leads, label)
    campaign = campaign.with_item(replace(crowd, to_beat=number))
    faces = throw(rolling.get_trouble_dice(campaign, added), roll) if number is None else ()
    if faces:
        made = Roll((), trouble=faces, id=crowd.id, episode=campaign.episode.id, roller=actor.id)
        campaign = campaign.with_crowd_roll(replace(made, venue=crowd.venue, crowd=crowd.id))
    return Outcome(campaign, get_crowd(campaign, crowd.id), faces).acting_on(crowd.id)


def open_showdown(
    campaign: Campaign, actor: Actor, ref: LeadRef, opponents: Sequence[str | int], stakes: str | None
) -> Outcome[Crowd]:
    """Opens a Showdown between a character and several others, which then waits for each of them to roll."""
    lead = get_lead_to_change(campaign, actor, ref, Game.SMALLVILLE)
    others = [contests.get_opponent(campaign, each) for each in opponents]
    if None in others:
        raise Refusal("Trouble cannot join a Showdown, but a Feature can. A GM can make one in /play.")
    if lead.hidden and ref is None:
        raise Refusal(rolling.WOULD_REVEAL.format(lead.name))
    stakes = names.clean_text(stakes or "", "the stakes")
    campaign, crowd = _make_crowd(campaign, actor, [lead, *filter(None, others)], stakes)
    if len(crowd.entrants) < 2:
        raise Refusal(f"{lead.name} cannot be their own opponent. Name another Lead or a Feature.")
    for other in access.list_known(campaign, actor, campaign.crowds):
        if set(other.leads) == set(crowd.leads) and other.to_roll and not other.is_test:
            require_in_scene(campaign, actor.readers, other)
            raise Refusal("Those characters are in a Showdown already. Use /pending to jump to it.")
    return Outcome(campaign.with_item(crowd), crowd).acting_on(crowd.id)


def roll_against(
    campaign: Campaign,
    actor: Actor,
    ref: LeadRef,
    opponents: Sequence[str | int],
    stakes: str | None,
    request: RollRequest,
    roll: Roller,
) -> Outcome[Roll | contests.Turn]:
    """Rolls in the Showdown with these opponents, opening it if need be, or in a Contest with just one."""
    if answering := find_showdown_to_answer(campaign, actor, ref, opponents):
        crowd, roller = answering
        return roll_in_crowd(campaign, actor, roller, crowd.id, request, roll)
    if len(opponents) == 1:
        return contests.roll_in_contest(campaign, actor, ref, opponents[0], request, stakes, roll)
    opened = open_showdown(campaign, actor, ref, opponents, stakes)
    return roll_in_crowd(opened.campaign, actor, opened.report.leads[0], opened.report.id, request, roll)


def find_showdown_to_answer(
    campaign: Campaign, actor: Actor, ref: LeadRef, opponents: Sequence[str | int]
) -> tuple[Crowd, int] | None:
    """Finds a Showdown in this scene that has all these opponents and waits for the caller to roll.

    Returns it with the id of the caller's character who is to roll.
    """
    for crowd in campaign.crowds:
        if crowd.is_test or not crowd.to_roll or not access.is_in_scene(campaign, actor.readers, crowd):
            continue
        every = [lead.name for lead in campaign.leads]
        named = [each if isinstance(each, int) else names.match_name(every, each) for each in opponents]
        against = {campaign.lead(each).id if each else None for each in named}
        able = [get_lead_to_change(campaign, actor, ref)] if ref else access.list_played_by(campaign, actor)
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
    if not (able := theirs or (awaited if access.is_gm(campaign, actor) else [])):
        raise Refusal("Everyone rolls once, and none of your characters is still waiting to roll here.")
    return able


def prepare_crowd_roll(campaign: Campaign, actor: Actor, ref: LeadRef, crowd_id: int) -> RollContext:
    crowd, lead = get_crowd(campaign, crowd_id), get_lead_to_change(campaign, actor, ref, Game.SMALLVILLE)
    if lead.id not in crowd.to_roll:
        raise Refusal(f"{lead.name} has no roll to make here. Everyone rolls once.")
    require_in_scene(campaign, actor.readers, crowd)
    return RollContext(campaign, lead, crowd.venue, crowd=crowd)


def roll_in_crowd(
    campaign: Campaign, actor: Actor, ref: LeadRef, crowd_id: int, request: RollRequest, roll: Roller
) -> Outcome[Roll]:
    context = prepare_crowd_roll(campaign, actor, ref, crowd_id)
    parsed = rolling.parse_unopposed(context, request, "The opposition sets the number to beat here.")
    campaign, made = rolling.pay_and_roll(context, parsed, roll)
    return rolling.record_crowd_roll(campaign, actor, get_crowd(campaign, crowd_id), made)


def give_in(campaign: Campaign, actor: Actor, ref: LeadRef, crowd_id: int) -> Outcome[tuple[Lead, Crowd]]:
    """Takes a character who has yet to roll out of a Showdown, for free. Only a GM can excuse a Test."""
    context = prepare_crowd_roll(campaign, actor, ref, crowd_id)
    assert context.lead is not None and context.crowd is not None
    if context.crowd.is_test:
        require_gm(campaign, actor, "excuse someone from a Test")
    crowd = context.crowd.having(replace(context.crowd.entrant(context.lead.id), dropped_out=True))
    return Outcome(close_if_settled(campaign, crowd), (context.lead, crowd)).acting_on(crowd.id)


def get_showdown_won(campaign: Campaign, actor: Actor, crowd_id: int) -> Crowd:
    """Gets a Showdown whose Stress the caller may name now."""
    crowd = get_crowd(campaign, crowd_id)
    if crowd.winner is None or not crowd.to_stress:
        raise Refusal("That Showdown has no winner now, so there is no Stress to inflict.")
    get_lead_to_change(campaign, actor, crowd.winner.lead, Game.SMALLVILLE)
    return crowd


def list_adjustments(campaign: Campaign, crowd: Crowd, loser: int) -> tuple[Adjustment, ...]:
    """Lists the Increases and Decreases on the Stress of one of a Showdown's losers."""
    rolls = (by_id(campaign.rolls, each.roll) for each in (crowd.winner, crowd.entrant(loser)) if each)
    return tuple(each for roll in rolls if roll for each in roll.list_adjustments(own=roll.lead == loser))


def inflict(
    campaign: Campaign, actor: Actor, crowd_id: int, target: int, kind: str, dice: Roller
) -> Outcome[inflicting.Blow]:
    """Inflicts the Showdown winner's Stress on one of those who rolled lower."""
    crowd = get_showdown_won(campaign, actor, crowd_id)
    assert crowd.winner is not None
    if target not in crowd.to_stress:
        raise Refusal("They did not roll lower, or have taken Stress already. Tap Inflict Stress again.")
    winner = Contestant(crowd.winner.lead, 0, reroll=crowd.winner.reroll)
    loser = Contestant(target, 0, adjustments=list_adjustments(campaign, crowd, target))
    campaign = close_if_settled(campaign, crowd.having(replace(crowd.entrant(target), stressed=True)))
    blow = inflicting.deal_stress(campaign, winner, loser, kind, dice, crowd.stakes, crowd.venue)
    return blow.acting_on(crowd.id)


def spare_the_rest(campaign: Campaign, actor: Actor, crowd_id: int) -> Outcome[Crowd]:
    """Ends a Showdown with no more Stress. Its winner or a GM may."""
    crowd = get_showdown_won(campaign, actor, crowd_id)
    return _close(record_showdown_end(campaign, crowd), crowd)


def call_off(campaign: Campaign, actor: Actor, crowd_id: int) -> Outcome[Crowd]:
    require_gm(campaign, actor, "call off a Showdown or a Test")
    return _close(campaign, get_crowd(campaign, crowd_id))


def _make_crowd(campaign: Campaign, actor: Actor, leads: list[Lead], stakes: str) -> tuple[Campaign, Crowd]:
    """Makes a group Test or Showdown of these characters, and drops the oldest finished ones."""
    for lead in leads:
        contests.require_standing(lead)
    require_room_to_wait(campaign)
    finished = [each for each in campaign.crowds if not each.awaited][:-_FINISHED_KEPT]
    campaign, crowd_id = campaign.without(*finished).take_id()
    entrants = tuple(Entrant(each) for each in dict.fromkeys(lead.id for lead in leads))
    return campaign, Crowd(crowd_id, entrants, stakes, venue=actor.venue_in(campaign))


def _close(campaign: Campaign, crowd: Crowd) -> Outcome[Crowd]:
    return Outcome(campaign.with_item(replace(crowd, closed=True)), crowd).acting_on(crowd.id)
