"""The roll to advance, the offer after a loss, and the odds beforehand."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from bot.announcing.differences import pool
from bot.announcing.triggers import unlocked_by
from bot.features.growth.ids import DeclineOffer, PayForAdvance
from bot.ui.controls import token
from bot.ui.dice import added, in_a_row, one_by_one
from bot.ui.menus import menu
from bot.ui.paging import PagedView, paged
from bot.ui.post import Button, Drawing, News, Option, Post, Rows, Showing
from bot.ui.text import bold, bullets, cut, lines, mentions, plain, quoted
from engine.actions.growth import advance_odds, advancing
from engine.actions.growth.advance_odds import AdvanceOdds
from engine.actions.growth.advancing import Answered, Attempted
from engine.actions.outcome import Outcome
from engine.campaign.lead import Lead
from engine.campaign.scene import Offer
from engine.campaign.settings import Settings
from engine.campaign.state import Campaign
from engine.core import names
from engine.core.traits import Trait
from engine.smallville import advancement, results, stress
from engine.smallville.advancement import Advance

_BAR = 5


def percent(chance: Fraction) -> str:
    return f"{float(round(chance * 100, 1)):.1f}%"


def aim(advance: Advance) -> str:
    """What an attempt is for, in plain text."""
    if not advance.is_new:
        return f"{advance.name} {advance.was} → {advance.rated}"
    name = f" {advance.name}" if advance.name else ""
    return f"New {advance.kind.label}{name} {advance.rated}" + (
        f" ({advance.heritage})" if advance.heritage else ""
    )


def payment(trait: Trait) -> str:
    return f"{trait.name} {trait.rated} → {advancement.stepped_back(trait).rated}"


def attempted(outcome: Outcome[Attempted]) -> News:
    campaign, lead, attempt = outcome.campaign, outcome.report.lead, outcome.report.attempt
    advance, kept = attempt.advance, results.ranked(attempt.player)[: results.KEPT]
    goal = f"for a new {advance.kind.label}, {plain(advance.name)}"
    if not advance.is_new:
        goal = f"to step up {plain(advance.name)} to {advance.rated}"
    short = "ties, which is not enough" if attempt.total == attempt.against else "loses"
    verdict = "wins" if attempt.won else short
    text = lines(
        f"{bold(lead.name)} tries {goal}.",
        f"Watchtower rolls {in_a_row([replace(face, source='') for face in attempt.watchtower])}",
        f"Both count: {added([face.value for face in attempt.watchtower])}",
        f"{plain(lead.name)} rolls" + (":" if attempt.player else " no dice."),
        *bullets(one_by_one(attempt.player, kept)),
        f"Two highest, without 1s: {added([attempt.player[at].value for at in kept])}",
        f"**{attempt.total} against {attempt.against}: {plain(lead.name)} {verdict}.**",
    )
    if lead.scene.offer is None:
        return News(Post(text), about=lead.id)
    offer = offer_drawing(campaign, lead, lead.scene.offer)
    shows = Showing(campaign.id, lead.scene.offer.id, above=text)
    return News(Post(text, offer.rows, shows=shows), offer.status, about=lead.id)


def offer_heading(campaign: Campaign, lead: Lead, offer: Offer) -> str:
    hands = mentions(campaign.hands_of(lead))
    return f"{bold(lead.name)} lost the roll for {plain(offer.advance.name)}. Waiting for {hands}."


def offer_drawing(campaign: Campaign, lead: Lead, offer: Offer) -> Drawing:
    status = terms(campaign.settings, lead, offer.advance)
    return Drawing("", status, offer_rows(campaign, lead, offer), campaign.hands_of(lead))


def offer_rows(campaign: Campaign, lead: Lead, offer: Offer, page: int = 0) -> Rows:
    payers = advancing.payers(campaign.settings, lead)
    options = [Option(payment(trait), payer_token(trait), trait.kind.label) for trait in payers]
    choose = menu("Step back a Trait", PayForAdvance(campaign.id, lead.id, offer.id), options, page)
    decline = (Button("Decline", DeclineOffer(campaign.id, lead.id, offer.id)),)
    return (choose, decline) if options else (decline,)


def payer_token(trait: Trait) -> str:
    return token(trait.name, trait.rating)


def answered(outcome: Outcome[Answered]) -> News:
    lead, advance, paid = outcome.report.lead, outcome.report.advance, outcome.report.paid
    if paid:
        return News(
            Post(f"{bold(lead.name)} steps back {plain(paid.name)} to pay for {plain(advance.name)}."),
            about=lead.id,
        )
    stays = "is not gained" if advance.is_new else f"stays {advance.was}"
    return News(
        Post(f"{bold(lead.name)} declines to step back a Trait, so {plain(advance.name)} {stays}."),
        about=lead.id,
    )


def odds(campaign: Campaign, lead: Lead, found: Sequence[AdvanceOdds], page: int = 0) -> Post:
    worst = stress.highest(lead.stress)
    dice = f"Growth {pool(lead.scene.spent + lead.growth)}" + (
        f", {plain(worst.name)} {worst.die}" if worst else ""
    )
    leaving = (
        f"Leaving {plain(each.name)} would add a {each.die} to the Growth Pool."
        for each in advance_odds.leavable(lead)
    )
    first = plain(names.listed([drive.name for drive in lead.challenged]))
    text = lines(
        f"Odds for {bold(lead.name)} ({dice})",
        first and f"Resolve {first} before rolling.",
        *leaving,
        *(
            f"{_bar(each.chance)} {percent(each.chance)} {plain(aim(each.advance))}{with_die(each)}"
            for each in sorted(found, key=lambda each: (each.advance.is_new, -each.chance))
        ),
        *unlocks(lead, found),
    )
    return paged(text, campaign.id, PagedView.ODDS, lead.id, page)


def unlocks(lead: Lead, found: Sequence[AdvanceOdds]) -> Iterator[str]:
    for advance in (each.advance for each in found):
        if triggers := unlocked_by(lead, advance):
            yield f"{plain(advance.name)} at {advance.rated} would unlock {quoted(cut(triggers, 200))}"


def with_die(odds: AdvanceOdds) -> str:
    each = ", ".join(f"{percent(chance)} with the {die}" for die, chance in odds.with_die)
    return each and f" ({each})"


def _bar(chance: Fraction) -> str:
    filled = round(chance * _BAR)
    return f"`{'█' * filled}{'░' * (_BAR - filled)}`"


def terms(settings: Settings, lead: Lead, advance: Advance) -> str:
    if not advancing.payers(settings, lead):
        return "No other Trait can be stepped back to pay for it. Decline, to go on."
    prize = f"be gained at {advance.rated}" if advance.is_new else f"become {advance.rated}"
    return f"{plain(advance.name)} can still {prize}: step back another Trait to pay for it, or decline."
