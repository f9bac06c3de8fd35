"""Parsing and autocompleting dice as people type them, mixed with the names of Traits."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, islice

from engine.core import limits, names
from engine.core.dice import SIZES, Die
from engine.core.refusal import Refusal
from engine.core.traits import RESOURCES, Kind, Trait
from engine.text.dice_tokens import OTHER_GAMES, Sort, Token, check_tokens, is_plain, quote_tokens, tokenize

_LENGTH = 6000
_JOINERS = ("and", "plus", "&")
_NAME_TOKENS = 12
"""The most tokens that are tried as one name."""
_AGAINST = re.compile(r"(?:vs|versus|v|against|dc|tn|difficulty|target)?\.?:?(?:([0-9]{1,9})|trouble)\.?")
_SEPARATORS = (Sort.COMMA, Sort.PLUS, Sort.OPEN)

TROUBLE = "trouble"


class UnknownTrait(Refusal):
    """Raised for words that are neither a Trait on the sheet nor the label of a die."""


@dataclass(frozen=True, slots=True)
class Term:
    """A Trait from the sheet (a Resource is one Term), or one plain die with the label typed beside it."""

    die: Die
    label: str = ""
    trait: Trait | None = None


@dataclass(frozen=True, slots=True)
class Notation:
    """Typed dice, parsed. `against` is a number or "trouble", from `vs`; `label` follows `#` or `!`."""

    terms: tuple[Term, ...]
    against: int | str | None = None
    label: str = ""


def read_dice(text: str, traits: Sequence[Trait] = ()) -> Notation:
    limits.check_count(len(text), _LENGTH, "characters in a roll")
    tokens = list(tokenize(text, traits))
    label = text[tokens.pop().start + 1 :] if tokens and tokens[-1].sort is Sort.LABEL else ""
    against = read_against(tokens.pop().text) if tokens and tokens[-1].sort is Sort.AGAINST else None
    check_tokens(tokens)
    terms = tuple(islice(_read_terms(tokens, traits), limits.DICE + 1))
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
        raise Refusal(f"I cannot roll against “{names.shorten(text)}”. Try one number, or vs Trouble.")
    if found[1] is None:
        return TROUBLE
    return limits.check_range(int(found[1]), 0, limits.NUMBER, "The number to beat")


def list_completions(text: str, traits: Sequence[Trait]) -> list[str]:
    """Lists autocomplete suggestions for a half-typed roll, each the whole text, best first."""
    if len(text) > _LENGTH:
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
    for at in range(max(0, len(tokens) - _NAME_TOKENS), len(tokens)):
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
    return [trait for trait in traits if trait.name not in used and trait.can_roll]


def _spell_name(trait: Trait) -> str:
    return f'"{trait.name}"' if is_plain(trait.name) else trait.name


def _try_read_terms(text: str, traits: Sequence[Trait]) -> tuple[Term, ...]:
    """Parses typed dice into terms, and returns an empty tuple if they are not valid."""
    try:
        return read_dice(text, traits).terms
    except Refusal:
        return ()


# Grouping a roll's tokens into Terms: which die rates a Trait, and which words label a die.

_WORDS = (Sort.WORD, Sort.QUOTED)
_ROLLED = (Sort.DICE, Sort.NUMBER)
_SILENT = (Sort.OPEN, Sort.CLOSE, Sort.DASH, Sort.KEEP)
_DIGITS = 9


def _read_terms(tokens: Sequence[Token], traits: Sequence[Trait]) -> Iterator[Term]:
    for phrase in _split_phrases(tokens):
        last: Trait | None = None
        run: list[Token] = []
        for token in _resolve_short_names(phrase, traits):
            if token.trait is None:
                run.append(token)
                continue
            yield from _read_plain_dice(last, run, token.trait, traits)
            yield Term(token.trait.die, trait=token.trait)
            last, run = token.trait, []
        yield from _read_plain_dice(last, run, None, traits)


def _split_phrases(tokens: Sequence[Token]) -> Iterator[list[Token]]:
    """Splits a typed roll's tokens into phrases at commas, plus signs and the word `and`.

    An `and` between two words that are no Trait does not split, as in the label Smoke and Mirrors.
    """
    tokens = [token for token in tokens if token.sort not in _SILENT]
    phrase: list[Token] = []
    for at, token in enumerate(tokens):
        joiner = token.trait is None and token.text.lower() in _JOINERS
        neighbours = [each.sort for each in (*phrase[-1:], *tokens[at + 1 : at + 2])]
        if joiner and neighbours == [Sort.WORD, Sort.WORD]:
            phrase.append(Token(Sort.WORD, token.text, token.start))
        elif joiner or token.sort in (Sort.COMMA, Sort.PLUS):
            yield phrase
            phrase = []
        else:
            phrase.append(token)
    yield phrase


def _resolve_short_names(phrase: list[Token], traits: Sequence[Trait]) -> Iterator[Token]:
    """Replaces shortened names with their Traits, so that `heat` becomes Heat Vision.

    A phrase that has a die is left alone, since the words in `rope d8` are that die's label.
    """
    at, could_be_names = 0, all(token.sort in (Sort.WORD, Sort.TRAIT, Sort.NUMBER) for token in phrase)
    while could_be_names and at < len(phrase):
        length, token = _match_longest_name(phrase[at : at + _NAME_TOKENS], traits)
        if token.sort is not Sort.WORD:
            yield token
        elif token.text.lower() not in _JOINERS:
            break  # The roll will be refused for this word, so the rest need not be looked up.
        at += length
    yield from phrase[at:]


def _match_longest_name(tokens: list[Token], traits: Sequence[Trait]) -> tuple[int, Token]:
    """Finds the longest run of leading tokens that names a Trait, and returns its length and a Trait token.

    If there is none, it returns 1 and the first token.
    """
    by_name = {trait.name: trait for trait in traits if trait.kind is not Kind.SIGNATURE}
    for length in range(len(tokens), 0, -1):
        run = tokens[:length]
        typed = " ".join(token.text for token in run)
        if typed.lower() in _JOINERS or not any(token.sort is Sort.WORD for token in run):
            break
        if name := names.match_name(list(by_name), typed):
            return length, Token(Sort.TRAIT, typed, run[0].start, by_name[name])
    return 1, tokens[0]


def _read_plain_dice(
    last: Trait | None, run: list[Token], then: Trait | None, traits: Sequence[Trait]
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
        raise _make_unknown_error(words[0], traits)
    for trait, part in ((last, parts[:1]), (then, parts[-1:])):
        if trait and part and _is_label(part[0]):
            remedy = "Put a comma between them, or put a label in double quotes."
            raise UnknownTrait(f"{quote_tokens(*part[0])} runs into the Trait {trait.name}. {remedy}")
    terms = list(_attach_labels(parts, traits))
    if then and terms and not terms[-1].label and terms[-1].die == then.rating:
        doubt = f"The {terms[-1].die} before {then.name} could be its rating or one more die."
        raise Refusal(f"{doubt} Leave it out, or put a comma after it.")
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


def _attach_labels(parts: list[list[Token]], traits: Sequence[Trait]) -> Iterator[Term]:
    """Pairs dice with the words typed beside them, as in `rope d8 torch d6` or `d8 rope d6 torch`.

    The words are taken to follow their dice only if the phrase ends in words.
    """
    after = bool(parts) and _is_label(parts[-1])
    if after and _is_label(parts[0]):
        raise _make_unknown_error(parts[-1], traits)
    total = 0
    for at, part in enumerate(parts):
        if _is_label(part):
            continue
        beside = parts[at + 1 : at + 2] if after else parts[max(0, at - 1) : at]
        label = _read_label(beside[0], traits) if beside and _is_label(beside[0]) else ""
        count, die = _read_count_and_die(part[0])
        total += count
        limits.check_count(total, limits.DICE, "dice in a roll")
        yield from [Term(die, label)] * count


def _read_count_and_die(token: Token) -> tuple[int, Die]:
    count, _, sides = token.text.lower().rpartition("d")
    if len(count) > _DIGITS:
        raise Refusal(f"The limit is {limits.DICE} dice in a roll, and {quote_tokens(token)} is far more.")
    if len(sides) > _DIGITS or (token.sort is Sort.NUMBER and int(sides) not in list(Die)):
        raise Refusal(f"{quote_tokens(token)} is not a die. The dice are {SIZES}. For several, write 2d6.")
    if count and not int(count):
        raise Refusal(f"{quote_tokens(token)} rolls no dice. Roll at least one, or leave it out.")
    if int(sides) not in list(Die):
        raise Refusal(f"There is no d{int(sides)} in this game. The dice are {SIZES}. {OTHER_GAMES}")
    return int(count or 1), Die(int(sides))


def _require_rating(trait: Trait, token: Token) -> None:
    count, die = _read_count_and_die(token)
    if die is not trait.die or count not in ((1, 2) if trait.kind in RESOURCES else (1,)):
        name, typed = trait.name, names.shorten(token.text)
        raise Refusal(f"{name} is {trait.rated}, not {typed}. To roll both, type “{name}, {typed}”.")


def _read_label(part: list[Token], traits: Sequence[Trait]) -> str:
    """Reads words that match no Trait as a label, unless they look like a misspelt Trait."""
    label = names.tidy(" ".join(token.text.strip('"“”') for token in part))
    limits.check_count(len(label), limits.NAME, "characters in a label")
    for edge in (part[0], part[-1]):
        if edge.sort is Sort.NUMBER and len(edge.text) < 3 and int(edge.text) <= Die.D12:
            doubt = f"The {edge.text} in {quote_tokens(*part)} could be a die, a count or part of a label."
            raise Refusal(f"{doubt} Write dice as in 2d8, or put the label in double quotes.")
    words = [token.text for token in part if token.sort is Sort.WORD]
    for typed in ("".join(words), *words):
        if meant := _find_misspelt_trait(typed, traits):
            hint = f"Did you mean {meant}? If it is a label, put it in double quotes."
            raise UnknownTrait(f"There is no Trait called {quote_tokens(*part)}. {hint}")
    return label


def _make_unknown_error(part: list[Token], traits: Sequence[Trait]) -> UnknownTrait:
    typed = " ".join(token.text for token in part)
    meant = _find_misspelt_trait(typed, traits)
    options = [trait.name for trait in traits]
    hint = f"Did you mean {meant}?" if meant else names.suggest(typed, options)
    if not hint.endswith("?"):
        hint = "Pick one from /sheet or, for any other die, give its size, as in Rope d8."
    return UnknownTrait(f"There is no Trait called {quote_tokens(*part)}. {hint}")


def _find_misspelt_trait(typed: str, traits: Sequence[Trait]) -> str | None:
    by_key = {key: trait.name for trait in traits if len(key := names.key(trait.name)) > 3}
    return by_key.get(names.find_misspelt(by_key, names.key(typed)) or "")
