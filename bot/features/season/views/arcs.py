"""A Lead's arc over the season, and the GM's sheet for the next episode."""

from dataclasses import replace
from itertools import groupby

from bot.drawing.chart import ChartSymbol, Point, Row, SeasonChart
from bot.features.ids import WriteWedge
from bot.ui.post import Button, Post
from bot.ui.questions import PagedView, paginate
from bot.ui.text import bold, bullets, cut, format_count, lines, plain, quote
from engine.actions.season.arcs import Arc, Rewording, TraitArc, TraitSnapshot
from engine.actions.season.prep import PACE, Spotlight, Wait, group_statements, group_values
from engine.actions.season.records import name_range
from engine.campaign.lead import Lead
from engine.campaign.scene import Did
from engine.campaign.state import Campaign
from engine.core import names
from engine.core.dice import SHUTDOWN, count_steps_to_d12
from engine.core.traits import Kind, Trait, spell_rating

_MOST_ROWS = 40
_LONGEST_ALT = 1024
_MARKS = {
    Did.REWROTE: ChartSymbol.REWRITE,
    Did.CHALLENGED: ChartSymbol.CHALLENGE,
    Did.GAINED: ChartSymbol.ADVANCE,
    Did.STEPPED_BACK: ChartSymbol.STEP_BACK,
    Did.COMPLICATED: ChartSymbol.COMPLICATION,
}


def build_chart(arc: Arc, title: str = "") -> SeasonChart:
    """Builds a Lead's season chart. If not all Traits fit, it keeps those that changed."""
    kept = {each.trait.id for each in sorted(arc.traits, key=lambda each: not each.moved)[:_MOST_ROWS]}
    columns = {number: at for at, number in enumerate(arc.episodes, start=1)}
    rows = tuple(_build_row(each, columns) for each in arc.traits if each.trait.id in kept)
    left_out = len(arc.traits) - len(rows)
    note = f"There is no room for {format_count(left_out, 'more Trait')}." if left_out else ""
    return SeasonChart(title, ("Start", *(f"Ep {number}" for number in arc.episodes)), rows, note)


def write_alt_text(arc: Arc) -> str:
    moves = "; ".join(_list_rating_changes(arc)) or "No rating has changed"
    return cut(f"Chart of {arc.lead.name}'s Traits in {format_span(arc.episodes)}. {moves}.", _LONGEST_ALT)


def format_span(episodes: tuple[int, ...]) -> str:
    return name_range("Episode", episodes[0], episodes[-1])


def count_deeds(arc: Arc) -> str:
    nouns = {
        Did.GAINED: "advance",
        Did.CHALLENGED: "challenge",
        Did.REWROTE: "rewrite",
        Did.STEPPED_BACK: "step-back",
        Did.COMPLICATED: "Complication",
    }
    return names.join([format_count(count, noun) for did, noun in nouns.items() if (count := arc.count(did))])


def render_arc(campaign: Campaign, arc: Arc, page: int = 0) -> Post:
    tally = count_deeds(arc)
    parts = [tally and f"Their story so far has {tally}.", *bullets(map(plain, _list_rating_changes(arc)))]
    for each in (each for each in arc.traits if each.rewordings):
        first = each.rewordings[0].was
        parts += [f"The statement about {bold(each.trait.name)} was {quote(first) if first else 'blank.'}"]
        parts += bullets(map(_describe_rewording, each.rewordings))
    heading = f"### {plain(arc.lead.name)} in {format_span(arc.episodes)}"
    text = lines(heading, lines(*parts) or "No Trait has changed yet.")
    return paginate(text, campaign.id, PagedView.SEASON, arc.lead.id, page)


def _describe_rewording(change: Rewording) -> str:
    how = "Rewritten" if change.rewritten else "Edited on the sheet"
    return f"{how} in Episode {change.episode}: {quote(change.became)}"


def _list_rating_changes(arc: Arc) -> list[str]:
    """Describes each Trait that was gained, lost or given another rating over the season."""
    moves = []
    for each in arc.traits:
        trait, first, last = each.trait, each.moments[0].episode, each.moments[-1].episode
        if last != arc.episodes[-1]:
            moves.append(f"{trait.name} {trait.rated}, gone after Episode {last}")
        elif each.opening is None or first != arc.episodes[0]:
            moves.append(f"{trait.name} {trait.rated}, new in Episode {first}")
        elif each.opening != trait.rating:
            moves.append(f"{trait.name} {spell_rating(trait.kind, each.opening)} → {trait.rated}")
    return moves


