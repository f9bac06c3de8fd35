"""The story's rows. Play only adds to them, and only the commands that look back read them."""

import json
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from sqlalchemy import ColumnElement, Row, Select, bindparam, case, delete, func, insert, select, update

from bot.storage import bookmarks, episode_records, undo_data
from bot.storage.database import Connection, compute
from bot.storage.documents import CAMPAIGN, PASSAGE
from bot.storage.ledger import Repeated, Ticket
from bot.storage.schema import campaigns, episodes, ledger, passages
from engine.actions.campaign.consistency import check_story_size
from engine.actions.story.speeches import drop_cues
from engine.campaign.state import Campaign
from engine.campaign.story import Passage, PassageKind
from engine.core.refusal import Refusal

_AT_ONCE = 2000
"""The passages read or written in one batch. Batches let the event loop do other work in between."""
_POSTING = 60
"""The most seconds between storing a speech and posting it."""
_COLUMNS = passages.c["id", "episode_id", "scene_id", "thread_id", "at", "author", "doc"]
_INSERT = insert(passages)
_GROW = (
    update(campaigns)
    .where(campaigns.c.id == bindparam("owner"))
    .values(story_size=campaigns.c.story_size + bindparam("more"))
    .returning(campaigns.c.story_size)
)
_BY_INTERACTION = select(passages.c.id).where(passages.c.interaction_id == bindparam("interaction"))
_ONE = (passages.c.campaign_id == bindparam("owner")) & (passages.c.id == bindparam("passage"))
_UPDATE = update(passages).where(_ONE)
_ITS_ENTRY = (ledger.c.campaign_id == passages.c.campaign_id) & (ledger.c.number == passages.c.entry)
_STANDING = (
    select(*_COLUMNS).outerjoin(ledger, _ITS_ENTRY).where(~passages.c.left_out, ledger.c.undone.is_not(True))
)
_STRETCH = 100
"""The most passages that Catch up reads at a time, and sorts into scenes."""
_OURS = passages.c.campaign_id == bindparam("owner")
_NEXT = _STANDING.where(_OURS, passages.c.id > bindparam("after")).order_by(passages.c.id).limit(_STRETCH)
_WHOLE = _NEXT.add_columns(passages.c.message_id)
_OPENING = (
    _STANDING.add_columns(passages.c.size)
    .where(_OURS, passages.c.episode_id == bindparam("episode"), passages.c.scene_id == bindparam("scene"))
    .where(passages.c.id.between(bindparam("scene"), bindparam("last")))
    .order_by(passages.c.id)
    .limit(10)
)
_IS_PRIVATE = passages.c.doc.contains('"privacy":"private')
# Most of a story is speeches at the table, which anyone may read, so counting them needs only their ids.
_NEEDS_A_LOOK = (passages.c.size == 0) | _IS_PRIVATE | passages.c.doc.contains('"screened":true')
_BRIEF = _NEXT.with_only_columns(passages.c.id, case((_NEEDS_A_LOOK, passages.c.doc)))


@dataclass(frozen=True, slots=True)
class Stretch:
    """The passages after a member's bookmark, which stands at the id `after`. They are not filtered.

    `shown` are the ids of those that Catch up has shown. `messages` maps speeches' ids to their messages'.
    `uncopied` counts the speeches that were left out of `passages`, to save time. `end` is the last id.
    """

    after: int
    end: int
    shown: frozenset[int]
    passages: tuple[Passage, ...]
    messages: dict[int, int]
    is_full: bool
    uncopied: int = 0


@dataclass(frozen=True, slots=True)
class Posted:
    """A speech or an added message, with the messages that show it."""

    campaign: int
    passage: Passage
    messages: tuple[int, ...]
    left_out: bool


def follow(
    connection: Connection,
    ticket: Ticket,
    before: Campaign,
    after: Campaign,
    entry: int | None,
    *,
    restoring: bool,
) -> None:
    """Stores the passages that a change added, tied to its ledger `entry` so that undoing it hides them."""
    # The ledger catches any other interaction that is delivered twice.
    if after.story and not entry and connection.scalar(_BY_INTERACTION, {"interaction": ticket.interaction}):
        raise Repeated
    bookmarks.follow(connection, ticket, before, after)
    is_import = before.episode.id != after.episode.id and any(each.is_spoken for each in after.story)
    links = _read_links(connection, before) if is_import else {}
    for start in range(0, len(after.story), _AT_ONCE):
        batch = after.story[start : start + _AT_ONCE]
        rows = compute(lambda: [_dump(after.id, each, entry) for each in batch], 100 * len(batch))  # noqa: B023
        for row, passage in zip(rows, batch, strict=True):
            if found := links.get(passage.identity):
                row.update(found.pop())
        rows[0]["interaction_id"] = None if entry or start else ticket.interaction
        connection.execute(_INSERT, rows)
    if before.episode.id != after.episode.id:
        _follow_episode(connection, before, after, restoring=restoring)
    else:
        _grow(connection, after.id, sum(each.size for each in after.story))
    if restoring or before.episode.id != after.episode.id:
        _follow_scenes(connection, before, after)


