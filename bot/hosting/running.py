"""Keeping the bot connected until it is told to stop."""

import asyncio
import logging
import signal
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import aiohttp
import discord

from bot.config import Misconfigured

log = logging.getLogger(__name__)

_BAD_TOKEN = (
    "Discord refused DISCORD_TOKEN. In the Developer Portal, open your application's Bot page, "
    "choose Reset Token, and put the new one in .env."
)
_CLOSE_CODES = {
    4004: _BAD_TOKEN,
    4010: "Discord refused the shards. Check SHARD_COUNT and SHARD_IDS.",
    4011: "The bot is in too many servers for its shards. Set SHARD_COUNT=auto, or raise it.",
}


async def stay_connected(bot: discord.Client, token: str) -> None:
    """Runs the bot until SIGTERM or Ctrl-C, and returns once it has closed."""
    stopping = asyncio.create_task(_listen_for_stop().wait())
    # Leaving the block calls bot.close(), while the connection is still up for the commands in hand.
    async with bot:
        playing = asyncio.create_task(bot.start(token))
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
    except discord.DiscordServerError as error:
        raise ConnectionError(f"Discord is having trouble (HTTP {error.status}). Try again later.") from None
    except (aiohttp.ClientConnectionError, discord.GatewayNotFound, TimeoutError) as error:
        raise ConnectionError(f"Discord cannot be reached ({error}). Check the network.") from None
