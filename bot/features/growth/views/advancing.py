"""The roll to advance, the offer after a loss, and the odds beforehand."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from bot.announcing.formats import describe_unlocks
from bot.announcing.live import draws_live
from bot.features.ids import DeclineOffer, PayForAdvance, TagSceneStep
from bot.features.sheets.views.editing import offer_to_write
from bot.ui.controls import make_token
from bot.ui.dice import format_by_source, format_each, format_inline, format_sum
from bot.ui.post import Button, LiveMessage, News, Option, Post, Rows
from bot.ui.questions import PagedView, make_menu, paginate
from bot.ui.text import bold, bullets, cut, lines, mentions, plain, quote, small
from engine.actions.growth import advancing
from engine.actions.growth.advancing import AdvanceOdds, Attempted, OfferAnswered
from engine.actions.outcome import Outcome
from engine.campaign.lead import Lead
from engine.campaign.scene import Offer
from engine.campaign.settings import Settings
from engine.campaign.state import Campaign
from engine.core import names
from engine.core.dice import spell_dice
from engine.core.traits import Trait
from engine.smallville import advancement, results, stress
from engine.smallville.advancement import Advance

_BAR = 5


def format_percent(chance: Fraction) -> str:
    return f"{float(round(chance * 100, 1)):.1f}%"


def format_verdict(total: int, against: int) -> str:
    short = "a tie, which fails" if total == against else "fails"
    return f"**Total {total}** against {against}: {'succeeds' if results.beats(total, against) else short}"


def describe_goal(advance: Advance) -> str:
    """Says in plain text what an attempt is for, as in "Genius d8 → d10"."""
    if not advance.is_new:
        return f"{advance.name} {advance.was} → {advance.rated}"
    name = f" {advance.name}" if advance.name else ""
    heritage = f" ({advance.heritage})" if advance.heritage else ""
    return f"New {advance.kind.label}{name} {advance.rated}{heritage}"


def describe_aim(advance: Advance) -> str:
    kind, name = advance.kind.label, plain(advance.name)
    gained = f"the {kind} {name}" if name else f"a new {kind}"
    return f"to gain {gained}" if advance.is_new else f"to step up {name}"


def label_odds(odds: AdvanceOdds, prefix: str = "") -> str:
    return f"{format_percent(odds.chance)} {prefix}{describe_goal(odds.advance)}"


def describe_payment(trait: Trait) -> str:
    return f"{trait.name} {trait.rated} → {advancement.step_trait_back(trait).rated}"


def render_attempt(outcome: Outcome[Attempted]) -> News:
    campaign, lead, attempt = outcome.campaign, outcome.report.lead, outcome.report.attempt
    advance, kept = attempt.advance, results.rank_faces(attempt.player)[: results.KEPT]
    size = "" if advance.is_new else f" to {advance.rated}"
    head = f"{bold(lead.name)} tries {describe_aim(advance)}{size}."
    result = format_verdict(attempt.total, attempt.against)
    theirs = [replace(face, source="Watchtower") for face in attempt.watchtower]
    no_growth = "" if lead.growth or lead.scene.spent else "No Growth dice to roll"
    is_early = not (campaign.episode.ended or outcome.before.lead(lead.id).scene.begun)
    too_early = f"Having tried to advance, {plain(lead.name)} can't challenge Drives until next episode."
    text = lines(
        head,
        small(no_growth, *(words for _, words in format_by_source(attempt.player, kept))),
        small(*(words for _, words in format_by_source(theirs, range(len(theirs))))),
        result,
        too_early if is_early else "",
    )
    working = lines(
        head,
        f"Watchtower rolls {format_inline([replace(face, source='') for face in theirs])}",
        f"Both count: {format_sum([face.value for face in attempt.watchtower])}",
        f"{plain(lead.name)} rolls" + (":" if attempt.player else " no dice."),
        *bullets(format_each(attempt.player, kept)),
        f"Two highest, without 1s: {format_sum([attempt.player[at].value for at in kept])}",
        result,
    )
    if lead.scene.offer is None:
        writing = offer_to_write(campaign, lead.id, advance)
        return News(Post(text, then=writing), about=lead.id, working=working)
    return News(Post(""), about=lead.id, item=lead.scene.offer.id, heading=text, working=working)


@draws_live
def draw_offer(campaign: Campaign, item: int) -> LiveMessage | None:
    lead = next((each for each in campaign.leads if each.scene.offer and each.scene.offer.id == item), None)
    if not (lead and (offer := lead.scene.offer)):
        return None
    status = describe_offer(campaign.settings, lead, offer.advance)
    rows, awaited = make_offer_rows(campaign, lead, offer), campaign.list_controllers(lead)
    failed = f"{bold(lead.name)} failed the attempt for {plain(offer.advance.name)}."
    if lead.scene.id:
        # The Tag Scene's guide holds the offer's controls, and using a second set would leave it out of date.
        rows = ((Button("Continue", TagSceneStep(campaign.id, lead.scene.id, 0)),),)
    return LiveMessage("", status, rows, awaited, f"{failed} Waiting for {mentions(awaited, campaign.away)}.")


def make_offer_rows(campaign: Campaign, lead: Lead, offer: Offer, page: int = 0) -> Rows:
    payers = advancing.list_payers(campaign.settings, lead)
    options = [Option(describe_payment(trait), make_payer_token(trait), trait.kind.label) for trait in payers]
    choose = make_menu("Step back a Trait", PayForAdvance(campaign.id, lead.id, offer.id), options, page)
    decline = (Button("Decline", DeclineOffer(campaign.id, lead.id, offer.id)),)
    return (choose, decline) if options else (decline,)


def make_payer_token(trait: Trait) -> str:
    return make_token(trait.name, trait.rating)


def render_offer_answer(outcome: Outcome[OfferAnswered]) -> News:
    lead, advance, paid = outcome.report.lead, outcome.report.offer.advance, outcome.report.paid
    name = plain(advance.name)
    text = f"goes without {name}." if advance.is_new else f"declines, so {name} stays at {advance.was}."
    if paid:
        text = f"steps back {plain(paid.name)} to pay for {name}."
    writing = offer_to_write(outcome.campaign, lead.id, advance)
    return News(Post(f"{bold(lead.name)} {text}", then=writing), about=lead.id, item=outcome.report.offer.id)


def render_odds(campaign: Campaign, lead: Lead, found: Sequence[AdvanceOdds], page: int = 0) -> Post:
    worst = stress.find_worst(lead.stress)
    held = lead.scene.spent + lead.growth
    dice = f"Growth {spell_dice(held)}" if held else "no Growth dice"
    dice += f" and {plain(worst.name)} {worst.die}" if worst else ""
    leaving = (
        f"Keeping the statement about {plain(each.name)} would add a {each.die} to the Growth Pool."
        for each in advancing.list_leavable(lead)
    )
    first = plain(names.join([drive.name for drive in lead.challenged]))
    text = lines(
        f"{bold(lead.name)}'s chances to advance, rolling {dice}:",
        first and f"Rewrite or keep {first} before you roll.",
        *leaving,
        *map(_format_odds, sorted(found, key=lambda each: (each.advance.is_new, -each.chance))),
        *list_unlocks(lead, found),
    )
    return paginate(text, campaign.id, PagedView.ODDS, lead.id, page)


def _format_odds(odds: AdvanceOdds) -> str:
    bar = ("█" * round(odds.chance * _BAR)).ljust(_BAR, "░")
    line = f"`{bar}` {format_percent(odds.chance)} {plain(describe_goal(odds.advance))}"
    with_die = ", ".join(f"{format_percent(chance)} with that {die}" for die, chance in odds.with_die)
    return f"{line} ({with_die})" if with_die else line


def list_unlocks(lead: Lead, found: Sequence[AdvanceOdds]) -> Iterator[str]:
    for advance in (each.advance for each in found):
        if triggers := describe_unlocks(lead, advance):
            yield f"{plain(advance.name)} at {advance.rated} would unlock {quote(cut(triggers, 200))}"


def describe_offer(settings: Settings, lead: Lead, advance: Advance) -> str:
    if not advancing.list_payers(settings, lead):
        return "No other Trait can be stepped back to pay for the advance, so you must decline it."
    prize = f"{plain(advance.name)} {advance.rated}"
    return f"You can still have {prize} by stepping back another Trait, or you can decline."
