"""What each word after `tagscene` does. The bot and the practice table are imported only when wanted."""

import gc
import sys
from importlib.util import find_spec
from pathlib import Path

from bot.config import Config, Misconfigured, load_config
from bot.hosting.doctor import NOT_A_TOKEN, explain_missing_token, make_invite_link, read_application_id
from bot.hosting.running import start_logging
from bot.storage.address import Address, describe_database, parse_url
from bot.storage.admin import backups, migrating, restoring


async def run_or_practice() -> None:
    if load_config().token:
        return await run()
    print(explain_missing_token(), "Until then, this is the practice table.", sep="\n", flush=True)
    return await practice()


async def setup() -> None:
    """Put the bot on your Discord server: it asks for a token, saves it, and starts."""
    if not (sys.stdin and sys.stdin.isatty()):
        raise Misconfigured(
            "tagscene setup asks questions, and there is no terminal here. Set DISCORD_TOKEN, and "
            "DATABASE_URL if you wish, in the environment or in .env. Then use tagscene run."
        )
    from bot.hosting.first_start import set_up

    await set_up()
    await _play(load_config(), plain=True)


async def run() -> None:
    """Connect to Discord and play, until Ctrl-C or SIGTERM."""
    await _play(load_config())


async def _play(config: Config, *, plain: bool = False) -> None:
    if config.token is None:
        raise Misconfigured(explain_missing_token())
    start_logging(config, plain=plain)
    from bot.client import create_bot
    from bot.hosting.running import stay_connected

    bot = create_bot(
        config.database_url, shard_count=config.shard_count, shard_ids=config.shard_ids, games=config.games
    )
    # What is loaded by now stays for good. Searching it for garbage would stall the loop for 0.1 s.
    gc.freeze()
    # A large campaign's objects are many, and hold no cycles, so searching them all can be rare.
    gc.set_threshold(5000, 10, 100)
    # A command gives up the interpreter at each statement and request. While heavy work runs in a thread,
    # it waits this long to get it back, and Python's default of 5 ms would make it many times as slow.
    sys.setswitchinterval(0.00005)
    await stay_connected(bot, config.token, backups=config.backups)


async def practice(port: int | None = None, empty: bool = False) -> None:
    """Try the bot in a browser, with a sample campaign and no Discord."""
    _require_practice()
    from bot.practice.browser import serve

    await serve(port, sys.stdout.isatty(), empty=empty)


async def demo() -> None:
    """Print a short episode, played through the real bot."""
    _require_practice()
    from bot.practice.demo import play

    await play()


async def invite(application_id: int | None = None) -> None:
    """Print the link that adds the bot to a server."""
    if application_id is None:
        if (token := load_config().token) is None:
            raise Misconfigured(f"The link needs --application-id, or a token. {explain_missing_token()}")
        if (application_id := read_application_id(token)) is None:
            raise Misconfigured(NOT_A_TOKEN)
    print(make_invite_link(application_id))


async def doctor(discord: bool = False) -> int:
    """Check the settings, the database and the backups. Only --discord calls Discord."""
    from bot.hosting.doctor import run_checks

    config = load_config()
    found = await run_checks(config)
    if discord and config.token:
        from bot.hosting.discord_check import check_discord

        found += await check_discord(config, config.token)
    print(*found, sep="\n")
    return int(any(finding.problem for finding in found))


async def backup(to: Path | None = None) -> None:
    """Copy the database into one file. The bot may be running."""
    url = _load_database_url()
    print(f"Backed up {describe_database(url)} to {await backups.back_up(url, to)}")


async def restore(file: Path) -> None:
    """Put a backup in the database's place, keeping a copy of what was there. Stop the bot first."""
    url = _load_database_url()
    restored = await restoring.restore(url, file)
    print(f"Restored {file} to {describe_database(url)}. Campaigns: {restored.campaigns}.")
    if restored.kept:
        print(f"What was there before is kept as {restored.kept}")


async def migrate() -> None:
    """Back up the database and upgrade it for this version, as run does when it starts."""
    url = _load_database_url()
    migrated = await migrating.migrate(url)
    state = "was already" if migrated.before == migrated.after else "is now"
    print(f"The database {describe_database(url)} {state} at schema {migrated.after}.")


def _load_database_url() -> Address:
    config = load_config()
    start_logging(config)
    return parse_url(config.database_url)


def _require_practice() -> None:
    if find_spec("simcord") is None:
        raise Misconfigured(
            "The practice table needs the practice extra. In the source folder: pip install '.[practice]'"
        )
