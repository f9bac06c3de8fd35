"""What a GM wants to know when planning an episode."""

from dataclasses import dataclass

from engine.actions.access import Actor, require_gm
from engine.actions.season.arcs import Arc, arc_of
from engine.actions.season.records import Season
from engine.campaign.lead import Lead
from engine.campaign.map import map_of
from engine.campaign.scene import Did
from engine.campaign.settings import Game
from engine.campaign.state import Campaign, by_id
from engine.core.refusal import Refusal
from engine.core.traits import Kind, Trait

PACE = 3
"""The source expects a Lead to advance about once in this many episodes."""


@dataclass(frozen=True, slots=True)
class Wait:
    """`last` is the episode in which it last happened, if it has. `episodes` have ended without it since."""

    last: int | None
    episodes: int


@dataclass(frozen=True, slots=True)
class Rolled:
    """`lately` is in this episode and the one before."""

    lead: Lead
    lately: int
    in_all: int


@dataclass(frozen=True, slots=True)
class Prep:
    """Each list begins with whoever, or whatever, most needs the GM's attention."""

    views: dict[str, list[tuple[Lead, Trait]]]
    unchallenged: list[tuple[Lead, list[tuple[Trait, Wait]]]]
    rolled: list[Rolled]
    advances: list[tuple[Lead, Wait]]


def prep(season: Season, actor: Actor) -> Prep:
    campaign = season.campaign
    require_gm(campaign, actor, "use /season prep")
    campaign.settings.require(Game.SMALLVILLE)
    if not campaign.cast:
        raise Refusal(f"{campaign.name} has no Leads yet. /lead create and /lead import make them.")
    arcs = [arc_of(season, lead) for lead in campaign.cast]
    advances = [(arc.lead, _since_advancing(campaign, arc)) for arc in arcs]
    return Prep(
        _views(campaign),
        [(arc.lead, _unchallenged(campaign, arc)) for arc in arcs],
        sorted(
            (_rolled(season, lead) for lead in campaign.cast), key=lambda each: (each.lately, each.in_all)
        ),
        sorted(advances, key=lambda pair: -pair[1].episodes),
    )


def _views(campaign: Campaign) -> dict[str, list[tuple[Lead, Trait]]]:
    """Each person about whom two or more Leads have a statement."""
    views: dict[str, list[tuple[Lead, Trait]]] = {}
    for arrow in map_of(campaign).arrows:
        lead, tie = by_id(campaign.leads, arrow.source.lead), arrow.trait
        if lead and not lead.feature and tie and tie.kind is Kind.RELATIONSHIP and tie.text:
            views.setdefault(arrow.target.name, []).append((lead, tie))
    return {person: each for person, each in views.items() if len({lead.id for lead, _ in each}) > 1}


def _unchallenged(campaign: Campaign, arc: Arc) -> list[tuple[Trait, Wait]]:
    """A Lead's Drives, longest unchallenged first, and then largest first."""
    waits = [
        (drive, _wait(campaign, each.last(Did.CHALLENGED), each.moments[0].episode))
        for each in arc.traits
        if (drive := by_id(arc.lead.traits, each.trait.id)) and drive.is_drive and not drive.down
    ]
    return sorted(waits, key=lambda pair: (-pair[1].episodes, pair[1].last or 0, -pair[0].rating))


def _since_advancing(campaign: Campaign, arc: Arc) -> Wait:
    last = max(filter(None, (each.last(Did.GAINED) for each in arc.traits)), default=None)
    return _wait(campaign, last, arc.episodes[0])


def _wait(campaign: Campaign, last: int | None, first: int) -> Wait:
    episode = campaign.episode
    latest_ended = episode.number if episode.ended else episode.number - 1
    return Wait(last, max(0, latest_ended - (last or first - 1)))


def _rolled(season: Season, lead: Lead) -> Rolled:
    totals = [0, 0, *(dict(record.times_rolled).get(lead.id, 0) for record in season.episodes)]
    return Rolled(lead, totals[-1] - totals[-3], totals[-1])
