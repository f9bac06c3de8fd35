"""A roll's text cut into tokens, and the notation of other dice bots that this game refuses.

Cutting refuses nothing, so that half-typed text can be completed.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import takewhile

from engine.core import names
from engine.core.dice import SIZES
from engine.core.refusal import Refusal
from engine.core.traits import Trait


class Sort(Enum):
    TRAIT = auto()
    LABEL = auto()
    AGAINST = auto()
    KEEP = auto()
    DICE = auto()
    NUMBER = auto()
    COMMA = auto()
    PLUS = auto()
    DASH = auto()
    OPEN = auto()
    CLOSE = auto()
    QUOTED = auto()
    WORD = auto()
    OTHER = auto()


@dataclass(frozen=True, slots=True)
class Token:
    sort: Sort
    text: str
    start: int
    trait: Trait | None = None

    @property
    def end(self) -> int:
        return self.start + len(self.text)


_LETTER = r"""[^\s,;、+&()\[\]{}:=`"“”*/\\<>!%^|#~×−–—-]"""
_KEEP = r"(?:k[hl]?|keep ?(?:(?:the )?(?:highest|best|top) ?)?)[0-9]++"
_TOKEN = re.compile(
    rf"""(?P<LABEL>(?:(?<!\S)\#|\#(?!d?[0-9])|(?<=\s)!(?=\s*+[^\s\d!<>=])).*+)
    |(?P<AGAINST>(?:vs|versus)(?![^\W\d])[^\#!]*+
        |(?:v\.?|against|dc|tn|difficulty|target)[\s:]*+(?:[0-9]++|trouble)\s*+(?![^\#!]))
    |(?P<KEEP>{_KEEP.replace(" ", "[ ]")}(?!{_LETTER}))
    |(?P<DICE>[0-9]*+d[0-9]++(?=\.?(?!{_LETTER})|k[hl]?[0-9]))
    |(?P<NUMBER>[0-9]++(?=\.?(?!{_LETTER})))
    |(?P<COMMA>[,;、&\n]|\.(?!\S))|(?P<PLUS>\+)|(?P<DASH>[-−–—])
    |(?P<OPEN>[(\[{{])|(?P<CLOSE>[)\]}}])
    |(?P<QUOTED>["“][^"“”]++["”])
    |(?P<WORD>{_LETTER}++(?:-(?![0-9]*+d(?:4|6|8|10|12)\b){_LETTER}++)*+)
    |[\s:=`]|(?P<OTHER>.)""",
    re.IGNORECASE | re.VERBOSE | re.DOTALL,
)
_ATOM = re.compile(r"[^\W_]++|\S")
_PLAIN = re.compile(r"(?:(?:[0-9]*+d)?(?:4|6|8|10|12)\b|[\s,;+&()\[\]{}])++", re.IGNORECASE)
# These are replaced one for one, so that a token's position is also its position in what was typed.
_UNSEEN = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f-\x9f\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ud800-\udfff\ufeff]"
)
_NARROW = {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F) if wide != 0xFF40}


def tokenize(text: str, traits: Sequence[Trait]) -> Iterator[Token]:
    text = _UNSEEN.sub(" ", text).translate(_NARROW)
    known = _Names(text, traits)
    at = 0
    while found := _TOKEN.match(text, at):
        token = known.at(at)
        if token is None and found.lastgroup:
            named = known.by_key.get(_fold(found[0][1:-1])) if found.lastgroup == "QUOTED" else None
            token = Token(Sort.TRAIT if named else Sort[found.lastgroup], found[0], at, named)
        if token:
            yield token
        at = token.end if token else found.end()


def is_plain(text: str) -> bool:
    """Whether the text is only dice and separators. A Trait with such a name is typed in quotes."""
    return bool(_PLAIN.fullmatch(text))


class _Names:
    """Finds Traits' names in a typed roll, ignoring case and spacing.

    It normalises the text once, and keeps maps between positions in the typed and the normalised text.
    """

    def __init__(self, text: str, traits: Sequence[Trait]) -> None:
        self.by_key = {_fold(trait.name): trait for trait in traits}
        self._lengths: dict[str, list[int]] = {}
        for first, length in sorted({(key[0], len(key)) for key in self.by_key}, reverse=True):
            self._lengths.setdefault(first, []).append(length)
        self._text, self._folded = text, ""
        self._starts: dict[int, int] = {}
        self._ends: dict[int, int] = {}
        for atom in _ATOM.finditer(text if traits else ""):
            self._starts[atom.start()] = len(self._folded)
            self._folded += _fold(atom[0])
            self._ends[len(self._folded)] = atom.end()

    def at(self, start: int) -> Token | None:
        """Finds the longest Trait name that starts at this position and does not end inside a word."""
        place = self._starts.get(start, len(self._folded))
        for length in self._lengths.get(self._folded[place : place + 1], ()):
            end = self._ends.get(place + length)
            if end and (trait := self.by_key.get(self._folded[place : place + length])):
                typed = self._text[start:end]
                return None if is_plain(typed) else Token(Sort.TRAIT, typed, start, trait)
        return None


def _fold(text: str) -> str:
    """Normalises text for matching names, with accents as separate characters.

    That way, normalising each word and joining the results gives the same as normalising the whole name.
    """
    return unicodedata.normalize("NFD", names.key(text))


# Refusing notation from other dice bots that this game has no rule for, rather than skipping it.

OTHER_GAMES = "For other kinds of roll, use /dice."
_NO_MODIFIERS = f"A roll has no modifiers, only its two highest dice. Add a die such as d6. {OTHER_GAMES}"
_NO_SWITCHES = f"Dice here do not explode, reroll, drop or multiply. List each, as in 2d8 d6. {OTHER_GAMES}"
_KEEPS_TWO = "A roll always keeps the two highest of all its dice."
_GERMAN_DIE = re.compile(r"[0-9]*+w(?:4|6|8|10|12|20|100)")
_ODD_DIE = re.compile(
    r"[0-9]*+d(?:[0-9].*|f|)|.*d(?:4|6|8|10|12)(?![0-9]).*|[0-9]++[x.][0-9]*+|x[0-9]*+|(?:k[hl]?|d[hl]|r[ro]?|e)[0-9]++"
    r"|k[hl]",
)
_SWITCHES = frozenset(
    {"keep", "drop", "explode", "exploding", "reroll", "adv", "advantage", "disadvantage", "twice", "times"}
)
_COUNTS = frozenset({"two", "three", "four", "five", "six", "double", "triple", "minus", "or"})
# Other bots' switches that are also short words. They are a label only as part of a longer one.
_LONE_SWITCH = re.compile(
    r"(?:k[hlm]?|d[hlm]|r[aor]?|[ex]|m[ai]|c[fs]|dis|mid(?:dle)?|median|highest|lowest)[0-9]*+"
)
_SUM = re.compile(r"[0-9+]++")


def quote_tokens(*tokens: Token) -> str:
    return f"“{names.shorten(' '.join(token.text for token in tokens))}”"


def check_tokens(tokens: Sequence[Token]) -> None:
    all_numbers = _SUM.fullmatch("".join(token.text for token in tokens))
    summed = all_numbers and all(token.sort is Sort.PLUS for token in tokens[1::2])
    edge = Token(Sort.COMMA, "", -1)
    for before, token, after in zip([edge, *tokens], tokens, [*tokens[1:], edge], strict=False):
        if token.sort is Sort.OTHER:
            raise Refusal(f"{quote_tokens(token)} means nothing in a roll. {_NO_SWITCHES}")
        if token.sort in (Sort.WORD, Sort.QUOTED):
            _check_word(before, token, after)
        elif token.sort is Sort.DASH:
            _check_dash(before, token, after)
        elif token.sort is Sort.NUMBER and not summed:
            _check_number(before, token, after)
    _check_keep(tokens)
    _check_after_bracket(tokens)


def _check_word(before: Token, word: Token, after: Token) -> None:
    key = names.key(word.text)
    if word.sort is Sort.QUOTED and not re.search(r"d[0-9]", key):
        return
    if _GERMAN_DIE.fullmatch(key):
        raise Refusal(f"Words such as {quote_tokens(word)} are not dice. Write them with a d, as in 2d6.")
    if _ODD_DIE.fullmatch(key):
        raise Refusal(f"{quote_tokens(word)} is not a plain die. The dice are {SIZES}. {_NO_SWITCHES}")
    follows_dice = before.sort in (Sort.DICE, Sort.CLOSE)
    is_switch = key in _SWITCHES or (_LONE_SWITCH.fullmatch(key) and after.sort is not Sort.WORD)
    if (is_switch and follows_dice) or (key in _COUNTS and after.sort is Sort.DICE):
        raise Refusal(f"{quote_tokens(word)} would change the dice. {_NO_SWITCHES} Put a label in quotes.")


def _check_dash(before: Token, dash: Token, after: Token) -> None:
    """Refuses a dash unless it joins a name to its die, as in `Rope - d8`."""
    name_first = before.sort in (Sort.WORD, Sort.QUOTED, Sort.TRAIT) and after.sort is Sort.DICE
    die_first = before.sort is Sort.DICE and after.sort in (Sort.WORD, Sort.QUOTED)
    evenly_spaced = (before.end == dash.start) == (dash.end == after.start)
    if not (evenly_spaced and (name_first or die_first)):
        raise Refusal(f"{quote_tokens(dash, after)} would take something away. {_NO_MODIFIERS}")


def _check_number(before: Token, number: Token, after: Token) -> None:
    if before.sort is Sort.PLUS or (after.sort is Sort.PLUS and before.sort is not Sort.WORD):
        raise Refusal(f"“+{names.shorten(number.text)}” looks like a modifier. {_NO_MODIFIERS}")
    if after.sort is Sort.OPEN and after.start == number.end and before.sort is not Sort.WORD:
        raise Refusal(f"{quote_tokens(number)} before a bracket would multiply it. {_NO_SWITCHES}")


def _check_keep(tokens: Sequence[Token]) -> None:
    """Refuses any "keep" but a `kh2` over the whole pool, which is what a roll does anyway."""
    for at, token in enumerate(tokens):
        if token.sort is not Sort.KEEP:
            continue
        two = re.fullmatch(r"k(?!l)[a-z ]*2", token.text.lower())
        attached = at > 1 and tokens[at - 1].end == token.start
        if not two or at != len(tokens) - 1 or (attached and not _is_one_bracket(tokens[:at])):
            raise Refusal(f"{_KEEPS_TWO} Leave out {quote_tokens(token)}. {OTHER_GAMES}")


def _check_after_bracket(tokens: Sequence[Token]) -> None:
    """Refuses words after a bracket of several dice, where other bots put what to do with them."""
    words = list(takewhile(lambda token: token.sort is Sort.WORD, reversed(tokens)))[::-1]
    pool = tokens[: len(tokens) - len(words)]
    if words and sum(token.sort is Sort.DICE for token in pool) > 1 and _is_one_bracket(pool):
        remedy = f"Leave out {quote_tokens(*words)}, or put a # before it if it is a label."
        raise Refusal(f"{_KEEPS_TWO} {remedy} {OTHER_GAMES}")


def _is_one_bracket(tokens: Sequence[Token]) -> bool:
    depth = 0
    for token in tokens[:-1]:
        depth += (token.sort is Sort.OPEN) - (token.sort is Sort.CLOSE)
        if depth < 1:
            return False
    return tokens[-1].sort is Sort.CLOSE
