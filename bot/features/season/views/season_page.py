"""The season as one HTML page."""

import base64
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import cache
from typing import TYPE_CHECKING

from markupsafe import Markup

from bot.announcing.formats import describe_deed
from bot.features.season.views import arcs
from bot.features.season.views.episodes import name_episode, name_scene
from bot.ui.colours import pick_colour
from bot.ui.post import File, Post
from bot.ui.text import bold, format_count, make_file_name, plain
from engine.actions.season.arcs import Arc
from engine.actions.season.records import Season, list_contests, list_tag_scenes
from engine.actions.story.scripts import Script, build_scripts, drop_told_deeds
from engine.campaign.lead import Lead
from engine.campaign.scene import OF_CONTESTS, Deed, Did
from engine.campaign.state import EpisodeRecord
from engine.campaign.story import Portrait
from engine.core import limits, names

if TYPE_CHECKING:
    from jinja2 import Template
    from markdown_it import MarkdownIt
    from markdown_it.rules_core import StateCore
    from markdown_it.rules_inline import StateInline

_IN_A_SPEECH = ["blockquote", "emphasis", "escape", "newline", "strikethrough"]
_IN_A_MESSAGE = [*_IN_A_SPEECH, "backticks", "fence", "heading", "list"]
_SPOILER = re.compile(r"\|\|(.+?)\|\|", re.DOTALL)
_TAG = re.compile(
    r"<(?:a?(?P<emoji>:\w+:)[0-9]+|t:(?P<time>-?[0-9]{1,10})(?::(?P<style>[a-zA-Z]))?|(?P<mention>[@#])[!&]?[0-9]+)>"
)
_DAY, _TIME = "%d %B %Y", "%H:%M UTC"
_TIME_STYLES = {"t": _TIME, "T": _TIME, "d": _DAY, "D": _DAY}


def mark_up(text: str, *, is_message: bool = False) -> Markup:
    """Turns a speech into HTML. A message added to the story may have code, headings and lists too."""
    return Markup(_make_parser(is_message).render("\n".join(_mark_quotes(text, is_message))).strip())


def _mark_quotes(text: str, is_message: bool) -> Iterator[str]:
    """Rewrites quotes for the parser. Discord's needs a space, and ends with its line unless it is >>>."""
    quotes_the_rest = was_quoted = False
    for line in text.split("\n"):
        if is_message and line.startswith(">>> "):
            quotes_the_rest, line = True, line.removeprefix(">>> ")
        is_quoted = quotes_the_rest or line.startswith("> ") or (was_quoted and line == ">")
        if was_quoted and not is_quoted:
            yield ""
        line = line[2:] if is_quoted and not quotes_the_rest else line
        line = line.removeprefix("-# ") if is_message else line
        yield ("> " if is_quoted else "") + ("\\" if line.startswith(">") else "") + line
        was_quoted = is_quoted


@cache
def _make_parser(is_message: bool) -> "MarkdownIt":
    # Imported here, so that a bot whose tables never export does not carry it.
    from markdown_it import MarkdownIt

    parser = MarkdownIt("zero", {"html": False, "breaks": True})
    parser.enable(_IN_A_MESSAGE if is_message else _IN_A_SPEECH)
    parser.inline.add_terminator_char("|")
    parser.inline.ruler.push("spoiler", _read_spoiler)
    parser.inline.ruler.push("tag", _read_tag)
    parser.core.ruler.push("restyle", _restyle)
    return parser


