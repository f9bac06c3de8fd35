"""Making, changing, retiring and deleting Leads and Features."""

from dataclasses import dataclass, replace

from engine.actions import access
from engine.actions.access import Actor, LeadRef, get_lead_to_change, is_gm, require_gm
from engine.actions.map.sketching import follow_lead_rename
from engine.actions.outcome import Outcome, commit_lead, put_leads
from engine.actions.sheets.replacing import merge_sheet
from engine.actions.signature.actions import end_unanswered
from engine.actions.signature.points import sweep_into_pool
from engine.actions.signature.requests import end_requests
from engine.actions.story.speeches import add_portrait
from engine.actions.visibility.audience import ANYONE, find_known_names
from engine.actions.visibility.witnessing import forget_introductions
from engine.campaign.lead import Lead, fit_values, make_lead
from engine.campaign.settings import Game, Settings
from engine.campaign.state import Campaign, by_id, drop_by_id
from engine.core import limits, names
from engine.core.refusal import Refusal
from engine.core.traits import Kind, Mark
from engine.signature.points import Currency, Purse, Side, exchange_points
from engine.text.sheet_labels import POINTS, Field
from engine.text.sheet_reader import ReadSheet
from engine.text.trait_list import read_minor_feature, read_signature_lead

_NO_PLAYER = "A Feature is the GM's, and has no player. Leave out either feature or player."


def keep_colours(before: Campaign, after: Campaign) -> Campaign:
    """Stores the cast's order when a Lead is deleted or made a Feature, so the others keep their colours."""
    if before.leads is after.leads or before.episode.id != after.episode.id:
        return after
    order = list(dict.fromkeys((*before.colour_order, *after.colour_order)))
    # The newest Lead's colour is free again once it is deleted.
    while order and not by_id(after.leads, order[-1]) and order[-1] not in before.cast_order:
        order.pop()
    if order == [lead.id for lead in after.leads if not lead.feature]:
        return replace(after, cast_order=()) if after.cast_order else after
    return after if tuple(order) == after.colour_order else replace(after, cast_order=tuple(order))


class WouldReplace(Refusal):
    """Raised when an imported sheet would replace a Lead, and the caller has not confirmed that."""


@dataclass(frozen=True, slots=True)
class SheetImported:
    """The report of an imported sheet. `points_held_back` is set if its points were not given."""

    lead: Lead
    sheet: ReadSheet
    replaced: bool
    points_held_back: bool


@dataclass(frozen=True, slots=True)
class Casting:
    """The `feature` and `hidden` options of a command. One that is None leaves the character as it is."""

    feature: bool | None = None
    hidden: bool | None = None


AS_IT_IS = Casting()


def create(
    campaign: Campaign,
    actor: Actor,
    name: str,
    player: str | None = None,
    *,
    feature: bool = False,
    hidden: bool = False,
) -> Outcome[Lead]:
    lead = replace(make_lead(name, campaign.settings), feature=feature or hidden, hidden=hidden)
    return _add_lead(campaign, actor, lead, player)


def create_minor(
    campaign: Campaign,
    actor: Actor,
    name: str,
    traits: str,
    player: str | None = None,
    *,
    hidden: bool = False,
    villain: bool = False,
) -> Outcome[Lead]:
    """Makes a Minor Feature from one line of Traits. It has no player, so naming one is refused."""
    require_gm(campaign, actor, "add a Feature")
    known = [each for each in campaign.leads if not each.hidden]
    lead = read_minor_feature(name, traits, campaign.settings, known)
    if villain:
        lead = _make_villain(campaign.settings, lead)
    return _add_lead(campaign, actor, replace(lead, hidden=hidden), player)


def _make_villain(settings: Settings, lead: Lead) -> Lead:
    """Makes a new Feature a villain. Unless one is marked, its first Trait becomes its Signature Trait."""
    settings.require(Game.SIGNATURE)
    lead = replace(lead, side=Side.VILLAIN, purse=settings.allotment(Side.VILLAIN))
    if any(trait.mark is Mark.SIGNATURE for trait in lead.traits):
        return lead
    first = next((trait for trait in lead.of_kind(Kind.SIGNATURE) if trait.mark is Mark.NONE), None)
    if first is None:
        raise Refusal("A villain needs a Trait with a number for their +1, as in Full Plate 3.")
    return lead.changing(first, replace(first, mark=Mark.SIGNATURE))


