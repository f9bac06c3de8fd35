"""The season as one HTML page. It holds its own pictures, and Jinja escapes all that users typed."""

import base64
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from bot.features.season.views import arcs
from bot.features.season.views.deeds import describe_deed
from bot.ui.post import File, Post
from bot.ui.text import bold, format_count, lines, make_file_name
from engine.actions.season.arcs import Arc
from engine.actions.season.records import Season, list_contests, list_tag_scenes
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
    """The page's pictures, with `charts` keyed by the Lead's id. Whatever could not be drawn is missing."""

    charts: Mapping[int, Picture]
    map: Picture | None = None


def render_page(season: Season, cast: Sequence[Arc], pictures: Pictures, members: Mapping[str, str]) -> bytes:
    """Writes the season's HTML page. `members` has the names of the players and GMs, where known."""
    campaign, played = season.campaign, season.played
    contests = sum(len(list_contests(record)) for record in played)
    figures = [
        (len(played), "episode"),
        (contests, "Contest"),
        (sum(arc.count(Did.REWROTE) for arc in cast), "rewrite"),
        (sum(arc.count(Did.GAINED) for arc in cast), "advance"),
    ]
    return (
        _load_template()
        .render(
            campaign=campaign,
            span=arcs.format_span(tuple(record.episode.number for record in played)),
            gms=names.join([members[gm] for gm in campaign.gms if gm in members]),
            figures=[format_count(*figure).split(" ") for figure in figures if figure[0]],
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


def render_download(season: Season, page: bytes, missing: int) -> Post:
    """Makes the post that carries the page. `missing` counts the Leads who have no picture."""
    name = season.campaign.name
    text = lines(
        f"The season of {bold(name)} so far, as one page. Download it, and open it in a browser.",
        f"{format_count(missing, 'Lead')} could not be given a picture. `/season show` draws one."
        if missing
        else "",
    )
    return Post(text, files=(File(make_file_name(f"{name} season", "html"), page),))


def _describe_contest(lead: Lead, deed: Deed) -> str:
    return {
        Did.WON: f"{lead.name} won against {deed.opponent}",
        Did.LOST: f"{deed.opponent} won against {lead.name}",
        Did.GAVE_IN: f"{lead.name} gave in to {deed.opponent}",
        Did.HALTED: f"{lead.name} and {deed.opponent} were halted",
    }[deed.did]


def _list_deeds_in_play(record: EpisodeRecord) -> list[tuple[Lead, list[Deed]]]:
    each = ((lead, [deed for deed in lead.deeds if deed.did in _IN_PLAY]) for lead in record.sheets)
    return [(lead, deeds) for lead, deeds in each if deeds]


def _list_tag_scene_deeds(lead: Lead) -> list[Deed]:
    return [deed for deed in lead.deeds if deed.did not in _IN_PLAY | OF_CONTESTS]


@cache
def _load_template() -> "Template":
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
        contests_in=list_contests,
        tag_scenes_in=list_tag_scenes,
        in_play=_list_deeds_in_play,
        in_tag_scene=_list_tag_scene_deeds,
        outcome=_describe_contest,
        deed_text=describe_deed,
        tally=arcs.count_deeds,
    )
    return environment.get_template("season.html")
