"""Who speaks: a Lead, a Feature, an Extra or the narrator."""

from engine.actions.access import Actor, LeadRef, get_lead_to_change, is_gm, may_act_on
from engine.actions.visibility.audience import find_known_names
from engine.campaign.lead import Lead
from engine.campaign.sketch import ShapeKind
from engine.campaign.state import Campaign, by_id
from engine.core import names
from engine.core.refusal import Refusal
from engine.core.traits import Kind

NARRATOR = Lead("Narrator", 0)
"""A voice with no sheet has the id 0: this one, or an Extra."""


class Unmet(Refusal):
    """A hidden Feature would speak where nobody has met it."""

    def __init__(self, lead: Lead) -> None:
        super().__init__(f"{lead.name} is hidden, and nobody here has met them. /say can introduce them.")
        self.lead = lead


def list_voices(campaign: Campaign, actor: Actor) -> list[Lead]:
    """Lists all as whom a member may speak. The Extras of a hidden Feature are not offered."""
    sheets = [lead for lead in campaign.active if may_act_on(campaign, actor, lead)]
    sheets.sort(key=lambda lead: actor.id not in campaign.list_controllers(lead))
    extras = [each.name for lead in sheets if not lead.hidden for each in lead.of_kind(Kind.EXTRA)]
    if is_gm(campaign, actor):
        extras += (each.name for each in campaign.sketch.shapes if each.kind is ShapeKind.EXTRA)
        sheets = sheets if names.find(campaign.leads, NARRATOR.name) else [NARRATOR, *sheets]
    unique = {names.key(name): name for name in extras if not names.find((NARRATOR, *campaign.leads), name)}
    return [*sheets, *(Lead(name, 0) for name in unique.values())]


def find_voice(campaign: Campaign, actor: Actor, ref: LeadRef) -> Lead:
    """Finds as whom a member means to speak. A GM who names nobody narrates, unless they used /lead use."""
    if is_gm(campaign, actor) and not ref:
        in_use = by_id(campaign.leads, dict(campaign.using).get(actor.id))
        return in_use if in_use and ref is None else NARRATOR
    if isinstance(ref, str) and not names.find(campaign.leads, ref):
        voices = list_voices(campaign, actor)
        # A hidden Feature's Extra takes its whole name, so that no slip of the keys gives it away.
        secret = (each for lead in campaign.leads if lead.hidden for each in lead.of_kind(Kind.EXTRA))
        if found := names.find(voices, ref):
            return found
        if is_gm(campaign, actor) and (extra := names.find(secret, ref)):
            return Lead(extra.name, 0)
        if name := names.match_name([each.name for each in voices], ref):
            return next(each for each in voices if each.name == name)
    return get_lead_to_change(campaign, actor, ref or None)


def find_speaker(campaign: Campaign, actor: Actor, ref: LeadRef) -> Lead | None:
    """Finds the speaker as this channel knows them, or None for the narrator.

    A hidden Feature is returned as a bare name.
    """
    lead = find_voice(campaign, actor, ref)
    if not lead.hidden:
        return None if lead is NARRATOR else lead
    if known := find_known_names(campaign, actor.readers.channel).get(lead.id):
        return Lead(known, lead.id)
    raise Unmet(lead)