def follow_undo(connection: Connection, campaign: int, entry: int, rolls: Collection[int]) -> None:
    """Hides the story lines about `rolls` when ledger entry `entry`, which made those rolls, is undone.

    A secret roll's lines belong to the later entry that revealed it, so they are moved to `entry`.
    """
    if rolls:
        later = _STANDING.where(
            _of(campaign), passages.c.id > min(rolls), passages.c.entry > entry, passages.c.size == 0
        )
        told = [each.id for each in _read_all(connection, later) if each.subject in rolls]
        connection.execute(update(passages).where(_of(campaign), passages.c.id.in_(told)).values(entry=entry))


def read(
    connection: Connection, campaign: int, wanted: Collection[int], *, spoken: bool
) -> tuple[Passage, ...]:
    """Reads the story of the episodes with these ids, in order. Speeches are read only if `spoken` is set."""
    query = _STANDING.where(_of(campaign), passages.c.episode_id.in_(wanted))
    found = _read_all(connection, query if spoken else query.where(passages.c.size == 0))
    return compute(lambda: tuple(sorted(found, key=lambda each: each.at)), 10 * len(found))


def _read_all(connection: Connection, query: Select[*tuple[Any, ...]]) -> list[Passage]:
    """Reads all the passages that a query selects, in order of their ids."""
    found: list[Passage] = []
    while True:
        onward = query.where(passages.c.id > (found[-1].id if found else 0))
        rows = connection.execute(onward.order_by(passages.c.id).limit(_AT_ONCE)).all()
        found += compute(partial(list, map(_parse, rows)), 400 * len(rows))
        if len(rows) < _AT_ONCE:
            return found


def read_stretch(connection: Connection, campaign: Campaign, member: str, *, brief: bool = False) -> Stretch:
    """Reads what follows a member's bookmark. If `brief`, it is only to be counted."""
    if found := bookmarks.find(connection, campaign.id, member):
        after, shown = found
    else:
        # Someone who has never played starts with this episode.
        first = select(passages.c.id).where(_OURS, passages.c.episode_id == campaign.episode.id)
        start = connection.scalar(first.order_by(passages.c.id).limit(1), {"owner": campaign.id})
        after, shown = (start or campaign.next_id) - 1, frozenset()
    rows = connection.execute(_BRIEF if brief else _WHOLE, {"owner": campaign.id, "after": after}).all()
    end, is_full = rows[-1][0] if rows else after, len(rows) == _STRETCH
    if brief:
        looked_at = tuple(PASSAGE.load(doc) for at, doc in rows if doc and at not in shown)
        uncopied = sum(doc is None and at not in shown for at, doc in rows)
        return Stretch(after, end, frozenset(), looked_at, {}, is_full, uncopied)
    messages = {row.id: row.message_id for row in rows if row.message_id}
    return Stretch(after, end, shown, tuple(map(_parse, rows)), messages, is_full)


def find_title(connection: Connection, campaign: int, passage: Passage) -> str:
    """Finds the title of a passage's scene, if any. Titles come before a scene's play, so it reads little."""
    place = {"owner": campaign, "episode": passage.episode, "scene": passage.scene, "last": passage.id}
    events = (_parse(row) for row in connection.execute(_OPENING, place) if not row.size)
    return ["", *(each.text for each in events if each.kind is PassageKind.TITLE)][-1]


def read_asides(connection: Connection, campaign: int, episodes: Collection[int]) -> tuple[Passage, ...]:
    """Reads the passages of these episodes that were recorded in a private room."""
    query = _STANDING.where(_of(campaign), passages.c.episode_id.in_(episodes), _IS_PRIVATE)
    return tuple(_read_all(connection, query))


def was_played_in(connection: Connection, campaign: int, thread: int) -> bool:
    """Whether a campaign's story or history has anything from this thread."""
    told = select(passages.c.id).where(_of(campaign), passages.c.thread_id == thread)
    done = select(ledger.c.number).where(ledger.c.campaign_id == campaign, ledger.c.room_id == thread)
    return bool(connection.scalar(select(told.exists() | done.exists())))


