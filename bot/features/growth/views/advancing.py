"""The roll to advance, the offer after a loss, and the odds beforehand."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import groupby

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
from engine.core.traits import Kind, Trait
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


def name_trait(trait: Trait | Advance) -> str:
    """Names a Trait in a sentence, so that a Relationship is not taken for its person."""
    return f"{'the Relationship with ' * (trait.kind is Kind.RELATIONSHIP)}{plain(trait.name)}"


def name_prize(advance: Advance) -> str:
    if not advance.name:
        return f"{'' if advance.kind is Kind.GEAR else 'a '}new {advance.kind.label}"
    return f"{name_trait(advance)} {'at ' * (advance.kind is Kind.RELATIONSHIP)}{advance.rated}"


def name_statements(drives: Sequence[Trait]) -> str:
    return f"the statement{'s' if drives[1:] else ''} about {plain(names.join([one.name for one in drives]))}"


def label_odds(odds: AdvanceOdds, prefix: str = "") -> str:
    return f"{format_percent(odds.chance)} {prefix}{describe_goal(odds.advance)}"


def describe_payment(trait: Trait) -> str:
    return f"{trait.name} {trait.rated} → {advancement.step_trait_back(trait).rated}"


def render_attempt(outcome: Outcome[Attempted]) -> News:
    campaign, lead, attempt = outcome.campaign, outcome.report.lead, outcome.report.attempt
    advance, kept = attempt.advance, results.rank_faces(attempt.player)[: results.KEPT]
    head = f"{bold(lead.name)} tries to step up {name_trait(advance)} to {advance.rated}."
    if advance.is_new:
        head = f"{bold(lead.name)} tries for {name_prize(replace(advance, name=''))}: {plain(advance.name)}."
    result = format_verdict(attempt.total, attempt.against)
    theirs = [replace(face, source="Watchtower") for face in attempt.watchtower]
    no_growth = "" if lead.growth or lead.scene.spent else "No Growth dice to roll"
    is_early = not (campaign.episode.ended or outcome.before.lead(lead.id).scene.begun)
    note = small(f"{plain(lead.name)} cannot challenge any more Drives this episode.") if is_early else ""
    rolled = small(no_growth, *(words for _, words in format_by_source(attempt.player, kept)))
    opposed = small(*(words for _, words in format_by_source(theirs, range(len(theirs)))))
    text = lines(head, rolled, opposed, result)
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
        post = Post(text, then=offer_to_write(campaign, lead.id, advance))
        return News(post, note, about=lead.id, working=working)
    return News(Post(""), about=lead.id, item=lead.scene.offer.id, heading=lines(text, note), working=working)


@draws_live
def draw_offer(campaign: Campaign, item: int) -> LiveMessage | None:
    lead = next((each for each in campaign.leads if each.scene.offer and each.scene.offer.id == item), None)
    if not (lead and (offer := lead.scene.offer)):
        return None
    status = describe_offer(campaign.settings, lead, offer.advance, "Continue" if lead.scene.id else "")
    rows, awaited = make_offer_rows(campaign, lead, offer), campaign.list_controllers(lead)
    failed = f"{bold(lead.name)}'s roll for {name_prize(offer.advance)} failed."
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
    lead, offer, paid = outcome.report.lead, outcome.report.offer, outcome.report.paid
    advance, name = offer.advance, name_trait(offer.advance)
    text = f"goes without {name}" if advance.is_new else f"leaves {name} at {advance.was} after all"
    covers = [f"rating {advance.name}", *([] if advance.text else ["trait"])]
    if paid:
        lowered = lead.trait(paid.name).rated
        text = f"steps {name_trait(paid)} back to {lowered}, and gets {name_prize(advance)} anyway"
        covers.append(f"rating {paid.name}")
    post = Post(f"{bold(lead.name)} {text}.", then=offer_to_write(outcome.campaign, lead.id, advance))
    return News(post, about=lead.id, item=offer.id, covers=tuple(covers))


def render_odds(campaign: Campaign, lead: Lead, found: Sequence[AdvanceOdds], page: int = 0) -> Post:
    worst = stress.find_worst(lead.stress)
    held = lead.scene.spent + lead.growth
    dice = f"Growth {spell_dice(held)}" if held else "no Growth dice"
    dice += f" and {plain(worst.name)} {worst.die}" if worst else ""
    parts = [f"First rewrite or keep {name_statements(lead.challenged)}."] if lead.challenged else []
    for drive in advancing.list_leavable(lead):
        parts.append(f"Keeping {name_statements([drive])} would add a {drive.die} to the Growth Pool.")
    parts.append(f"{bold(lead.name)}'s chances to advance, rolling {dice}:")
    ranked = sorted(found, key=lambda each: (each.advance.is_new, -each.chance))
    for is_new, alike in groupby(ranked, lambda each: each.advance.is_new):
        parts += ["**To gain something new**" if is_new else "**To step up**", *map(_format_odds, alike)]
    text = lines(*parts, *list_unlocks(lead, found))
    return paginate(text, campaign.id, PagedView.ODDS, lead.id, page)


def _format_odds(odds: AdvanceOdds) -> str:
    bar = ("█" * round(odds.chance * _BAR)).ljust(_BAR, "░")
    line = f"`{bar}` {format_percent(odds.chance)} {plain(describe_goal(odds.advance))}"
    with_die = ", ".join(f"{format_percent(chance)} with that {die}" for die, chance in odds.with_die)
    return f"{line} ({with_die})" if with_die else line


def list_unlocks(lead: Lead, found: Sequence[AdvanceOdds]) -> Iterator[str]:
    for advance in (each.advance for each in found):
        if triggers := describe_unlocks(lead, advance):
            yield f"Stepping up {plain(advance.name)} would unlock {quote(cut(triggers, 200))}"


def describe_offer(settings: Settings, lead: Lead, advance: Advance, button: str = "") -> str:
    """Offers an advance after a failed roll. `button` leads to the choice, if that is on another message."""
    prize = name_prize(advance)
    if not advancing.list_payers(settings, lead):
        return f"No Trait can be stepped back for {prize}, so tap **{button or 'Decline'}** to move on."
    how = f"Tap **{button}** to choose." if button else "Or tap **Decline** to go without."
    return f"You can still have {prize} if you step back another Trait. {how}"
