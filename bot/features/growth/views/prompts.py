"""What the guided Tag Scene asks of a Lead at each step, for a player who has never read the rules."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from bot.features.growth.views.advancing import (
    describe_goal,
    describe_offer,
    format_odds_with_die,
    format_percent,
    list_unlocks,
)
from bot.ui.text import cut, lines, plain, quote
from engine.actions.growth import advance_odds, advancing
from engine.actions.growth.advance_odds import AdvanceOdds
from engine.actions.growth.tag_scenes import Answer, Move, Rewrite
from engine.campaign.lead import Lead
from engine.campaign.settings import Settings
from engine.core.dice import spell_dice
from engine.core.traits import Kind, Trait, spell_rating
from engine.smallville.drives import get_full_rating

_STATEMENT = 160
_EXAMPLES = 2
_UNLOCKS = 3


def write_prompt(settings: Settings, lead: Lead, moves: Sequence[Move]) -> str:
    match moves[0]:
        case Rewrite(drive):
            return _prompt_to_resolve(settings, lead, drive)
        case Answer(offer):
            return f"The roll fell short. {describe_offer(settings, lead, offer.advance)}"
    return _prompt_to_advance(settings, lead, [move for move in moves if isinstance(move, AdvanceOdds)])


def _prompt_to_resolve(settings: Settings, lead: Lead, drive: Trait) -> str:
    statement = f": {quote(cut(drive.text, _STATEMENT))}" if drive.text else "."
    opening = f"You challenged {plain(drive.name)}{statement}"
    rewrite = (
        f"- Rewrite its statement, and it returns to {spell_rating(drive.kind, get_full_rating(drive))}."
    )
    if drive.shutdown:
        return lines(opening, f"{rewrite} It is Shutdown, so there is no other way.")
    leave = f"- Or leave it at {drive.rated}"
    if drive.kind is Kind.VALUE:
        return lines(opening, rewrite, f"{leave}, and give what it lost to other Values.")
    adds = f"{leave}, and add a {drive.rated} to your Growth Pool."
    return lines(opening, rewrite, adds + _describe_odds_of_leaving(settings, lead, drive))


def _describe_odds_of_leaving(settings: Settings, lead: Lead, drive: Trait) -> str:
    others = [
        each for each in advance_odds.list_legal_advances(settings, lead) if each.advance.name != drive.name
    ]
    shown = (
        replace(each, with_die=tuple(pair for pair in each.with_die if pair[0] is drive.die))
        for each in others[:_EXAMPLES]
    )
    odds = "; ".join(
        f"{format_percent(each.chance)}{format_odds_with_die(each)} for {plain(describe_goal(each.advance))}"
        for each in shown
    )
    return odds and f" Your odds: {odds}. `/odds` has the rest."


def _prompt_to_advance(settings: Settings, lead: Lead, found: Sequence[AdvanceOdds]) -> str:
    if not found and advance_odds.list_open_advances(settings, lead):
        return f"{plain(advancing.explain_nothing_to_try(lead))} Or tap Finish."
    if not found:
        return "Nothing on your sheet can advance, so tap Finish."
    aims = dict.fromkeys("gain a new Trait" if p.advance.is_new else "step up a Trait" for p in found)
    joiner = " and once to " if advancing.count_attempts_left(settings, lead) > 1 else " or "
    spent = spell_dice(lead.scene.spent)
    return lines(
        f"You may try once to {joiner.join(aims)}. Choosing from the menu rolls against Watchtower.",
        spent and f"You still roll the Growth dice that your first attempt spent: {spent}.",
        *islice(list_unlocks(lead, found), _UNLOCKS),
    )
