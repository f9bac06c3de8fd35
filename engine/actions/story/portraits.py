"""Giving a character a portrait."""

import base64
from dataclasses import replace
from hashlib import blake2s

from engine.campaign.state import Campaign
from engine.campaign.story import Portrait


def add_portrait(campaign: Campaign, giver: str, jpeg: bytes) -> tuple[Campaign, str]:
    """Adds a portrait to the campaign, and returns the digest that a sheet uses to refer to it."""
    campaign, number = campaign.minted()
    # The number keeps apart two uploads of one picture, of which /forgetme may delete only one.
    digest = blake2s(b"%d:%b" % (number, jpeg), digest_size=8).hexdigest()
    portrait = Portrait(digest, base64.b64encode(jpeg).decode(), giver)
    return replace(campaign, portraits=(*campaign.portraits, portrait)), digest


def list_digests(campaign: Campaign) -> set[str]:
    """Lists the digests of the portraits used by a campaign's sheets, and by its loaded records and story."""
    sheets = (*campaign.leads, *(sheet for record in campaign.season for sheet in record.sheets))
    return ({each.portrait for each in sheets} | {each.portrait for each in campaign.story}) - {""}
