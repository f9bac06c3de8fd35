"""A Lead as sheet text.

Each line is written plainly and read back. Only if it reads as something else do its parts go in
quotes, so the writer cannot fall out of step with the reader.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import groupby, product

from engine.campaign.lead import Lead, make_blank_value
from engine.campaign.settings import Settings
from engine.core import limits
from engine.core.dice import spell_dice
from engine.core.refusal import Refusal
from engine.core.traits import Kind, Mark, Trait
from engine.signature.points import Side
from engine.smallville.stress import Stress
from engine.text.markup import quoted, undecorated, value
from engine.text.sheet_labels import Field, Heading
from engine.text.sheet_lines import Effects, Item, Note, Place, read_line

_ONE_WORD = re.compile(r"[^\W\d_]+")
_CACHED = limits.LEADS * limits.TRAITS
"""A sheet near its size limit is written out to be measured at every change, so its lines are kept."""
_HEADINGS_AND_POINTS = 400
"""More bytes than all of a sheet's headings, labels and points take."""


def write_sheet(lead: Lead, settings: Settings) -> str:
    blocks = [
        "\n".join(_write_lead_note(note, settings.stresses) for note in lead.notes),
        "\n".join(_write_identity(lead, settings)),
        *_write_sections(lead, settings),
        "\n".join(_write_counters(lead, settings)),
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def most_bytes(lead: Lead) -> int:
    """Gives an upper bound on a sheet's size as text, by quoting every part and reading nothing back."""
    lines = [quoted(lead.name), spell_dice(lead.growth), *map(quoted, lead.notes)]
    lines += (f"{quoted(stress.name)} {stress.die} (stressed out)," for stress in lead.stress)
    for trait in lead.traits:
        lines.append(_join_trait_line(trait, *(part and quoted(part) for part in _list_parts(trait))))
        lines += (f"- Effect: {quoted(effect)}" for effect in trait.effects)
        lines += (f"- {quoted(note)}" for note in trait.notes)
    return _HEADINGS_AND_POINTS + len("\n".join(lines).encode())


def _write_identity(lead: Lead, settings: Settings) -> Iterator[str]:
    yield _write_name_line(lead.name)
    if lead.feature:
        yield f"{Field.TYPE}: feature"
    if lead.depth:
        yield f"{Field.DEPTH}: 2{lead.depth}"
    if settings.signature or lead.side is not Side.HERO or not lead.heroic:
        yield f"{Field.SIDE}: {lead.side}{'' if lead.heroic else ' (not heroic)'}"


def _write_sections(lead: Lead, settings: Settings) -> Iterator[str]:
    for kind, group in groupby(lead.traits, key=lambda trait: trait.kind):
        traits = list(group)
        unplayed = kind is Kind.VALUE and not settings.smallville
        if not (unplayed and all(trait == make_blank_value(trait.name) for trait in traits)):
            yield "\n".join([kind.section, *(_write_trait_lines(each, settings.stresses) for each in traits)])


def _write_counters(lead: Lead, settings: Settings) -> Iterator[str]:
    if lead.stress:
        yield f"{Field.STRESS}: {', '.join(map(_write_stress, lead.stress))}"
    if lead.growth:
        yield f"{Field.GROWTH}: {spell_dice(lead.growth)}"
    allotted = settings.allotment(lead.side)
    for label, points, start, played in (
        (Field.PLOT, lead.plot, settings.plot_points, settings.smallville),
        (Field.WILD, lead.purse.wild, allotted.wild, settings.signature),
        (Field.HEART, lead.purse.heart, allotted.heart, settings.signature),
    ):
        if played or points != start:
            yield f"{label}: {points}"


def _write_stress(stress: Stress) -> str:
    words = stress.name.split()
    plain = len(words) < 4 and all(map(_ONE_WORD.fullmatch, words)) and "stressed" not in stress.name.lower()
    plain = plain and words[-1] not in ("a", "an", "your", "the", "another") and words[0] != "and"
    name = stress.name if plain else quoted(stress.name)
    return f"{name} {stress.die}{' (stressed out)' if stress.out else ''}"


def _write_name_line(name: str) -> str:
    line = f"{Field.NAME}: {name}"
    match _read_back(line, Place(None, ())):
        case [Heading(Field.NAME, rest)] if value(rest) == name:
            return line
    return f"{Field.NAME}: {quoted(name)}"


@lru_cache(maxsize=_CACHED)
def _write_lead_note(note: str, stresses: tuple[str, ...]) -> str:
    return note if _is_note(note, note, Place(None, stresses)) else quoted(note)


@lru_cache(maxsize=_CACHED)
def _write_trait_lines(trait: Trait, stresses: tuple[str, ...]) -> str:
    under = Place(trait.kind, stresses, nested=True)
    lines = [_write_trait_line(trait, Place(trait.kind, stresses))]
    for effect in trait.effects:
        plain = _read_back(f"- Effect: {effect}", under) == [Effects((effect,))]
        lines.append(f"- Effect: {effect if plain else quoted(effect)}")
    lines += (f"- {note if _is_note(f'- {note}', note, under) else quoted(note)}" for note in trait.notes)
    return "\n".join(lines)


def _write_trait_line(trait: Trait, place: Place) -> str:
    expected = [replace(trait, effects=(), notes=(), uses=0, advanced=False, out_of_action=False)]
    for parts in product(*((part, quoted(part)) if part else ("",) for part in _list_parts(trait))):
        line = _join_trait_line(trait, *parts)
        if _read_back(line, place) == expected:
            break
    return line


def _list_parts(trait: Trait) -> tuple[str, str, str]:
    return trait.name, trait.heritage or "", trait.text


def _join_trait_line(trait: Trait, name: str, heritage: str, text: str) -> str:
    down = f"challenged, down {trait.down}" if trait.down else ""
    mark = "" if trait.mark is Mark.NONE else trait.mark
    brackets = "".join(f" ({tag})" for tag in (mark, down, heritage) if tag)
    return f"{name} {trait.rated}{brackets}{text and ': '}{text}"


def _is_note(line: str, note: str, place: Place) -> bool:
    return _read_back(line, place) in ([Note(note)], [Note(note, labelled=True)])


def _read_back(raw: str, place: Place) -> list[Item]:
    try:
        line = undecorated(raw)
        return [] if line.heading else read_line(line, place)
    except Refusal:
        return []
