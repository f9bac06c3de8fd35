"""The story's line for each thing that happens, worked out from what a change did."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime

from engine.actions.growth import tag_scenes
from engine.actions.outcome import Outcome, R
from engine.actions.play.stress import StressRelieved, StressTaken
from engine.actions.play.using import TriggerUsed
from engine.actions.season.records import list_contests, list_deeds
from engine.actions.signature.actions import ActionTaken
from engine.actions.visibility.audience import UNNAMED, find_known_names, make_room_viewer
from engine.campaign.lead import Lead
from engine.campaign.requests import Decision, Verdict
from engine.campaign.scene import Deed, Did
from engine.campaign.state import Campaign, EpisodeRecord, Item, by_id, diff_by_id
from engine.campaign.story import Passage, PassageKind
from engine.core import limits, names
from engine.core.rooms import Room, Venue
from engine.core.traits import Kind
from engine.signature.successes import Action, Clash
from engine.smallville.contests import Contest
from engine.smallville.crowds import Crowd
from engine.smallville.rolls import Roll


def record_story(before: Campaign, outcome: Outcome[R], venue: Venue, now: datetime) -> Outcome[R]:
    """Adds a line for each event in a change, and gives each new passage its id, scene, room and time.

    `venue` is where the change was made. Call it once the outcome has its room.
    """
    after = outcome.campaign
    if after.episode.id == before.episode.id:
        after = tag_scenes.note_scene(before, after, after.scene_at(venue).id)
        events = list(_list_events(before, outcome, venue.key))
    elif after.season and after.season[-1].episode == before.episode:
        events = list(_tell_contests(before, after, after.season[-1].sheets))
    else:
        # An import brings its own story.
        return outcome
    story = [each for each in after.story if each.id]
    new = [*(each for each in after.story if not each.id), *events]
    placed = (_assign_scene(before, after, replace(each, room=each.room or outcome.room)) for each in new)
    for passage in (*placed, *_list_titles(before, after)):
        after, number = after.take_id()
        if passage.kind is PassageKind.SUMMARY and passage.room:
            # A summary is an aside by itself, so that it can be shared without the scene around it.
            passage = replace(passage, room=replace(passage.room, scene=number))
        story.append(replace(passage, id=number, at=int(now.timestamp())))
    return replace(outcome, campaign=replace(after, story=tuple(story)))


def _assign_scene(before: Campaign, after: Campaign, passage: Passage) -> Passage:
    """Files a passage under the scene of its change, or under a Tag Scene that is being played there."""
    # A Contest that /scene or /episode start ends belongs to the scene before, which was played.
    states = (after, before) if after.episode.id == before.episode.id else (before,)
    scenes = [scene for each in states for scene in each.scenes if scene.venue.key == passage.thread]
    scene = next((each for each in scenes if each.played), scenes[0] if scenes else before.scene)
    passage = replace(passage, episode=before.episode.id, thread=scene.venue.key)
    if company := tag_scenes.find_company(after, scene.id, passage.leads, narrating=passage.is_spoken):
        name = f"Tag Scene: {names.join([lead.name for lead in company])}"
        return replace(passage, scene=company[0].id, scene_name=name, in_tag_scene=True)
    return replace(passage, scene=scene.id, scene_name=scene.untitled_name)


def _list_titles(before: Campaign, after: Campaign) -> Iterator[Passage]:
    """Yields a title passage for each scene that a change began or renamed.

    An untitled scene that /scene began gets a blank one, which records when it began.
    """
    earlier = {scene.venue.key: scene for scene in before.scenes}
    for scene in after.scenes:
        was = earlier.get(scene.venue.key, replace(scene, title=""))
        if scene.heading != was.heading and (scene.title or not scene.played):
            title = Passage(PassageKind.TITLE, scene.title, thread=scene.venue.key, room=scene.venue.aside)
            yield replace(title, episode=after.episode.id, scene=scene.id, scene_name=scene.untitled_name)


def _list_events(before: Campaign, outcome: Outcome[object], thread: int | None) -> Iterator[Passage]:
    after, report = outcome.campaign, outcome.report
    sheets = [(was, now) for _, was, now in diff_by_id(before.leads, after.leads) if was and now]
    rolls = [(was, now) for _, was, now in diff_by_id(before.rolls, after.rolls) if now]
    acted_on = map(before.find_item, outcome.items)
    thread = next((each.venue.key for each in (*acted_on, *(now for _, now in rolls)) if each), thread)
    for was, now in sheets:
        yield from (replace(each, thread=thread) for each in _tell_challenges(was, now))
    for earlier, roll in rolls:
        yield from _tell_test(after, earlier, roll, outcome.room)
    if isinstance(report, ActionTaken) and report.clash is None and report.lead and report.action.theirs:
        # An opposed action that is not kept as a Clash.
        text = _word_action(report.action, report.lead.name, report.opponent.name if report.opponent else "")
        yield replace(_make_line(PassageKind.TEST, text, report.lead, report.opponent), thread=thread)
    for _, earlier_clash, clash in diff_by_id(before.clashes, after.clashes):
        yield from _tell_clash(after, earlier_clash, clash) if clash else ()
    for was, now in sheets if isinstance(report, Lead) else ():
        if was.heroic != now.heroic:
            fate = "is a hero again" if now.heroic else "falls, and is a hero no longer"
            yield replace(_make_line(PassageKind.STANDING, f"{now.name} {fate}.", now), thread=thread)
    yield from _tell_contests(before, after, tuple(now for _, now in sheets))
    yield from _tell_ties(before, after)
    yield from _tell_interference(before, after)
    # Any other change to Stress is the correction of a sheet.
    for was, now in sheets if isinstance(report, StressTaken | StressRelieved | TriggerUsed) else ():
        helper = report.by if isinstance(report, StressRelieved) else None
        # The line must go if the helper is erased. A Relationship may name them by one word.
        others = (lead for lead in after.cast if lead.id != now.id)
        helpers = tuple(lead.id for lead in others if helper in (lead.name, *lead.name.split()))
        for line in _tell_stress(was, now, helper):
            yield replace(line, thread=thread, leads=line.leads + helpers)
    for decision in outcome.decisions:
        yield from _tell_decision(decision)


def _tell_challenges(was: Lead, now: Lead) -> Iterator[Passage]:
    """Yields a story line for each Drive that a change challenged.

    A challenge in a secret roll gets a line that only GMs see, and a public one when the roll is revealed.
    """
    still_secret = {deed.secret_roll for deed in now.deeds}
    revealed = [(deed, False) for deed in was.deeds if deed.secret_roll not in {0, *still_secret}]
    for deed, secret in (*revealed, *((deed, bool(deed.secret_roll)) for deed in _list_new_deeds(was, now))):
        if deed.did is Did.CHALLENGED:
            drive = now.find(deed.trait)
            tie = "their Relationship with " if drive and drive.kind is Kind.RELATIONSHIP else ""
            text = _add_quote(f"{now.name} challenges {tie}{deed.trait}", drive.text if drive else "")
            line = replace(_make_line(PassageKind.CHALLENGE, text, now), room=deed.room)
            yield replace(line, subject=deed.secret_roll or None, screened=secret or now.hidden)


def _tell_test(campaign: Campaign, was: Roll | None, roll: Roll, room: Room | None) -> Iterator[Passage]:
    """Yields the line of a roll against a number or Trouble, and a new one whenever its result changes."""
    lead, is_alone = by_id(campaign.leads, roll.lead), (roll.contest, roll.interfering) == (None, None)
    if roll.against is None or roll.secret or not (lead and is_alone) or roll.episode != campaign.episode.id:
        return
    if roll.void or (was and not was.secret and (was.total, was.against) == (roll.total, roll.against)):
        return
    fate = "fails" if roll.failed else "succeeds"
    did = f"{fate} at “{roll.label}”" if roll.label else f"rolls and {fate}"
    text = f"{_get_known_name(campaign, lead, room)} {did}, {roll.total} against {roll.against}."
    yield Passage(PassageKind.TEST, text, leads=(lead.id,), subject=roll.id, thread=roll.venue.key)


def _tell_clash(campaign: Campaign, was: Clash | None, now: Clash) -> Iterator[Passage]:
    """Yields the lines of an action's result and its wound. Each replaces what a late bonus made untrue."""
    known: dict[int | None, str] = dict(zip(now.leads, _name_all(campaign, now.leads, now), strict=True))
    if now.action.theirs and not (was and was.action == now.action):
        text = _word_action(now.action, known.get(now.lead, "The opposition"), known[now.defender])
        yield _make_line_about(now, PassageKind.TEST, text, now.leads, now.id)
    if was and was.wound and not now.wound:
        text = f"{known[was.loser]} avoids the wound ({was.wound.name}) after all."
        yield _make_line_about(now, PassageKind.WOUND, text, now.leads, now.id)
    elif now.wound and not (was and was.wound == now.wound):
        text = f"{known[now.loser]} is wounded: {now.wound.name} {now.wound.rated}."
        yield _make_line_about(now, PassageKind.WOUND, text, now.leads, now.id)


