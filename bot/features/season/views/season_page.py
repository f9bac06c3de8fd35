"""The season as one HTML page. It holds its own pictures, and Jinja escapes all that users typed."""

import base64
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from bot.features.season.views import arcs
from bot.features.season.views.deeds import deed_text
from bot.ui.post import File, Post
from bot.ui.text import bold, counted, file_name, lines
from engine.actions.season.arcs import Arc
from engine.actions.season.records import Season, contests_in, tag_scenes_in
from engine.campaign.lead import Lead
from engine.campaign.scene import OF_CONTESTS, Deed, Did
from engine.campaign.state import EpisodeRecord
from engine.core import names

if TYPE_CHECKING:
    from jinja2 import Template

_COLOURS = 8
"""The template has this many, which the Leads take in turn, as on the map."""
_IN_PLAY = {Did.CHALLENGED, Did.COMPLICATED, Did.BOUGHT_EFFECT}


@dataclass(frozen=True, slots=True)
class Picture:
    png: bytes
    alt: str

    @property
    def source(self) -> str:
        return f"data:image/png;base64,{base64.b64encode(self.png).decode()}"


@dataclass(frozen=True, slots=True)
class Pictures:
    """`charts` are by the Lead's id. What could not be drawn is missing."""

    charts: Mapping[int, Picture]
    map: Picture | None = None


def page(season: Season, cast: Sequence[Arc], pictures: Pictures, members: Mapping[str, str]) -> bytes:
    """`members` has the names of the players and GMs, where Discord gave them."""
    campaign, played = season.campaign, season.played
    contests = sum(len(contests_in(record)) for record in played)
    figures = [
        (len(played), "episode"),
        (contests, "Contest"),
        (sum(arc.count(Did.REWROTE) for arc in cast), "rewrite"),
        (sum(arc.count(Did.GAINED) for arc in cast), "advance"),
    ]
    return (
        _template()
        .render(
            campaign=campaign,
            span=arcs.span(tuple(record.episode.number for record in played)),
            gms=names.listed([members[gm] for gm in campaign.gms if gm in members]),
            figures=[counted(*figure).split(" ") for figure in figures if figure[0]],
            cast=cast,
            present={lead.id for lead in campaign.leads},
            features=[lead.name for lead in campaign.leads if lead.feature],
            colours={arc.lead.id: at % _COLOURS for at, arc in enumerate(cast)},
            members=members,
            episodes=played,
            arrows=season.map.arrows,
            pictures=pictures,
        )
        .encode()
    )


def sent(season: Season, page: bytes, missing: int) -> Post:
    """`missing` counts the Leads who have no picture."""
    name = season.campaign.name
    text = lines(
        f"The season of {bold(name)} so far, as one page. Download it, and open it in a browser.",
        f"{counted(missing, 'Lead')} could not be given a picture. `/season show` draws one."
        if missing
        else "",
    )
    return Post(text, files=(File(file_name(f"{name} season", "html"), page),))


def _outcome(lead: Lead, deed: Deed) -> str:
    return {
        Did.WON: f"{lead.name} won against {deed.opponent}",
        Did.LOST: f"{deed.opponent} won against {lead.name}",
        Did.GAVE_IN: f"{lead.name} gave in to {deed.opponent}",
        Did.HALTED: f"{lead.name} and {deed.opponent} were halted",
    }[deed.did]


def _in_play(record: EpisodeRecord) -> list[tuple[Lead, list[Deed]]]:
    each = ((lead, [deed for deed in lead.deeds if deed.did in _IN_PLAY]) for lead in record.sheets)
    return [(lead, deeds) for lead, deeds in each if deeds]


def _in_tag_scene(lead: Lead) -> list[Deed]:
    return [deed for deed in lead.deeds if deed.did not in _IN_PLAY | OF_CONTESTS]


@cache
def _template() -> "Template":
    # Imported here, so that a bot whose tables never export does not carry it.
    from jinja2 import Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=PackageLoader("bot.features.season.views"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(
        Did=Did,
        contests_in=contests_in,
        tag_scenes_in=tag_scenes_in,
        in_play=_in_play,
        in_tag_scene=_in_tag_scene,
        outcome=_outcome,
        deed_text=deed_text,
        tally=arcs.tally,
    )
    return environment.get_template("season.html")
