"""The campaign export: versioned JSON, gzipped when large, and in several parts when larger still."""

import gzip
import hashlib
import io
import json
import math
import re
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError
from pydantic_core import from_json

from bot.storage import upgrades
from bot.storage.admin.backups import SQLITE_HEADER
from engine.actions.campaign.transfer import DAMAGED
from engine.campaign.state import Campaign
from engine.core import limits, names
from engine.core.refusal import Refusal

_GZIP_OVER = 1024 * 1024
_LEFT_OUT = frozenset({"id", "next_id", "rolls", "channels"})
_SHARED_OUT = ("season", "story", "portraits")
_FOR_ITS_NUMBER = 200
"""The bytes that are kept free in a file, to say which part it is."""
_ASK_THE_HOST = "Whoever hosts the bot can still save the campaign, with tagscene backup."
_MEMBER = re.compile("[1-9][0-9]{0,18}")


class Part(BaseModel):
    """Which file this is, of an export that takes several. `export` is the same in all of them."""

    model_config = ConfigDict(extra="forbid", strict=True)

    export: str = Field(pattern="^[0-9a-f]{16}$")
    number: int = Field(ge=1, le=limits.CAMPAIGN_PARTS)
    of: int = Field(ge=2, le=limits.CAMPAIGN_PARTS)


class CampaignFile(BaseModel):
    """A Tagscene campaign, as /campaign export writes it."""

    model_config = ConfigDict(extra="forbid", strict=True, json_schema_serialization_defaults_required=True)

    format: Literal["tagscene-campaign"]
    version: int
    part: Part | None = None
    campaign: Campaign


def write_campaign(campaign: Campaign, part: Part | None = None) -> tuple[str, bytes]:
    """Writes a campaign file, and returns its extension, "json" or "json.gz", and its contents."""
    file = CampaignFile(format="tagscene-campaign", version=upgrades.FORMAT, part=part, campaign=campaign)
    exclude = {"campaign": set(_LEFT_OUT)}
    data = file.model_dump_json(exclude=exclude).encode()
    if len(data) > _GZIP_OVER:
        return "json.gz", gzip.compress(data, compresslevel=6, mtime=0)
    return "json", file.model_dump_json(exclude=exclude, indent=1).encode()


def write_parts(campaign: Campaign, largest: int) -> list[tuple[str, bytes]]:
    """Writes a campaign as one file or, if that would be over `largest` bytes or the limit, as several."""
    pieces = list(_split(campaign, largest))
    if len(pieces) == 1:
        return [written for _, written in pieces]
    limits.check_count(len(pieces), limits.CAMPAIGN_PARTS, "files in an export", _ASK_THE_HOST)
    export = hashlib.sha256(b"".join(data for _, (_, data) in pieces)).hexdigest()[:16]
    return [
        write_campaign(piece, Part(export=export, number=number, of=len(pieces)))
        for number, (piece, _) in enumerate(pieces, start=1)
    ]


