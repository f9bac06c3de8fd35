"""Reading a Pathways chart, and what each of its paths grants."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import Any, TypeVar

from engine.actions.pathways.chart import ASSETS, WILD, ArrowEnd, Chart, Grant, MapStep, Path, Stage
from engine.campaign.settings import Settings
from engine.core import limits, names
from engine.core.refusal import Refusal
from engine.core.traits import RESOURCES, Kind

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


def read_grants(written: Sequence[str], values: Sequence[str]) -> tuple[Grant, ...]:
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
    way = ""
    for part in map(str.strip, re.split(r"/|\bor\b", text, flags=re.IGNORECASE)):
        if value := next((each for each in values if names.is_same(each, part)), None):
            named.append(value)
            continue
        if found := _WAY.fullmatch(part):
            way, part = found[1].lower(), found[2]
        kinds = _KINDS.get(names.key(part))
        if kinds is None:
            known = [*values, *(word.capitalize() for word in _KINDS)]
            raise names.make_unknown_error(
                part, known, f"In “{names.shorten(text)}”, there is no Value or kind"
            )
        is_asset = set(kinds) <= set(ASSETS)
        if is_asset and not way:
            raise Refusal(f"In “{names.shorten(text)}”, put new, up, any or first before {part}.")
        if not is_asset and found and way in ("new", "first"):
            raise Refusal(f"In “{names.shorten(text)}”, {part} can only step up. A map step makes new ones.")
        for each in ("up",) if not is_asset else ("up", "new") if way == "any" else (way,):
            ways[each] += kinds
    if Kind.DISTINCTION in ways["up"]:
        ways["up"].append(Kind.HERITAGE)
    up, new, first = (tuple(dict.fromkeys(kinds)) for kinds in ways.values())
    return Grant(tuple(dict.fromkeys(named)), up, new, first)


# Reading a Pathways chart from TOML. All of it is checked, and a fault is named by its line or its path.

T = TypeVar("T")
_TYPE_NAMES = {str: "text in quotes", list: "a list", int: "a whole number", bool: "true or false"}
_NEVER_FIRST = (
    ArrowEnd.SQUARE,
    ArrowEnd.ANY,
    ArrowEnd.NEW_CIRCLE,
    ArrowEnd.NEW_DIAMOND,
    ArrowEnd.NEW_DOUBLE_CIRCLE,
)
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
    with _locate_faults("the top"):
        _require_keys(top, "values", "final_value_steps", "stage")
        values = tuple(map(names.clean_name, _get_texts(top, "values", list(Settings().values))))
        limits.check_range(len(values), 1, limits.RENAMED, "The number of values")
        _require_distinct(values)
        final = limits.check_range(
            _get(top, "final_value_steps", int, 3), 0, limits.GRANTS, "final_value_steps"
        )
        tables = _get_tables(top, "stage", 1, limits.STAGES)
        stages = tuple(
            _read_stage(table, f"stage {at}{_format_title(table)}", values) for at, table in tables
        )
        _require_distinct(tuple(stage.name for stage in stages))
    for at, stage in enumerate(stages[1:], 2):
        if not stage.free and len(stage.paths) != (columns := len(stages[at - 2].paths)):
            with _locate_faults(f"stage {at} ({stage.name})"):
                raise Refusal(f"It needs {columns} paths, as the stage before it has, or else free = true.")
    return Chart(values, stages, final)


def decode_chart(data: bytes) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise Refusal(
            "That chart is not UTF-8 text. Save it as UTF-8 plain text, and attach it again."
        ) from None


def require_chart_size(size: int) -> None:
    limits.check_count(size, limits.CHART_BYTES, "bytes (32 KiB) in a chart", "Shorten it.")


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
        steps, listed = (
            _get_tables(table, "map", 0, limits.MAP_STEPS),
            _get_tables(table, "path", 1, limits.PATHS),
        )
        arrows = tuple(_read_map_step(each, f"{where}, map step {at}") for at, each in steps)
        paths = tuple(
            _read_path(each, f"{where}, path {at}{_format_title(each)}", values) for at, each in listed
        )
        _require_distinct(tuple(path.name for path in paths))
        return Stage(*_read_heading(table), arrows, paths, _get(table, "free", bool, False))


def _read_path(table: dict[str, Any], where: str, values: tuple[str, ...]) -> Path:
    with _locate_faults(where):
        _require_keys(table, "name", "prompt", "grants")
        written = table.get("grants")
        listed = [written] if isinstance(written, str) else _get_texts(table, "grants")
        return Path(*_read_heading(table), read_grants(listed, values))


def _read_map_step(table: dict[str, Any], where: str) -> MapStep:
    with _locate_faults(where):
        _require_keys(table, "from", "to")
        sources, targets = _read_ends(_get(table, "from", str)), _read_ends(_get(table, "to", str))
        if wrong := [end for end in sources if end in _NEVER_FIRST]:
            raise Refusal(f"An arrow cannot be from “{wrong[0]}”. Use my square, a circle or a diamond.")
        if ArrowEnd.MY_SQUARE in sources and len(sources) > 1:
            raise Refusal("An arrow from my square can be from nothing else.")
        return MapStep(sources, targets)


def _read_ends(text: str) -> tuple[ArrowEnd, ...]:
    known = {names.key(end): end for end in ArrowEnd}
    words = [word for word in re.split(r",|\bor\b", text, flags=re.IGNORECASE) if word.strip()] or [""]
    for word in words:
        if names.key(word) not in known:
            raise names.make_unknown_error(word, list(ArrowEnd), "There is no shape")
    return tuple(known[names.key(word)] for word in words)


def _read_heading(table: dict[str, Any]) -> tuple[str, str]:
    return names.clean_name(_get(table, "name", str)), names.clean_text(
        _get(table, "prompt", str, ""), "a prompt"
    )


def _format_title(table: dict[str, Any]) -> str:
    return f" ({names.shorten(table['name'])})" if isinstance(table.get("name"), str) else ""


def _get(table: dict[str, Any], key: str, kind: type[T], default: T | None = None) -> T:
    found = table.get(key, default)
    if found is None:
        raise Refusal(f"It lacks {key}.")
    if type(found) is not kind:
        raise Refusal(f"The key {key} must be {_TYPE_NAMES[kind]}.")
    return found


def _get_texts(table: dict[str, Any], key: str, default: list[str] | None = None) -> list[str]:
    found = _get(table, key, list, default)
    if not all(isinstance(each, str) for each in found):
        raise Refusal(f"Each of {key} must be {_TYPE_NAMES[str]}.")
    return found


def _get_tables(table: dict[str, Any], key: str, least: int, most: int) -> list[tuple[int, dict[str, Any]]]:
    found = table.get(key, [])
    if not isinstance(found, list) or not all(isinstance(each, dict) for each in found):
        raise Refusal(f"The key {key} must be a list of tables, as in the file that /pathways chart gives.")
    limits.check_range(len(found), least, most, f"The number of {key} entries")
    return list(enumerate(found, 1))


def _require_keys(table: dict[str, Any], *known: str) -> None:
    for key in table:
        if key not in known:
            raise names.make_unknown_error(key, known, "There is no key")


def _require_distinct(listed: tuple[str, ...]) -> None:
    if twice := names.find_repeat(listed):
        raise Refusal(f"{twice} is there twice.")


@contextmanager
def _locate_faults(where: str) -> Iterator[None]:
    try:
        yield
    except _Fault:
        raise
    except Refusal as why:
        raise _Fault(f"That chart has a fault at {where}. {why}") from None
