"""Carrying out each cost and benefit of a trigger.

One that cannot apply now, or be paid, refuses. So a dry run tells which triggers could be used.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from engine.actions.outcome import put_leads
from engine.actions.play import after_roll, plot, stress
from engine.campaign.lead import Lead
from engine.campaign.state import Campaign, by_id, put_by_id
from engine.core import limits, names
from engine.core.dice import Die, Face, Roller, make_pool, remove_die, throw
from engine.core.refusal import Refusal
from engine.core.rooms import TABLE, Venue
from engine.core.traits import Trait
from engine.smallville import trouble
from engine.smallville.contests import Contest
from engine.smallville.crowds import Crowd, Entrant
from engine.smallville.pools import Detail
from engine.smallville.rolls import Roll
from engine.smallville.stress import Adjustment, recover_stress, worsen_stress
from engine.smallville.triggers import Clause, Usable, Word
from engine.text.trigger_text import usables_of

Answers = Sequence[str | int]
"""The answers to a trigger's questions, in order: each as typed, or an option's position."""


class NameAnswer(str):
    """An answer typed as the name of a gained Trait or Detail, and never to be read as a Stress or a die."""


class AnswerNeeded(Refusal):
    """Raised when a trigger needs one more answer: one of `options`, or a name if there are none."""

    def __init__(self, question: str, options: Sequence[str] = ()) -> None:
        among = f" Choose from {names.join(options, 'or')}." if options else ""
        super().__init__(f"{question} Try /use again, with your answer in “choice”.{among}")
        self.question, self.options = question, options


@dataclass(slots=True)
class TriggerUse:
    """One use of a trigger while it is being carried out. Each cost and benefit updates `campaign`."""

    campaign: Campaign
    lead_id: int
    usable: Usable
    roll_id: int | None
    contest_id: int | None
    dice: Roller
    answers: list[str | int] = field(default_factory=list)
    venue: Venue = TABLE
    given: list[Face] = field(default_factory=list)
    rerolled: list[tuple[Face, Face]] = field(default_factory=list)

    @property
    def lead(self) -> Lead:
        return self.campaign.lead(self.lead_id)

    @property
    def contest(self) -> Contest | None:
        return by_id(self.campaign.contests, self.contest_id)

    @property
    def roll(self) -> Roll | None:
        """The Lead's own roll, if it can still be changed."""
        roll = by_id(self.campaign.rolls, self.roll_id)
        is_open = roll and roll.lead == self.lead_id and after_roll.can_still_change(self.campaign, roll)
        return roll if is_open else None

    @property
    def choices(self) -> list[str | int]:
        """The unused answers that could choose a Stress or a die, which is all but the NameAnswers."""
        return [each for each in self.answers if not isinstance(each, NameAnswer)]

    def carry_out(self) -> None:
        for clause in self.usable.clauses:
            if word := _WORDS.get(clause.word):
                word(self, clause)

    def stress_among(self, kinds: Sequence[str], question: str) -> str:
        """Picks one of `kinds` of Stress. If there is only one, no answer is needed, but it may be named."""
        named = [each for each in self.choices if isinstance(each, str) and names.is_same(each, kinds[0])]
        if named and len(kinds) == 1:
            self.answers.remove(named[0])
        return kinds[self.choose(question, kinds, "That trigger names no Stress")]

    def choose(self, question: str, options: Sequence[str], missing: str) -> int:
        """Finds the position of the option that the next answer picks. A lone option needs no answer."""
        answer = 0 if len(options) == 1 else self.answer(question, options)
        return answer if isinstance(answer, int) else options.index(names.pick_name(options, answer, missing))

    def answer(self, question: str, options: Sequence[str] = ()) -> str | int:
        left = self.choices if options else self.answers
        if not left or (isinstance(left[0], int) and left[0] >= len(options)):
            raise AnswerNeeded(question, options)
        return self.answers.pop(0)


def describe_die(face: Face) -> str:
    """Describes a die as an option for a reroll. A player may also type it this way."""
    return f"{face.source} d{face.sides}: {face.value}".strip()


def _spend(use: TriggerUse, clause: Clause) -> None:
    use.campaign = plot.charge_plot(use.campaign, use.lead_id, clause.count, use.contest_id)


def _earn(use: TriggerUse, clause: Clause) -> None:
    use.campaign = plot.transfer_plot(use.campaign, None, use.lead_id, clause.count)


def _add_to_trouble(use: TriggerUse, clause: Clause) -> None:
    """Adds a die to Trouble. A Feature instead removes the smallest die that is large enough."""
    held = use.campaign.trouble
    if use.lead.feature:
        held = remove_die(held, min((d for d in held if d >= clause.die), default=clause.die), trouble.NAME)
    else:
        held = make_pool((*held, clause.die))
    use.campaign = replace(use.campaign, trouble=held)


