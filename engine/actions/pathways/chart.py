"""A Pathways chart: its stages, their steps on the map and what each path grants, and reading one."""

import re
import tomllib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache
from itertools import pairwise
from typing import Any, TypeVar

from engine.campaign.settings import Settings
from engine.core import limits, names
from engine.core.refusal import Refusal
from engine.core.traits import RESOURCES, Kind

ASSETS = (Kind.DISTINCTION, Kind.HERITAGE, Kind.ABILITY, Kind.GEAR)


@dataclass(frozen=True, slots=True)
class Grant:
    """One improvement that a path gives a Lead. The player takes it in any one of these ways.

    `values` names the Values that may step up.
    `up` lists the kinds of Trait that may step up.
    `new` lists the kinds of Trait that may be added at d4.
    `first` lists the kinds that may be added at d4 only if the Lead has none of that kind.
    """

    values: tuple[str, ...] = ()
    up: tuple[Kind, ...] = ()
    new: tuple[Kind, ...] = ()
    first: tuple[Kind, ...] = ()


WILD = Grant(up=(Kind.RELATIONSHIP, *ASSETS, *RESOURCES))


class ArrowEnd(StrEnum):
    """The kinds of shape that a Pathways arrow may start or end at, as they are written in a chart."""

    MY_SQUARE = "my square"
    MY_CIRCLE = "my circle"
    MY_DIAMOND = "my diamond"
    SQUARE = "square"
    DOUBLE_CIRCLE = "double circle"
    CIRCLE = "circle"
    DIAMOND = "diamond"
    ANY = "any shape"
    NEW_CIRCLE = "new circle"
    NEW_DIAMOND = "new diamond"
    NEW_DOUBLE_CIRCLE = "new double circle"


_NEW_SHAPES = (ArrowEnd.NEW_CIRCLE, ArrowEnd.NEW_DIAMOND, ArrowEnd.NEW_DOUBLE_CIRCLE)


@dataclass(frozen=True, slots=True)
class MapStep:
    sources: tuple[ArrowEnd, ...]
    targets: tuple[ArrowEnd, ...]


@dataclass(frozen=True, slots=True)
class Path:
    name: str
    prompt: str
    grants: tuple[Grant, ...]


@dataclass(frozen=True, slots=True)
class Stage:
    """One row of the Pathways chart, with its paths in column order.

    If `free` is set, a Lead may take any path, and not only one next to their last.
    """

    name: str
    prompt: str
    arrows: tuple[MapStep, ...]
    paths: tuple[Path, ...]
    free: bool = False

    def path(self, name: str) -> Path | None:
        return next((path for path in self.paths if path.name == name), None)


@dataclass(frozen=True, slots=True)
class Chart:
    values: tuple[str, ...]
    stages: tuple[Stage, ...]
    final_value_steps: int

    def open_paths(self, taken: tuple[str, ...]) -> list[Path]:
        """Lists the paths that a Lead may take next, given the names of those `taken` so far.

        They are the path in the same column as the last one and its two neighbours, wrapping around.
        """
        stage = self.stages[len(taken)]
        if not taken or stage.free:
            return list(stage.paths)
        last = [path.name for path in self.stages[len(taken) - 1].paths].index(taken[-1])
        near = {(last + step) % len(stage.paths) for step in (-1, 0, 1)}
        return [path for column, path in enumerate(stage.paths) if column in near]


# Reading what a path grants.


_TIMES = re.compile(r"(.+?)(?: ?[×*]| x) ?([0-9]{1,4})", re.IGNORECASE)
_WAY = re.compile(r"(?:an? )?(new|up|any|first) (.+)", re.IGNORECASE)
_KINDS: dict[str, tuple[Kind, ...]] = {
    **{kind.value: (kind,) for kind in Kind if kind is not Kind.SIGNATURE},
    "dist": (Kind.DISTINCTION,),
    "rel": (Kind.RELATIONSHIP,),
    "resource": RESOURCES,
    "asset": ASSETS,
    "wild": WILD.up,
}


def _read_grants(written: Sequence[str], values: Sequence[str]) -> tuple[Grant, ...]:
    grants: list[Grant] = []
    for text in filter(None, (names.tidy(part) for each in written for part in each.split(","))):
        limits.check_count(len(text), limits.TEXT, "characters in a grant")
        times = _TIMES.fullmatch(text)
        count = limits.check_range(int(times[2]), 1, limits.GRANTS, "The number after ×") if times else 1
        grants += [_read_grant(times[1] if times else text, values)] * count
        limits.check_count(len(grants), limits.GRANTS, "steps in a path")
    return tuple(grants)


