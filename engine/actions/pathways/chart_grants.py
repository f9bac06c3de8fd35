"""Reading what a path grants, as in `Duty/Power ×2, any Dist or Gear, wild`."""

import re
from collections.abc import Sequence

from engine.actions.pathways.chart import ASSETS, WILD, Grant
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
