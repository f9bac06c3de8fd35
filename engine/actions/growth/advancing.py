"""The roll to advance, its odds, and the offer after a loss."""

from dataclasses import dataclass, replace
from fractions import Fraction

from engine.actions.access import Actor, LeadRef, get_lead_to_change, get_lead_to_view, hide_unknown_offer
from engine.actions.growth.drives import change_and_record
from engine.actions.outcome import Outcome, check_sheet, put_leads
from engine.campaign.lead import Lead
from engine.campaign.scene import Deed, Did, Offer
from engine.campaign.settings import Advances, Game, GrowthSpent, Settings, StepBack
from engine.campaign.state import Campaign
from engine.core import limits, names
from engine.core.dice import Die, Roller, throw
from engine.core.refusal import Refusal
from engine.core.traits import Kind, Trait
from engine.smallville import advancement, stress
from engine.smallville.advancement import Advance, Attempt
from engine.smallville.odds import compute_advance_chance


@dataclass(frozen=True, slots=True)
class Attempted:
    lead: Lead
    attempt: Attempt


@dataclass(frozen=True, slots=True)
class OfferAnswered:
    """`paid` is the Trait that was stepped back, at its old rating, or None if the offer was declined."""

    lead: Lead
    offer: Offer
    paid: Trait | None


def may_try(settings: Settings, lead: Lead, *, new: bool) -> bool:
    scene = lead.scene
    this, other = (scene.tried_new, scene.tried_step_up) if new else (scene.tried_step_up, scene.tried_new)
    return not (lead.retired or scene.finished or this or (other and settings.advances is Advances.ONE))


def count_attempts_left(settings: Settings, lead: Lead) -> int:
    left = sum(may_try(settings, lead, new=new) for new in (True, False))
    return min(left, 1) if settings.advances is Advances.ONE else left


def build_player_pool(settings: Settings, lead: Lead, advance: Advance) -> list[tuple[str, Die]]:
    """Builds the pool that the player rolls for an advance, each die with its source."""
    pool = [("Growth", die) for die in sorted((*lead.scene.spent, *lead.growth), reverse=True)]
    if worst := stress.find_worst(lead.stress):
        pool.append((worst.name, worst.die))
    helps_itself = advance.kind is Kind.HERITAGE and settings.heritage_helps_itself and not advance.is_new
    if name := advance.name if helps_itself else advance.heritage:
        pool.append((name, lead.trait(name).die))
    return pool


def can_gain(settings: Settings, lead: Lead, advance: Advance) -> bool:
    """Whether a Lead could get an advance at all: they have a die to roll, or a Trait to step back for it."""
    return bool(build_player_pool(settings, lead, advance) or _list_able_to_pay(settings, lead, advance))


def explain_nothing_to_try(lead: Lead) -> str:
    why = f"{lead.name} cannot advance yet, with no dice to roll and no Trait to step back."
    return f"{why} You earn Growth dice when you challenge a Drive, or someone relieves your Stress."


def attempt_advance(
    campaign: Campaign,
    actor: Actor,
    ref: LeadRef,
    name: str,
    roll: Roller,
    *,
    new: Kind | None = None,
    heritage: str | None = None,
    text: str | None = None,
    effect: str | None = None,
) -> Outcome[Attempted]:
    lead, settings = get_lead_to_change(campaign, actor, ref, Game.SMALLVILLE), campaign.settings
    _require_ready(settings, hide_unknown_offer(campaign, actor, lead), new=new is not None)
    if new is None:
        advance = _plan_step_up(lead, name, heritage, text, effect)
    else:
        attached = None if heritage is None else lead.heritage(heritage).name
        advance = advancement.plan_new_trait(new, name, attached, text or "", effect or "")
    # Checked before rolling, so that a winning roll is never refused for passing a limit.
    check_sheet(_apply_advance(lead, advance), settings)
    if not can_gain(settings, lead, advance):
        raise Refusal(explain_nothing_to_try(lead))
    if lead.scene.offer:
        # A sheet holds one offer, so a second failure would overwrite the one that the caller cannot see.
        raise Refusal("I cannot roll for that here just now. First finish what /pending lists.")
    watchtower = throw(zip((advance.name, advance.kind.label), advance.watchtower, strict=True), roll)
    attempt = Attempt(advance, watchtower, throw(build_player_pool(settings, lead, advance), roll))
    lead = _use_up_attempt(settings, lead, attempt)
    if attempt.won:
        lead = _gain_advance(campaign, lead, advance)
    else:
        campaign, offer_id = campaign.take_id()
        lead = _set_offer(lead, Offer(offer_id, advance, actor.venue_in(campaign)))
        lead = lead.having_done(_make_deed(campaign, Did.MISSED, advance))
    faces = attempt.watchtower + attempt.player
    return Outcome(put_leads(campaign, lead), Attempted(lead, attempt), faces).about(lead)