def _read_grant(text: str, values: Sequence[str]) -> Grant:
    """Parses one grant, such as `new Dist or Gear`.

    The word "new", "up", "any" or "first" applies to each alternative after it, until the next such word.
    """
    named: list[str] = []
    ways: dict[str, list[Kind]] = {"up": [], "new": [], "first": []}
    way, where = "", f"In “{names.shorten(text)}”"
    for part in map(str.strip, re.split(r"/|\bor\b", text, flags=re.IGNORECASE)):
        if value := names.find_name(values, part):
            named.append(value)
            continue
        if found := _WAY.fullmatch(part):
            way, part = found[1].lower(), found[2]
        kinds = _KINDS.get(names.key(part))
        if kinds is None:
            known = [*values, *(word.capitalize() for word in _KINDS)]
            raise names.make_unknown_error(part, known, f"{where}, there is no Value or kind of Trait")
        is_asset = set(kinds) <= set(ASSETS)
        if is_asset and not way:
            raise Refusal(f"{where}, put new, up, any or first before {part}.")
        if not is_asset and found and way in ("new", "first"):
            raise Refusal(f"{where}, {part} can only step up. A map step makes new ones.")
        for each in ("up",) if not is_asset else ("up", "new") if way == "any" else (way,):
            ways[each] += kinds
    if Kind.DISTINCTION in ways["up"]:
        ways["up"].append(Kind.HERITAGE)
    up, new, first = (tuple(dict.fromkeys(kinds)) for kinds in ways.values())
    return Grant(tuple(dict.fromkeys(named)), up, new, first)


# Reading a Pathways chart from TOML. All of it is checked, and a fault is named by its line or its path.

T = TypeVar("T")
_TYPE_NAMES = {str: "text in quotes", list: "a list", int: "a whole number", bool: "true or false"}
# Closing quotes are optional, so that no match fails and is tried again further on.
_TEXT_OR_COMMENT = re.compile(
    r"""  "{3} (?:[^"\\] | \\[\s\S] | "(?!""))*+ "{0,5}
        | '{3} (?:[^'] | '(?!''))*+ '{0,5}
        | " (?:[^"\\\n] | \\.)*+ "?
        | ' [^'\n]*+ '?
        | \# .*+""",
    re.VERBOSE,
)


class _Fault(Refusal):
    """A refusal whose text already names the place in the chart, so `_locate_faults` adds no other."""


@lru_cache(maxsize=32)
def read_chart(text: str) -> Chart:
    require_chart_size(len(text.encode(errors="replace")))
    _require_simple(text)
    try:
        top = tomllib.loads(text)
    except ValueError as error:
        raise Refusal(f"That chart is not valid TOML: {error}. /pathways chart gives one to copy.") from None
    with _locate_faults():
        _require_keys(top, "values", "final_value_steps", "stage")
        values = tuple(map(names.clean_name, _get_texts(top, "values", list(Settings().values))))
        limits.check_range(len(values), 1, limits.RENAMED, "The number of values")
        _require_distinct(values)
        final = _get(top, "final_value_steps", int, 3)
        limits.check_range(final, 0, limits.GRANTS, "final_value_steps")
        tables = _get_tables(top, "stage", "stage", 1, limits.STAGES)
        stages = {where: _read_stage(table, where, values) for where, table in tables.items()}
        _require_distinct(stage.name for stage in stages.values())
    for (_, last), (where, stage) in pairwise(stages.items()):
        if not stage.free and len(stage.paths) != len(last.paths):
            with _locate_faults(where):
                raise Refusal(f"It needs {len(last.paths)} paths, like the stage before it, or free = true.")
    return Chart(values, tuple(stages.values()), final)


def decode_chart(data: bytes) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise Refusal("I cannot read that chart. Save it as UTF-8 plain text, and attach it again.") from None


def require_chart_size(size: int) -> None:
    limits.check_size(size, limits.CHART_BYTES, "That chart", "Shorten it, and attach it again.")


def _require_simple(text: str) -> None:
    """Refuses TOML that is costly to parse: tomllib takes a gigabyte for a key with thousands of dots."""
    outline = _TEXT_OR_COMMENT.sub(lambda found: "\n" * found[0].count("\n"), text)
    depth = 0
    for number, line in enumerate(outline.split("\n"), 1):
        with _locate_faults(f"line {number}"):
            for key in re.split("[=,]", line):
                limits.check_count(key.count(".") + 1, limits.CHART_DEPTH, "parts in a dotted key")
            for word in re.findall(r"\w+", line):
                limits.check_count(len(word), limits.NAME, "characters in a key or a number")
            for bracket in re.findall(r"[][{}]", line):
                depth += 1 if bracket in "[{" else -1
                limits.check_count(depth, limits.CHART_DEPTH, "brackets inside one another")


