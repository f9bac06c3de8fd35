"""One Trait from its words: name, rating, what is in brackets, and text."""

import re
from dataclasses import dataclass, field

from engine.core import names
from engine.core.dice import SHUTDOWN
from engine.core.refusal import Refusal
from engine.core.traits import DRIVES, LUCK, RESOURCES, Kind, Mark, Trait, check_trait, read_rating
from engine.text.headings import label_of
from engine.text.markup import shown, value
from engine.text.ratings import SEPARATORS, dice_in, stands_out
from engine.text.typos import Spellings

LINE_LABEL = re.compile(r"(?:limits?|(?:special )?effects?|sfx): ", re.IGNORECASE)
_BRACKET = re.compile(r" ?[(\[]([^()\[\]]*+)[)\]]")
_LAST_BRACKET = re.compile(r"[(\[]([^()\[\]]*+)[)\]]$")
_NAME_ENDS = re.compile(r':| [-–—|=] |—| [(\["“]')
_STATEMENT = re.compile(r': | [-–—|] |—| (?=["“][^ ]++$)')
_LEADS_IN = re.compile(r" ?(?:[:–—|=,;]|-++|\.(?= |$))? ?")
_DOWN = re.compile(r"(?:challenged)?down([0-9]{1,3})|([0-9]{1,3})(?:steps?)?down")
_MARKS = {names.key(mark): mark for mark in Mark if mark is not Mark.NONE} | {
    "signaturetrait": Mark.SIGNATURE
}
_HALF_MARKS = ("luck", "good", "bad", "interesting", "sig")
_SPELLINGS = Spellings([*_MARKS, "challenged"])


@dataclass(slots=True)
class _Tags:
    """What the brackets on a Trait's line say.

    `rest` holds any that name a Heritage or are descriptive text.
    """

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
        elif isinstance(kind := label_of(tag), Kind) and word == kind.value:
            self.kind = kind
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
        raise Refusal(
            f"{shown(text)} has no rating. Give it one, or a colon before it if it is a description."
        )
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
        raise Refusal(
            f"{shown(name.partition(':')[0])} is not a heading of a sheet. "
            "If the colon is part of the Trait's name, put the name in double quotes."
        )
    if "~~" in name or "~~" in text:
        raise Refusal("Part of this Trait is struck out. Delete that part, or the ~~ around it.")
    for words in (text, *tags.rest):
        if second := next(filter(stands_out, dice_in(words)), None):
            raise Refusal(
                f"{shown(name)} has a second rating, {second[0]}. Give each Trait one rating and "
                "a line of its own, or put its text in double quotes."
            )
    if tags.kind not in (None, kind):
        raise Refusal(f"{shown(name)} is under {kind.section} but says it is another kind. Move it.")
    for word in (names.key(tag) for rest in tags.rest for tag in rest.split(",")):
        if _SPELLINGS.meant(word) or (word in _HALF_MARKS and kind is Kind.SIGNATURE):
            marks = names.join(["challenged", *list(Mark)[1:]], "or")
            raise Refusal(f"{shown(word)} is not a mark. Choose from {marks}.")
