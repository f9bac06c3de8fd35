"""Running the bot as a service, with its log."""

import asyncio
import logging
import re
import signal
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from urllib.parse import quote, quote_plus

import aiohttp
import discord

from bot.client import Tagscene
from bot.config import Config, Misconfigured
from bot.messaging.delivery import is_temporary
from bot.storage.address import Address, is_sqlite, parse_url
from bot.storage.admin.backups import back_up_if_due
from bot.storage.faults import Unusable

log = logging.getLogger(__name__)

FIRST_PAUSE, LONGEST_PAUSE = 2.0, 60.0
"""Seconds between tries to reach Discord. Each pause is twice the last."""
LOOK_AGAIN = 600.0
"""Seconds between looks at the time of day, since a sleep's own clock stops while a laptop sleeps."""
_SPARE_LOGINS = 20

_BAD_TOKEN = (
    "Discord refused DISCORD_TOKEN. In the Developer Portal, open your application's Bot page, "
    "choose Reset Token, and give the new one to tagscene setup, or put it in .env if you use that."
)
_CLOSE_CODES = {
    4004: _BAD_TOKEN,
    4010: "Discord refused the shards. Check SHARD_COUNT and SHARD_IDS.",
    4011: "The bot is in too many servers for its shards. Set SHARD_COUNT=auto, or raise it.",
}


async def stay_connected(bot: Tagscene, token: str, *, backups: bool) -> None:
    """Runs the bot until SIGTERM or Ctrl-C, and returns once it has closed."""
    stopping = asyncio.create_task(_listen_for_stop().wait())
    # Leaving the block calls bot.close(), while the connection is still up for the commands in hand.
    async with bot:
        playing = asyncio.create_task(_play(bot, token, backups=backups))
        await asyncio.wait([playing, stopping], return_when=asyncio.FIRST_COMPLETED)
        if playing.done():
            with explain_failures():
                playing.result()
            return
        log.info("Stopping, once the commands in hand are finished")
        if not bot.is_ready():
            # Its start-up must not go on against a closed database.
            playing.cancel()
            await asyncio.wait([playing])
    playing.cancel()
    with suppress(asyncio.CancelledError):
        await playing


async def _play(bot: Tagscene, token: str, *, backups: bool) -> None:
    await _log_in(bot, token)
    # Logging in has upgraded the database, so there is one to back up.
    url = bot.store.database.url
    backing_up = asyncio.create_task(_keep_backed_up(url)) if backups and is_sqlite(url) else None
    try:
        await bot.connect()
    finally:
        if backing_up:
            backing_up.cancel()


async def _log_in(bot: Tagscene, token: str) -> None:
    """Logs in, waiting for as long as Discord is out of reach or allows too few more connections."""
    pause = FIRST_PAUSE
    while True:
        try:
            with explain_failures():
                await bot.login(token)
                return await _wait_for_logins(bot)
        except ConnectionError as error:
            log.warning("%s Trying again in %d seconds.", error, pause)
        # Each login opens a session of its own.
        await bot.http.close()
        await asyncio.sleep(pause)
        pause = min(2 * pause, LONGEST_PAUSE)


async def _wait_for_logins(bot: Tagscene) -> None:
    """Keeps a loop of restarts from using up the day's logins, upon which Discord resets the token."""
    while True:
        advised_shards, _, logins = await bot.http.get_bot_gateway()
        bot.shard_count = bot.shard_count or advised_shards
        if logins["remaining"] >= len(bot.shard_ids or range(bot.shard_count)) + _SPARE_LOGINS:
            return
        seconds = logins["reset_after"] / 1000
        log.warning(
            "Only %d of the day's %d logins to Discord are left, so the bot waits %d minutes for more. "
            "Something may have been restarting it.",
            logins["remaining"],
            logins["total"],
            seconds // 60 + 1,
        )
        await asyncio.sleep(min(seconds + FIRST_PAUSE, LOOK_AGAIN))


