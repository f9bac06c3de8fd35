"""A pool that is being built. Its picks are encoded in the builder's controls, so picking stores nothing."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from string import ascii_letters
from typing import Any

from bot.features.ids import BuildPool
from bot.ui.controls import make_letter_token
from engine.actions.play.pools import RollContext
from engine.actions.play.rolling import RollRequest
from engine.core.dice import Die
from engine.smallville.pools import Pick, Pool, Source

MOST_PICKS = 14
"""The most picks that fit in a control's 100 characters."""

ASKING = "?"
"""Stands in a draft for the pick to challenge or triple, until the player has said which."""

_CODE = 3
_PLAIN_EACH = 4


class Purpose(StrEnum):
    ROLL = "r"
    CONTEST = "c"
    ANSWER = "a"
    AID = "h"
    INTERFERE = "i"
    CROWD = "g"


class BuilderAction(StrEnum):
    """The codes of the pool builder's own buttons. They are shorter than the three-letter code of a pick."""

    ROLL = "R"
    SAY_AND_ROLL = "W"
    TYPE = "T"
    LABEL = "S"
    CHALLENGE = "C"
    LIMIT = "L"
    MENU = "M"
    LAST_POOL = "P"


def is_pick(action: str) -> bool:
    return len(action) == _CODE


@dataclass(frozen=True, slots=True)
class PoolDraft:
    """The pool builder's state: what the roll is for, and the picks so far as three-letter codes.

    `target` depends on `purpose`: the roll's `vs`, or the id of the opponent, turn, aided Lead, Contest or
    crowd. `label` and `speech` are too long for a control, so they are stored under `token`.
    `exploited` is the number of the opponents' Limit that was picked, from 1, or 0 for none yet.
    """

    purpose: Purpose
    lead: int
    target: str = ""
    secret: bool = False
    bonus: bool = False
    blind: bool = False
    exploited: int = 0
    picks: tuple[str, ...] = ()
    challenge: str = ""
    limit: str = ""
    label: str = ""
    speech: str = ""

    def control(self, campaign: int, action: str) -> BuildPool:
        flags = "s" * self.secret + "b" * self.bonus + "x" * self.blind + str(self.exploited or "")
        pool = "-".join(("".join(self.picks), self.challenge, self.limit, *filter(None, [self.token])))
        return BuildPool(campaign, self.purpose + flags, self.lead, self.target, pool, action)

    @property
    def token(self) -> str:
        """A hash of the label and the speech, or nothing if there is neither."""
        words = self.label, self.speech
        return make_letter_token(repr(words), _CODE) if any(words) else ""

    @classmethod
    def read(cls, control: BuildPool) -> tuple["PoolDraft", str]:
        """Unpacks what `control` made: the draft without its words, and their token."""
        mode, (codes, challenge, limit, *token) = control.mode, control.pool.split("-")
        picks = tuple(codes[at : at + _CODE] for at in range(0, len(codes), _CODE))
        flags = "s" in mode, "b" in mode, "x" in mode, int(mode.lstrip(ascii_letters) or 0)
        draft = cls(Purpose(mode[0]), control.lead, control.target, *flags, picks, challenge, limit)
        return draft, "".join(token)

    @property
    def asking(self) -> BuilderAction | None:
        """The button whose question has yet to be answered."""
        if ASKING not in (self.challenge, self.limit):
            return None
        return BuilderAction.CHALLENGE if self.challenge == ASKING else BuilderAction.LIMIT


def list_choices(context: RollContext) -> dict[str, Pick]:
    """Lists all that can be picked, by a hash of its identity: a code that survives sheet edits."""
    dice = (Pick(Source.PLAIN, "", die, id=at) for die in Die for at in range(_PLAIN_EACH))
    every = {pick.identity: pick for pick in (*context.choices, *context.last_pool, *dice)}
    found: dict[str, Pick] = {}
    for identity, pick in every.items():
        while (code := make_letter_token(identity, _CODE)) in found:
            identity += "+"
        found[code] = pick
    return found


@dataclass(frozen=True, slots=True)
class Building:
    """A draft pool resolved against the campaign as it is now, without picks that can no longer be rolled."""

    context: RollContext
    draft: PoolDraft
    against: int | tuple[Die, ...] | None
    choices: dict[str, Pick]

    def amend(self, **changes: Any) -> "Building":
        """Returns a copy with these fields of its draft changed."""
        return replace(self, draft=replace(self.draft, **changes))

    def control(self, action: str) -> BuildPool:
        return self.draft.control(self.context.campaign.id, action)

    def codes_of(self, picks: Sequence[Pick | None]) -> tuple[str, ...]:
        codes = {pick.identity: code for code, pick in self.choices.items()} if any(picks) else {}
        return tuple(codes[pick.identity] for pick in picks if pick and pick.identity in codes)

    @property
    def pool(self) -> Pool:
        draft, choices = self.draft, self.choices
        picks = tuple(choices[code] for code in draft.picks if code in choices)
        return Pool(picks, choices.get(draft.challenge), choices.get(draft.limit))

    def list_triplable(self, action: BuilderAction) -> dict[str, Pick]:
        """Lists the picks that Challenge, or Limit, could triple, by their codes."""
        tripled = self.context.tripled(self.pool)
        picks = ((code, self.choices[code]) for code in self.draft.picks if code in self.choices)
        return {
            code: pick
            for code, pick in picks
            if pick.identity not in tripled
            and (pick.can_be_challenged if action is BuilderAction.CHALLENGE else pick.can_be_tripled)
        }

    @property
    def exploited(self) -> str:
        return self.context.find_exploited(self.draft.exploited)

    @property
    def needs_a_limit(self) -> bool:
        return bool(self.context.opposing_limits) and not self.exploited

    @property
    def bonus(self) -> int:
        return self.context.lead.bonus if self.context.lead and self.draft.bonus else 0

    @property
    def request(self) -> RollRequest:
        draft = self.draft
        vs = draft.target if draft.purpose is Purpose.ROLL else ""
        label = None if draft.purpose is Purpose.CONTEST else draft.label
        request = RollRequest(self.pool, vs=vs or None, label=label, exploited=draft.exploited)
        return replace(request, secret=draft.secret, bonus=draft.bonus, blind=draft.blind)

    @property
    def fingerprint(self) -> str:
        """A hash of all that the player saw before tapping Roll: the sheet, the dice, the price, the odds."""
        context, pool = self.context, self.pool
        sheet = [(trait.name, trait.rating, trait.can_roll) for trait in context.sheet]
        aid = [face.value for face in context.aid]
        seen = str((sheet, context.dice(pool), len(context.price(pool)), self.against, aid, self.bonus))
        return make_letter_token(seen + (self.exploited if pool.limit else ""), 6)
