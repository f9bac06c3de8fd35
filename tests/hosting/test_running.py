"""`tagscene run` around a bot that has no connection at all. tests/wire has the real one, over sockets."""

import asyncio
import logging
import signal
from types import SimpleNamespace
from unittest.mock import AsyncMock, Mock

import discord
import pytest

TOKEN, PASSWORD, INTERACTION = "made-up.bot.sesame", "open/sesame", "one-reply-sesame"


@pytest.fixture
def run(tagscene, monkeypatch):
    """`run(script)` gives the command a bot whose whole life is that coroutine."""

    def call(script, *arguments, **settings):
        steps, options = [], {}

        class Bot(discord.Client):
            store, shard_ids = Mock(), None

            async def login(self, token):
                steps.append(token)
                self.http.get_bot_gateway = AsyncMock(return_value=(1, "", {"remaining": 1000}))

            async def connect(self):
                try:
                    await script(self)
                finally:
                    steps.append("disconnected")

            async def close(self):
                await asyncio.sleep(0.01)
                steps.append("closed")

        def create_bot(database_url, **given):
            options.update(given, database_url=database_url)
            return Bot(intents=discord.Intents(guilds=True))

        monkeypatch.setattr("bot.cli.create_bot", create_bot)
        result = tagscene(*arguments, DISCORD_TOKEN=TOKEN, **settings)
        return SimpleNamespace(**vars(result), steps=steps, options=options)

    return call


def signalled(number, *, ready):
    async def script(bot):
        bot.is_ready = lambda: ready
        signal.raise_signal(number)
        await asyncio.sleep(60)

    return script


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_closes_the_bot_while_it_is_still_connected(run, number):
    result = run(signalled(number, ready=True), "run")
    assert (result.status, result.steps) == (0, [TOKEN, "closed", "disconnected"])


def test_a_signal_during_start_up_ends_the_start_up_first(run):
    result = run(signalled(signal.SIGTERM, ready=False), "run")
    assert (result.status, result.steps) == (0, [TOKEN, "disconnected", "closed"])


def test_with_no_command_and_a_token_it_runs_with_the_settings(run):
    result = run(signalled(signal.SIGTERM, ready=True), SHARD_COUNT="4", SHARD_IDS="2-3")
    assert result.options == {
        "database_url": "sqlite:///tagscene.db",
        "shard_count": 4,
        "shard_ids": [2, 3],
        "games": "both",
    }


@pytest.mark.parametrize(
    ("error", "status", "saying"),
    [
        (discord.LoginFailure(), 2, "Reset Token"),
        (discord.ConnectionClosed(None, shard_id=0, code=4004), 2, "Reset Token"),
        (discord.ConnectionClosed(None, shard_id=0, code=4011), 2, "SHARD_COUNT"),
        (discord.ConnectionClosed(None, shard_id=0, code=4012), 1, "code 4012"),
    ],
)
def test_a_failed_start_is_one_line_and_says_whether_to_try_again(run, error, status, saying):
    async def script(_bot):
        raise error

    result = run(script, "run")
    assert (result.status, result.err.count("\n"), result.steps[-1]) == (status, 1, "closed")
    assert saying in result.err


def test_no_secret_reaches_the_log_even_at_debug_or_in_a_traceback(run):
    url = "postgresql://me:open%2Fsesame@127.0.0.1/x"

    async def script(_bot):
        log = logging.getLogger("discord.http")
        log.debug("event %s", {"id": "7", "token": INTERACTION})
        log.debug('raw {"token":"%s"}', INTERACTION)
        log.debug("POST /interactions/7/%s/callback", INTERACTION)
        log.debug("bucket 7+aW50ZXJhY3Rpb246sesame")
        try:
            raise ValueError(f"PATCH /webhooks/7/{INTERACTION}/messages/@original as Bot {TOKEN}")
        except ValueError as error:
            raise RuntimeError(f"{url} {PASSWORD}") from error

    result = run(script, "run", LOG_LEVEL="debug", DATABASE_URL=url)
    assert (
        result.status == 1 and "Traceback" in result.err and "/interactions/7/[hidden]/callback" in result.err
    )
    assert "sesame" not in result.err
