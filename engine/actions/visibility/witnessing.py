"""After every change: recording its aside, if any, and which hidden Features have been met there."""

from dataclasses import replace

from engine.actions.outcome import Outcome, R
from engine.actions.visibility import audience
from engine.actions.visibility.audience import UNNAMED, Readers, Viewer, find_hidden_ids, find_known_names
from engine.campaign.lead import Lead
from engine.campaign.scene import Deed
from engine.campaign.state import Campaign, by_id, diff_by_id
from engine.core import limits
from engine.core.refusal import Refusal
from engine.core.rooms import Room


def record_outcome_room(
    before: Campaign, outcome: Outcome[R], readers: Readers, *, restoring: bool = False
) -> Outcome[R]:
    """Decides whether a change belongs to an aside, and records that on the outcome and on its deeds.

    It belongs where the command was given, unless it acted on something that cannot be read there. Set
    `restoring` for an undo or a redo, whose outcome comes with the room of the original change.
    """
    after = outcome.campaign
    acted_on = [each.venue.aside for each in map(before.find_item, outcome.items) if each]
    if readers.room is None:
        # The bot acts by itself, as in counting a vote, so there is no command to take a room from.
        asked = (was.venue.aside for _, was, _ in diff_by_id(before.requests, after.requests) if was)
        room = next(filter(None, (*acted_on, *asked)), None)
    elif restoring and before.is_aside(outcome.room):
        room = outcome.room
    else:
        unread = (each for each in (outcome.room, *acted_on) if not readers.channel.may_read(before, each))
        room = next(unread, readers.venue_in(after).aside)
    if find_hidden_ids(after) or after.introduced or after.introduced_in:
        after = _note_introductions(before, after, room, outcome.items, readers.caller)
    after = _mark_deeds(before, after, room, restoring=restoring)
    if room and restoring and before.scenes != after.scenes:
        room = replace(room, scene=audience.NEVER_SHARED)
    outcome = replace(outcome, campaign=after, room=room)
    return replace(outcome, secret=True) if outcome.faces and _must_hide_dice(before, outcome) else outcome


def _must_hide_dice(before: Campaign, outcome: Outcome[object]) -> bool:
    """Whether an outcome's dice must stay secret, as a hidden Feature's that were not rolled in public."""
    after = outcome.campaign
    rollers = {now.lead for _, _, now in diff_by_id(before.rolls, after.rolls) if now}
    in_private = after.is_aside(outcome.room) and not rollers.isdisjoint(find_hidden_ids(after))
    return in_private or audience.is_behind_the_screen(before, outcome)


def _mark_deeds(before: Campaign, after: Campaign, room: Room | None, *, restoring: bool) -> Campaign:
    """Marks new deeds with their room and secret roll, and unmarks those whose roll has been revealed."""
    rolled = (now for _, was, now in diff_by_id(before.rolls, after.rolls) if now and now.secret and not was)
    secret = next((roll.id for roll in rolled), 0)
    revealed = {roll.id for roll in after.rolls if not roll.secret}

    def noted(lead: Lead) -> Lead:
        was = by_id(before.leads, lead.id)
        if was and was is not lead and not restoring:
            lead = _record_deed_rooms(was, lead, room, secret)
        if any(deed.secret_roll in revealed for deed in lead.deeds):
            deeds = (replace(d, secret_roll=0) if d.secret_roll in revealed else d for d in lead.deeds)
            lead = replace(lead, deeds=tuple(deeds))
        return lead

    return replace(after, leads=tuple(map(noted, after.leads)))


def _record_deed_rooms(was: Lead, lead: Lead, room: Room | None, secret_roll: int) -> Lead:
    def is_new(at: int, deed: Deed) -> bool:
        is_full = len(was.deeds) == limits.DEEDS
        return deed.room is None and (at >= len(was.deeds) or (is_full and deed not in was.deeds))

    if lead.scene.framing and lead.scene.framing != was.scene.framing:
        lead = replace(lead, scene=replace(lead.scene, room=room))
    if lead.deeds == was.deeds:
        return lead
    deeds = (
        replace(deed, room=room, secret_roll=secret_roll) if is_new(at, deed) else deed
        for at, deed in enumerate(lead.deeds)
    )
    return replace(lead, deeds=tuple(deeds))


def _note_introductions(
    before: Campaign, after: Campaign, room: Room | None, acted_on: tuple[int, ...], caller: Viewer
) -> Campaign:
    """Records which rooms have now met which hidden Features, and by what name.

    A room knows a Feature by the name under which it last rolled there, and never sees its statements. Only a
    GM can introduce one: by rolling for it, aiding it, or opening a Contest or Test with it whose id is in
    `acted_on`.
    """
    hidden, by_gm = find_hidden_ids(after), caller.member is None or caller.is_gm(before)
    hides_someone = any(lead.id in hidden and not lead.hidden for lead in before.leads)
    for request in after.requests:
        if hides_someone and not audience.knows_of(after, caller, request):
            # Whoever it is that they hide, or the refusal would say whose request this is.
            raise Refusal("I cannot hide anyone just now. First finish or call off what /pending lists.")
        if request.lead in hidden:
            raise Refusal(
                f"A request is posted for the whole table, so {after.lead(request.lead).name} cannot have "
                "one open while hidden. Change the sheet with /trait edit, or finish the request first."
            )
    spoken_of: list[tuple[int | None, Room | None, bool]] = []
    for _, was, roll in diff_by_id(before.rolls, after.rolls):
        if roll and not roll.secret and (was is None or was.secret):
            spoken_of.append((roll.aiding, room, True))
            if roll.lead in hidden:
                after = introduce(after, roll.lead, after.lead(roll.lead).name, room)
                after = after.with_item(replace(roll, statements=()))
    spoken_of += ((at, one.venue.aside, one.id in acted_on) for one in after.conflicts for at in one.leads)
    for at, where, on_purpose in spoken_of:
        if at in hidden and at not in find_known_names(after, audience.make_room_viewer(where)):
            if on_purpose and not by_gm:
                raise Refusal("Not everyone here has met that character, and only a GM can bring them in.")
            was_visible = (old := by_id(before.leads, at)) and not old.hidden
            # One that was hidden again from outside an aside keeps its name in the Contest there.
            known = find_known_names(before, audience.make_room_viewer(where)).get(at, UNNAMED)
            name = old.name if old and was_visible else after.lead(at).name if on_purpose else known
            after = introduce(after, at, name, where)
    met = {at for at, _ in after.introduced} | {at for at, _, _ in after.introduced_in}
    # A deleted Feature's name is kept for a while, in case the deletion is undone.
    deleted = sorted(at for at in met if not by_id(after.leads, at))
    return forget_introductions(after, met.difference(hidden, deleted[-limits.LEADS :]))


def forget_introductions(campaign: Campaign, leads: set[int]) -> Campaign:
    """Forgets who has met the hidden Features with these ids."""
    return replace(
        campaign,
        introduced=tuple(each for each in campaign.introduced if each[0] not in leads),
        introduced_in=tuple(each for each in campaign.introduced_in if each[0] not in leads),
    )


def introduce(campaign: Campaign, lead: int, name: str, room: Room | None) -> Campaign:
    if room is None or not campaign.is_aside(room):
        return replace(campaign, introduced=tuple(sorted((dict(campaign.introduced) | {lead: name}).items())))
    others = (each for each in campaign.introduced_in if (each[0], each[2].id) != (lead, room.id))
    return replace(campaign, introduced_in=(*others, (lead, name, room)))