def _split(campaign: Campaign, largest: int) -> Iterator[tuple[Campaign, tuple[str, bytes]]]:
    """Yields copies of a campaign that each fit a file, with its season, story and portraits shared out."""
    ending, data = write_campaign(campaign)
    unpacked = len(gzip.decompress(data) if ending.endswith("gz") else data)
    filled = max(
        (len(data) + _FOR_ITS_NUMBER) / largest, (unpacked + _FOR_ITS_NUMBER) / limits.CAMPAIGN_BYTES
    )
    longest = max(len(getattr(campaign, name)) for name in _SHARED_OUT)
    if filled <= 1 or longest <= 1:
        limits.check_size(len(data), largest, "The export", _ASK_THE_HOST)
        yield campaign, (ending, data)
        return
    # With a tenth to spare, since the shares are of one length but not of one size.
    count = min(longest, math.ceil(filled * 1.1))
    for at in range(count):
        wholes = {name: getattr(campaign, name) for name in _SHARED_OUT}
        share = {
            name: each[len(each) * at // count : len(each) * (at + 1) // count]
            for name, each in wholes.items()
        }
        yield from _split(replace(campaign, **share), largest)


def gather(held: bytes, data: bytes, part: Part) -> tuple[bytes, list[int]]:
    """Adds one part of an export to those of it in the zip `held`. Returns it, and the parts it lacks."""
    here = {name: each for name, each in _unzip(held).items() if name.startswith(part.export)}
    here[f"{part.export}-{part.number}"] = data
    wanted = {number: f"{part.export}-{number}" for number in range(1, part.of + 1)}
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as parts:
        for name in filter(here.__contains__, wanted.values()):
            parts.writestr(name, here[name])
    return packed.getvalue(), [number for number, name in wanted.items() if name not in here]


def read_campaign(held: bytes) -> Campaign:
    """Reads a whole campaign: from one file, or from all the parts that `gather` has zipped."""
    pieces = [read_file(each).campaign for each in _unzip(held).values() or [held]]
    joined: dict[str, Any] = {
        name: tuple(each for piece in pieces for each in getattr(piece, name)) for name in _SHARED_OUT
    }
    return replace(pieces[0], **joined)


def _unzip(held: bytes) -> dict[str, bytes]:
    if not held.startswith(b"PK"):
        return {}
    with zipfile.ZipFile(io.BytesIO(held)) as parts:
        return {name: parts.read(name) for name in parts.namelist()}


def require_size(size: int) -> None:
    limits.check_size(size, limits.CAMPAIGN_BYTES, "That file", "Use one that /campaign export made.")


def read_file(data: bytes) -> CampaignFile:
    if data.startswith(SQLITE_HEADER):
        raise Refusal("That is a backup of the whole bot. Whoever hosts it can use it with tagscene restore.")
    try:
        text = _unpack(data).decode("utf-8-sig")
        given = from_json(text)
    except (OSError, EOFError, zlib.error, ValueError):
        why = "That file is damaged, or did not come from /campaign export, so nothing was imported."
        raise Refusal(f"{why} For one Lead's sheet, use /lead import.") from None
    version = _read_version(given)
    # A field that has gone missing must not quietly take its default: that could lose a whole sheet.
    if lacking := upgrades.find_missing_field(Campaign, given.get("campaign"), version):
        raise Refusal(f"{DAMAGED} I cannot find {_name_entry(given, lacking)}.")
    if version < upgrades.FORMAT:
        try:
            upgrades.upgrade(Campaign, given.get("campaign"), version)
        except (AttributeError, LookupError, TypeError, ValueError):
            raise Refusal(f"{DAMAGED} Part of it is not as version {version} wrote it.") from None
        text = json.dumps(given)
    try:
        file = CampaignFile.model_validate_json(text)
    except ValidationError as error:
        path = ".".join(names.shorten(str(part)) for part in error.errors()[0]["loc"])
        raise Refusal(f"{DAMAGED} I cannot read {_name_entry(given, path)}.") from None
    _require_members(file.campaign)
    if file.part and file.part.number > file.part.of:
        raise Refusal(f"{DAMAGED} It calls itself part {file.part.number} of {file.part.of}.")
    return file


def _name_entry(given: Any, path: str) -> str:
    """Names what a path such as `campaign.leads.2.plot` leads to, and whose sheet that is on."""
    found = re.match(r"(?:campaign\.)?leads\.([0-9]+)\.(.*)", path)
    if found and isinstance(name := given["campaign"]["leads"][int(found[1])].get("name"), str):
        return f"“{found[2]}” on {names.shorten(name)}'s sheet"
    return f"“{path.removeprefix('campaign.')}” in it"


def _unpack(data: bytes) -> bytes:
    if data.startswith(b"\x1f\x8b"):
        data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(limits.CAMPAIGN_BYTES + 1)
    require_size(len(data))
    return data


def _read_version(given: object) -> int:
    if not isinstance(given, dict) or given.get("format") != "tagscene-campaign":
        raise Refusal("That is not one of my campaign files. Attach one from /campaign export.")
    version = given.get("version")
    if not isinstance(version, int) or version < 1:
        raise Refusal(f"{DAMAGED} Its version is not a whole number from 1 up.")
    if version > upgrades.FORMAT:
        newer = f"a newer version of me (format {names.shorten(str(version))}, and I read {upgrades.FORMAT})"
        raise Refusal(f"That file comes from {newer}. Ask whoever hosts the bot to upgrade it.")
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
