"""Validating the story and the portraits in an imported file."""

import base64
import binascii
import re

from engine.actions.story.speeches import list_digests
from engine.campaign.state import Campaign
from engine.campaign.story import Passage, Portrait
from engine.core import limits, names
from engine.core.refusal import Refusal

_DIGEST = re.compile("[0-9a-f]{16}")
_JPEG = b"\xff\xd8\xff"
_LATEST = 2**40


def check_story(campaign: Campaign) -> None:
    episodes = {each.id for each in campaign.episodes}
    check_size(sum(passage.size for passage in campaign.story))
    for passage in campaign.story:
        if passage.episode not in episodes:
            raise Refusal("Some of its story is from an episode that it lacks. Try an earlier copy.")
        _check_passage(passage)
    limits.check_count(len(campaign.portraits), limits.PORTRAITS, "portraits in a campaign")
    if len({each.digest for each in campaign.portraits}) < len(campaign.portraits):
        raise Refusal("Two portraits have the same digest.")
    for portrait in campaign.portraits:
        _check_portrait(portrait)
    for digest in list_digests(campaign):
        if not _DIGEST.fullmatch(digest):
            raise Refusal(f"“{names.shorten(digest)}” is not the digest of a portrait.")


def check_size(size: int) -> None:
    remedy = "Delete some speeches with Edit post, or go on in a new campaign."
    limits.check_count(size, limits.STORY, "characters of speeches in a campaign", remedy)


def _check_passage(passage: Passage) -> None:
    limits.check_count(len(passage.text), limits.SPEECH, "characters in a part of the story")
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
        raise Refusal("One of its portraits is not a JPEG in base64, with a digest.")
    limits.check_size(len(jpeg), limits.PORTRAIT_BYTES, "A portrait", "Export the campaign again.")
