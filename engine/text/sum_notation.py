"""The notation of /dice, which is the one that other dice bots have taught: 4d6kh3 + 2 # strength."""

import re
import unicodedata
from dataclasses import replace

from engine.core import limits, names
from engine.core.refusal import Refusal
from engine.core.sums import FATE_SIDES, DiceGroup, Sum

MOST_SIDES = 1000
_LENGTH = 1000
_LABEL = re.compile(r"#|(?<=\s)!(?=\s*[^\W\d]{2})")
_DASHES = str.maketrans({"−": "-", "–": "-", "—": "-", "≥": ">=", "≤": "<=", "`": ""})
_TERM = re.compile(
    r"(?P<gap>[ ,;]*+)(?P<sign>[-+])? ?(?:(?P<count>[0-9]*+)d(?P<sides>[0-9]++|%|f)|(?P<number>[0-9]++))"
)
_SWITCH = re.compile(
    r""" \ ?(?:(?P<advantage>adv(?:antage)?|dis(?:adv(?:antage)?)?)\b
    |(?P<keep>keep|k|drop|d(?=[hl]))\ ?(?P<end>highest|lowest|h|l)?(?:\ ?(?P<kept>[0-9]++)(?!d))?
    |(?P<explode>!|e(?:(?P<from>>=?|<=?)?(?P<face>[0-9]++))?)
    |(?P<compare>>=?|<=?|=)\ ?(?P<target>[0-9]++))""",
    re.VERBOSE,
)
_BRACKETED = re.compile(
    r"[(\[{] ?(?P<dice>[^()\[\]{}]*?) ?[)\]}] ?"
    r"(?:(?P<keep>keep|k) ?(?P<end>highest|lowest|h|l)? ?(?P<kept>[0-9]++)?)?"
    r"(?P<modifiers>(?: ?[-+] ?[0-9]++)*+)"
)
_BIG_DIE = re.compile(r"d(?:20|100|%)(?![0-9])")
_NO_NAMES = re.compile(r"(?:[^a-z]|keep|drop|highest|lowest|advantage|adv|dis|[defhkl])*+")
_EXAMPLES = "Try 1d20+5, 4d6kh3, 3d6! or 5d10>=7, with any label after a #."


def is_sum(text: str) -> bool:
    """Whether text typed in /roll is meant for /dice: it has a d20 or a d100, and names no Trait."""
    dice, _ = _split_label(text)
    return bool(_BIG_DIE.search(dice) and _NO_NAMES.fullmatch(dice))


def read_sums(text: str, label: str | None = None) -> list[Sum]:
    """Parses one or more /dice rolls separated by semicolons. They share one label."""
    limits.check_count(len(text), _LENGTH, "characters in a roll")
    dice, trailing = _split_label(text)
    parts = [part.strip() for part in dice.split(";") if part.strip()] or [dice]
    sums = [read_sum(f"{part}#{trailing}", label) for part in parts]
    count = sum(group.count for each in sums for group in each.groups)
    limits.check_count(count, limits.DICE, "dice in a roll")
    return sums


def read_sum(text: str, label: str | None = None) -> Sum:
    """Parses one /dice roll. If the text ends with a label of its own, `label` is put before it."""
    limits.check_count(len(text), _LENGTH, "characters in a roll")
    dice, trailing = _split_label(text)
    if bracketed := _BRACKETED.fullmatch(dice):
        dice_sum = read_sum(f"{bracketed['dice']}{bracketed['modifiers']}#{trailing}", label)
        return _keep_from_bracket(dice_sum, bracketed) if bracketed["keep"] else dice_sum
    groups: list[DiceGroup] = []
    modifiers: list[int] = []
    at, keep, highest = 0, None, True
    while term := _TERM.match(dice, at):
        if at and not term["sign"] and not (term["gap"] and term["sides"]):
            break
        sign = -1 if term["sign"] == "-" else 1
        if term["number"]:
            modifiers.append(sign * limits.check_range(int(term["number"]), 0, limits.POINTS, "A modifier"))
        else:
            groups.append(_read_group(term, sign))
        at = term.end()
        while groups and (switch := _SWITCH.match(dice, at)) and (term["sides"] or switch["advantage"]):
            if _keeps_across(groups, switch) and switch.end() == len(dice):
                keep, highest = int(switch["kept"] or 1), not (switch["end"] or "").startswith("l")
            else:
                groups[-1] = _apply_switch(groups[-1], switch)
            at = switch.end()
    _check(groups, dice[at:].strip(" ,;."))
    words = ": ".join(filter(None, map(names.tidy, (label or "", trailing))))
    return Sum(tuple(groups), tuple(modifiers), names.clean_text(words, "a label"), keep, highest)


