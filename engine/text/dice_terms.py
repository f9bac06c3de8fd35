"""Reading one term of a pool: finding the Trait that it names, and checking it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, takewhile

from engine.core import limits, names
from engine.core.dice import SIZES, Die
from engine.core.refusal import Refusal
from engine.core.traits import RESOURCES, Kind, Trait
from engine.text.dice_tokens import JOINERS, NAME_TOKENS, Sort, Token
from engine.text.typos import Spellings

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


# Refusing notation from other dice bots that this game has no rule for, rather than skipping it.

OTHER_GAMES = "/dice rolls sums, and the dice of other games."
_NO_MODIFIERS = (
    f"A roll has no modifiers: it is the two highest dice. Add a die such as d6, or use bonus. {OTHER_GAMES}"
)
_NO_SWITCHES = (
    f"Dice here do not explode, reroll, drop or multiply. List each die, as in 2d8 d6. {OTHER_GAMES}"
)
_GERMAN_DIE = re.compile(r"[0-9]*+w(?:4|6|8|10|12|20|100)")
_ODD_DIE = re.compile(
    r"[0-9]*+d(?:[0-9].*|f|)|.*d(?:4|6|8|10|12)(?![0-9]).*|[0-9]++[x.][0-9]*+|x[0-9]*+|(?:k[hl]?|d[hl]|r[ro]?|e)[0-9]++"
    r"|k[hl]",
)
_SWITCHES = frozenset(
    {"keep", "drop", "explode", "exploding", "reroll", "adv", "advantage", "disadvantage", "twice", "times"}
)
_COUNTS = frozenset({"two", "three", "four", "five", "six", "double", "triple", "minus", "or"})
# Other bots' switches that are also short words. They are a label only as part of a longer one.
_LONE_SWITCH = re.compile(
    r"(?:k[hlm]?|d[hlm]|r[aor]?|[ex]|m[ai]|c[fs]|dis|mid(?:dle)?|median|highest|lowest)[0-9]*+"
)
_SUM = re.compile(r"[0-9+]++")


def quote_tokens(*tokens: Token) -> str:
    return f"“{names.shorten(' '.join(token.text for token in tokens))}”"


def check_tokens(tokens: Sequence[Token]) -> None:
    all_numbers = _SUM.fullmatch("".join(token.text for token in tokens))
    summed = all_numbers and all(token.sort is Sort.PLUS for token in tokens[1::2])
    edge = Token(Sort.COMMA, "", -1)
    for before, token, after in zip([edge, *tokens], tokens, [*tokens[1:], edge], strict=False):
        if token.sort is Sort.OTHER:
            raise Refusal(f"{quote_tokens(token)} has no meaning in a roll. {_NO_SWITCHES}")
        if token.sort in (Sort.WORD, Sort.QUOTED):
            _check_word(before, token, after)
        elif token.sort is Sort.DASH:
            _check_dash(before, token, after)
        elif token.sort is Sort.NUMBER and not summed:
            _check_number(before, token, after)
    _check_keep(tokens)
    _check_after_bracket(tokens)


def _check_word(before: Token, word: Token, after: Token) -> None:
    key = names.key(word.text)
    if word.sort is Sort.QUOTED and not re.search(r"d[0-9]", key):
        return
    if _GERMAN_DIE.fullmatch(key):
        raise Refusal(
            f"Words such as {quote_tokens(word)} are not dice here. Write a die with a d, as in 2d6."
        )
    if _ODD_DIE.fullmatch(key):
        raise Refusal(f"{quote_tokens(word)} is not a plain die. The dice are {SIZES}. {_NO_SWITCHES}")
    follows_dice = before.sort in (Sort.DICE, Sort.CLOSE)
    is_switch = key in _SWITCHES or (_LONE_SWITCH.fullmatch(key) and after.sort is not Sort.WORD)
    if (is_switch and follows_dice) or (key in _COUNTS and after.sort is Sort.DICE):
        raise Refusal(
            f"{quote_tokens(word)} would change the dice. {_NO_SWITCHES} A label can go in double quotes."
        )


def _check_dash(before: Token, dash: Token, after: Token) -> None:
    """Refuses a dash unless it joins a name to its die, as in `Rope - d8`."""
    named = (Sort.WORD, Sort.QUOTED, Sort.TRAIT)
    even = (before.end == dash.start) == (dash.end == after.start)
    joins = (before.sort in named and after.sort is Sort.DICE) or (
        before.sort is Sort.DICE and after.sort in (Sort.WORD, Sort.QUOTED)
    )
    if not (even and joins):
        raise Refusal(f"{quote_tokens(dash, after)} would take something away. {_NO_MODIFIERS}")


def _check_number(before: Token, number: Token, after: Token) -> None:
    if before.sort is Sort.PLUS or (after.sort is Sort.PLUS and before.sort is not Sort.WORD):
        raise Refusal(f"“+{names.shorten(number.text)}” looks like a modifier. {_NO_MODIFIERS}")
    if after.sort is Sort.OPEN and after.start == number.end and before.sort is not Sort.WORD:
        raise Refusal(f"{quote_tokens(number)} before a bracket would multiply it. {_NO_SWITCHES}")


def _check_keep(tokens: Sequence[Token]) -> None:
    """Refuses any "keep" but a `kh2` over the whole pool, which is what a roll does anyway."""
    for at, token in enumerate(tokens):
        if token.sort is not Sort.KEEP:
            continue
        two = re.fullmatch(r"k(?!l)[a-z ]*2", token.text.lower())
        attached = at > 1 and tokens[at - 1].end == token.start
        if not two or at != len(tokens) - 1 or (attached and not _is_one_bracket(tokens[:at])):
            raise Refusal(
                f"A roll always keeps the two highest of all its dice. Leave out {quote_tokens(token)}. "
                f"{OTHER_GAMES}"
            )


def _check_after_bracket(tokens: Sequence[Token]) -> None:
    """Refuses words after a bracket of several dice, where other bots put what to do with them."""
    words = list(takewhile(lambda token: token.sort is Sort.WORD, reversed(tokens)))[::-1]
    pool = tokens[: len(tokens) - len(words)]
    if words and sum(token.sort is Sort.DICE for token in pool) > 1 and _is_one_bracket(pool):
        raise Refusal(
            f"A roll always keeps the two highest of all its dice. Leave out {quote_tokens(*words)}, "
            f"or put a # before it if it is a label. {OTHER_GAMES}"
        )


def _is_one_bracket(tokens: Sequence[Token]) -> bool:
    depth = 0
    for token in tokens[:-1]:
        depth += (token.sort is Sort.OPEN) - (token.sort is Sort.CLOSE)
        if depth < 1:
            return False
    return tokens[-1].sort is Sort.CLOSE


# Grouping a roll's tokens into Terms: which die rates a Trait, and which words label a die.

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