def _word_action(action: Action, name: str, opponent: str) -> str:
    using = f"uses {action.ours.name}" if action.ours.name else "acts"
    defence = f"'s {action.theirs.name}" if action.theirs and action.theirs.name else ""
    facing, net = f" against {opponent}{defence}" if opponent else "", action.net or 0
    result = f"{'wins' if net > 0 else 'loses'} by {abs(net)}" if net else "neither side wins"
    return f"{name} {using}{facing}, and {result}."


def _tell_contests(before: Campaign, after: Campaign, sheets: tuple[Lead, ...]) -> Iterator[Passage]:
    """Yields a story line for each Contest that a change ended, and for each loser of a Showdown."""
    ended = (each for each in before.contests if not (each.test or by_id(after.contests, each.id)))
    showdowns = (each for each in reversed(before.crowds) if not each.is_test)
    suspects: list[Contest | Crowd] = [*ended, *showdowns]
    if not suspects:
        return
    noted = tuple(replace(each, deeds=_list_new_deeds(before.lead(each.id), each)) for each in sheets)
    for lead, deed in list_contests(EpisodeRecord(0, before.episode, noted)):
        if deed.did is Did.HALTED:
            continue
        sides = {each.id for each in noted if any(other.order == deed.order for other in each.deeds)}
        thread = next((each.venue.key for each in suspects if sides <= set(each.leads)), None)
        name, other = _get_known_name(after, lead, deed.room), deed.opponent
        endings = {Did.WON: f"{name} wins against {other}", Did.LOST: f"{other} wins against {name}"}
        text = _add_stakes(endings.get(deed.did, f"{name} gives in to {other}"), deed.stakes)
        yield Passage(PassageKind.CONTEST, text, leads=tuple(sorted(sides)), thread=thread, room=deed.room)


