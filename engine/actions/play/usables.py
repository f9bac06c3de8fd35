"""A character's triggers and Special Effects, and which of them could be used at this moment."""

from collections.abc import Sequence
from dataclasses import replace

from engine.actions.play.trigger_words import AnswerNeeded, NameAnswer, TriggerUse
from engine.campaign.lead import Lead
from engine.campaign.state import Campaign, put_by_id
from engine.core.refusal import Refusal
from engine.smallville.contests import Contest
from engine.smallville.triggers import Usable, Word
from engine.text.trigger_text import usables_of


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
    used |= {
        each.trigger for contest in campaign.contests for side in contest.sides for each in side.adjustments
    }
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


def can_decrease(campaign: Campaign, loser: Lead, contest: Contest) -> bool:
    decreases = [each for each in list_usables(campaign, loser) if each.does(Word.DECREASE)]
    return bool(filter_usable_now(campaign, loser, decreases, None, contest.id))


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
