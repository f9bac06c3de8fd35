"""Near misses, found cheaply enough to try on every line of a sheet."""

from collections.abc import Iterable

from engine.core import limits


class Spellings:
    """A set of known words, in which to look up a word with one wrong, missing, extra or swapped letter."""

    def __init__(self, words: Iterable[str]) -> None:
        self._by_slip = {slip: word for word in words for slip in _list_slips(word)}

    def meant(self, typed: str) -> str | None:
        if len(typed) > limits.NAME:
            return None
        found = (self._by_slip.get(slip) for slip in _list_slips(typed))
        # Slips seldom hit the first letter, and real words often differ there: Tower, Power.
        return next((word for word in found if word and word[:1] == typed[:1]), None)


def _list_slips(word: str) -> list[str]:
    """Lists a word, and each spelling of it with one letter left out."""
    return [word, *(word[:at] + word[at + 1 :] for at in range(len(word)))]
