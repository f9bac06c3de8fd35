"""What a GM wants to know when planning an episode."""

from dataclasses import dataclass

from engine.actions.access import Actor, require_gm
from engine.actions.season.arcs import Arc, build_arc
from engine.actions.season.records import Season, list_past_records
from engine.campaign.lead import Lead
from engine.campaign.map import build_map
from engine.campaign.scene import Did
from engine.campaign.settings import Game
from engine.campaign.state import Campaign, by_id
from engine.core import names
from engine.core.refusal import Refusal
from engine.core.traits import Kind, Trait

PACE = 3
"""How many episodes the rules expect a Lead to take, roughly, for each advance."""


@dataclass(frozen=True, slots=True)
class Wait:
    """How long a Drive has gone unchallenged, or a Lead without an advance.

    `last` is the number of the episode in which that last happened, or None if it never has. `episodes`
    counts the episodes that have ended since.
    """

    last: int | None
    episodes: int


@dataclass(frozen=True, slots=True)
class Spotlight:
    """How much of the story a Lead has had. `rolled_lately` counts rolls in this episode and the last."""

    lead: Lead
    unchallenged: list[tuple[Trait, Wait]]
    rolled_lately: int
    rolled_in_all: int
    advance: Wait


def list_spotlights(season: Season, actor: Actor) -> list[Spotlight]:
    campaign, found = season.campaign, []
    require_gm(campaign, actor, "use /season prep")
    campaign.settings.require(Game.SMALLVILLE)
    if not campaign.cast:
        raise Refusal(f"{campaign.name} has no Leads yet. /lead create and /lead import make them.")
    records = (*list_past_records(campaign), season.episodes[-1])
    for lead in campaign.cast:
        arc = build_arc(season, lead)
        rolls = [0, 0, *(dict(record.times_rolled).get(lead.id, 0) for record in records)]
        gained = max(filter(None, (each.last(Did.GAINED) for each in arc.traits)), default=None)
        advance = _measure_wait(campaign, gained, arc.episodes[0])
        unchallenged = _list_unchallenged(campaign, arc)
        found.append(Spotlight(lead, unchallenged, rolls[-1] - rolls[-3], rolls[-1], advance))
    return found


def list_statements(
    campaign: Campaign, against: tuple[Lead, Trait] | None = None
) -> list[tuple[Lead, Trait]]:
    """Lists the Leads' Drives that have a statement, Values first.

    To go `against` one Lead's Drive, it lists the other Leads', beginning with those of the same name.
    """
    found = [(lead, each) for lead in campaign.cast for each in lead.traits if each.is_drive and each.text]
    found.sort(key=lambda pair: (pair[1].kind is not Kind.VALUE, names.key(pair[1].name)))
    if against is None:
        return found
    others = (pair for pair in found if pair[0].id != against[0].id)
    return sorted(others, key=lambda pair: not names.is_same(pair[1].name, against[1].name))


def group_values(campaign: Campaign) -> dict[str, list[tuple[Lead, Trait]]]:
    values: dict[str, list[tuple[Lead, Trait]]] = {}
    for lead, drive in list_statements(campaign):
        if drive.kind is Kind.VALUE:
            values.setdefault(drive.name, []).append((lead, drive))
    return values


def group_statements(campaign: Campaign) -> dict[str, list[tuple[Lead, Trait]]]:
    """Groups Relationship statements by whom they are about, where two or more Leads have one."""
    views: dict[str, list[tuple[Lead, Trait]]] = {}
    for arrow in build_map(campaign).arrows:
        lead, tie = by_id(campaign.leads, arrow.source.lead), arrow.trait
        if lead and not lead.feature and tie and tie.kind is Kind.RELATIONSHIP and tie.text:
            views.setdefault(arrow.target.name, []).append((lead, tie))
    return {person: each for person, each in views.items() if len({lead.id for lead, _ in each}) > 1}


def _list_unchallenged(campaign: Campaign, arc: Arc) -> list[tuple[Trait, Wait]]:
    """Lists a Lead's Drives, longest unchallenged first, and then largest first."""
    waits = [
        (drive, _measure_wait(campaign, each.last(Did.CHALLENGED), each.moments[0].episode))
        for each in arc.traits
        if (drive := by_id(arc.lead.traits, each.trait.id)) and drive.is_drive and not drive.down
    ]
    return sorted(waits, key=lambda pair: (-pair[1].episodes, pair[1].last or 0, -pair[0].rating))


def _measure_wait(campaign: Campaign, last: int | None, first: int) -> Wait:
    episode = campaign.episode
    latest_ended = episode.number if episode.ended else episode.number - 1
    return Wait(last, max(0, latest_ended - (last or first - 1)))