def find_posted(connection: Connection, message: int) -> Posted | None:
    """Finds the speech that starts in this Discord message, or the message's copy if it was added.

    An import stores a speech again, and keeps the old row for undo. The latest that stands is the one found.
    """
    query = select(passages).outerjoin(ledger, _ITS_ENTRY).where(passages.c.message_id == message)
    query = query.order_by(ledger.c.undone.is_(True), passages.c.id.desc())
    if (row := connection.execute(query.limit(1)).first()) is None:
        return None
    messages = (message, *json.loads(row.more_messages or "[]"))
    return Posted(row.campaign_id, _parse(row), messages, row.left_out)


def list_unposted(connection: Connection, campaign: Campaign, at: int) -> list[Passage]:
    """Lists the speeches from around time `at` that are tied to no message, as those from a file are."""
    query = _STANDING.where(_told(connection, campaign), passages.c.size > 0)
    query = query.where(passages.c.message_id.is_(None), passages.c.at.between(at - _POSTING, at + _POSTING))
    return [_parse(row) for row in connection.execute(query.order_by(func.abs(passages.c.at - at)))]


def find_beside(connection: Connection, campaign: Campaign, thread: int | None, at: int) -> Passage | None:
    """Finds a passage from the scene that was being played at time `at`, in a thread or in the channels.

    If it finds none, callers use the current scene.
    """
    told = _list_episode_ids(connection, campaign)
    ours = _STANDING.where(_of(campaign.id), passages.c.episode_id.in_(told)).limit(1)
    latest_first, earlier = (passages.c.at.desc(), passages.c.id.desc()), passages.c.at <= at
    last = connection.execute(ours.where(earlier).order_by(*latest_first)).first()
    episode = last.episode_id if last else told[0]
    here = ours.where(passages.c.episode_id == episode, passages.c.thread_id.is_not_distinct_from(thread))
    row = connection.execute(here.where(earlier).order_by(*latest_first)).first()
    row = row or connection.execute(here.order_by(passages.c.at, passages.c.id)).first()
    return _parse(row) if row else None


def find_entry_before_speech(connection: Connection, campaign: Campaign, member: str | None) -> int:
    """Finds the number of the ledger's last entry before a member's latest speech in this episode, or 0.

    It orders them by interaction id, which rises with time.
    """
    posted = select(passages.c.interaction_id).where(passages.c.interaction_id.is_not(None))
    theirs = posted.filter_by(campaign_id=campaign.id, episode_id=campaign.episode.id, author=member)
    if (spoke := connection.scalar(theirs.order_by(passages.c.id.desc()).limit(1))) is None:
        return 0
    ours = select(ledger.c.number).filter_by(campaign_id=campaign.id)
    earlier = ours.where(ledger.c.interaction_id < spoke)
    return connection.scalar(earlier.order_by(ledger.c.number.desc()).limit(1)) or 0


def remember(connection: Connection, campaign: int, passage: int, messages: Sequence[int]) -> None:
    """Records the messages that show a speech."""
    where = {"message_id": messages[0], "more_messages": json.dumps(messages[1:]) if messages[1:] else None}
    connection.execute(_UPDATE, {"owner": campaign, "passage": passage, **where})


def reword(connection: Connection, campaign: int, speech: Passage) -> None:
    one = {"owner": campaign, "passage": speech.id}
    if (size := connection.scalar(select(passages.c.size).where(_ONE).with_for_update(), one)) is None:
        raise Refusal("That post has just been deleted, so there is nothing to edit.")
    connection.execute(_UPDATE, {**one, "doc": PASSAGE.dump(speech), "size": speech.size})
    for twin in _list_twins(connection, campaign, speech.id):
        if twin.name != speech.name:
            # A twin's characters have other ids, so it takes only a new speaker's name and face.
            twin = replace(twin, name=speech.name, portrait=speech.portrait, leads=())
        doc = PASSAGE.dump(replace(twin, text=speech.text))
        connection.execute(_UPDATE, {**one, "passage": twin.id, "doc": doc, "size": speech.size})
    _grow(connection, campaign, speech.size - size)


def set_left_out(connection: Connection, campaign: int, passage: int, *, left_out: bool) -> None:
    for each in (passage, *(twin.id for twin in _list_twins(connection, campaign, passage))):
        connection.execute(_UPDATE, {"owner": campaign, "passage": each, "left_out": left_out})