def _build_row(arc: TraitArc, columns: dict[int, int]) -> Row:
    kind, first = arc.trait.kind, arc.moments[0]
    is_numbered = kind is Kind.SIGNATURE
    moments = [each for each in arc.moments if (each.trait.kind is Kind.SIGNATURE) == is_numbered]
    ratings = [(columns[each.episode], each.trait.rating, _list_marks(each)) for each in moments]
    if columns[first.episode] == 1 and arc.opening is not None and first in moments:
        ratings.insert(0, (0, arc.opening, ()))
    levels = _assign_levels(kind, {rating for _, rating, _ in ratings})
    labels = {each: spell_rating(kind, each) for each in levels} | ({} if is_numbered else {SHUTDOWN: "shut"})
    points = (Point(column, levels[rating], labels[rating], marks) for column, rating, marks in ratings)
    return Row(kind.section, arc.trait.name, tuple(points))


def _assign_levels(kind: Kind, ratings: set[int]) -> dict[int, int]:
    """Maps each rating to a height on the chart: by die steps, or by rank for Signature's numbers."""
    if kind is Kind.SIGNATURE:
        return {rating: min(at, 5) for at, rating in enumerate(sorted(ratings))}
    return {rating: count_steps_to_d12(min(ratings)) - count_steps_to_d12(rating) for rating in ratings}


def _list_marks(moment: TraitSnapshot) -> tuple[ChartSymbol, ...]:
    done = {deed.did for deed in moment.deeds}
    # A rewrite says that there was a challenge.
    done -= {Did.CHALLENGED} if Did.REWROTE in done else set()
    return tuple(mark for did, mark in _MARKS.items() if did in done)


# /season prep.

_DRIVES_EACH = 3


def render_prep(campaign: Campaign, cast: list[Spotlight], page: int = 0) -> Post:
    views, values = _set_side_by_side(group_statements(campaign)), _set_side_by_side(group_values(campaign))
    rolled = sorted(cast, key=lambda each: (each.rolled_lately, each.rolled_in_all))
    waiting = sorted(cast, key=lambda each: -each.advance.episodes)
    text = lines(
        "### Two views of one person",
        *views or ["No two Leads have a statement about the same person yet."],
        "### Drives that have gone longest without a challenge",
        *bullets(_describe_unchallenged(each) for each in cast if each.unchallenged),
        "### Who has rolled least",
        *bullets(map(_describe_rolls, rolled)),
        "### Who has waited longest to advance",
        f"-# Leads usually advance every {PACE} episodes.",
        *bullets(f"{bold(each.lead.name)} {_describe_wait(each.advance)}" for each in waiting),
        "### Values, side by side" if values else "",
        *values,
    )
    shown = paginate(text, campaign.id, PagedView.PREP, page=page)
    return replace(shown, rows=(*shown.rows, (Button("Write a Wedge", WriteWedge(campaign.id)),)))


def _set_side_by_side(statements: dict[str, list[tuple[Lead, Trait]]]) -> list[str]:
    return [
        lines(
            f"On {bold(subject)}:",
            *bullets(f"{plain(lead.name)} ({drive.rated}): {quote(drive.text)}" for lead, drive in each),
        )
        for subject, each in statements.items()
    ]


def _describe_unchallenged(each: Spotlight) -> str:
    said = []
    for last, alike in groupby(each.unchallenged[:_DRIVES_EACH], lambda pair: pair[1].last):
        drives = plain(names.join([f"{drive.name} {drive.rated}" for drive, _ in alike], "or"))
        said.append(f"has not challenged {drives} {f'since Episode {last}' if last else 'yet'}")
    return f"{bold(each.lead.name)} {', and '.join(said)}."


def _describe_rolls(each: Spotlight) -> str:
    lately = format_count(each.rolled_lately, "roll") if each.rolled_lately else "no rolls"
    in_all = f" ({each.rolled_in_all:,} in all)" if each.rolled_in_all > each.rolled_lately else ""
    return f"{bold(each.lead.name)} has made {lately} in the last two episodes{in_all}."


def _describe_wait(wait: Wait) -> str:
    behind = " **Overdue.**" if wait.episodes >= PACE else ""
    episodes = format_count(wait.episodes, "episode")
    if wait.last is None:
        return f"has not advanced in {episodes}.{behind}" if wait.episodes else "has not advanced yet."
    return f"last advanced in Episode {wait.last}.{behind}"
