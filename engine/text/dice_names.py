"""Finding the Traits that a roll names by a word or a prefix, as `ruiz` for Deputy Ruiz."""

from collections.abc import Iterator, Sequence

from engine.core import names
from engine.core.traits import Kind, Trait
from engine.text.dice_tokens import JOINERS, NAME_TOKENS, Sort, Token

_IN_A_NAME = (Sort.WORD, Sort.TRAIT, Sort.NUMBER)


def resolve_short_names(phrase: list[Token], traits: Sequence[Trait]) -> list[Token]:
    """Replaces shortened names with their Traits, so that `heat` becomes Heat Vision.

    A phrase that has a die is left alone, since the words in `rope d8` are that die's label.
    """
    sorts = {token.sort for token in phrase}
    if Sort.WORD not in sorts or not sorts.issubset(_IN_A_NAME):
        return phrase
    return list(_resolve_names(phrase, [trait for trait in traits if trait.kind is not Kind.SIGNATURE]))


def _resolve_names(phrase: list[Token], traits: list[Trait]) -> Iterator[Token]:
    at = 0
    while at < len(phrase):
        length, token = _match_longest_name(phrase[at : at + NAME_TOKENS], traits)
        at += length
        if token.sort is Sort.WORD and token.text.lower() in JOINERS:
            continue
        yield token
        if token.sort is Sort.WORD:
            # The roll will be refused for this word, so the rest need not be looked up.
            yield from phrase[at:]
            return


def _match_longest_name(tokens: list[Token], traits: list[Trait]) -> tuple[int, Token]:
    """Finds the longest run of leading tokens that names a Trait, and returns its length and a Trait token.

    If there is none, it returns 1 and the first token.
    """
    by_name = {trait.name: trait for trait in traits}
    for length in range(len(tokens), 0, -1):
        run = tokens[:length]
        typed = " ".join(token.text for token in run)
        if typed.lower() in JOINERS or not any(token.sort is Sort.WORD for token in run):
            break
        if name := names.match_name(list(by_name), typed):
            return length, Token(Sort.TRAIT, typed, run[0].start, by_name[name])
    return 1, tokens[0]
