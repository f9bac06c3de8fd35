"""A Drive written as its statement and a die, as in `I have a DUTY to the night shift d10`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from engine.core import limits, names
from engine.core.refusal import Refusal
from engine.core.traits import Kind, Trait
from engine.text.markup import shown, value
from engine.text.ratings import DIE, SEPARATORS, dice_in
from engine.text.trait_line import read_trait

_KIND_FIRST = re.compile(r"(?P<kind>relationship|value):? \(?(?=d ?[0-9])", re.IGNORECASE)
_AFTER_DIE = re.compile(r"[)\]]?((?: ?\([^()]*+\))*+)\.?")
_WORD = re.compile(r"[^\W_]+(?:['’-](?![sS]\b)[^\W_]+)*")
_PARTICLE = re.compile(r"an?|and|the|of|in|at|from|van|von|de[lnr]?|d[aiu]|l[ae]|el|al|bin|s")
_OF_A_SENTENCE = re.compile(r"\b(?:i|me|is|are|was|has|will|would|must|never|always)\b", re.IGNORECASE)
_NO_NAME = re.compile(
    r"(?i)i|my|me|an?|the|we|he|she|they|it|you|no|nobody|if|when|there|mr|mrs|ms|dr|doctor|old|deputy|sheriff"
)
_CAPITALISED = re.compile(r"[^ ,;:!?\"“”()]+")


@dataclass(frozen=True, slots=True)
class Sentence:
    """A Drive that was written as just a statement and a die. `trait` is complete except for its name."""

    trait: Trait


def labelled_sentence(text: str) -> Sentence | Trait | None:
    """Parses a Drive whose kind comes first, as in `Relationship D6: Abel owes me an explanation.`"""
    found = _KIND_FIRST.match(text)
    sentence = found and rated_sentence(text[found.end() :], Kind(found["kind"].lower()))
    if not sentence or not is_sentence(sentence.trait.text):
        return sentence and replace(sentence.trait, name=names.clean_name(sentence.trait.text), text="", id=0)
    return sentence


def rated_sentence(text: str, kind: Kind) -> Sentence | None:
    """Parses a line as a Drive's statement with one die before or after it. None if it is not that."""
    dice = list(dice_in(text))
    if len(dice) != 1:
        return None
    before, tail = text[: dice[0].start()].rstrip(SEPARATORS + "(["), _AFTER_DIE.match(text, dice[0].end())
    assert tail is not None
    after = text[tail.end() :].lstrip(SEPARATORS)
    rating = DIE.search(f"Drive {dice[0][0]}{tail[1]}")
    if bool(before) == bool(after) or not rating or (trait := read_trait(rating, kind)).text:
        return None
    return Sentence(replace(trait, text=names.clean_text(value(before or after))))


def is_sentence(text: str) -> bool:
    """Whether a text looks like a sentence and not just a name."""
    words = _WORD.findall(text)
    in_lower_case = any(word.islower() and not _PARTICLE.fullmatch(word) for word in words)
    return is_surely_sentence(text) or (in_lower_case and (len(words) > 2 or words[0].istitle()))


def is_surely_sentence(text: str) -> bool:
    words = text.split()
    if text.istitle() and len(words) < 4:
        return False
    ends = text.endswith((".", "!", "?")) and not text.istitle()
    return len(words) > 5 or (len(words) > 1 and (ends or bool(_OF_A_SENTENCE.search(text))))


def value_named(text: str, values: Sequence[str]) -> str | None:
    """Finds the Value that a statement names. If it names several, the one written in capitals is meant."""
    found = [name for name in values if re.search(rf"(?<!\w){re.escape(name)}(?!\w)", text, re.IGNORECASE)]
    capitals = [name for name in found if name.upper() in text]
    if len(capitals or found) > 1:
        raise Refusal(
            f"{shown(text)} names {names.join(capitals or found)}. "
            "Put just the Value that it rates in capitals."
        )
    return next(iter(capitals or found), None)


def characters_named(text: str, characters: Sequence[str]) -> list[str]:
    """Lists the characters that a statement mentions.

    Those named in full, as in `Milo Tran`, come before those named by one capitalised word, as in `Milo`.
    """
    words = _WORD.findall(text)
    spaced = f" {' '.join(map(names.simplify, words))} "
    capitalised = {
        names.simplify(word) for word in words if not word.islower() and not _NO_NAME.fullmatch(word)
    }
    parts = {name: [names.simplify(word) for word in _WORD.findall(name)] for name in characters}
    by_a_word = [name for name in characters if capitalised.intersection(parts[name])]
    whole = (name for name in characters if name in by_a_word or len(parts[name]) > 1)
    in_full = [name for name in whole if f" {' '.join(parts[name])} " in spaced]
    explained = {word for name in in_full for word in parts[name]}
    return in_full + [name for name in by_a_word if capitalised.intersection(parts[name]) - explained]


def possible_names(text: str) -> list[str]:
    """Lists the runs of capitalised words in a statement, as possible names.

    One that opens the statement comes last, since it would have a capital anyway.
    """
    runs: list[list[str]] = [[]]
    for word in _CAPITALISED.findall(text):
        if word[0].isupper() and not re.match(r"I\b", word):
            runs[-1].append(re.sub(r"['’]s$", "", word))
        else:
            runs.append([])
    found = (" ".join(run).rstrip(".") for run in (*runs[1:], runs[0]))
    return [name for name in found if 0 < len(name) <= limits.NAME and not _NO_NAME.fullmatch(name)]