def list_payers(settings: Settings, lead: Lead) -> list[Trait]:
    """Lists the Traits that could be stepped back to pay for the Lead's open offer."""
    if lead.scene.offer is None:
        return []
    try:
        # The sheet may have been corrected since the roll, so that the advance no longer fits it.
        check_sheet(_apply_advance(lead, lead.scene.offer.advance), settings)
    except Refusal:
        return []
    return _list_able_to_pay(settings, lead, lead.scene.offer.advance)


def _list_able_to_pay(settings: Settings, lead: Lead, advance: Advance) -> list[Trait]:
    same_kind = settings.step_back is StepBack.SAME_KIND
    return [t for t in lead.traits if not advancement.explain_cannot_pay(t, advance, same_kind=same_kind)]


def get_open_offer(
    campaign: Campaign, actor: Actor, ref: LeadRef, offer_id: int | None
) -> tuple[Lead, Offer]:
    lead = get_lead_to_change(campaign, actor, ref, Game.SMALLVILLE)
    offer = hide_unknown_offer(campaign, actor, lead).scene.offer
    if offer_id is not None and (offer is None or offer.id != offer_id):
        raise Refusal("That offer is no longer open. /pending shows what is.")
    if offer is None:
        raise Refusal(f"{lead.name} has no failed attempt to pay for. Step back only after a /stepup fails.")
    return lead, offer


def step_back(
    campaign: Campaign,
    actor: Actor,
    ref: LeadRef,
    name: str | None,
    *,
    decline: bool = False,
    offer_id: int | None = None,
) -> Outcome[OfferAnswered]:
    lead, offer = get_open_offer(campaign, actor, ref, offer_id)
    if decline == (name is not None):
        raise Refusal("Either name a Trait to step back, or use decline:True to let the advance go.")
    lead, paid = _set_offer(lead, None), None
    if name is not None:
        paid, same_kind = lead.trait(name), campaign.settings.step_back is StepBack.SAME_KIND
        if why := advancement.explain_cannot_pay(paid, offer.advance, same_kind=same_kind):
            raise Refusal(f"{paid.name} cannot be stepped back: {why}. Choose another Trait, or decline.")
        lead = change_and_record(campaign, lead, Did.STEPPED_BACK, paid, advancement.step_trait_back(paid))
        lead = _gain_advance(campaign, lead, offer.advance)
    return Outcome(put_leads(campaign, lead), OfferAnswered(lead, offer, paid)).about(lead)


def require_resolved(lead: Lead) -> None:
    if lead.challenged:
        drives = names.join([drive.name for drive in lead.challenged])
        how = "Use /drive rewrite or /drive leave, or let /tagscene guide you."
        raise Refusal(f"{lead.name} must first rewrite or keep what they believe about {drives}. {how}")
    if offer := lead.scene.offer:
        raise Refusal(f"First use /stepback to decide whether {lead.name} gets {offer.advance.name} anyway.")


def _require_ready(settings: Settings, lead: Lead, *, new: bool) -> None:
    lead.require_active()
    require_resolved(lead)
    if not count_attempts_left(settings, lead):
        raise Refusal(f"{lead.name} has no more tries to advance until next episode.")
    if not may_try(settings, lead, new=new):
        used = "for a new Trait" if new else "to step up a Trait"
        left = "step one up: leave out" if new else "try for a new one: pick its kind in"
        remedy = f"You can still {left} the “new” option of /stepup."
        raise Refusal(f"{lead.name} has already tried {used} this episode. {remedy}")


def _plan_step_up(
    lead: Lead, name: str, heritage: str | None, text: str | None, effect: str | None
) -> Advance:
    try:
        trait = lead.trait(name)
    except Refusal as missing:
        raise Refusal(f"{missing} For a new Trait, add new: and pick its kind.") from None
    if heritage is not None or text is not None:
        raise Refusal(f"Only a new Trait takes heritage: or text:. To change {trait.name}, use /trait edit.")
    if effect:
        raise Refusal("Only a new Ability or Gear gets a free Special Effect. Buy others with /effect.")
    return advancement.plan_step_up(trait)


