"""Names and other typed text: how they are tidied, compared and looked up."""

import difflib
import heapq
import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Protocol, TypeVar

from engine.core import limits
from engine.core.refusal import Refusal

# Controls, lone surrogates and direction overrides: they would break a layout or a database.
_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff]"
)
_INVISIBLE = re.compile(r"[\s\u00ad\u200b-\u200f\u2060\ufe00-\ufe0f]")
_LOOKALIKES = str.maketrans("’‘ʼ`´“”‐‑‒–—", "'''''\"\"-----")
_UNACCENTED = str.maketrans("øłđħı", "oldhi", "".join(map(chr, range(0x300, 0x370))))
_WORD = re.compile(r"[^\s.,/(“\"‐–—-]+")
_LISTED = 12
_COMPARED = 8
_CACHED = 2 * (limits.LEADS * limits.TRAITS + limits.SKETCHED)
"""Room for every Trait's name and its arrow's. A smaller cache would drop each before it is wanted again."""


class Named(Protocol):
    @property
    def name(self) -> str: ...


N = TypeVar("N", bound=Named)


def tidy(text: str) -> str:
    """Collapses text to one line with single spaces, dropping unprintable characters."""
    return " ".join(_UNPRINTABLE.sub("", text).split())


def tidy_paragraphs(text: str) -> str:
    """Tidies each line of a text, and leaves at most one blank line between paragraphs."""
    return re.sub(r"\n{3,}", "\n\n", "\n".join(map(tidy, text.splitlines()))).strip()


def clean_text(text: str, what: str = "a statement or note") -> str:
    text = tidy(text)
    limits.check_length(text, limits.TEXT, f"The text of {what}")
    return text


def clean_name(text: str) -> str:
    name = tidy(text)
    limits.check_length(name, limits.NAME, "That name")
    if not key(name):
        raise Refusal("A name cannot be blank. Type at least one character.")
    return name


@lru_cache(maxsize=_CACHED)
def key(name: str) -> str:
    """Normalises a name for comparing, ignoring case, spacing, apostrophe style and Unicode form."""
    if name.isascii():
        return "".join(name.replace("`", "'").lower().split())
    folded = unicodedata.normalize("NFKC", name.translate(_LOOKALIKES)).casefold()
    return _INVISIBLE.sub("", unicodedata.normalize("NFKC", folded))


def is_same(one: str, other: str) -> bool:
    return key(one) == key(other)


def find(items: Iterable[N], name: str) -> N | None:
    """Finds the item with exactly this name, ignoring case and spacing. A prefix is not enough."""
    wanted = key(name)
    return next((item for item in items if key(item.name) == wanted), None)


def find_name(options: Iterable[str], name: str) -> str | None:
    """Finds the option that is this name, and returns it as it is spelt there."""
    return next((option for option in options if is_same(option, name)), None)


def pick(items: Sequence[N], name: str, missing: str) -> N:
    """Gets the item that a typed name means. `missing` begins the refusal, as in "Mara has no Drive"."""
    if found := find(items, name):
        return found
    options = [item.name for item in items]
    return items[options.index(pick_name(options, name, missing))]


def pick_name(options: Sequence[str], name: str, missing: str) -> str:
    found = match_name(options, name)
    if found is None:
        raise make_unknown_error(name, options, missing)
    return found


def match_name(options: Sequence[str], typed: str) -> str | None:
    """Finds the option that the text matches whole, by a word or by a prefix. Refuses if several do."""
    fits = [option for option in options if is_same(option, typed)][:1]
    if not fits and (wanted := simplify(typed)):
        fits = [option for option in options if simplify(option) == wanted]
        fits = fits or [each for each in options if any(t.startswith(wanted) for t in _list_tails(each))]
    if len(fits) > 1:
        raise Refusal(f"“{shorten(typed)}” fits more than one name. Did you mean {join(fits, 'or')}?")
    return fits[0] if fits else None


def require_whole(typed: str, name: str, doing: str) -> None:
    """Refuses unless the whole name was typed, so that a partial match never deletes anything."""
    if simplify(typed) != simplify(name):
        raise Refusal(f"To {doing}, give the whole name. Did you mean {name}?")


@lru_cache(maxsize=_CACHED)
def simplify(name: str) -> str:
    """Normalises a name as `key` does, and also drops its accents and punctuation."""
    if key(name).isascii() and key(name).isalnum():
        return key(name)
    apart = unicodedata.normalize("NFD", key(name)).translate(_UNACCENTED)
    return unicodedata.normalize("NFC", "".join(c for c in apart if unicodedata.category(c)[0] != "P"))


@lru_cache(maxsize=_CACHED)
def _list_tails(name: str) -> tuple[str, ...]:
    """Lists a name from each of its words onward, simplified: "Mara Voss" gives "maravoss" and "voss"."""
    return tuple(simplify(name[word.start() :]) for word in _WORD.finditer(name))


def make_unknown_error(name: str, options: Sequence[str], missing: str) -> Refusal:
    return Refusal(f"{missing} called “{shorten(name)}”. {suggest(name, options)}".strip())


def suggest(name: str, options: Sequence[str]) -> str:
    """Suggests the nearest option with "Did you mean", or else lists the options."""
    by_key = {key(option): option for option in options}
    wanted = key(name[: limits.NAME])
    near = [found for found in by_key if wanted and wanted in found]
    near = near or difflib.get_close_matches(wanted, _shortlist(wanted, by_key), n=1)
    if near or len(by_key) == 1:
        return f"Did you mean {by_key[near[0]] if near else options[0]}?"
    return f"Choose from {join(options, 'or')}." if options else ""


def find_misspelt(options: Iterable[str], typed: str) -> str | None:
    """Finds the option from which `typed` differs by at most one wrong, missing, extra or swapped letter."""
    # Slips seldom hit the first letter, and real words often differ there: Tower, Power.
    near = (each for each in options if each[:1] == typed[:1] and abs(len(each) - len(typed)) < 2)
    return next((each for each in near if _drop_a_letter(each) & _drop_a_letter(typed)), None)


def _drop_a_letter(word: str) -> set[str]:
    """Lists each spelling of a word with one letter left out, and the word itself."""
    return {word[:at] + word[at + 1 :] for at in range(len(word) + 1)}


def _shortlist(wanted: str, keys: Iterable[str]) -> list[str]:
    """Picks the few names that share most letter pairs with `wanted`: difflib is too slow to try all."""
    pairs = set(pairwise(f" {wanted} "))

    def measure_overlap(name: str) -> float:
        theirs = set(pairwise(f" {name} "))
        return len(pairs & theirs) / len(pairs | theirs)

    return heapq.nlargest(_COMPARED, keys, key=measure_overlap)


def join(names: Sequence[str], joiner: str = "and") -> str:
    if len(names) > _LISTED:
        names = [*names[:_LISTED], f"{len(names) - _LISTED} more"]
    return f"{', '.join(names[:-1])} {joiner} {names[-1]}" if len(names) > 1 else "".join(names)


def shorten(text: str) -> str:
    """Cuts typed text short enough to quote back."""
    text = tidy(text)
    return text if len(text) <= limits.NAME else text[: limits.NAME - 1] + "…"


def find_repeat(names: Iterable[str]) -> str | None:
    """Finds the first name that occurs twice."""
    seen: set[str] = set()
    for name in names:
        if key(name) in seen:
            return name
        seen.add(key(name))
    return None