def _read_spoiler(state: "StateInline", silent: bool) -> bool:
    if not (found := _SPOILER.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        end, (state.pos, state.posMax) = state.posMax, found.span(1)
        # With a tabindex it can be tapped open, though the page runs no script.
        state.push("spoiler_open", "span", 1).attrs = {"class": "spoiler", "tabindex": 0}
        state.md.inline.tokenize(state)
        state.push("spoiler_close", "span", -1)
        state.posMax = end
    state.pos = found.end()
    return True


def _read_tag(state: "StateInline", silent: bool) -> bool:
    """Reads a server's emoji, a timestamp, or a mention that was stored as a bare id."""
    if not (found := _TAG.match(state.src, state.pos, state.posMax)):
        return False
    if not silent and found["time"]:
        time = datetime.fromtimestamp(0, UTC) + timedelta(seconds=int(found["time"]))
        state.pending += time.strftime(_TIME_STYLES.get(found["style"], f"{_DAY}, {_TIME}"))
    elif not silent:
        state.pending += found["emoji"] or f"{found['mention']}unknown"
    state.pos = found.end()
    return True


def _restyle(state: "StateCore") -> None:
    """Underlines __this__, keeps headings below the page's own, and lets paragraphs run right to left."""
    for block in state.tokens:
        if block.type.startswith("heading"):
            block.tag = "h6"
        if block.type in ("paragraph_open", "heading_open"):
            block.attrSet("dir", "auto")
        for part in block.children or ():
            part.tag = "u" if part.markup == "__" else {"strong": "b", "em": "i"}.get(part.tag, part.tag)


# The season as one HTML page. It holds its own pictures, and Jinja escapes all that users typed.

_MARKUP_BYTES = 120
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
    portraits: Sequence[Portrait] = ()


@dataclass(frozen=True, slots=True)
class Contents:
    """What goes on a season's page. `members` maps the players' and GMs' ids to their names, where known."""

    season: Season
    cast: Sequence[Arc]
    members: Mapping[str, str]
    is_one_episode: bool = False


def render_page(contents: Contents, pictures: Pictures, largest: int) -> Post:
    """Posts the page. While it is over `largest` bytes, it drops the oldest scripts, then the pictures."""
    scripts, abridged = build_scripts(contents.season.campaign), set[int]()
    played = [] if contents.is_one_episode else [record.episode.id for record in contents.season.played]
    weights = {each: weight for each in played if (weight := _weigh(scripts.get(each, Script())))}
    html = _render(contents, pictures, scripts, abridged)
    while len(html) > largest and weights:
        excess = len(html) - largest
        while excess > 0 and weights:
            abridged.add(oldest := next(iter(weights)))
            excess -= weights.pop(oldest)
        html = _render(contents, pictures, scripts, abridged)
    if len(html) > largest:
        pictures = Pictures({})
        html = _render(contents, pictures, scripts, abridged)
    limits.check_size(len(html), largest, "The page", "/episode recap tells each episode instead.")
    return _render_download(contents, html, pictures, len(abridged))


def _weigh(script: Script) -> int:
    """Estimates the bytes that a script takes on the page."""
    return sum(len(passage.text.encode()) + _MARKUP_BYTES for passage in script.passages)


def _render(
    contents: Contents, pictures: Pictures, scripts: Mapping[int, Script], abridged: set[int]
) -> bytes:
    season, cast, members = contents.season, contents.cast, contents.members
    campaign, played = season.campaign, season.played
    figures = [
        (0 if contents.is_one_episode else len(played), "episode"),
        (sum(len(list_contests(record)) for record in played), "Contest"),
        (sum(arc.count(Did.REWROTE) for arc in cast), "rewrite"),
        (sum(arc.count(Did.GAINED) for arc in cast), "advance"),
    ]
    told = [(record, scripts.get(record.episode.id, Script())) for record in played]
    starring, last = {arc.lead.id for arc in cast}, season.episodes[-1].sheets
    parts = _load_template().generate(
        campaign=campaign,
        season=season.number,
        is_one_episode=contents.is_one_episode,
        span=arcs.format_span(tuple(record.episode.number for record in played)),
        gms=names.join([members[gm] for gm in campaign.gms if gm in members]),
        figures=[(f"{number:,}", noun if number == 1 else f"{noun}s") for number, noun in figures if number],
        cast=cast,
        present={lead.id for lead in last if not (lead.feature or lead.retired)},
        features=[each.name for each in last if each.feature and each.id not in starring],
        colours={lead: pick_colour(campaign.colour_order, lead) for lead in campaign.colour_order},
        members=members,
        episodes=[
            (record if record.episode.id in abridged else drop_told_deeds(record, script), script)
            for record, script in told
        ],
        abridged=abridged,
        arrows=() if contents.is_one_episode else season.map.arrows,
        pictures=pictures,
        # A Lead who spoke before having a portrait gets today's. A Feature may have been masked then.
        latest_faces={arc.lead.id: arc.lead.portrait for arc in cast if not arc.lead.feature},
        faces={each.digest: at for at, each in enumerate(pictures.portraits)},
    )
    return b"".join(part.encode() for part in parts)


def _render_download(contents: Contents, html: bytes, pictures: Pictures, abridged: int) -> Post:
    """Makes the post with the season's page attached, and says what had to be left out of it."""
    season, name = contents.season, contents.season.campaign.name
    is_only = season.campaign.episode.season == 1
    which = "season" if is_only else f"season {season.number}"
    what = f"The season of {bold(name)} so far" if is_only else f"Season {season.number} of {bold(name)}"
    missing = [arc.lead.name for arc in contents.cast if arc.traits and arc.lead.id not in pictures.charts]
    if contents.is_one_episode:
        episode = season.episodes[0].episode
        which, what, missing = f"{which} episode {episode.number}", bold(name_episode(episode)), []
    text = f"{what} is attached, as a web page. Download it, and open it in a browser."
    if abridged:
        text += f"\nTo make it fit, I left out the dialogue of {format_count(abridged, 'early episode')}."
        text += " `/season export episode:` gives any episode in full."
    if missing:
        text += f"\nI could not draw how {plain(names.join(missing))} changed. `/season show` tells you."
    return Post(text, files=(File(make_file_name(f"{name} {which}", "html"), html),))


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
        mark_up=mark_up,
        name_scene=name_scene,
        count=format_count,
    )
    return environment.get_template("season.html")