def remove(connection: Connection, campaign: int, passage: int) -> None:
    _stop_waiting_for_answers(connection, campaign, [passage])
    for twin in _list_twins(connection, campaign, passage):
        connection.execute(delete(passages).where(_ONE), {"owner": campaign, "passage": twin.id})
    gone = delete(passages).where(_ONE).returning(passages.c.size)
    _grow(connection, campaign, -sum(connection.scalars(gone, {"owner": campaign, "passage": passage})))


def _stop_waiting_for_answers(connection: Connection, campaign: int, speeches: Collection[int]) -> None:
    ours = campaigns.c.id == campaign
    if doc := connection.scalar(select(campaigns.c.doc).where(ours).with_for_update()):
        was = CAMPAIGN.load(doc)
        if (now := drop_cues(was, lambda cue: cue.speech in speeches)) != was:
            connection.execute(update(campaigns).where(ours).values(doc=CAMPAIGN.dump(now)))


def forget(
    connection: Connection, campaign: Campaign, member: str, erased_leads: Collection[int], *, erase: bool
) -> None:
    """Deletes a member's own messages from the story, and removes their id from their speeches.

    If `erase` is set, it deletes the speeches too, and the bot's lines about the `erased_leads`.
    """
    theirs, ours = passages.c.author == member, delete(passages).where(_of(campaign.id))
    connection.execute(ours.where(theirs, passages.c.doc.contains(f'"kind":"{PassageKind.MESSAGE}"')))
    if erase:
        spoken = set(connection.scalars(ours.where(theirs).returning(passages.c.id)))
        _stop_waiting_for_answers(connection, campaign.id, spoken)
        lines = _read_all(connection, select(*_COLUMNS).where(_of(campaign.id), passages.c.size == 0))
        about = [each.id for each in lines if not set(each.leads).isdisjoint(erased_leads)]
        for start in range(0, len(about), _AT_ONCE):
            connection.execute(ours.where(passages.c.id.in_(about[start : start + _AT_ONCE])))
    connection.execute(
        update(passages).where(_of(campaign.id), theirs).values(author=None, interaction_id=None)
    )
    _recount(connection, campaign)


def remove_names(connection: Connection, campaign: int, unname: Callable[[str], str]) -> None:
    """Applies `unname` to the bot's lines, Tag Scenes' headings and who was addressed. No speech changes."""

    def clean(each: Passage) -> Passage:
        is_typed = each.is_spoken or each.kind in (PassageKind.TITLE, PassageKind.SUMMARY)
        each = each if is_typed else replace(each, text=unname(each.text))
        heading = unname(each.scene_name) if each.in_tag_scene else each.scene_name
        return replace(each, scene_name=heading, to=tuple(map(unname, each.to)))

    told = _read_all(connection, select(*_COLUMNS).where(_of(campaign)))
    for each in compute(lambda: [now for was in told if (now := clean(was)) != was]):
        connection.execute(_UPDATE, {"owner": campaign, "passage": each.id, "doc": PASSAGE.dump(each)})


def _read_links(connection: Connection, campaign: Campaign) -> dict[object, list[dict[str, Any]]]:
    """Reads the columns that tie each speech to its messages, by its `identity`, with the earliest last."""
    query = select(passages).where(_told(connection, campaign), passages.c.size > 0)
    rows = connection.execute(query.order_by(passages.c.id.desc())).all()

    def gather() -> dict[object, list[dict[str, Any]]]:
        links: dict[object, list[dict[str, Any]]] = {}
        for row in rows:
            link = {name: getattr(row, name) for name in ("message_id", "more_messages", "left_out")}
            links.setdefault(_parse(row).identity, []).append(link)
        return links

    return compute(gather, 400 * len(rows))


def _list_twins(connection: Connection, campaign: int, passage: int) -> list[Passage]:
    """Lists a speech's other rows, which undoing or redoing an import would put in its place."""
    message = connection.scalar(select(passages.c.message_id).filter_by(campaign_id=campaign, id=passage))
    query = select(*_COLUMNS).where(_of(campaign), passages.c.message_id == message, passages.c.id != passage)
    return [_parse(row) for row in connection.execute(query)] if message else []


def _follow_scenes(connection: Connection, before: Campaign, after: Campaign) -> None:
    """Moves what was said in a scene whose start is undone into the one before it, and back on a redo."""
    move = update(passages).where(_of(after.id), passages.c.episode_id == after.episode.id)
    for scene in after.scenes:
        if (was := before.scene_at(scene.venue)) in before.scenes and was.id != scene.id:
            # Ids only rise, so those above the scene's were written after it first began.
            since = scene.id if before.episode.id == after.episode.id else 0
            theirs = move.where(passages.c.scene_id == was.id, passages.c.id > since)
            connection.execute(theirs.values(scene_id=scene.id))