def _give_die(use: TriggerUse, clause: Clause) -> None:
    contest, roll = use.contest, use.roll
    if showdown := None if contest else _find_showdown(use):
        entrant = _pick_entrant(use, showdown)
        roll = by_id(use.campaign.rolls, entrant.roll)
        if entrant.total is None:
            limits.check_count(len(entrant.given) + 1, limits.DICE, "dice in a roll")
            given = replace(entrant, given=(*entrant.given, clause.die))
            use.campaign = use.campaign.with_item(showdown.having(given))
            return
    if contest:
        side = contest.facing(use.lead_id)
        roll = by_id(use.campaign.rolls, side.roll)
        if roll is None and contest.under_way and not contest.test:
            limits.check_count(len(side.given) + 1, limits.DICE, "dice in a roll")
            side = replace(side, given=(*side.given, clause.die))
            use.campaign = use.campaign.with_item(contest.having(side))
            return
    is_halted = contest and contest.halted_by is not None
    if roll is None or is_halted or not (contest or showdown or roll.trouble):
        raise Refusal("That gives the opposition a die, so it needs a Contest or a roll against Trouble.")
    face = throw([("Opponent's extra", clause.die)], use.dice)
    roll = replace(roll, trouble=roll.trouble + face) if roll.trouble else _add_face(roll, face)
    limits.check_count(max(len(roll.all_faces), len(roll.trouble)), limits.DICE, "dice in a roll")
    use.given += face
    use.campaign = after_roll.update_roll(use.campaign, roll)


def _find_showdown(use: TriggerUse) -> Crowd | None:
    """Finds the Showdown that the trigger's user rolled in, or has yet to roll in within this scene."""
    for crowd in use.campaign.crowds:
        is_awaited = crowd.venue.shares_scene(use.venue) and use.lead_id in crowd.to_roll
        if not crowd.is_test and (is_awaited or (use.roll and use.roll.crowd == crowd.id)):
            return crowd
    return None


def _pick_entrant(use: TriggerUse, showdown: Crowd) -> Entrant:
    others = [each for each in showdown.entrants if each.lead != use.lead_id and not each.dropped_out]
    if not others:
        raise Refusal("Everyone else has given in, so there is no opposing pool.")
    options = [use.campaign.lead(each.lead).name for each in others]
    return others[use.choose("Who gets the die?", options, "That Showdown has nobody")]


def _add_face(roll: Roll, face: tuple[Face, ...]) -> Roll:
    """Adds a die to a roll's pool, and shifts the stored positions of the bought 1s that come after it."""
    bought = tuple(at if at < len(roll.faces) else at + 1 for at in roll.bought)
    return replace(roll, faces=roll.faces + face, bought=bought)


def _exacerbate(use: TriggerUse, clause: Clause) -> None:
    lead, kind = use.lead, use.stress_among(clause.stresses, "Which Stress steps up?")
    had = lead.stress_of(kind)
    if had and had.out:
        raise Refusal(f"{lead.name}'s {kind} Stress cannot go any higher, so they cannot pay for that.")
    use.campaign = stress.apply_stress(use.campaign, lead, worsen_stress(had, kind, Die.D4))


def _recover(use: TriggerUse, clause: Clause) -> None:
    lead = use.lead
    held = {kind: had for kind in clause.stresses if (had := lead.stress_of(kind))}
    if not held:
        raise Refusal(f"{lead.name} has no {names.join(clause.stresses, 'or')} Stress to Recover.")
    kind = use.stress_among(list(held), "Which Stress steps back?")
    lead = lead.stressed(use.campaign.settings, kind, recover_stress(held[kind]))
    use.campaign = put_leads(use.campaign, lead)


def _reroll(use: TriggerUse, clause: Clause) -> None:
    roll = use.roll
    if roll is None:
        raise Refusal(f"{use.lead.name} has nothing to reroll. Use this after a roll, before it is settled.")
    _require_first_use(use, roll.used)
    left = dict(enumerate(roll.all_faces))
    for _ in range(min(clause.count, len(left))):
        old = left.pop(at := _pick_die(use, left))
        new = replace(old, value=use.dice(old.sides))
        use.rerolled.append((old, new))
        roll = roll.with_face(at, new)
    use.campaign = after_roll.update_roll(use.campaign, replace(roll, used=(*roll.used, use.usable.key)))


def _pick_die(use: TriggerUse, faces: dict[int, Face]) -> int:
    """Picks the die to reroll by the player's next answer, which is its source, size or face.

    If several dice from one source fit, it picks the lowest.
    """
    labels = {at: describe_die(face) for at, face in faces.items()}
    question, options = "Which die do you reroll?", list(labels.values())
    answer = use.answer(question, options) if len(faces) > 1 else 0
    if isinstance(answer, int):
        return list(faces)[answer]
    typed = names.key(answer)

    def spellings(at: int) -> set[str]:
        face = faces[at]
        return {*map(names.key, (labels[at], face.source, f"d{face.sides}", f"{face.source} d{face.sides}"))}

    found = [at for at in faces if typed in spellings(at) or typed == str(faces[at].value)]
    found = found or [at for at in faces if typed in names.key(faces[at].source)]
    if len({(faces[at].source, faces[at].sides) for at in found}) != 1:
        rolled = names.join([f"{each.source} d{each.sides}".strip() for each in faces.values()], "or")
        raise Refusal(f"I cannot tell which die “{names.shorten(answer)}” is. Pick {rolled}.")
    return min(found, key=lambda at: faces[at].value)


