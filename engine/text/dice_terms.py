"""Tokens gathered into Terms: which die rates a Trait, and which words label a die."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from engine.core import limits, names
from engine.core.dice import SIZES, Die
from engine.core.refusal import Refusal
from engine.core.traits import RESOURCES, Trait
from engine.text.dice_checks import OTHER_GAMES, quoted
from engine.text.dice_names import with_short_names
from engine.text.dice_tokens import JOINERS, Sort, Token
from engine.text.typos import Spellings

_WORDS = (Sort.WORD, Sort.QUOTED)
_ROLLED = (Sort.DICE, Sort.NUMBER)
_SILENT = (Sort.OPEN, Sort.CLOSE, Sort.DASH, Sort.KEEP)
_DIGITS = 9


class UnknownTrait(Refusal):
    """Words that are neither a Trait on the sheet nor the label of a die."""


@dataclass(frozen=True, slots=True)
class Term:
    """A Trait from the sheet (a Resource is one Term), or one plain die with the label typed beside it."""

    die: Die
    label: str = ""
    trait: Trait | None = None


def terms_of(tokens: Sequence[Token], traits: Sequence[Trait]) -> Iterator[Term]:
    labels = _Labels(traits)
    for phrase in _phrases(tokens):
        last: Trait | None = None
        run: list[Token] = []
        for token in with_short_names(phrase, traits):
            if token.trait is None:
                run.append(token)
                continue
            yield from _between(last, run, token.trait, labels)
            yield Term(token.trait.die, trait=token.trait)
            last, run = token.trait, []
        yield from _between(last, run, None, labels)


def _phrases(tokens: Sequence[Token]) -> Iterator[list[Token]]:
    """The stretches between separators. `and` is one, except inside a label such as Smoke and Mirrors."""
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


def _between(last: Trait | None, run: list[Token], then: Trait | None, labels: "_Labels") -> Iterator[Term]:
    """The plain dice between two Traits, either of which may be the end of a phrase instead."""
    if last and run and run[0].sort in _ROLLED:
        _require_rating(last, run[0])
        last, run = None, run[1:]
    parts = list(_parts(run))
    words = [part for part in parts if _is_label(part)]
    if words and len(words) == len(parts):
        raise labels.unknown(words[0])
    for trait, part in ((last, parts[:1]), (then, parts[-1:])):
        if trait and part and _is_label(part[0]):
            raise UnknownTrait(
                f"{quoted(*part[0])} runs into the Trait {trait.name}. Put a comma between them, "
                "or put the whole of a label in double quotes."
            )
    terms = list(_labelled(parts, labels))
    if then and terms and not terms[-1].label and terms[-1].die == then.rating:
        raise Refusal(
            f"The {terms[-1].die} before {then.name} could be its rating or one more die. "
            "Leave it out, or put a comma after it."
        )
    yield from terms


def _parts(run: list[Token]) -> Iterator[list[Token]]:
    """Each label and each group of dice. A number among words is part of the label."""
    for is_dice, group in groupby(run, key=lambda token: token.sort is Sort.DICE):
        tokens = list(group)
        if not is_dice and _is_label(tokens):
            yield tokens
        else:
            yield from ([token] for token in tokens)


def _is_label(part: list[Token]) -> bool:
    return any(token.sort in _WORDS for token in part)


def _labelled(parts: list[list[Token]], labels: "_Labels") -> Iterator[Term]:
    """Labels come before their dice, unless the last thing typed is a label."""
    after = bool(parts) and _is_label(parts[-1])
    if after and _is_label(parts[0]):
        raise labels.unknown(parts[-1])
    total = 0
    for at, part in enumerate(parts):
        if _is_label(part):
            continue
        beside = parts[at + 1 : at + 2] if after else parts[max(0, at - 1) : at]
        label = labels.text(beside[0]) if beside and _is_label(beside[0]) else ""
        count, die = _dice(part[0])
        total += count
        limits.within(total, limits.DICE, "dice in a roll")
        yield from [Term(die, label)] * count


def _dice(token: Token) -> tuple[int, Die]:
    count, _, sides = token.text.lower().rpartition("d")
    if len(count) > _DIGITS:
        raise Refusal(f"The limit is {limits.DICE} dice in a roll, and {quoted(token)} is far more.")
    if len(sides) > _DIGITS or (token.sort is Sort.NUMBER and int(sides) not in list(Die)):
        raise Refusal(
            f"{quoted(token)} is not a die. The dice are {SIZES}, and a count is written as in 2d6."
        )
    if count and not int(count):
        raise Refusal(f"{quoted(token)} is no dice at all. Roll at least one, or leave it out.")
    if int(sides) not in list(Die):
        raise Refusal(f"There is no d{int(sides)} in this game. The dice are {SIZES}. {OTHER_GAMES}")
    return int(count or 1), Die(int(sides))


def _require_rating(trait: Trait, token: Token) -> None:
    count, die = _dice(token)
    if die is not trait.die or count not in ((1, 2) if trait.kind in RESOURCES else (1,)):
        raise Refusal(
            f"{trait.name} is {trait.rated}, not {names.shortened(token.text)}. "
            "To add a die, put a comma before it."
        )


class _Labels:
    """Words that match no Trait, checked against the names that they may have been meant for."""

    def __init__(self, traits: Sequence[Trait]) -> None:
        self._names = {names.key(trait.name): trait.name for trait in traits}
        self._spellings: Spellings | None = None

    def text(self, part: list[Token]) -> str:
        label = names.tidy(" ".join(token.text.strip('"“”') for token in part))
        limits.within(len(label), limits.NAME, "characters in a label")
        for edge in (part[0], part[-1]):
            if edge.sort is Sort.NUMBER and len(edge.text) < 3 and int(edge.text) <= Die.D12:
                raise Refusal(
                    f"The {edge.text} in {quoted(*part)} could be a die, a count or part of a label. "
                    "Write dice as in 2d8, or put the label in double quotes."
                )
        words = [token.text for token in part if token.sort is Sort.WORD]
        if meant := next(filter(None, map(self._meant, ["".join(words), *words])), None):
            raise UnknownTrait(
                f"There is no Trait called {quoted(*part)}. Did you mean {meant}? "
                "If it is a label, put it in double quotes."
            )
        return label

    def unknown(self, part: list[Token]) -> UnknownTrait:
        typed = " ".join(token.text for token in part)
        meant = self._meant(typed)
        hint = f"Did you mean {meant}?" if meant else names.hint(typed, list(self._names.values()))
        advice = "To roll a plain die or a Stress die, give its size, as in Rope d8."
        return UnknownTrait(
            " ".join(filter(None, [f"There is no Trait called {quoted(*part)}.", hint, advice]))
        )

    def _meant(self, typed: str) -> str | None:
        self._spellings = self._spellings or Spellings(key for key in self._names if len(key) > 3)
        return self._names.get(self._spellings.meant(names.key(typed)) or "")
