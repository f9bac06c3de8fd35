"""The campaign export: versioned JSON, gzipped when large."""

import gzip
import io
import json
import math
import re
import zlib
from dataclasses import replace
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic_core import from_json

from bot.storage import upgrades
from bot.storage.admin.backups import SQLITE_HEADER
from engine.actions.campaign.transfer import DAMAGED
from engine.campaign.state import Campaign
from engine.core import limits, names
from engine.core.refusal import Refusal

_GZIP_OVER = 1024 * 1024
_LEFT_OUT = frozenset({"id", "next_id", "rolls"})
_MEMBER = re.compile("[1-9][0-9]{0,18}")


class CampaignFile(BaseModel):
    """A Tagscene campaign, as /campaign export writes it."""

    model_config = ConfigDict(extra="forbid", strict=True, json_schema_serialization_defaults_required=True)

    format: Literal["tagscene-campaign"]
    version: int
    campaign: Campaign


def write_campaign(campaign: Campaign) -> tuple[str, bytes]:
    """Writes a campaign file, and returns its extension, "json" or "json.gz", and its contents."""
    file = CampaignFile(format="tagscene-campaign", version=upgrades.FORMAT, campaign=campaign)
    exclude = {"campaign": set(_LEFT_OUT)}
    data = file.model_dump_json(exclude=exclude).encode()
    if len(data) > _GZIP_OVER:
        return "json.gz", gzip.compress(data, compresslevel=6, mtime=0)
    return "json", file.model_dump_json(exclude=exclude, indent=1).encode()


def write_within(campaign: Campaign, largest: int) -> tuple[Campaign, str, bytes]:
    """Writes a campaign file, leaving out the oldest story and then episodes if it is too large."""
    ending, data = write_campaign(campaign)
    unpacked = len(gzip.decompress(data) if ending.endswith("gz") else data)
    share = min(largest / len(data), limits.CAMPAIGN_BYTES / unpacked)
    if share >= 1 or not (campaign.season or campaign.story):
        return campaign, ending, data
    if campaign.story:
        # A tenth at least, or a season that is too long by itself would be written over and over.
        dropped = math.ceil(len(campaign.story) * (1 - share)) + len(campaign.story) // 10
        return write_within(replace(campaign, story=campaign.story[dropped:]), largest)
    dropped = math.ceil(len(campaign.season) * (1 - share))
    return write_within(replace(campaign, season=campaign.season[dropped:]), largest)


def require_size(size: int) -> None:
    if size > limits.CAMPAIGN_BYTES:
        raise Refusal(
            f"The limit is {limits.CAMPAIGN_BYTES >> 20} MiB for a campaign file, unpacked. This is more."
        )


def read_campaign(data: bytes) -> Campaign:
    if data.startswith(SQLITE_HEADER):
        raise Refusal("That is a backup of a whole database. The bot's host uses it with tagscene restore.")
    try:
        text = _unpack(data).decode("utf-8-sig")
        given = from_json(text)
    except (OSError, EOFError, zlib.error, ValueError) as error:
        raise Refusal(
            f"That file is damaged, or is not from /campaign export ({error}). Nothing was imported. "
            "One Lead's sheet goes to /lead import."
        ) from None
    version = _read_version(given)
    # A field that has gone missing must not quietly take its default: that could lose a whole sheet.
    if lacking := upgrades.find_missing_field(Campaign, given.get("campaign"), version, _LEFT_OUT):
        raise Refusal(f"{DAMAGED} It lacks campaign.{lacking}{_name_owner(given, lacking)}.")
    if version < upgrades.FORMAT:
        try:
            upgrades.upgrade(Campaign, given.get("campaign"), version)
        except (AttributeError, TypeError, ValueError):
            raise Refusal(f"{DAMAGED} A part of it does not have the shape of version {version}.") from None
        text = json.dumps(given)
    try:
        file = CampaignFile.model_validate_json(text)
    except ValidationError as error:
        first = error.errors()[0]
        path = ".".join(names.shorten(str(part)) for part in first["loc"])
        raise Refusal(f"{DAMAGED} At {path}{_name_owner(given, path)}: {first['msg']}.") from None
    _require_members(file.campaign)
    return file.campaign


def _name_owner(given: Any, path: str) -> str:
    """Names the Lead that a path such as `campaign.leads.2.plot` leads into."""
    found = re.match(r"(?:campaign\.)?leads\.([0-9]+)\.", path)
    name = found and given["campaign"]["leads"][int(found[1])].get("name")
    return f", in the sheet of {names.shorten(name)}" if isinstance(name, str) else ""


def _unpack(data: bytes) -> bytes:
    if data.startswith(b"\x1f\x8b"):
        data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(limits.CAMPAIGN_BYTES + 1)
    require_size(len(data))
    return data


def _read_version(given: object) -> int:
    if not isinstance(given, dict) or given.get("format") != "tagscene-campaign":
        raise Refusal("That is not a Tagscene campaign file. Use one that /campaign export wrote.")
    version = given.get("version")
    if not isinstance(version, int) or version < 1:
        raise Refusal(f"{DAMAGED} Its version is not a whole number from 1 up.")
    if version > upgrades.FORMAT:
        raise Refusal(
            f"That file has format version {names.shorten(str(version))}, newer than the version "
            f"{upgrades.FORMAT} that this bot reads. Ask whoever hosts the bot to upgrade it."
        )
    return version


def _require_members(campaign: Campaign) -> None:
    members = [*campaign.gms, *campaign.away, *campaign.players, *(member for member, _ in campaign.using)]
    members += {
        each.player for record in campaign.season for each in record.sheets if each.player is not None
    }
    signed = {each.author for each in campaign.story} | {each.giver for each in campaign.portraits}
    members += [each for each in signed if each is not None]
    for request in campaign.requests:
        members += [*request.agreed, *([] if request.approver is None else [request.approver])]
    for member in members:
        if not _MEMBER.fullmatch(member) or int(member) >= 2**63:
            raise Refusal(f"{DAMAGED} “{names.shorten(member)}” is not a Discord member's id.")