def _adjust_stress(use: TriggerUse, clause: Clause) -> None:
    """Records a winner's Increase or a loser's Decrease, to apply when the Stress is rolled."""
    winning, contest, roll = clause.word is Word.INCREASE, use.contest, use.roll
    kinds = clause.stresses
    if use.choices:
        kinds = (use.stress_among(kinds, "Which Stress?"),)
    made = Adjustment(clause.word is not Word.DECREASE, kinds, use.usable.key, own=not winning)
    if contest and contest.decided and contest.last.lead is not None:
        entitled = contest.other if winning else contest.last
        if entitled.lead == use.lead_id and contest.stress in ("", *kinds):
            _require_first_use(use, [each.trigger for each in contest.last.adjustments])
            loser = replace(contest.last, adjustments=(*contest.last.adjustments, made))
            use.campaign = use.campaign.with_item(contest.having(loser))
            return
    elif roll and roll.can_lead_to_stress and after_roll.has_result(use.campaign, roll, winning=winning):
        _require_first_use(use, [each.trigger for each in roll.adjustments])
        use.campaign = use.campaign.with_item(replace(roll, adjustments=(*roll.adjustments, made)))
        return
    when = "won, and is about to inflict" if winning else "lost, and is about to take"
    raise Refusal(f"You can use that only when {use.lead.name} has {when} {names.join(kinds, 'or')} Stress.")


def _gain(use: TriggerUse, clause: Clause) -> None:
    is_last = clause is use.usable.clauses[-1]
    if clause.alternative:
        options = [clause.gained, clause.alternative.gained]
        if use.choose("Which do you gain?", options, "That trigger gains nothing"):
            clause = clause.alternative
    what = clause.kind.label if clause.kind else "Useful Detail"
    parts = [use.answer(f"What is the {what} called?")]
    if is_last:
        # Typed answers are split at commas, which the last name may hold.
        parts, use.answers = [*parts, *use.answers], []
    name, lead = names.clean_name(", ".join(map(str, parts))), use.lead
    lead.require_free_for_scene(name)
    gained = Trait(clause.kind, name, clause.die.value) if clause.kind else Detail(name, clause.die)
    use.campaign = put_leads(use.campaign, lead.holding_in(use.venue, gained))


def _require_first_use(use: TriggerUse, used: Sequence[str]) -> None:
    if use.usable.key in used:
        raise Refusal("You have already used that on this roll. It works only once per roll.")


_WORDS: dict[Word, Callable[[TriggerUse, Clause], None]] = {
    Word.SPEND: _spend,
    Word.ADD: _add_to_trouble,
    Word.GIVE: _give_die,
    Word.EXACERBATE: _exacerbate,
    Word.EARN: _earn,
    Word.REROLL: _reroll,
    Word.INCREASE: _adjust_stress,
    Word.INCREASE_OWN: _adjust_stress,
    Word.DECREASE: _adjust_stress,
    Word.RECOVER: _recover,
    Word.GAIN: _gain,
}
"""The function that carries out each cost or benefit. Choose and Reveal are only story, and have none."""


def list_usables(campaign: Campaign, lead: Lead) -> list[Usable]:
    stresses = campaign.settings.stresses
    return [usable for trait in lead.traits for usable in usables_of(trait, stresses, lead.meanings)]


def filter_usable_now(
    campaign: Campaign, lead: Lead, among: Sequence[Usable], roll: int | None, contest_id: int | None
) -> list[Usable]:
    """Keeps the triggers and Special Effects that could be used now, found by a dry run of each."""
    # Each dry run validates the sheet, so the notes and effects, which none needs, are dropped for speed.
    bare = replace(lead, traits=tuple(replace(t, notes=(), effects=()) for t in lead.traits), notes=())
    campaign = replace(campaign, leads=put_by_id(campaign.leads, bare))
    used = {key for each in campaign.rolls for key in (*each.used, *(a.trigger for a in each.adjustments))}
    used |= {a.trigger for each in campaign.contests for side in each.sides for a in side.adjustments}
    fits: dict[object, bool] = {}
    found = []
    for usable in (each for each in among if each.ready):
        # Triggers with equal clauses share one dry run, unless one has been used on a roll already.
        alike = (usable.clauses, usable.key in used and usable.key)
        if alike not in fits:
            fits[alike] = _can_carry_out(TriggerUse(campaign, lead.id, usable, roll, contest_id, lambda _: 1))
        if fits[alike]:
            found.append(usable)
    return found


def _can_carry_out(use: TriggerUse) -> bool:
    """Whether a trigger can be used, found by trying it with the first option for each of its questions."""
    answers = list[str | int]()
    # A clause asks at most `count` + 1 questions.
    for asked_so_far in range(1 + sum(clause.count + 1 for clause in use.usable.clauses)):
        try:
            replace(use, answers=list(answers)).carry_out()
        except AnswerNeeded as asked:
            answers.append(0 if asked.options else NameAnswer(f"\N{WHITE STAR}{asked_so_far}"))
        except Refusal:
            return False
        else:
            return True
    return False
