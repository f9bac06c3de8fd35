"""Validating a whole campaign that came from a file or an undo, and so skipped the actions' checks."""

import base64
import binascii
import re
from collections import Counter
from dataclasses import replace
from itertools import pairwise

from engine.actions.map.sketching import check_sketch
from engine.actions.outcome import check_sheet, check_waiting
from engine.actions.pathways.stages import check_pathways
from engine.actions.season.records import list_past_records
from engine.actions.signature.points import sweep_into_pool
from engine.actions.story.speeches import list_digests
from engine.campaign.lead import Lead, check_lead
from engine.campaign.requests import Request
from engine.campaign.settings import Settings, check_settings
from engine.campaign.state import Campaign, EpisodeRecord
from engine.campaign.story import Passage, Portrait
from engine.core import limits, names
from engine.core.dice import get_die, make_pool
from engine.core.refusal import Refusal
from engine.core.traits import Kind, check_trait
from engine.signature.complications import COST
from engine.signature.points import POOL_BONUS, Currency
from engine.signature.successes import Clash
from engine.smallville.advancement import SECOND_DIE
from engine.smallville.contests import Contest
from engine.smallville.crowds import Crowd

_YEARS = range(2000, 3000)


def check_campaign(campaign: Campaign) -> None:
    check_settings(campaign.settings)
    limits.check_count(len(campaign.leads), limits.LEADS, "Leads and Features in a campaign")
    limits.check_count(len(campaign.gms), limits.GMS, "GMs in a campaign")
    check_waiting(campaign)
    limits.check_range(campaign.episode.number, 1, limits.POINTS, "The episode's number")
    limits.check_range(campaign.episode.season, 1, limits.POINTS, "The season's number")
    _require_tidy(limits.NAME, names.clean_name(campaign.name), campaign.name, campaign.episode.title)
    for scene in campaign.scenes:
        _require_tidy(limits.NAME, scene.title, scene.venue_name)
    venues = [scene.venue.key for scene in campaign.scenes]
    if venues[:1] != [None] or len(set(venues)) < len(venues):
        raise Refusal("Its scenes must be the table's first, and then one at most for each thread or aside.")
    _require_tidy(limits.NAME, *(name for _, name in campaign.introduced))
    _require_tidy(limits.NAME, *(name for _, name, _ in campaign.introduced_in))
    make_pool(campaign.trouble)
    for currency in Currency:
        limits.check_range(campaign.pool[currency], 0, limits.POINTS * limits.LEADS, "The Wild Pool")
    if twice := names.find_repeat(lead.name for lead in campaign.leads):
        raise Refusal(f"Two Leads would be called {names.shorten(twice)}.")
    for lead in campaign.leads:
        try:
            check_sheet(lead, campaign.settings)
            _check_scene(lead)
        except Refusal as why:
            raise Refusal(f"In the sheet of {names.shorten(lead.name)}: {why}") from None
    if sweep_into_pool(campaign) != campaign:
        raise Refusal("A Lead would hold points of their own while the Wild Pool is open.")
    _check_ids(campaign)
    check_sketch(campaign.sketch)
    check_pathways(campaign)
    for request in campaign.requests:
        _check_request(request)
    for contest in campaign.contests:
        _check_contest(contest)
    for crowd in campaign.crowds:
        _check_crowd(crowd)
    for clash in campaign.clashes:
        _check_clash(clash)


def check_season(campaign: Campaign) -> None:
    """Validates an imported file's records of past episodes, which must follow one another with no gap."""
    numbers = [(each.season, each.number) for each in campaign.episodes]
    in_order = min(numbers[0]) > 0 and all(
        later in ((season, number + 1), (season + 1, 1)) for (season, number), later in pairwise(numbers)
    )
    if list_past_records(campaign) != campaign.season or not in_order:
        raise Refusal("Its episodes are out of order, or one is missing.")
    for record in campaign.season:
        try:
            limits.check_range(record.episode.number, 1, limits.POINTS, "Its number")
            _check_record(record, campaign.settings)
        except Refusal as why:
            raise Refusal(f"The fault is in Episode {record.episode.number}. {why}") from None