async def _keep_backed_up(url: Address) -> None:
    while True:
        try:
            if made := await asyncio.to_thread(back_up_if_due, url, datetime.now(UTC)):
                log.info("Backed up the campaigns to %s", made)
        except (Unusable, OSError) as error:
            log.warning("No backup was made, and the bot will try again. %s", error)
        except Exception:
            log.exception("The backup failed")
        await asyncio.sleep(LOOK_AGAIN)


def _listen_for_stop() -> asyncio.Event:
    loop, stop = asyncio.get_running_loop(), asyncio.Event()

    def heard(*_: object) -> None:
        # A second Ctrl-C ends the process at once.
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        if not stop.is_set():
            loop.call_soon_threadsafe(stop.set)

    # Not loop.add_signal_handler, which Windows lacks.
    for each in (signal.SIGINT, signal.SIGTERM):
        signal.signal(each, heard)
    return stop


@contextmanager
def explain_failures() -> Iterator[None]:
    """Turns a failure to reach or log in to Discord into a message that says what to do."""
    try:
        yield
    except discord.LoginFailure:
        raise Misconfigured(_BAD_TOKEN) from None
    except discord.ConnectionClosed as error:
        if error.code in _CLOSE_CODES:
            raise Misconfigured(_CLOSE_CODES[error.code]) from None
        raise ConnectionError(f"Discord closed the connection with code {error.code}.") from None
    except discord.HTTPException as error:
        if not is_temporary(error):
            raise
        raise ConnectionError(f"Discord is having trouble (HTTP {error.status}).") from None
    except (aiohttp.ClientError, discord.GatewayNotFound, TimeoutError) as error:
        raise ConnectionError(f"Discord cannot be reached ({error}). Check the network.") from None


# Logging to standard error, with every secret taken out after the line and its traceback are formatted.

HIDDEN = "[hidden]"
# An interaction's token: in an address, in a payload, or anywhere by the base64 of “interaction:”.
_INTERACTION_TOKEN = re.compile(
    r"""(/(?:interactions|webhooks)/\d+/|token\\?["']?\s*[:=]\s*\\?["']|(?=aW50ZXJhY3Rpb246))[\w.%=-]+"""
)


class RedactingFormatter(logging.Formatter):
    def __init__(self, secrets: Iterable[str], *, plain: bool = False) -> None:
        super().__init__("%(message)s" if plain else "%(asctime)s %(levelname)s %(name)s: %(message)s")
        forms = {form for secret in secrets if secret for form in _list_spellings(secret)}
        self._secrets = sorted(forms, key=len, reverse=True)

    def format(self, record: logging.LogRecord) -> str:
        line = super().format(record)
        for secret in self._secrets:
            line = line.replace(secret, HIDDEN)
        return _INTERACTION_TOKEN.sub(rf"\1{HIDDEN}", line)


def start_logging(config: Config, *, plain: bool = False) -> None:
    """Starts the log. A `plain` one is for someone watching: bare sentences, none about the gateway."""
    url = parse_url(config.database_url)
    handler = logging.StreamHandler()
    secrets = [config.token or "", url.password or "", *url.normalized_query.get("password", ())]
    handler.setFormatter(RedactingFormatter(secrets, plain=plain))
    # Other libraries stay at warnings: at DEBUG the database drivers would log every row.
    level = logging.getLevelNamesMapping()[config.log_level]
    logging.basicConfig(handlers=[handler], level=max(level, logging.WARNING), force=True)
    logging.captureWarnings(True)
    gateway = [] if plain else ["discord.gateway", "discord.shard"]
    for name in ("bot", *gateway, *(["discord"] if level < logging.INFO else [])):
        logging.getLogger(name).setLevel(level)
    # The client warns that it cannot play sound, which Tagscene never does.
    logging.getLogger("discord.client").addFilter(lambda record: "voice will NOT" not in str(record.msg))


def _list_spellings(secret: str) -> set[str]:
    return {secret, repr(secret)[1:-1], quote(secret, safe=""), quote(secret, safe=" +"), quote_plus(secret)}