def create_for_signature(
    campaign: Campaign, actor: Actor, name: str, signature: str, others: str, luck: str
) -> Outcome[Lead]:
    """Makes the caller a Lead from a Signature Trait, a list of other Traits, and Luck, each as typed."""
    campaign.settings.require(Game.SIGNATURE)
    lead = read_signature_lead(name, signature, others, luck, campaign.settings)
    return _add_lead(campaign, actor, lead, None)


def import_sheet(
    campaign: Campaign,
    actor: Actor,
    sheet: ReadSheet,
    player: str | None = None,
    replacing: int | None = None,
    casting: Casting = AS_IT_IS,
) -> Outcome[SheetImported]:
    """Makes a Lead from a sheet, or replaces one whose id the caller has confirmed in `replacing`."""
    outcome = preview_import(campaign, actor, sheet, player, casting)
    if outcome.report.replaced and replacing != outcome.report.lead.id:
        raise WouldReplace(f"{outcome.report.lead.name} is already in this campaign.")
    if unanswered := [each for each in sheet.questions if each.answer is None]:
        raise Refusal(f"Who is “{names.shorten(unanswered[0].about)}” about? Pick them in the menu.")
    return outcome


def preview_import(
    campaign: Campaign, actor: Actor, sheet: ReadSheet, player: str | None, casting: Casting
) -> Outcome[SheetImported]:
    """Works out what importing a sheet would do, for the player to confirm."""
    old = names.find(campaign.leads, sheet.lead.name)
    if old is None:
        lead = sheet.lead if is_gm(campaign, actor) else _cap_points(sheet.lead, campaign.settings)
        feature = lead.feature if casting.feature is None else casting.feature
        lead = replace(lead, feature=feature or bool(casting.hidden), hidden=bool(casting.hidden))
        made = _add_lead(campaign, actor, lead, player)
    else:
        lead = _build_replacement(campaign, actor, old, sheet, player)
        lead = _recast(campaign, actor, lead, casting, player)
        if sheet.lead.depth and not lead.feature:
            raise Refusal(f"{lead.name} is a Lead, and only a Feature has Depth. Take that line out.")
        made = _put_and_use(campaign, actor, lead)
    held_back = _take_stated_points(lead, sheet) != lead
    return made.reporting(SheetImported(made.report, sheet, old is not None, held_back))


def use_lead(campaign: Campaign, actor: Actor, ref: LeadRef) -> Outcome[Lead]:
    lead = get_lead_to_change(campaign, actor, ref)
    return Outcome(_set_in_use(campaign, actor, lead), lead, final=True).about(lead)


def edit_lead(
    campaign: Campaign,
    actor: Actor,
    ref: LeadRef,
    *,
    name: str | None = None,
    player: str | None = None,
    side: Side | None = None,
    casting: Casting = AS_IT_IS,
    portrait: bytes | None = None,
    retired: bool | None = None,
) -> Outcome[Lead]:
    """Changes each property of a Lead that is not None. `portrait` is a JPEG, or empty to remove it."""
    lead = get_lead_to_change(campaign, actor, ref)
    if (name, player, side, portrait, retired) == (None,) * 5 and casting == AS_IT_IS:
        raise Refusal("Say what to change: name, player, side, feature, hidden, portrait or retired.")
    former = lead.name
    if portrait is not None:
        campaign, digest = add_portrait(campaign, actor.id, portrait) if portrait else (campaign, "")
        lead = replace(lead, portrait=digest)
    if retired:
        offer = access.hide_unknown_offer(campaign, actor, lead).scene.offer
        asked = any(each.lead == lead.id for each in access.list_known(campaign, actor, campaign.requests))
        if offer or asked or _is_contesting(campaign, actor, lead):
            how = "Find it in /pending, and finish it first."
            raise Refusal(f"{lead.name} is in the middle of something. {how}")
        campaign = replace(campaign, using=tuple(pair for pair in campaign.using if pair[1] != lead.id))
    if retired is not None:
        lead = replace(lead, retired=retired, walk=None if retired else lead.walk)
    if name is not None:
        lead = replace(lead, name=names.clean_name(name))
        _require_free(campaign, lead)
    if player is not None:
        if player != lead.player:
            # A GM may act on any Lead, and would otherwise go on using the one that they gave away.
            using = tuple(pair for pair in campaign.using if pair != (lead.player, lead.id))
            campaign = replace(campaign, using=using)
        lead = replace(lead, player=player, feature=False)
    lead = _recast(campaign, actor, lead, casting, player)
    if side is not None:
        campaign.settings.require(Game.SIGNATURE)
        lead = _change_side(campaign, actor, lead, side)
    if casting.hidden and lead.id in find_known_names(campaign, ANYONE):
        campaign = put_leads(_hide_again(campaign, actor, lead), lead)
    else:
        campaign = sweep_into_pool(commit_lead(campaign, lead).campaign)
    if lead.name != former and not lead.hidden:
        campaign = follow_lead_rename(campaign, former, lead.name)
        campaign = _rename_helper(campaign, former, lead.name)
    return Outcome(campaign, campaign.lead(lead.id)).about(lead)