def _follow_episode(connection: Connection, before: Campaign, after: Campaign, *, restoring: bool) -> None:
    """Moves passages between episodes when the start of one is undone, redone or made afresh.

    It also deletes the passages of episodes that no undo or redo can bring back.
    """
    was, now = before.episode.id, after.episode.id
    links = select(episodes.c.episode_id, episodes.c.id).filter_by(campaign_id=after.id)
    follows = {tuple(row) for row in connection.execute(links.where(episodes.c.id.in_((was, now))))}
    theirs = _of(after.id) & (passages.c.episode_id == was)
    move = update(passages).where(theirs).values(episode_id=now)
    if (now, was) in follows:
        connection.execute(move.values(ahead=passages.c.ahead + 1))
    elif (was, now) in follows:
        spoken = select(passages.c.ahead).where(theirs, passages.c.size > 0)
        # If the old episode went on being spoken in, they stay in it for good, to keep the story's order.
        if restoring or connection.scalar(spoken.order_by(passages.c.id.desc()).limit(1)) != 0:
            # Format 3 kept no count. There, ids that only rise tell which scenes began after the episode did.
            waiting = (passages.c.ahead > 0) | (passages.c.scene_id >= now)
            one_less = case((passages.c.ahead > 0, passages.c.ahead - 1), else_=0)
            connection.execute(move.where(waiting).values(ahead=one_less))
        else:
            connection.execute(update(passages).where(theirs, passages.c.ahead > 0).values(ahead=0))
    elif restoring:
        # An import is undone or redone. What has been said since it was made stays in the story.
        since = (passages.c.id > max(was, now), passages.c.entry.is_(None), passages.c.size > 0)
        connection.execute(move.where(*since))
    stored = set(connection.scalars(select(passages.c.episode_id).where(_of(after.id)).distinct()))
    dead = stored.difference(_list_episode_ids(connection, after))
    for episode in undo_data.list_restorable_episodes(connection, after) if dead else ():
        dead.difference_update(_list_episode_ids(connection, replace(after, episode=episode)))
    if dead:
        connection.execute(delete(passages).where(_of(after.id), passages.c.episode_id.in_(dead)))
    if follows.isdisjoint({(was, now), (now, was)}):
        _recount(connection, after)


def _grow(connection: Connection, campaign: int, more: int) -> None:
    if more:
        size = connection.scalar(_GROW, {"owner": campaign, "more": more})
        check_story_size(size if size and more > 0 else 0)


def _recount(connection: Connection, campaign: Campaign) -> None:
    size = connection.scalar(select(func.sum(passages.c.size)).where(_told(connection, campaign)))
    connection.execute(update(campaigns).where(campaigns.c.id == campaign.id).values(story_size=size or 0))


def _list_episode_ids(connection: Connection, campaign: Campaign) -> list[int]:
    return [each.id for each in episode_records.list_episodes(connection, campaign)]


def _told(connection: Connection, campaign: Campaign) -> ColumnElement[bool]:
    """Matches the passages of a campaign's episodes, and none that are kept only for an undo."""
    return _of(campaign.id) & passages.c.episode_id.in_(_list_episode_ids(connection, campaign))


def _of(campaign: int) -> ColumnElement[bool]:
    return passages.c.campaign_id == campaign


def _dump(campaign: int, passage: Passage, entry: int | None) -> dict[str, Any]:
    # A change with no entry is no import, so the subject of a message that it adds is that message's id.
    is_added = passage.kind is PassageKind.MESSAGE and entry is None
    return {
        "campaign_id": campaign,
        "id": passage.id,
        "episode_id": passage.episode,
        "scene_id": passage.scene,
        "thread_id": passage.thread,
        "entry": entry,
        "left_out": False,
        "author": passage.author,
        "at": passage.at,
        "interaction_id": None,
        "message_id": passage.subject if is_added else None,
        "more_messages": None,
        "size": passage.size,
        "doc": PASSAGE.dump(passage),
    }


def _parse(row: Row[*tuple[Any, ...]]) -> Passage:
    where = {"episode": row.episode_id, "scene": row.scene_id, "thread": row.thread_id}
    return replace(PASSAGE.load(row.doc), id=row.id, at=row.at, author=row.author, **where)