def _use_up_attempt(settings: Settings, lead: Lead, attempt: Attempt) -> Lead:
    scene = replace(lead.scene, begun=True)
    scene = replace(scene, tried_new=True) if attempt.advance.is_new else replace(scene, tried_step_up=True)
    if attempt.won or settings.growth_spent is GrowthSpent.ALWAYS:
        return replace(lead, growth=(), scene=replace(scene, spent=scene.spent + lead.growth))
    return replace(lead, scene=scene)


def _gain_advance(campaign: Campaign, lead: Lead, advance: Advance) -> Lead:
    return _apply_advance(lead, advance).having_done(_make_deed(campaign, Did.GAINED, advance))


def _apply_advance(lead: Lead, advance: Advance) -> Lead:
    if advance.is_new:
        return lead.adding(advancement.make_new_trait(advance))
    trait = lead.trait(advance.name)
    if trait.kind is not advance.kind:
        raise Refusal(f"{trait.name} is no longer under {advance.kind.section}, so decline the offer.")
    if trait.rated != advance.was:
        raise Refusal(f"{trait.name} has gone from {advance.was} to {trait.rated}, so decline the offer.")
    return lead.changing(trait, replace(trait, rating=advance.to.value, advanced=True))


def _set_offer(lead: Lead, offer: Offer | None) -> Lead:
    return replace(lead, scene=replace(lead.scene, offer=offer))


def _make_deed(campaign: Campaign, did: Did, advance: Advance) -> Deed:
    before = "" if advance.is_new else advance.was
    return Deed(campaign.episode.number, did, advance.name, before, advance.rated)


# The advances that a Lead could try for in a Tag Scene, and the chance of each.


@dataclass(frozen=True, slots=True)
class AdvanceOdds:
    """An advance that a Lead could roll for, and the chance of winning it. A new Trait has no name yet.

    Leaving a challenged Relationship adds its die to the roll. `with_die` pairs each such die with the chance
    that the Lead would then have.
    """

    advance: Advance
    chance: Fraction
    with_die: tuple[tuple[Die, Fraction], ...] = ()


def get_advance_odds(campaign: Campaign, actor: Actor, ref: LeadRef) -> tuple[Lead, list[AdvanceOdds]]:
    campaign.settings.require(Game.SMALLVILLE)
    lead = get_lead_to_view(campaign, actor, ref)
    lead.require_active()
    found = list_legal_advances(campaign.settings, lead)
    if not found and list_open_advances(campaign.settings, lead):
        raise Refusal(explain_nothing_to_try(lead))
    if not found:
        raise Refusal(f"{lead.name} has no more advances to try for until next episode.")
    return lead, found


def list_legal_advances(settings: Settings, lead: Lead) -> list[AdvanceOdds]:
    """Lists each legal advance with its odds: step-ups in sheet order, then new Traits."""
    extra = sorted({drive.die for drive in list_leavable(lead)})
    found = []
    for advance in list_open_advances(settings, lead):
        dice = tuple(die for _, die in build_player_pool(settings, lead, advance))
        if dice or extra or can_gain(settings, lead, advance):
            with_die = tuple((die, compute_advance_chance((*dice, die), advance.watchtower)) for die in extra)
            found.append(AdvanceOdds(advance, compute_advance_chance(dice, advance.watchtower), with_die))
    return found


def list_leavable(lead: Lead) -> list[Trait]:
    """Lists the challenged Relationships that a Lead can leave at their lower die, to gain a Growth die."""
    return [drive for drive in lead.challenged if drive.kind is Kind.RELATIONSHIP and not drive.shutdown]


def list_open_advances(settings: Settings, lead: Lead) -> list[Advance]:
    """Lists the advances that a Lead's sheet and remaining attempts allow, even with no dice to roll."""
    advances = []
    if may_try(settings, lead, new=False):
        advances += [advancement.plan_step_up(each) for each in lead.traits if advancement.can_advance(each)]
    if may_try(settings, lead, new=True) and len(lead.traits) < limits.TRAITS:
        advances += [Advance(kind, "", Die.D4) for kind in advancement.SECOND_DIE]
        advances += [Advance(Kind.ABILITY, "", Die.D4, each.name) for each in lead.of_kind(Kind.HERITAGE)]
    return advances