def _check_record(record: EpisodeRecord, settings: Settings) -> None:
    limits.check_count(len(record.sheets), limits.LEADS, "Leads and Features in a campaign")
    _require_tidy(limits.NAME, record.episode.title)
    for sheet in record.sheets:
        # The campaign's Values and kinds of Stress may have been others then.
        values = tuple(value.name for value in sheet.of_kind(Kind.VALUE))
        stresses = tuple(stress.name for stress in sheet.stress)
        check_lead(sheet, replace(settings, values=values, stresses=stresses))
        _check_scene(sheet)


def _check_ids(campaign: Campaign) -> None:
    leads = [lead.id for lead in campaign.leads]
    groups = (campaign.leads, campaign.offers, campaign.requests, campaign.conflicts)
    ids = [each.id for group in groups for each in group]
    sheets = ([trait.id for trait in lead.traits] for lead in campaign.leads)
    if any(len(set(each)) < len(each) for each in (ids, *sheets)):
        raise Refusal("Two things have the same id.")
    named = {each.lead for each in campaign.requests}.union(*(each.leads for each in campaign.conflicts))
    if not named.issubset(leads):
        raise Refusal("A request or a Contest would be left without its Lead.")
    scenes = Counter(lead.scene.id for lead in campaign.leads if lead.scene.id is not None)
    limits.check_count(max(scenes.values(), default=0), limits.SHARED_SCENE, "Leads in one Tag Scene")


def _check_scene(lead: Lead) -> None:
    limits.check_count(len(lead.scene.spent), 2 * limits.DICE, "spent Growth dice")
    limits.check_count(len(lead.deeds), limits.DEEDS, "deeds for a recap")
    _require_tidy(limits.TEXT, lead.scene.framing)
    limits.check_count(len(lead.aid), limits.LEADS, "helpers on one roll")
    _require_tidy(limits.NAME, *(face.source for face in lead.aid), *(each.name for each in lead.details))
    for face in lead.aid:
        limits.check_range(face.value, 1, get_die(face.sides), "A helper's face")
    for deed in lead.deeds:
        _require_tidy(limits.NAME, deed.trait, deed.before, deed.after, deed.opponent)
        _require_tidy(limits.TEXT, deed.statement_before, deed.statement_after, deed.stakes)
    if offer := lead.scene.offer:
        _require_tidy(limits.NAME, offer.advance.name, offer.advance.heritage or "")
        _require_tidy(limits.TEXT, offer.advance.text, offer.advance.effect)
        if offer.advance.kind not in SECOND_DIE:
            raise Refusal(f"{lead.name} has an offer for a {offer.advance.kind.label}, which never advances.")


def _check_request(request: Request) -> None:
    asked = request.complication
    limits.check_range(request.points, 1, COST if asked else POOL_BONUS, "A request's points")
    if request.expires.tzinfo is None or request.expires.year not in _YEARS:
        raise Refusal("A request's deadline must be a date of our times, with its time zone.")
    _require_tidy(limits.TEXT, request.reason)
    if asked:
        _require_tidy(limits.NAME, asked.trait, asked.becomes)
        _require_tidy(limits.TEXT, asked.problems, asked.opportunities)


def _check_contest(contest: Contest) -> None:
    if contest.last.lead == contest.other.lead or contest.last.total is None:
        raise Refusal("A Contest needs two sides, one of which has rolled.")
    if contest.stress and not (contest.decided and contest.last.lead):
        raise Refusal("A Contest's Stress is named only once a character has lost it.")
    _require_tidy(limits.TEXT, contest.stakes, contest.stress, *(side.stakes for side in contest.sides))
    for side in contest.sides:
        picks = side.picks + side.challenged
        for number in (side.total or 0, side.spent):
            limits.check_range(number, 0, limits.POINTS, "A Contest's results and points")
        dice = len(side.reroll) + len(picks) + len(side.given)
        limits.check_count(dice, 4 * limits.DICE, "dice in a Contest")
        limits.check_count(len(side.adjustments), limits.DICE, "Increases and Decreases in a Contest")
        _require_tidy(limits.TEXT, *(name for name, _ in side.reroll), *(pick.name for pick in picks))


