"""The guided Tag Scene: who is in it, and what each Lead can do next."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from engine.actions.access import Actor, LeadRef, get_lead_to_change, hide_unknown_offer
from engine.actions.growth import advancing, drives
from engine.actions.growth.advancing import AdvanceOdds, list_legal_advances
from engine.actions.growth.drives import Placing
from engine.actions.outcome import Outcome, put_leads
from engine.campaign.lead import Lead
from engine.campaign.scene import Offer
from engine.campaign.settings import Game, Settings
from engine.campaign.state import Campaign, diff_by_id, put_by_id
from engine.core import limits, names
from engine.core.refusal import Refusal
from engine.core.traits import Trait


@dataclass(frozen=True, slots=True)
class Rewrite:
    drive: Trait


@dataclass(frozen=True, slots=True)
class Leave:
    drive: Trait
    placing: Placing


@dataclass(frozen=True, slots=True)
class Answer:
    """A Tag Scene move that answers a step-back offer. `payer` is the Trait to step back; None declines."""

    offer: Offer
    payer: Trait | None


@dataclass(frozen=True, slots=True)
class Finish:
    pass


Move = Rewrite | Leave | AdvanceOdds | Answer | Finish


def frame(
    campaign: Campaign, actor: Actor, ref: LeadRef, framing: str | None = None, shared_with: str | None = None
) -> Outcome[int]:
    """Opens the Lead's Tag Scene, or goes back to it. The report is the scene's id."""
    lead = get_lead_to_change(campaign, actor, ref, Game.SMALLVILLE)
    guests = [] if shared_with is None else _parse_leads(campaign, shared_with)
    if guests and (hidden := next((one for one in (lead, *guests) if one.hidden), None)):
        raise Refusal(f"{hidden.name}'s sheet is hidden, so they cannot share a Tag Scene.")
    scene_id = lead.scene.id

    def is_shared(scene_id: int) -> bool:
        return any(one.id != lead.id for one in list_scene_leads(campaign, scene_id))

    # A Lead who was only invited to another's Tag Scene may still frame one of their own.
    if scene_id is None or (framing is not None and not _has_started(lead) and is_shared(scene_id)):
        campaign, scene_id = campaign.take_id()
    hosts = [one for one in guests if one.id != lead.id and one.scene.id and _has_started(one)]
    if hosts and not is_shared(scene_id):
        # A named Lead already has a Tag Scene, perhaps finished, so this Lead joins that one.
        scene_id = hosts[0].scene.id or scene_id
    for host in (one for one in hosts if one.scene.id != scene_id):
        raise Refusal(f"{host.name} already has another Tag Scene in this episode, and each Lead gets one.")
    if framing is not None:
        lead = replace(lead, scene=replace(lead.scene, framing=names.clean_text(framing, "a framing")))
    for one in (*guests, lead):
        one.require_active()
        campaign = put_leads(campaign, replace(one, scene=replace(one.scene, id=scene_id)))
    company = list_scene_leads(campaign, scene_id)
    limits.check_count(len(company), limits.SHARED_SCENE, "Leads in one Tag Scene")
    return Outcome(campaign, scene_id).about(*company)


def list_scene_leads(campaign: Campaign, scene_id: int) -> list[Lead]:
    return [lead for lead in campaign.leads if lead.scene.id == scene_id]


def note_scene(before: Campaign, after: Campaign, scene: int) -> Campaign:
    """Notes the `scene` in which a change moved a Tag Scene on, on each Lead whose Tag Scene that is."""
    for _, was, now in diff_by_id(before.leads, after.leads):
        if was and now and was.scene != now.scene and (now.scene.id or now.scene.begun):
            noted = replace(now, scene=replace(now.scene, during=scene))
            after = replace(after, leads=put_by_id(after.leads, noted))
    return after


def find_company(campaign: Campaign, scene: int, leads: Collection[int], *, narrating: bool) -> list[Lead]:
    """Finds the Leads of the Tag Scene that a passage about `leads` belongs to, if one is on in this scene.

    If `narrating` is set, what the GM or a Feature says belongs to the latest Tag Scene that is unfinished.
    """
    here = [lead for lead in campaign.cast if lead.scene.during == scene]
    unfinished = [lead for lead in here if not is_done(campaign.settings, lead)]
    own = [lead for lead in (here if campaign.episode.ended else unfinished) if lead.id in leads]
    if narrating and not any(lead.id in leads for lead in campaign.cast):
        own = sorted(unfinished, key=lambda lead: -(lead.scene.id or 0))
    return list_scene_leads(campaign, own[0].scene.id) if own and own[0].scene.id else own[:1]


def get_scene_lead(campaign: Campaign, actor: Actor, scene_id: int, lead_id: int) -> Lead:
    """Gets the Lead that a Tag Scene's control acts on. Refuses if they are no longer in it."""
    lead = get_lead_to_change(campaign, actor, lead_id, Game.SMALLVILLE)
    lead.require_active()
    if lead.scene.id != scene_id:
        raise Refusal(f"That Tag Scene is over for {lead.name}. Use /tagscene to open the current one.")
    return lead