def _read_stage(table: dict[str, Any], where: str, values: tuple[str, ...]) -> Stage:
    with _locate_faults(where):
        _require_keys(table, "name", "prompt", "free", "map", "path")
        steps = _get_tables(table, "map", f"{where}, map step", 0, limits.MAP_STEPS)
        listed = _get_tables(table, "path", f"{where}, path", 1, limits.PATHS)
        arrows = tuple(_read_map_step(each, place) for place, each in steps.items())
        paths = tuple(_read_path(each, place, values) for place, each in listed.items())
        _require_distinct(path.name for path in paths)
        return Stage(*_read_heading(table), arrows, paths, _get(table, "free", bool, False))


def _read_path(table: dict[str, Any], where: str, values: tuple[str, ...]) -> Path:
    with _locate_faults(where):
        _require_keys(table, "name", "prompt", "grants")
        written = table.get("grants")
        listed = [written] if isinstance(written, str) else _get_texts(table, "grants")
        return Path(*_read_heading(table), _read_grants(listed, values))


def _read_map_step(table: dict[str, Any], where: str) -> MapStep:
    with _locate_faults(where):
        _require_keys(table, "from", "to")
        sources, targets = _read_ends(_get(table, "from", str)), _read_ends(_get(table, "to", str))
        if wrong := [end for end in sources if end in (ArrowEnd.SQUARE, ArrowEnd.ANY, *_NEW_SHAPES)]:
            raise Refusal(f"An arrow cannot be from “{wrong[0]}”. Use my square, a circle or a diamond.")
        if ArrowEnd.MY_SQUARE in sources and len(sources) > 1:
            raise Refusal("If an arrow is from my square, list no other shape beside it.")
        return MapStep(sources, targets)


def _read_ends(text: str) -> tuple[ArrowEnd, ...]:
    known = {names.key(end): end for end in ArrowEnd}
    words = [word for word in re.split(r",|\bor\b", text, flags=re.IGNORECASE) if word.strip()] or [""]
    for word in words:
        if names.key(word) not in known:
            raise names.make_unknown_error(word, list(ArrowEnd), "There is no shape")
    return tuple(known[names.key(word)] for word in words)


def _read_heading(table: dict[str, Any]) -> tuple[str, str]:
    name, prompt = _get(table, "name", str), _get(table, "prompt", str, "")
    return names.clean_name(name), names.clean_text(prompt, "a prompt")


def _get(table: dict[str, Any], key: str, kind: type[T], default: T | None = None) -> T:
    found = table.get(key, default)
    if found is None:
        raise Refusal(f"The key {key} is missing.")
    if type(found) is not kind:
        raise Refusal(f"The key {key} must be {_TYPE_NAMES[kind]}.")
    return found


def _get_texts(table: dict[str, Any], key: str, default: list[str] | None = None) -> list[str]:
    found = _get(table, key, list, default)
    if not all(isinstance(each, str) for each in found):
        raise Refusal(f"Each of {key} must be {_TYPE_NAMES[str]}.")
    return found


def _get_tables(table: dict[str, Any], key: str, where: str, least: int, most: int) -> dict[str, Any]:
    """Gets a list of tables, each under the words that locate it, such as "stage 1 (Origin)"."""
    found, located = table.get(key, []), {}
    if not isinstance(found, list) or not all(isinstance(each, dict) for each in found):
        raise Refusal(f"The key {key} must be a list of tables, as in the file that /pathways chart gives.")
    if not least <= len(found) <= most:
        raise Refusal(f"It has {len(found) or 'no'} {key} entries. Give it between {least} and {most}.")
    for number, each in enumerate(found, 1):
        title = f" ({names.shorten(each['name'])})" if isinstance(each.get("name"), str) else ""
        located[f"{where} {number}{title}"] = each
    return located


def _require_keys(table: dict[str, Any], *known: str) -> None:
    for key in table:
        if key not in known:
            raise names.make_unknown_error(key, known, "There is no key")


def _require_distinct(listed: Iterable[str]) -> None:
    if twice := names.find_repeat(listed):
        raise Refusal(f"{twice} is there twice.")


@contextmanager
def _locate_faults(where: str = "") -> Iterator[None]:
    try:
        yield
    except _Fault:
        raise
    except Refusal as why:
        at = f" at {where}" if where else ""
        raise _Fault(f"That Pathways chart has a mistake{at}. {why}") from None
