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


class Named(Protocol):
    @property
    def name(self) -> str: ...


N = TypeVar("N", bound=Named)


def tidy(text: str) -> str:
    """One line, with single spaces."""
    return " ".join(_UNPRINTABLE.sub("", text).split())


def clean_text(text: str, what: str = "a statement or note") -> str:
    text = tidy(text)
    limits.within(len(text), limits.TEXT, f"characters in {what}")
    return text


def clean_name(text: str) -> str:
    name = tidy(text)
    limits.within(len(name), limits.NAME, "characters in a name")
    if not key(name):
        raise Refusal("A name cannot be blank. Type at least one character.")
    return name


@lru_cache(maxsize=4096)
def key(name: str) -> str:
    """What is left of a name without its case, spacing, apostrophe style and Unicode form."""
    folded = unicodedata.normalize("NFKC", name.translate(_LOOKALIKES)).casefold()
    return _INVISIBLE.sub("", unicodedata.normalize("NFKC", folded))


def same(one: str, other: str) -> bool:
    return key(one) == key(other)


def find(items: Iterable[N], name: str) -> N | None:
    """The item of just that name, as when asking whether a name is taken."""
    wanted = key(name)
    return next((item for item in items if key(item.name) == wanted), None)


def pick(items: Sequence[N], name: str, missing: str) -> N:
    """The item that a typed name means. `missing` begins the refusal, as in "Mara has no Drive"."""
    if found := find(items, name):
        return found
    options = [item.name for item in items]
    return items[options.index(pick_name(options, name, missing))]


def pick_name(options: Sequence[str], name: str, missing: str) -> str:
    found = only_fit(options, name)
    if found is None:
        raise unknown(name, options, missing)
    return found


def only_fit(options: Sequence[str], typed: str) -> str | None:
    """The name meant by all of it, a word of it or a prefix, if any. Two that fit are refused by name."""
    fits = [option for option in options if same(option, typed)][:1]
    if not fits and (wanted := bare(typed)):
        fits = [option for option in options if bare(option) == wanted]
        fits = fits or [option for option in options if any(t.startswith(wanted) for t in _tails(option))]
    if len(fits) > 1:
        raise Refusal(f"“{shortened(typed)}” fits more than one name. Did you mean {listed(fits, 'or')}?")
    return fits[0] if fits else None


def require_whole(typed: str, name: str, doing: str) -> None:
    """For what deletes, where a word that happens to fit must not be enough."""
    if bare(typed) != bare(name):
        raise Refusal(f"To {doing}, give the whole name. Did you mean {name}?")


@lru_cache(maxsize=4096)
def bare(name: str) -> str:
    """A name's key without its accents and punctuation."""
    apart = unicodedata.normalize("NFD", key(name)).translate(_UNACCENTED)
    return unicodedata.normalize("NFC", "".join(c for c in apart if unicodedata.category(c)[0] != "P"))


@lru_cache(maxsize=4096)
def _tails(name: str) -> tuple[str, ...]:
    """The name from each of its words on."""
    return tuple(bare(name[word.start() :]) for word in _WORD.finditer(name))


def unknown(name: str, options: Sequence[str], missing: str) -> Refusal:
    return Refusal(f"{missing} called “{shortened(name)}”. {hint(name, options)}".strip())


def hint(name: str, options: Sequence[str]) -> str:
    """The nearest of the options as a question, or else a list of them."""
    by_key = {key(option): option for option in options}
    wanted = key(name[: limits.NAME])
    near = [found for found in by_key if wanted and wanted in found]
    near = near or difflib.get_close_matches(wanted, _likeliest(wanted, by_key), n=1)
    if near:
        return f"Did you mean {by_key[near[0]]}?"
    return f"Choose from {listed(options, 'or')}." if options else ""


def _likeliest(wanted: str, keys: Iterable[str]) -> list[str]:
    """The few with most pairs of letters in common: difflib is too slow to try on a whole sheet."""
    pairs = _pairs(wanted)
    return heapq.nlargest(
        _COMPARED, keys, key=lambda each: len(pairs & _pairs(each)) / len(pairs | _pairs(each))
    )


def _pairs(text: str) -> set[tuple[str, str]]:
    return set(pairwise(f" {text} "))


def listed(names: Sequence[str], joiner: str = "and") -> str:
    if len(names) > _LISTED:
        names = [*names[:_LISTED], f"{len(names) - _LISTED} more"]
    return f"{', '.join(names[:-1])} {joiner} {names[-1]}" if len(names) > 1 else "".join(names)


def shortened(text: str) -> str:
    """Typed text, short enough to quote back."""
    text = tidy(text)
    return text if len(text) <= limits.NAME else text[: limits.NAME - 1] + "…"


def repeated(names: Iterable[str]) -> str | None:
    """The first name that occurs twice."""
    seen: set[str] = set()
    for name in names:
        if key(name) in seen:
            return name
        seen.add(key(name))
    return None
