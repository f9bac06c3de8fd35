"""One Trait from its words: name, rating, what is in brackets, and text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from engine.core import names
from engine.core.dice import SHUTDOWN
from engine.core.refusal import Refusal
from engine.core.traits import DRIVES, LUCK, RESOURCES, Kind, Mark, Trait, check_trait, read_rating
from engine.text.markup import shown, value
from engine.text.ratings import DIE, SEPARATORS, dice_in, stands_out

LINE_LABEL = re.compile(r"(?:limits?|(?:special )?effects?|sfx): ", re.IGNORECASE)
_BRACKET = re.compile(r" ?[(\[]([^()\[\]]*+)[)\]]")
_LAST_BRACKET = re.compile(r"[(\[]([^()\[\]]*+)[)\]]$")
_NAME_ENDS = re.compile(r':| [-–—|=] |—| [(\["“]')
_STATEMENT = re.compile(r': | [-–—|] |—| (?=["“][^ ]++$)')
_LEADS_IN = re.compile(r" ?(?:[:–—|=,;]|-++|\.(?= |$))? ?")
_DOWN = re.compile(r"(?:challenged)?down([0-9]{1,3})|([0-9]{1,3})(?:steps?)?down")
_MARKS = {names.key(mark): mark for mark in Mark if mark is not Mark.NONE}
_MARKS["signaturetrait"] = Mark.SIGNATURE
_HALF_MARKS = ("luck", "good", "bad", "interesting", "sig")


@dataclass(slots=True)
class _Tags:
    """What the brackets on a Trait's line say. `rest` holds any that name a Heritage or describe it."""

    kind: Kind | None = None
    mark: Mark = Mark.NONE
    down: int = 0
    shutdown: bool = False
    rest: list[str] = field(default_factory=list)

    def add(self, bracket: str) -> None:
        unknown = [tag for tag in bracket.split(",") if tag.strip() and not self._take_known_tag(tag)]
        if unknown:
            self.rest.append(",".join(unknown).strip())

    def _take_known_tag(self, tag: str) -> bool:
        word = names.key(tag)
        if word in _MARKS:
            if self.mark not in (Mark.NONE, _MARKS[word]):
                raise Refusal(f"A Trait takes one mark. Choose {self.mark} or {_MARKS[word]}.")
            self.mark = _MARKS[word]
        elif steps := _DOWN.fullmatch(word):
            self.down = int(steps[1] or steps[2])
        elif word in ("challenged", "shutdown"):
            self.down = self.down or 1
            self.shutdown |= word == "shutdown"
        elif word in list(Kind):
            self.kind = Kind(word)
        else:
            return False
        return True


def stated_kind(text: str) -> Kind | None:
    """Finds the kind that a Trait's line gives in brackets, as in `Genius d8 (Distinction)`."""
    return _read_tags(*_BRACKET.findall(text)).kind


def is_mark(text: str) -> bool:
    """Whether a text is only what goes in brackets after a rating, as `signature` and `(Starborn)` are."""
    return bool(_BRACKET.fullmatch(text)) or not _read_tags(text).rest


def read_trait(rating: re.Match[str], kind: Kind) -> Trait:
    """Parses the Trait on the line in which `rating` was matched. Its Heritage is not yet checked."""
    name, brackets, text = _split_trait(rating, kind)
    tags = _read_tags(*brackets)
    if kind is Kind.SIGNATURE and text and not _read_tags(text).rest:
        tags.add(text)
        text = ""
    if kind is Kind.SIGNATURE and tags.mark is Mark.NONE and _MARKS.get(names.key(name)) in LUCK:
        tags.add(name)
    _require_clear(name, text, tags, kind)
    heritage = value(tags.rest.pop(0)) if kind is Kind.ABILITY and tags.rest else None
    shutdown = tags.shutdown or rating[0][0] in "sS"
    trait = Trait(
        kind,
        names.clean_name(value(name)),
        SHUTDOWN if shutdown and kind in DRIVES else read_rating(kind, rating[0].lstrip("+")),
        names.clean_text("; ".join(filter(None, map(value, [*tags.rest, text])))),
        down=max(tags.down, int(shutdown)),
        heritage=heritage,
        mark=tags.mark,
    )
    check_trait(trait)
    return trait


def _read_tags(*brackets: str) -> _Tags:
    tags = _Tags()
    for bracket in brackets:
        tags.add(bracket)
    return tags


