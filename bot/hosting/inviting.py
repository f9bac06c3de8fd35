"""The link that adds the bot to a server, worked out with no network."""

import base64
import re

import discord

from bot.messaging.permissions import NEEDED

_TOKEN = re.compile(r"([A-Za-z0-9]{20,27})\.[\w-]+\.[\w-]+")
NOT_A_TOKEN = (
    "DISCORD_TOKEN does not look like a bot's token, which has three parts joined by dots. "
    "Take it from the Bot page; the Client Secret and the Public Key are something else."
)


def read_application_id(token: str) -> int | None:
    """Reads the bot's id from its token, whose first part is that id in base64."""
    found = _TOKEN.fullmatch(token)
    if found is None or len(found[1]) % 4 == 1:
        return None
    digits = base64.b64decode(f"{found[1]}==")
    return int(digits) if digits.isdigit() else None


def make_invite_link(application: int) -> str:
    return discord.utils.oauth_url(application, permissions=NEEDED, scopes=("bot", "applications.commands"))