def get_lead_to_guide(campaign: Campaign, actor: Actor, scene_id: int) -> Lead:
    """Gets the caller's Lead in a Tag Scene, preferring one who has not finished. A GM may guide any."""
    company = sorted(list_scene_leads(campaign, scene_id), key=lambda one: is_done(campaign.settings, one))
    if not company:
        raise Refusal("That Tag Scene is over. Use /tagscene to open the current one.")
    theirs = [one for one in company if actor.id in campaign.list_controllers(one)]
    return get_scene_lead(campaign, actor, scene_id, (theirs or company)[0].id)


def needs_framing(campaign: Campaign, lead: Lead) -> bool:
    """Whether a Lead's Tag Scene is still to be framed: nobody in it has framed or begun it."""
    company = list_scene_leads(campaign, lead.scene.id) if lead.scene.id else [lead]
    return not any(map(_has_started, company))


def list_moves(settings: Settings, lead: Lead) -> Sequence[Move]:
    """Lists what a Lead may do next in their Tag Scene.

    Challenged Drives are resolved first, one at a time. Then any step-back offer must be answered. After
    that, the Lead may roll for an advance or finish.
    """
    if lead.challenged:
        # A Shutdown Value goes first, so that it can take another's steps once it is back.
        drive = min(lead.challenged, key=lambda each: not each.shutdown)
        return [Rewrite(drive), *(Leave(drive, placing) for placing in drives.list_placings(lead, drive))]
    if offer := lead.scene.offer:
        return [Answer(offer, payer) for payer in (*advancing.list_payers(settings, lead), None)]
    return [] if is_done(settings, lead) else [*list_legal_advances(settings, lead), Finish()]


def is_done(settings: Settings, lead: Lead) -> bool:
    has_moves = lead.challenged or lead.scene.offer or advancing.count_attempts_left(settings, lead)
    return lead.retired or not has_moves


def finish(campaign: Campaign, actor: Actor, ref: LeadRef) -> Outcome[Lead]:
    """Ends a Lead's Tag Scene, giving up the attempts that are left."""
    lead = get_lead_to_change(campaign, actor, ref, Game.SMALLVILLE)
    known = hide_unknown_offer(campaign, actor, lead)
    advancing.require_resolved(known)
    if is_done(campaign.settings, known):
        raise Refusal(f"{lead.name}'s Tag Scene is already over. /episode recap shows what it changed.")
    lead = replace(lead, scene=replace(lead.scene, begun=True, finished=True))
    return Outcome(put_leads(campaign, lead), lead).about(lead)


def _has_started(lead: Lead) -> bool:
    """Whether a Lead has framed their Tag Scene, or acted in it."""
    return bool(lead.scene.framing or lead.scene.begun)


def _parse_leads(campaign: Campaign, typed: str) -> list[Lead]:
    """Finds the Leads in a comma-separated list. A name may hold commas, so the longest fit wins."""
    parts, found = [part for part in typed.replace(";", ",").split(",") if part.strip()], []
    by_key = {names.key(lead.name).replace(";", "").replace(",", ""): lead for lead in campaign.leads}
    while parts:
        joined = ((count, names.key("".join(parts[:count]))) for count in range(min(len(parts), 40), 1, -1))
        count, key = next(((n, key) for n, key in joined if key in by_key), (1, names.key(parts[0])))
        found.append(by_key.get(key) or campaign.lead(parts[0]))
        parts = parts[count:]
        limits.check_count(len(found), limits.SHARED_SCENE, "Leads in one Tag Scene")
    return found
