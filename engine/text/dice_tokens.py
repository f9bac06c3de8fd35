"""A roll's text cut into tokens. Nothing is refused here, so that half-typed text can be completed."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache

from engine.core import names
from engine.core.traits import Trait

LENGTH = 6000
JOINERS = ("and", "plus", "&")
NAME_TOKENS = 12
"""The most tokens that are tried as one name."""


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


@lru_cache(maxsize=4096)
def _fold(text: str) -> str:
    """Normalises text for matching names, with accents as separate characters.

    That way, normalising each word and joining the results gives the same as normalising the whole name.
    """
    return unicodedata.normalize("NFD", names.key(text))
