"""`tagscene doctor --discord`: the checks of a set-up that need a call to Discord."""

from typing import Any

import discord

from bot.client import Tagscene, find_outdated
from bot.config import Config, Misconfigured
from bot.hosting.doctor import Finding
from bot.hosting.running import explain_failures
from bot.messaging import permissions
from bot.messaging.delivery import retry
from bot.storage.faults import Unusable
from engine.core import names

_PAGE = 200


class _CheckingClient(Tagscene):
    async def setup_hook(self) -> None:
        """Does nothing, since a check neither upgrades the database nor registers commands."""


async def check_discord(config: Config, token: str) -> list[Finding]:
    """Logs in to Discord and checks the commands and each server, changing nothing.

    It opens no gateway session, so the bot may be running.
    """
    found: list[Finding] = []
    try:
        async with _CheckingClient(config.database_url, lambda sides: sides, config.games) as bot:
            with explain_failures():
                await retry(lambda: bot.login(token))
                found += [Finding(f"Logged in as {bot.user}."), _check_endpoint(bot)]
                found.append(await _check_commands(bot))
                found += await _check_servers(bot)
    except (Misconfigured, Unusable, ConnectionError, discord.HTTPException) as error:
        found.append(Finding(f"The check with Discord stopped. {error}", problem=True))
    return found


def _check_endpoint(bot: Tagscene) -> Finding:
    if bot.application and bot.application.interactions_endpoint_url:
        return Finding(
            "An Interactions Endpoint URL is set, so Discord sends every command there and none to Tagscene. "
            "Empty it in the Developer Portal, under General Information.",
            problem=True,
        )
    return Finding("Discord sends commands straight to the bot.")


async def _check_commands(bot: Tagscene) -> Finding:
    if outdated := await find_outdated(bot.tree):
        return Finding(
            f"These commands are not registered as this version has them: /{', /'.join(outdated)}. "
            "tagscene run registers them.",
            problem=True,
        )
    return Finding(f"All {len(bot.tree.get_commands())} commands are registered.")


async def _check_servers(bot: Tagscene) -> list[Finding]:
    servers: list[Any] = []
    # Not the public `fetch_guilds`, whose objects lose the bot's permissions.
    while len(servers) % _PAGE == 0 and (page := await _fetch_servers_after(bot, servers)):
        servers += page
    if not servers:
        return [Finding("The bot is in no server. tagscene invite prints the link.", problem=True)]
    return [_check_server(server) for server in servers]


async def _fetch_servers_after(bot: Tagscene, known: list[Any]) -> list[Any]:
    return await retry(lambda: bot.http.get_guilds(_PAGE, after=known[-1]["id"] if known else None))


def _check_server(server: Any) -> Finding:
    held = discord.Permissions(int(server["permissions"]))
    subject = f"In the server “{names.tidy(server['name'])}” ({server['id']}) the bot"
    if lacks := [each.name for each in permissions.find_missing(held)]:
        return Finding(
            f"{subject} lacks {names.join(lacks)}. Give its role that, or invite it again.", problem=True
        )
    return Finding(f"{subject} has the permissions that it needs, unless a channel denies one.")
