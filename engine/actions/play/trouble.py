"""The GM's own dealings with Trouble."""

from dataclasses import replace

from engine.actions.access import Actor, require_gm
from engine.actions.outcome import Outcome
from engine.actions.play import rolling
from engine.campaign.settings import Game
from engine.campaign.state import Campaign
from engine.core.dice import Die, Roller, pool_of, throw, without
from engine.smallville.rolls import Roll


def add(campaign: Campaign, actor: Actor, die: Die) -> Outcome[None]:
    _require_watchtower(campaign, actor)
    return Outcome(replace(campaign, trouble=pool_of((*campaign.trouble, die))), None)


def remove(campaign: Campaign, actor: Actor, die: Die) -> Outcome[None]:
    _require_watchtower(campaign, actor)
    return Outcome(replace(campaign, trouble=without(campaign.trouble, die, "Trouble")), None)


def roll_alone(campaign: Campaign, actor: Actor, roll: Roller) -> Outcome[Roll]:
    """Trouble sets a number for a player to beat, so the roll has Trouble's dice and nobody else's."""
    _require_watchtower(campaign, actor)
    return rolling.recorded(campaign, actor, Roll((), trouble=throw(rolling.trouble_dice(campaign), roll)))


def _require_watchtower(campaign: Campaign, actor: Actor) -> None:
    campaign.settings.require(Game.SMALLVILLE)
    require_gm(campaign, actor, "change or roll Trouble")