def _tell_interference(before: Campaign, after: Campaign) -> Iterator[Passage]:
    for _, was, now in diff_by_id(before.contests, after.contests):
        if was and now and now.halted_by and not was.halted_by:
            leads = (now.halted_by, *now.leads)
            who, *sides = _name_all(after, leads, now)
            text = _add_stakes(f"{who} comes between {names.join([*sides, 'Trouble'][:2])}", now.stakes)
            yield _make_line_about(now, PassageKind.CONTEST, text, leads)


def _tell_ties(before: Campaign, after: Campaign) -> Iterator[Passage]:
    """Yields a story line for each Showdown that a change left tied. A blank one takes back a tie's line."""
    for _, was, now in diff_by_id(before.crowds, after.crowds):
        if was and was.tied and now and now.winner:
            yield _make_line_about(now, PassageKind.CONTEST, "", (), now.id)
        elif now and now.tied and not (was and was.tied == now.tied):
            who = names.join(_name_all(after, now.tied, now))
            text = _add_stakes(f"{who} are evenly matched", now.stakes)
            yield _make_line_about(now, PassageKind.CONTEST, text, now.tied, now.id)


def _tell_stress(was: Lead, now: Lead, helper: str | None) -> Iterator[Passage]:
    for kind in dict.fromkeys(each.name for each in (*was.stress, *now.stress)):
        old, new = was.stress_of(kind), now.stress_of(kind)
        if new and (old is None or (new.die, new.out) > (old.die, old.out)):
            how = ", and Stressed Out" if new.out else f" ({new.die})"
            yield _make_line(PassageKind.STRESS, f"{now.name} is {kind}{how}.", now)
        elif new != old:
            who = f"{helper} helps {now.name}, who" if helper else now.name
            yield _make_line(PassageKind.RELIEF, f"{who} is {'less' if new else 'no longer'} {kind}.", now)