def _split_trait(rating: re.Match[str], kind: Kind) -> tuple[str, list[str], str]:
    name, tail = rating.string[: rating.start()].rstrip(), rating.string[rating.end() :]
    if name.endswith(("(", "[")):
        name, tail = name[:-1], "(" + tail.lstrip(", ")
    name = name.rstrip(SEPARATORS)
    if name.endswith("...."):
        name = name.rstrip(". ")
    if not name:
        tail = tail.removeprefix("()").removeprefix("(]").lstrip(SEPARATORS)
        cut = found.start() if (found := _NAME_ENDS.search(tail)) else len(tail)
        name, tail = tail[:cut], tail[cut:]
    brackets = []
    if (last := _LAST_BRACKET.search(name)) and last.start() and _is_no_part_of_name(last[1], kind):
        name, brackets = name[: last.start()], [last[1]]
    while found := _BRACKET.match(tail):
        brackets.append(found[1])
        tail = tail[found.end() :]
    text = _LEADS_IN.sub("", tail, count=1)
    if tail.startswith((",", ";")) and kind not in (*DRIVES, *RESOURCES) and _read_tags(text).rest:
        raise Refusal(f"{shown(text)} has no rating. If it is a description, put a colon before it.")
    if (last := _LAST_BRACKET.search(text)) and last[1] and not _read_tags(last[1]).rest:
        text, brackets = text[: last.start()], [*brackets, last[1]]
    if kind in DRIVES and not text and (found := _STATEMENT.search(name)):
        name, text = name[: found.start()], name[found.end() :]
    return name, brackets, text


def _is_no_part_of_name(bracket: str, kind: Kind) -> bool:
    return kind is Kind.ABILITY or (kind in RESOURCES and "," in bracket) or not _read_tags(bracket).rest


def _require_clear(name: str, text: str, tags: _Tags, kind: Kind) -> None:
    """Refuses a Trait whose name or text seems to hold a second Trait, a heading or a misspelt mark."""
    if not name:
        raise Refusal("This rating has no name. Put a Trait's name and rating on one line, as in Genius d8.")
    if ": " in name:
        remedy = "If the colon is part of a name, put the name in double quotes."
        raise Refusal(f"I do not know the heading {shown(name.partition(':')[0])}. {remedy}")
    if "~~" in name or "~~" in text:
        raise Refusal("Part of this Trait is struck out. Delete that part, or the ~~ around it.")
    for words in (text, *tags.rest):
        if second := next(filter(stands_out, dice_in(words)), None):
            remedy = "Give each Trait a line of its own, or put its text in double quotes."
            raise Refusal(f"{shown(name)} has a second rating, {second[0]}. {remedy}")
    if tags.kind not in (None, kind):
        raise Refusal(f"{shown(name)} is under {kind.section}, but its brackets name another kind.")
    for word in (names.key(tag) for rest in tags.rest for tag in rest.split(",")):
        is_half_a_mark = kind is Kind.SIGNATURE and word in _HALF_MARKS
        if is_half_a_mark or names.find_misspelt([*_MARKS, "challenged"], word):
            marks = names.join(["challenged", *list(Mark)[1:]], "or")
            raise Refusal(f"{shown(word)} is not a mark. Choose from {marks}.")


# A Drive written as its statement and a die, as in `I have a DUTY to the night shift d10`.


_KIND_FIRST = re.compile(r"(?P<kind>relationship|value):? \(?(?=d ?[0-9])", re.IGNORECASE)
_AFTER_DIE = re.compile(r"[)\]]?((?: ?\([^()]*+\))*+)\.?")
WORD = re.compile(r"[^\W_]+(?:['’-](?![sS]\b)[^\W_]+)*")
_PARTICLE = re.compile(r"an?|and|the|of|in|at|from|van|von|de[lnr]?|d[aiu]|l[ae]|el|al|bin|s")
_OF_A_SENTENCE = re.compile(r"\b(?:i|me|is|are|was|has|will|would|must|never|always)\b", re.IGNORECASE)


def labelled_sentence(text: str) -> Trait | None:
    """Parses a Drive whose kind comes first, as in `Relationship D6: Abel owes me an explanation.`"""
    found = _KIND_FIRST.match(text)
    drive = rated_sentence(text[found.end() :], Kind(found["kind"].lower())) if found else None
    if drive and not is_sentence(drive.text):
        return replace(drive, name=names.clean_name(drive.text), text="", id=0)
    return drive


def rated_sentence(text: str, kind: Kind) -> Trait | None:
    """Parses a line as a Drive's statement with one die before or after it. The Drive has no name yet."""
    dice = list(dice_in(text))
    if len(dice) != 1:
        return None
    before, tail = text[: dice[0].start()].rstrip(SEPARATORS + "(["), _AFTER_DIE.match(text, dice[0].end())
    assert tail is not None
    after = text[tail.end() :].lstrip(SEPARATORS)
    rating = DIE.search(f"Drive {dice[0][0]}{tail[1]}")
    if bool(before) == bool(after) or not rating or (trait := read_trait(rating, kind)).text:
        return None
    return replace(trait, name="", text=names.clean_text(value(before or after)))


def is_sentence(text: str) -> bool:
    """Whether a text looks like a sentence and not just a name."""
    words = WORD.findall(text)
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
        raise Refusal(f"{shown(text)} names {names.join(capitals or found)}. Put the right one in capitals.")
    return next(iter(capitals or found), None)