def _is_contesting(campaign: Campaign, actor: Actor, lead: Lead) -> bool:
    """Whether a character is in an open conflict that the caller knows of. Any other goes on in its aside."""
    known = access.list_known(campaign, actor, campaign.conflicts)
    return any(lead.id in each.leads and each.id in campaign.waiting for each in known)


def _hide_again(campaign: Campaign, actor: Actor, lead: Lead) -> Campaign:
    if _is_contesting(campaign, actor, lead):
        raise Refusal(f"Finish or call off what /pending lists for {lead.name}, and then hide them again.")
    over = (each for each in campaign.conflicts if lead.id in each.leads and each.id not in campaign.waiting)
    return forget_introductions(campaign.without(*over), {lead.id})


def delete(campaign: Campaign, actor: Actor, ref: LeadRef) -> Outcome[Lead]:
    lead = get_lead_to_change(campaign, actor, ref)
    if isinstance(ref, str):
        names.require_whole(ref, lead.name, "delete a Lead")
    theirs = [request for request in campaign.requests if request.lead == lead.id]
    campaign, decisions = end_requests(campaign, theirs, "The Lead was deleted.")
    return Outcome(remove_lead(campaign, lead.id), lead, decisions=decisions).about(lead)


def remove_lead(campaign: Campaign, lead_id: int) -> Campaign:
    for clash in campaign.clashes:
        if clash.waits and clash.defender == lead_id:
            campaign = end_unanswered(campaign, clash)
    campaign = replace(campaign, sketch=campaign.sketch.keeping(lambda end: end.lead != lead_id))
    for crowd in campaign.crowds:
        rest = replace(crowd, entrants=tuple(each for each in crowd.entrants if each.lead != lead_id))
        # Once a Showdown's rolls are over, it ends with them rather than have another winner.
        if crowd.to_roll or rest.winner == crowd.winner:
            campaign = campaign.with_item(rest)
    campaign = campaign.without(*(each for each in campaign.conflicts if lead_id in each.leads))
    return replace(campaign, leads=drop_by_id(campaign.leads, lead_id))


def list_replaceable(campaign: Campaign, actor: Actor) -> list[Lead]:
    """Lists the characters whose sheets the caller may replace by importing."""
    return [lead for lead in campaign.leads if access.may_act_on(campaign, actor, lead)]


def check_import(campaign: Campaign, actor: Actor, player: str | None, casting: Casting) -> None:
    """Refuses, before any sheet is read, an import that could not succeed."""
    feature = bool(casting.feature or casting.hidden)
    if not list_replaceable(campaign, actor):
        _check_new(campaign, actor, Lead("", feature=feature), player)
    elif feature:
        require_gm(campaign, actor, "make or hide a Feature")
        if player is not None:
            raise Refusal(_NO_PLAYER)


def _check_new(campaign: Campaign, actor: Actor, lead: Lead, player: str | None) -> None:
    if lead.feature:
        require_gm(campaign, actor, "add a Feature")
    if player not in (None, actor.id):
        require_gm(campaign, actor, "add a Lead for someone else")
    if lead.feature and player is not None:
        raise Refusal(_NO_PLAYER)
    if campaign.pool_open and campaign.settings.signature:
        require_gm(campaign, actor, "add a Lead while the Wild Pool is open")
    remedy = "Make room with /lead delete."
    limits.check_count(len(campaign.leads) + 1, limits.LEADS, "Leads and Features in a campaign", remedy)


