"""Parsing and autocompleting dice as people type them, mixed with the names of Traits."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from engine.core import limits, names
from engine.core.refusal import Refusal
from engine.core.traits import RESOURCE_USES, Kind, Trait
from engine.text.dice_terms import Term, UnknownTrait, check_tokens, read_terms
from engine.text.dice_tokens import LENGTH, NAME_TOKENS, Sort, Token, is_plain, tokenize

__all__ = ["Notation", "Term", "UnknownTrait", "list_completions", "read_against", "read_dice"]

_AGAINST = re.compile(r"(?:vs|versus|v|against|dc|tn|difficulty|target)?\.?:?(?:([0-9]{1,9})|trouble)\.?")
_SEPARATORS = (Sort.COMMA, Sort.PLUS, Sort.OPEN)

TROUBLE = "trouble"


@dataclass(frozen=True, slots=True)
class Notation:
    """Typed dice, parsed. `against` is a number or "trouble", from `vs`; `label` follows `#` or `!`."""

    terms: tuple[Term, ...]
    against: int | str | None = None
    label: str = ""


def read_dice(text: str, traits: Sequence[Trait] = ()) -> Notation:
    limits.check_count(len(text), LENGTH, "characters in a roll")
    tokens = list(tokenize(text, traits))
    label = text[tokens.pop().start + 1 :] if tokens and tokens[-1].sort is Sort.LABEL else ""
    against = read_against(tokens.pop().text) if tokens and tokens[-1].sort is Sort.AGAINST else None
    check_tokens(tokens)
    terms = tuple(islice(read_terms(tokens, traits), limits.DICE + 1))
    if len(terms) > limits.DICE:
        raise Refusal(f"The limit is {limits.DICE} dice in a roll. Leave some out.")
    if not terms:
        raise Refusal("There are no dice in that roll. Type dice or the names of Traits, as in d8 d6.")
    if twice := names.find_repeat(term.trait.name for term in terms if term.trait):
        raise Refusal(f"{twice} is named twice, and a Trait rolls once. To triple a Drive, use challenge.")
    return Notation(terms, against, names.clean_text(label, "a label"))


def read_against(text: str) -> int | str:
    found = _AGAINST.fullmatch(names.key(text))
    # `names.key` drops spaces, but "1 0" must not be read as ten.
    if not found or re.search(r"\d\s++\d", text):
        raise Refusal(
            "A roll is against one number or Trouble, as in vs 10 or vs trouble, "
            f"not “{names.shorten(text)}”."
        )
    if found[1] is None:
        return TROUBLE
    return limits.check_range(int(found[1]), 0, limits.NUMBER, "The number to beat")


def list_completions(text: str, traits: Sequence[Trait]) -> list[str]:
    """Lists autocomplete suggestions for a half-typed roll, each the whole text, best first."""
    if len(text) > LENGTH:
        return []
    tokens = list(tokenize(text, traits))
    valid = _try_read_terms(text, traits)
    if tokens and tokens[-1].sort in (Sort.AGAINST, Sort.LABEL):
        return [text] if valid else []
    # Traits named earlier by a word or a prefix are used too, though no token says so.
    last_break = max((token.start for token in tokens if token.sort in _SEPARATORS), default=0)
    used = {term.trait for term in _try_read_terms(text[:last_break], traits)}
    finished = _complete_last_name(text, tokens, [trait for trait in traits if trait not in used])
    midword = finished and tokens[-1].sort is Sort.WORD
    spelled_out = midword and valid and _try_read_terms(finished[0], traits) == valid
    offers = [text, *finished] if valid and not spelled_out else finished
    if (valid and not midword) or not tokens or tokens[-1].sort in _SEPARATORS:
        head = _cut_head(text, tokens, len(text))
        offers += (head + _spell_name(trait) for trait in _list_unused(tokens, traits) if trait not in used)
    return list(dict.fromkeys(offers))


def _complete_last_name(text: str, tokens: list[Token], traits: Sequence[Trait]) -> list[str]:
    """Completes the last name with Traits that begin with what was typed, or else that contain it."""
    beginning, holding = [], []
    for at in range(max(0, len(tokens) - NAME_TOKENS), len(tokens)):
        token, earlier = tokens[at], tokens[:at]
        typed = names.simplify(text[token.start :]) or names.key(text[token.start :])
        if token.sort in _SEPARATORS or (earlier and earlier[-1].sort is Sort.WORD):
            continue
        head = _cut_head(text, earlier, token.start)
        for trait in _list_unused(earlier, traits):
            key = names.simplify(trait.name) or names.key(trait.name)
            if key.startswith(typed) and trait != token.trait:
                beginning.append(head + _spell_name(trait))
            elif typed in key and token.sort is Sort.WORD:
                holding.append(head + _spell_name(trait))
    return beginning or holding


def _cut_head(text: str, earlier: list[Token], end: int) -> str:
    """Returns the text up to `end`, ready for a suggested Trait's name to be appended.

    `earlier` are the tokens in that text. Unless they end in a separator, a comma is added: `love` gives
    `love, `.
    """
    head = text[:end]
    if not earlier:
        return head
    last = earlier[-1]
    if last.sort in _SEPARATORS:
        return head + " " if end == len(text) and head.endswith((",", ";")) else head
    return head if last.trait and last.end < end < len(text) else head.rstrip() + ", "


def _list_unused(tokens: list[Token], traits: Sequence[Trait]) -> list[Trait]:
    used = {token.trait.name for token in tokens if token.trait}
    return [trait for trait in traits if trait.name not in used and _can_roll(trait)]


def _can_roll(trait: Trait) -> bool:
    return trait.kind is not Kind.SIGNATURE and not trait.shutdown and trait.uses < RESOURCE_USES


def _spell_name(trait: Trait) -> str:
    return f'"{trait.name}"' if is_plain(trait.name) else trait.name


def _try_read_terms(text: str, traits: Sequence[Trait]) -> tuple[Term, ...]:
    """Parses typed dice into terms, and returns an empty tuple if they are not valid."""
    try:
        return read_dice(text, traits).terms
    except Refusal:
        return ()
