"""The `tagscene` command. It exits with 2 when starting again cannot help, and with 1 for other failures."""

import argparse
import asyncio
import gc
import logging
import os
import sys
from collections.abc import Callable, Sequence
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

from bot.client import create_bot
from bot.config import Config, Misconfigured, load_config
from bot.hosting import doctor as checks
from bot.hosting.first_start import set_up
from bot.hosting.running import start_logging, stay_connected
from bot.storage.address import Address, describe_database, parse_url
from bot.storage.admin import backups, migrating, restoring
from bot.storage.faults import Unusable, WrongSchema

log = logging.getLogger(__name__)


def main(arguments: Sequence[str] | None = None) -> None:
    options = vars(_build_parser().parse_args(arguments))
    subcommand = options.pop("subcommand")
    try:
        status = asyncio.run(subcommand(**options))
    except (Misconfigured, Unusable, OSError) as error:
        print(error, file=sys.stderr)
        status = 2 if isinstance(error, Misconfigured | WrongSchema) else 1
    except (KeyboardInterrupt, EOFError):
        # Ctrl-C is how the practice table is meant to end; anything else was cut short.
        status = 0 if subcommand in (practice, run_or_practice) else 130
    except Exception:
        # Through the log, which hides secrets; Python's own traceback would not.
        log.exception("Tagscene stopped on an unexpected error")
        status = 1
    sys.exit(status or 0)


def _build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="tagscene",
        description="A Discord bot that keeps the books for Smallville and Signature tables.",
        epilog="With no command: run if there is a token, otherwise practice. For Discord, begin with setup.",
    )
    parser.add_argument("--version", action="version", version=f"tagscene {version('tagscene')}")
    parser.set_defaults(subcommand=run_or_practice)
    choices = parser.add_subparsers(title="commands", metavar="COMMAND")

    def add(subcommand: Callable[..., object]) -> argparse.ArgumentParser:
        choice = choices.add_parser(
            subcommand.__name__, help=subcommand.__doc__, description=subcommand.__doc__
        )
        choice.set_defaults(subcommand=subcommand)
        return choice

    add(setup)
    add(run)
    table = add(practice)
    table.add_argument("--port", type=_parse_port, help="on this computer; default: any free one")
    table.add_argument("--empty", action="store_true", help="a GM and four players, with no campaign yet")
    add(demo)
    add(invite).add_argument("--application-id", type=_parse_id, help="default: the one in the token")
    add(doctor).add_argument(
        "--discord", action="store_true", help="also log in, and check the commands and each server"
    )
    add(backup).add_argument(
        "to", nargs="?", type=_parse_destination, help="a new file, or an existing folder"
    )
    add(restore).add_argument("file", type=Path, help="a file that backup wrote")
    add(migrate)
    return parser


def _parse_destination(typed: str) -> Path:
    """Parses a backup's destination. A missing folder is refused, or its name would be taken for a file's."""
    if typed.endswith(("/", os.sep)) and not Path(typed).is_dir():
        raise argparse.ArgumentTypeError(f"there is no folder {typed}")
    return Path(typed)


def _parse_id(typed: str) -> int:
    if not typed.isdecimal():
        raise argparse.ArgumentTypeError("an id is all digits")
    return int(typed)


def _parse_port(typed: str) -> int:
    if not (typed.isdecimal() and int(typed) <= 65535):
        raise argparse.ArgumentTypeError("a port is a number up to 65535")
    return int(typed)


# What each word after `tagscene` does. The practice table is an extra, so it is imported only when wanted.


async def run_or_practice() -> None:
    if load_config().token:
        return await run()
    print(checks.explain_missing_token(), "Until then, this is the practice table.", sep="\n", flush=True)
    return await practice()


async def setup() -> None:
    """Put the bot on your Discord server: it asks for a token, saves it, and starts."""
    if not (sys.stdin and sys.stdin.isatty()):
        raise Misconfigured(
            "tagscene setup asks questions, and there is no terminal here. Set DISCORD_TOKEN, and "
            "DATABASE_URL if you wish, in the environment or in .env. Then use tagscene run."
        )
    await set_up()
    await _play(load_config(), plain=True)


async def run() -> None:
    """Connect to Discord and play, until Ctrl-C or SIGTERM."""
    await _play(load_config())


async def _play(config: Config, *, plain: bool = False) -> None:
    if config.token is None:
        raise Misconfigured(checks.explain_missing_token())
    start_logging(config, plain=plain)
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
            why = checks.explain_missing_token()
            raise Misconfigured(f"The link needs --application-id, or a token. {why}")
        if (application_id := checks.read_application_id(token)) is None:
            raise Misconfigured(checks.NOT_A_TOKEN)
    print(checks.make_invite_link(application_id))


async def doctor(discord: bool = False) -> int:
    """Check the settings, the database and the backups. Only --discord calls Discord."""
    config = load_config()
    found = await checks.run_checks(config)
    if discord and config.token:
        found += await checks.check_discord(config, config.token)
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