def _check_crowd(crowd: Crowd) -> None:
    if len(set(crowd.leads)) < len(crowd.leads):
        raise Refusal("A character is twice in one Test or Showdown.")
    _require_tidy(limits.TEXT, crowd.stakes, *(name for each in crowd.entrants for name, _ in each.reroll))
    for each in crowd.entrants:
        for number in (each.total, each.against, crowd.to_beat):
            limits.check_range(number or 0, 0, limits.POINTS, "A Showdown's or a Test's results")
        limits.check_count(len(each.reroll) + len(each.given), 2 * limits.DICE, "dice in a Showdown")


def _check_clash(clash: Clash) -> None:
    action, luck = clash.action, clash.action.luck
    if clash.lead == clash.defender or (clash.wound and not clash.loser):
        raise Refusal("An action needs two sides, and its wound needs a loser.")
    sides = [action.ours, *filter(None, [action.theirs])]
    _require_tidy(limits.NAME, *(side.name for side in sides))
    numbers = [abs(action.modifier), action.bonus, action.their_bonus, clash.paid.wild, clash.paid.heart]
    numbers += [number for side in sides for number in (side.rating, side.villain)]
    for number in (*numbers, luck.difficulty if luck else 0):
        limits.check_range(number, 0, limits.POINTS, "An action's numbers")
    for trait in filter(None, (clash.wound, luck.trait if luck else None)):
        check_trait(trait)


def _require_tidy(limit: int, *texts: str) -> None:
    for text in texts:
        limits.check_count(len(text), limit, f"characters in “{names.shorten(text)}”")
        if text != names.tidy(text):
            raise Refusal(f"Remove the stray spaces or line breaks from the text “{names.shorten(text)}”.")


# The story and the portraits in an imported file.


_DIGEST = re.compile("[0-9a-f]{16}")
_JPEG = b"\xff\xd8\xff"
_LATEST = 2**40


def check_story(campaign: Campaign) -> None:
    episodes = {each.id for each in campaign.episodes}
    check_story_size(sum(passage.size for passage in campaign.story))
    for passage in campaign.story:
        if passage.episode not in episodes:
            raise Refusal("It is missing an episode of its story. Try an earlier copy.")
        _check_passage(passage)
    limits.check_count(len(campaign.portraits), limits.PORTRAITS, "portraits in a campaign")
    if len({each.digest for each in campaign.portraits}) < len(campaign.portraits):
        raise Refusal("Two portraits have the same digest.")
    for portrait in campaign.portraits:
        _check_portrait(portrait)
    for digest in list_digests(campaign):
        if not _DIGEST.fullmatch(digest):
            raise Refusal(f"“{names.shorten(digest)}” is not the digest of a portrait.")


def check_story_size(size: int) -> None:
    remedy = "Delete some posts with Edit post, or go on in a new campaign."
    limits.check_count(size, limits.STORY, "letters in the campaign's posts", remedy)


def _check_passage(passage: Passage) -> None:
    limits.check_length(passage.text, limits.SPEECH, "One of its posts")
    limits.check_count(len(passage.name), limits.NAME, "characters in a speaker's name")
    limits.check_count(len(passage.scene_name), limits.TEXT, "characters in a scene's name")
    limits.check_count(len(passage.leads), limits.LEADS, "characters in one line of the story")
    limits.check_count(len(passage.to), limits.ADDRESSED, "characters addressed in one speech")
    limits.check_count(max(map(len, passage.to), default=0), limits.NAME, "characters in a name")
    limits.check_range(passage.at, 0, _LATEST, "The time of a part of the story")
    if passage.text != names.tidy_paragraphs(passage.text) or passage.name != names.tidy(passage.name):
        raise Refusal(f"“{names.shorten(passage.text)}” has stray spaces or line breaks.")


def _check_portrait(portrait: Portrait) -> None:
    try:
        jpeg = base64.b64decode(portrait.jpeg.encode(), validate=True)
    except (binascii.Error, UnicodeError):
        jpeg = b""
    if not (jpeg.startswith(_JPEG) and _DIGEST.fullmatch(portrait.digest)):
        raise Refusal("One of its portraits is not a JPEG that I can read.")
    limits.check_size(len(jpeg), limits.PORTRAIT_BYTES, "A portrait", "Export the campaign again.")
