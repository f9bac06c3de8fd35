"""After every change: noting where it was done, and which hidden Features it brought before the table."""

from dataclasses import replace

from engine.actions.audience import hidden_in
from engine.campaign.lead import Lead
from engine.campaign.rooms import Privacy, Room
from engine.campaign.scene import Deed
from engine.campaign.state import Campaign, by_id, differing
from engine.core import limits
from engine.core.refusal import Refusal


def witnessed(before: Campaign, after: Campaign, room: Room | None, *, restoring: bool = False) -> Campaign:
    """An undo or a redo is `restoring`: what it puts back on a sheet was noted when it was first done."""
    after = _with_introductions(before, _with_rooms(before, after, room, restoring))
    rolled = (now for _, was, now in differing(before.rolls, after.rolls) if now and now.secret and not was)
    secret = next((roll.id for roll in rolled), 0)
    revealed = {roll.id for roll in after.rolls if not roll.secret}

    def noted(lead: Lead) -> Lead:
        was = by_id(before.leads, lead.id)
        if was and was is not lead and not restoring:
            lead = _with_room(was, lead, room, secret)
        if any(deed.secret_roll in revealed for deed in lead.deeds):
            deeds = (replace(d, secret_roll=0) if d.secret_roll in revealed else d for d in lead.deeds)
            lead = replace(lead, deeds=tuple(deeds))
        return lead

    return replace(after, leads=tuple(map(noted, after.leads)))


def room_of_decided(before: Campaign, after: Campaign) -> Room | None:
    """Where a vote was held that has just been counted or has lapsed, with no command to say where."""
    rooms = dict(before.rooms)
    return next((rooms.get(item) for item, _, _ in differing(before.requests, after.requests)), None)


def _with_rooms(before: Campaign, after: Campaign, room: Room | None, restoring: bool) -> Campaign:
    """A Contest is wherever its latest turn was taken, and what an undo reopens is where it was."""
    waiting, rooms = after.waiting, dict(before.rooms)
    turned = differing(before.contests, after.contests)
    moved = {at for at, was, now in turned if was and now and was.turn != now.turn} | waiting - before.waiting
    if room:
        rooms |= dict.fromkeys(moved - rooms.keys() if restoring else moved, room)
    over = sorted(item for item in rooms.keys() - waiting if rooms[item].privacy is not Privacy.OPEN)
    kept = {*over[-limits.UNDO :], *rooms.keys() & waiting}
    return replace(after, rooms=tuple((item, rooms[item]) for item in sorted(kept)))


def _with_room(was: Lead, lead: Lead, room: Room | None, secret_roll: int) -> Lead:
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


def _with_introductions(before: Campaign, after: Campaign) -> Campaign:
    """The table knows a hidden Feature by the name under which it last rolled, and never its statements."""
    hidden = hidden_in(after)
    if not (hidden or after.introduced):
        return after
    for request in after.requests:
        if request.lead in hidden:
            raise Refusal(
                f"A request is posted for the whole table, so {after.lead(request.lead).name} cannot have "
                "one open while hidden. Change the sheet with /trait edit, or finish the request first."
            )
    known = {lead: name for lead, name in after.introduced if lead in hidden}
    for _, was, roll in differing(before.rolls, after.rolls):
        if roll and not roll.secret and (was is None or was.secret):
            known |= {lead: after.lead(lead).name for lead in hidden if lead in (roll.lead, roll.aiding)}
            after = after.with_roll(replace(roll, statements=())) if roll.lead in hidden else after
    for contest in after.contests:
        known = {lead: after.lead(lead).name for lead in hidden.intersection(contest.leads)} | known
    return replace(after, introduced=tuple(sorted(known.items())))