def _tell_decision(decision: Decision) -> Iterator[Passage]:
    request, name, asked = decision.request, decision.lead, decision.request.complication
    kind, verdict, points = PassageKind.VOTE, decision.verdict, request.currency.amount(request.points)
    if asked and verdict is Verdict.PASSED:
        kind = PassageKind.COMPLICATION
        text = (
            f"{name}'s {asked.trait} becomes a Complication: {asked.becomes}. "
            f"It brings problems (“{asked.problems}”) and opportunities (“{asked.opportunities}”)."
        )
    elif verdict is Verdict.PASSED:
        purpose = f", for “{request.reason}”." if request.reason else "."
        agreed = "" if request.agreed == {request.asker} else " Everyone agreed."
        text = f"{name} draws {points} from the Wild Pool{purpose}{agreed}"
    elif verdict in (Verdict.VETOED, Verdict.LAPSED):
        answer = "refuses" if verdict is Verdict.VETOED else "never answers"
        wish = f"Complication, {asked.becomes}" if asked else f"request for {points}"
        text = _add_quote(f"The table {answer} {name}'s {wish}", request.reason)
    else:
        return
    yield _make_line_about(request, kind, text, [request.lead])


def _list_new_deeds(was: Lead, now: Lead) -> tuple[Deed, ...]:
    """Lists the deeds that a change added to a sheet.

    Only the latest episode's are compared, since `now` may be from an episode's record, which has no others.
    """
    episode = now.deeds[-1].episode if now.deeds else 0
    old, new = list_deeds(was, episode), list_deeds(now, episode)
    if len(now.deeds) < limits.DEEDS:
        return tuple(new[len(old) :])

    # The oldest may have been dropped to make room, so they are told apart by value.
    def strip(deed: Deed) -> Deed:
        return replace(deed, secret_roll=0, trait_id=None)

    known = set(map(strip, old))
    return tuple(deed for deed in new if strip(deed) not in known)


def _make_line(kind: PassageKind, text: str, *about: Lead | None) -> Passage:
    """Makes a story line about these characters. Only GMs see it if one of them is hidden."""
    leads = [lead for lead in about if lead]
    ids = tuple(lead.id for lead in leads)
    return Passage(kind, text, leads=ids, screened=any(lead.hidden for lead in leads))


def _make_line_about(
    item: Item, kind: PassageKind, text: str, leads: Sequence[int], subject: int | None = None
) -> Passage:
    """Makes a story line in the scene of a request, Contest or other item."""
    venue = item.venue
    return Passage(kind, text, leads=tuple(leads), subject=subject, thread=venue.key, room=venue.aside)


def _name_all(campaign: Campaign, leads: Sequence[int], item: Item) -> list[str]:
    return [_get_known_name(campaign, campaign.lead(each), item.venue.aside) for each in leads]


def _get_known_name(campaign: Campaign, lead: Lead, room: Room | None) -> str:
    """Gives the name by which a room knows a character."""
    if not lead.hidden:
        return lead.name
    return find_known_names(campaign, make_room_viewer(room)).get(lead.id, UNNAMED)


def _add_stakes(sentence: str, stakes: str) -> str:
    return f"{sentence}, over “{stakes}”" if stakes else f"{sentence}."


def _add_quote(sentence: str, quoted: str) -> str:
    return f"{sentence}: “{quoted}”" if quoted else f"{sentence}."