def _add_lead(campaign: Campaign, actor: Actor, lead: Lead, player: str | None) -> Outcome[Lead]:
    _check_new(campaign, actor, lead, player)
    campaign, lead_id = campaign.take_id()
    lead = replace(lead, id=lead_id, player=player if lead.feature else player or actor.id)
    if campaign.pool_open:
        lead = replace(lead, hearts_pooled=0)
    _require_free(campaign, lead)
    return _put_and_use(campaign, actor, lead)


def _recast(campaign: Campaign, actor: Actor, lead: Lead, casting: Casting, player: str | None) -> Lead:
    """Sets whether a character is a Feature, and hidden. A Lead is never hidden, and has no Depth."""
    feature = lead.feature if casting.feature is None else casting.feature
    hidden = lead.hidden and feature if casting.hidden is None else casting.hidden
    if feature != lead.feature or casting.hidden:
        require_gm(campaign, actor, "make or hide a Feature")
    if feature and player is not None:
        raise Refusal(_NO_PLAYER)
    if feature:
        lead = replace(lead, player=None, walk=None)
    elif lead.depth:
        lead = fit_values(replace(lead, depth=None), campaign.settings)
    return replace(lead, feature=feature, hidden=hidden)


def _put_and_use(campaign: Campaign, actor: Actor, lead: Lead) -> Outcome[Lead]:
    """Saves a new sheet. If it is the caller's own, their later commands act on it."""
    campaign = sweep_into_pool(put_leads(campaign, lead))
    lead = campaign.lead(lead.id)
    if lead.player == actor.id and access.find_own_lead(campaign, actor) != lead:
        campaign = _set_in_use(campaign, actor, lead)
    return Outcome(campaign, lead).about(lead)


def _set_in_use(campaign: Campaign, actor: Actor, lead: Lead) -> Campaign:
    present = {*campaign.gms, *campaign.players} - {actor.id}
    others = (pair for pair in campaign.using if pair[0] in present)
    return replace(campaign, using=(*others, (actor.id, lead.id)))


def _require_free(campaign: Campaign, lead: Lead) -> None:
    if taken := names.find(drop_by_id(campaign.leads, lead.id), lead.name):
        raise Refusal(f"{taken.name} is already in this campaign. Choose another name.")


def _change_side(campaign: Campaign, actor: Actor, lead: Lead, side: Side) -> Lead:
    # Only a GM's change grants points: a player could otherwise refill by crossing over and back.
    grant = campaign.settings.wild_points if is_gm(campaign, actor) and not campaign.pool_open else 0
    old, new = map(campaign.settings.currencies, (lead.side, side))
    if old != new and not lead.heroic:
        require_gm(campaign, actor, "change the side of a Lead whose Heart Points are frozen")
    return replace(lead, side=side, purse=exchange_points(lead.purse, old, new, grant))


def _cap_points(lead: Lead, settings: Settings) -> Lead:
    most = settings.allotment(lead.side)
    purse = Purse(*(min(lead.purse[currency], most[currency]) for currency in Currency))
    return replace(lead, plot=min(lead.plot, settings.plot_points), purse=purse)


def _build_replacement(
    campaign: Campaign, actor: Actor, old: Lead, sheet: ReadSheet, player: str | None
) -> Lead:
    get_lead_to_change(campaign, actor, old.id)
    merged = fit_values(merge_sheet(old, sheet), campaign.settings)
    lead = replace(merged, player=player or old.player, feature=old.feature and player is None)
    standing = sheet.lead if Field.SIDE in sheet.stated else old
    lead = _change_side(campaign, actor, lead, standing.side)
    if not is_gm(campaign, actor):
        return lead
    given = replace(_take_stated_points(lead, sheet), heroic=standing.heroic)
    # With the pool open, this Lead's share is in it already.
    return replace(given, purse=lead.purse) if campaign.pool_open else given


def _take_stated_points(lead: Lead, sheet: ReadSheet) -> Lead:
    """Gives a Lead the points that an imported sheet states, and keeps their own where it states none."""
    plot, wild, heart = (sheet.lead if field in sheet.stated else lead for field in POINTS)
    return replace(lead, plot=plot.plot, purse=Purse(wild.purse.wild, heart.purse.heart))


def _rename_helper(campaign: Campaign, old: str, new: str) -> Campaign:
    """Renames a helper on the aid that they have given, since aid is stored under the helper's name."""
    for lead in campaign.leads:
        aid = tuple(replace(face, source=new) if face.source == old else face for face in lead.aid)
        if aid != lead.aid:
            campaign = put_leads(campaign, replace(lead, aid=aid))
    return campaign
