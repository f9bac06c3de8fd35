"""Grouping a roll's tokens into Terms: which die rates a Trait, and which words label a die."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from engine.core import limits, names
from engine.core.dice import SIZES, Die
from engine.core.refusal import Refusal
from engine.core.traits import RESOURCES, Trait
from engine.text.dice_checks import OTHER_GAMES, quote_tokens
from engine.text.dice_names import resolve_short_names
from engine.text.dice_tokens import JOINERS, Sort, Token
from engine.text.typos import Spellings

_WORDS = (Sort.WORD, Sort.QUOTED)
_ROLLED = (Sort.DICE, Sort.NUMBER)
_SILENT = (Sort.OPEN, Sort.CLOSE, Sort.DASH, Sort.KEEP)
_DIGITS = 9


class UnknownTrait(Refusal):
    """Raised for words that are neither a Trait on the sheet nor the label of a die."""


@dataclass(frozen=True, slots=True)
class Term:
    """A Trait from the sheet (a Resource is one Term), or one plain die with the label typed beside it."""

    die: Die
    label: str = ""
    trait: Trait | None = None


def read_terms(tokens: Sequence[Token], traits: Sequence[Trait]) -> Iterator[Term]:
    labels = _Labels(traits)
    for phrase in _split_phrases(tokens):
        last: Trait | None = None
        run: list[Token] = []
        for token in resolve_short_names(phrase, traits):
            if token.trait is None:
                run.append(token)
                continue
            yield from _read_plain_dice(last, run, token.trait, labels)
            yield Term(token.trait.die, trait=token.trait)
            last, run = token.trait, []
        yield from _read_plain_dice(last, run, None, labels)


def _split_phrases(tokens: Sequence[Token]) -> Iterator[list[Token]]:
    """Splits a typed roll's tokens into phrases at commas, plus signs and the word `and`.

    An `and` between two words that are no Trait does not split, as in the label Smoke and Mirrors.
    """
    tokens = [token for token in tokens if token.sort not in _SILENT]
    phrase: list[Token] = []
    for at, token in enumerate(tokens):
        joiner = token.trait is None and token.text.lower() in JOINERS
        neighbours = [each.sort for each in (*phrase[-1:], *tokens[at + 1 : at + 2])]
        if joiner and neighbours == [Sort.WORD, Sort.WORD]:
            phrase.append(Token(Sort.WORD, token.text, token.start))
        elif joiner or token.sort in (Sort.COMMA, Sort.PLUS):
            yield phrase
            phrase = []
        else:
            phrase.append(token)
    yield phrase


def _read_plain_dice(
    last: Trait | None, run: list[Token], then: Trait | None, labels: "_Labels"
) -> Iterator[Term]:
    """Parses dice that are not Traits of the sheet, such as `rope d8` or `2d6`, from the tokens in `run`.

    `last` and `then` are the Traits typed just before and after those tokens, if any. A die straight after
    `last`, as in `Genius d8`, is taken as its rating and adds no die.
    """
    if last and run and run[0].sort in _ROLLED:
        _require_rating(last, run[0])
        last, run = None, run[1:]
    parts = list(_split_parts(run))
    words = [part for part in parts if _is_label(part)]
    if words and len(words) == len(parts):
        raise labels.unknown(words[0])
    for trait, part in ((last, parts[:1]), (then, parts[-1:])):
        if trait and part and _is_label(part[0]):
            raise UnknownTrait(
                f"{quote_tokens(*part[0])} runs into the Trait {trait.name}. Put a comma between them, "
                "or put the whole of a label in double quotes."
            )
    terms = list(_attach_labels(parts, labels))
    if then and terms and not terms[-1].label and terms[-1].die == then.rating:
        raise Refusal(
            f"The {terms[-1].die} before {then.name} could be its rating or one more die. "
            "Leave it out, or put a comma after it."
        )
    yield from terms


def _split_parts(run: list[Token]) -> Iterator[list[Token]]:
    """Splits tokens into runs of words and single dice terms: `room 12 2d6 d8` gives three parts."""
    for is_dice, group in groupby(run, key=lambda token: token.sort is Sort.DICE):
        tokens = list(group)
        if not is_dice and _is_label(tokens):
            yield tokens
        else:
            yield from ([token] for token in tokens)


def _is_label(part: list[Token]) -> bool:
    return any(token.sort in _WORDS for token in part)


def _attach_labels(parts: list[list[Token]], labels: "_Labels") -> Iterator[Term]:
    """Pairs dice with the words typed beside them, as in `rope d8 torch d6` or `d8 rope d6 torch`.

    The words are taken to follow their dice only if the phrase ends in words.
    """
    after = bool(parts) and _is_label(parts[-1])
    if after and _is_label(parts[0]):
        raise labels.unknown(parts[-1])
    total = 0
    for at, part in enumerate(parts):
        if _is_label(part):
            continue
        beside = parts[at + 1 : at + 2] if after else parts[max(0, at - 1) : at]
        label = labels.text(beside[0]) if beside and _is_label(beside[0]) else ""
        count, die = _read_count_and_die(part[0])
        total += count
        limits.check_count(total, limits.DICE, "dice in a roll")
        yield from [Term(die, label)] * count


def _read_count_and_die(token: Token) -> tuple[int, Die]:
    count, _, sides = token.text.lower().rpartition("d")
    if len(count) > _DIGITS:
        raise Refusal(f"The limit is {limits.DICE} dice in a roll, and {quote_tokens(token)} is far more.")
    if len(sides) > _DIGITS or (token.sort is Sort.NUMBER and int(sides) not in list(Die)):
        raise Refusal(
            f"{quote_tokens(token)} is not a die. The dice are {SIZES}, and a count is written as in 2d6."
        )
    if count and not int(count):
        raise Refusal(f"{quote_tokens(token)} is no dice at all. Roll at least one, or leave it out.")
    if int(sides) not in list(Die):
        raise Refusal(f"There is no d{int(sides)} in this game. The dice are {SIZES}. {OTHER_GAMES}")
    return int(count or 1), Die(int(sides))


def _require_rating(trait: Trait, token: Token) -> None:
    count, die = _read_count_and_die(token)
    if die is not trait.die or count not in ((1, 2) if trait.kind in RESOURCES else (1,)):
        raise Refusal(
            f"{trait.name} is {trait.rated}, not {names.shorten(token.text)}. "
            "To add a die, put a comma before it."
        )


class _Labels:
    """Reads words that match no Trait as labels, refusing those that look like a misspelt Trait."""

    def __init__(self, traits: Sequence[Trait]) -> None:
        self._names = {names.key(trait.name): trait.name for trait in traits}
        self._spellings: Spellings | None = None

    def text(self, part: list[Token]) -> str:
        label = names.tidy(" ".join(token.text.strip('"“”') for token in part))
        limits.check_count(len(label), limits.NAME, "characters in a label")
        for edge in (part[0], part[-1]):
            if edge.sort is Sort.NUMBER and len(edge.text) < 3 and int(edge.text) <= Die.D12:
                raise Refusal(
                    f"The {edge.text} in {quote_tokens(*part)} could be a die, a count or part of a label. "
                    "Write dice as in 2d8, or put the label in double quotes."
                )
        words = [token.text for token in part if token.sort is Sort.WORD]
        if meant := next(filter(None, map(self._find_misspelt_trait, ["".join(words), *words])), None):
            raise UnknownTrait(
                f"There is no Trait called {quote_tokens(*part)}. Did you mean {meant}? "
                "If it is a label, put it in double quotes."
            )
        return label

    def unknown(self, part: list[Token]) -> UnknownTrait:
        typed = " ".join(token.text for token in part)
        meant = self._find_misspelt_trait(typed)
        hint = f"Did you mean {meant}?" if meant else names.suggest(typed, list(self._names.values()))
        advice = "To roll a plain die or a Stress die, give its size, as in Rope d8."
        return UnknownTrait(
            " ".join(filter(None, [f"There is no Trait called {quote_tokens(*part)}.", hint, advice]))
        )

    def _find_misspelt_trait(self, typed: str) -> str | None:
        self._spellings = self._spellings or Spellings(key for key in self._names if len(key) > 3)
        return self._names.get(self._spellings.meant(names.key(typed)) or "")
