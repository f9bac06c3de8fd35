"""The `tagscene` command. It exits with 2 when starting again cannot help, and with 1 for other failures."""

import argparse
import asyncio
import logging
import os
import sys
from collections.abc import Callable, Sequence
from importlib.metadata import version
from pathlib import Path

from bot.config import Misconfigured
from bot.hosting import subcommands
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
        status = 0 if subcommand in (subcommands.practice, subcommands.run_or_practice) else 130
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
    parser.set_defaults(subcommand=subcommands.run_or_practice)
    choices = parser.add_subparsers(title="commands", metavar="COMMAND")

    def add(subcommand: Callable[..., object]) -> argparse.ArgumentParser:
        choice = choices.add_parser(
            subcommand.__name__, help=subcommand.__doc__, description=subcommand.__doc__
        )
        choice.set_defaults(subcommand=subcommand)
        return choice

    add(subcommands.setup)
    add(subcommands.run)
    practice = add(subcommands.practice)
    practice.add_argument("--port", type=_parse_port, help="on this computer; default: any free one")
    practice.add_argument("--empty", action="store_true", help="a GM and four players, with no campaign yet")
    add(subcommands.demo)
    add(subcommands.invite).add_argument(
        "--application-id", type=_parse_id, help="default: the one in the token"
    )
    add(subcommands.doctor).add_argument(
        "--discord", action="store_true", help="also log in, and check the commands and each server"
    )
    add(subcommands.backup).add_argument(
        "to", nargs="?", type=_parse_destination, help="a new file, or an existing folder"
    )
    add(subcommands.restore).add_argument("file", type=Path, help="a file that backup wrote")
    add(subcommands.migrate)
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
