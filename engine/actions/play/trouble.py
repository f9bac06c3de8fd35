"""The GM's actions on Trouble: adding a die, removing one, and rolling it."""

from dataclasses import replace

from engine.actions.access import Actor, require_gm
from engine.actions.outcome import Outcome
from engine.actions.play import rolling
from engine.campaign.settings import Game
from engine.campaign.state import Campaign
from engine.core.dice import Die, Roller, make_pool, remove_die, throw
from engine.smallville.rolls import Roll

_DOING = "change or roll Trouble"


def add_trouble_die(campaign: Campaign, actor: Actor, die: Die) -> Outcome[Die]:
    require_gm(campaign, actor, _DOING, Game.SMALLVILLE)
    return Outcome(replace(campaign, trouble=make_pool((*campaign.trouble, die))), die)


def remove_trouble_die(campaign: Campaign, actor: Actor, die: Die) -> Outcome[Die]:
    require_gm(campaign, actor, _DOING, Game.SMALLVILLE)
    return Outcome(replace(campaign, trouble=remove_die(campaign.trouble, die, "Trouble")), die)


def roll_alone(campaign: Campaign, actor: Actor, roll: Roller) -> Outcome[Roll]:
    """Rolls Trouble's dice by themselves, to set a number for a player to beat."""
    require_gm(campaign, actor, _DOING, Game.SMALLVILLE)
    faces = throw(rolling.get_trouble_dice(campaign), roll)
    return rolling.record_roll(campaign, actor, Roll((), trouble=faces, venue=actor.venue_in(campaign)))