def _keep_from_bracket(dice_sum: Sum, bracketed: re.Match[str]) -> Sum:
    kept, count = int(bracketed["kept"] or 1), sum(group.count for group in dice_sum.groups)
    if dice_sum.keep or not 0 < kept <= count or any(group.sign < 0 for group in dice_sum.groups):
        raise Refusal(f"({names.shorten(bracketed['dice'])}) cannot keep {kept:,} of its dice.")
    return replace(dice_sum, keep=kept, highest=not (bracketed["end"] or "").startswith("l"))


def _split_label(text: str) -> tuple[str, str]:
    """Splits a typed roll into its dice, in lower case with single spaces, and its label."""
    dice, *label = _LABEL.split(text, maxsplit=1)
    return names.tidy(unicodedata.normalize("NFKC", dice).translate(_DASHES)).lower(), "".join(label)


def _read_group(term: re.Match[str], sign: int) -> DiceGroup:
    count, fate = int(term["count"] or 1), term["sides"] == "f"
    sides = FATE_SIDES if fate else 100 if term["sides"] == "%" else int(term["sides"])
    if not count:
        raise Refusal("That rolls no dice. Roll at least one.")
    if not 0 < sides <= MOST_SIDES:
        raise Refusal(f"A die needs sides: from 1 to {MOST_SIDES:,} of them.")
    return DiceGroup(f"{count}d{'F' if fate else sides}", count, sides, sign, fate)


def _keeps_across(groups: list[DiceGroup], switch: re.Match[str]) -> bool:
    """Whether a keep such as `k2` applies to all the groups of dice, as in `1d6+1d8+1d12 k2`.

    It does if a space comes before it, and it keeps at least as many dice as the last group has. Otherwise it
    applies only to the last group.
    """
    kept = int(switch["kept"] or 1)
    spans_groups = groups[-1].count <= kept < sum(group.count for group in groups)
    return switch[0].startswith(" k") and spans_groups and all(group.sign > 0 for group in groups)


def _apply_switch(group: DiceGroup, switch: re.Match[str]) -> DiceGroup:
    word = switch[0].strip()
    before, group = group, replace(group, typed=f"{group.typed}{switch[0]}")
    if switch["advantage"] and group.count == 1 and group.keep is None:
        return replace(group, count=2, keep=1, highest=word.startswith("adv"))
    if switch["keep"] and group.keep is None:
        drops, number = switch["keep"].startswith("d"), int(switch["kept"] or 1)
        if not 0 < number <= (group.count - 1 if drops else group.count):
            raise Refusal(f"{before.typed} cannot {'drop' if drops else 'keep'} {number:,} of its dice.")
        highest = switch["end"].startswith("h") if switch["end"] else not drops
        return replace(group, keep=number, drops=drops, highest=highest)
    if switch["explode"] and group.explode is None and not group.fate:
        faces = _list_matching_faces(switch["from"] or "=", int(switch["face"] or group.sides), group.sides)
        if len(faces) == group.sides:
            raise Refusal(f"{group.typed} explodes on every face, so it would never end.")
        return replace(group, explode=faces)
    if switch["compare"] and group.succeed is None and not group.fate:
        faces = _list_matching_faces(switch["compare"], int(switch["target"]), group.sides)
        return replace(group, succeed=faces)
    raise Refusal(f"“{names.shorten(word)}” does not go with {before.typed}. {_EXAMPLES}")


def _list_matching_faces(compare: str, number: int, sides: int) -> range:
    lowest = {">": number + 1, ">=": number, "=": number}.get(compare, 1)
    highest = {"<": number - 1, "<=": number, "=": number}.get(compare, sides)
    return range(max(1, lowest), min(sides, highest) + 1)


def _check(groups: list[DiceGroup], unread: str) -> None:
    if unread in ("+", "-"):
        raise Refusal(f"There is nothing after the {unread}. Add a number or dice, or leave it out.")
    if unread:
        raise Refusal(f"I cannot read “{names.shorten(unread)}” as dice. {_EXAMPLES}")
    if not groups:
        raise Refusal(f"There are no dice in that roll. {_EXAMPLES}")
    limits.check_count(sum(group.count for group in groups), limits.DICE, "dice in a roll")
    if len({group.succeed is None for group in groups}) > 1:
        raise Refusal("A roll adds up its faces or counts Successes. Give all its dice a target, or none.")
