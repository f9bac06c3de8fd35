"""What is said of a missing or mistaken token, and the link that adds the bot to a server."""

import base64
import re
import shutil
import sys
from pathlib import Path

import discord

from bot.config import ENV_FILE
from bot.messaging.permissions import NEEDED

_TOKEN = re.compile(r"([A-Za-z0-9]{20,27})\.[\w-]+\.[\w-]+")
NOT_A_TOKEN = (
    "DISCORD_TOKEN does not look like a bot's token, which has three parts joined by dots. "
    "Take it from the Bot page; the Client Secret and the Public Key are something else."
)


def name_command() -> str:
    """Says what to type for `tagscene`, which is not on the PATH after `make run`."""
    script = Path(sys.argv[0]).absolute()
    if script.stem != "tagscene" or shutil.which("tagscene"):
        return "tagscene"
    return f'"{script}"' if " " in str(script) else str(script)


def explain_missing_token() -> str:
    if Path(".env.txt").is_file() and not ENV_FILE.exists():
        return "DISCORD_TOKEN is not set, because the file here is named .env.txt. Rename it to .env."
    return f"DISCORD_TOKEN is not set. To get a token and play on Discord, type: {name_command()} setup"


def read_application_id(token: str) -> int | None:
    """Reads the bot's id from its token, whose first part is that id in base64."""
    found = _TOKEN.fullmatch(token)
    if found is None or len(found[1]) % 4 == 1:
        return None
    digits = base64.b64decode(f"{found[1]}==")
    return int(digits) if digits.isdigit() else None


def make_invite_link(application: int) -> str:
    return discord.utils.oauth_url(application, permissions=NEEDED, scopes=("bot", "applications.commands"))
