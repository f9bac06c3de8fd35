"""What the bot's process runs: `tagscene run`, aimed at the stand-in and unable to reach anything else."""

import asyncio
import os
import sys
import webbrowser
from pathlib import Path
from types import SimpleNamespace

import discord
import yarl
from sqlalchemy import Pool, event

from bot import cli
from bot.hosting import running
from bot.upkeep import live_messages, scheduler

HOST = "127.0.0.1"
PRAGMA_FILE = "pragma.sql"


def launch(port, folder, environment, *, pragmas, arguments=("run",), terminal=None):
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    with Path("bot.log").open("ab") as log:
        os.dup2(log.fileno(), 1)
        os.dup2(log.fileno(), 2)
    if terminal:
        _attach(terminal)
    webbrowser.open = _note_page
    confine(port, yarl.URL(environment.get("DATABASE_URL", "")).explicit_port)
    discord.http.Route.BASE = f"http://{HOST}:{port}/api/v10"
    discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(f"ws://{HOST}:{port}/gateway")
    _shorten_waits()
    _bury_ballots()
    if pragmas:
        event.listen(Pool, "checkout", _run_pragma)
    cli.main(arguments)


def _attach(terminal):
    """Leaves the developer's own terminal, where a password would be asked for, for a pseudo-terminal."""
    os.setsid()
    handle = os.open(terminal, os.O_RDWR)
    for standard in range(3):
        os.dup2(handle, standard)
    sys.stdin, sys.stdout, sys.stderr = (os.fdopen(at, mode, 1, "utf-8") for at, mode in enumerate("rww"))


def _note_page(link):
    with Path("opened.txt").open("a") as opened:
        print(link, file=opened)


def confine(port, database_port=None):
    """An audit hook sees every socket of the process, and cannot be taken off again."""

    def check(name, arguments):
        if name in ("socket.connect", "socket.sendto", "socket.sendmsg"):
            allowed = arguments[1] in (None, (HOST, port), (HOST, database_port))
        elif name in ("socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr"):
            allowed = arguments[0] == HOST
        else:
            return
        if not allowed:
            raise PermissionError(f"Only the stand-in may be reached: {name}{arguments}")

    sys.addaudithook(check)


def _shorten_waits():
    """The pauses before a retry, a new session or a look at the backups, and for more servers to arrive."""
    scheduler.RETRY = live_messages.RETRY = running.FIRST_PAUSE = running.LONGEST_PAUSE = 0.2
    running.LOOK_AGAIN = 1.0
    hasty = SimpleNamespace(**{**vars(asyncio), "sleep": lambda seconds: asyncio.sleep(min(seconds, 0.05))})
    for module in (discord.http, discord.webhook.async_, discord.client, discord.shard):
        module.asyncio = hasty
    create = discord.Client.__init__
    discord.Client.__init__ = lambda self, **options: create(self, **options, guild_ready_timeout=0.05)


def _bury_ballots():
    """Gives every result a new line, as after chat. A post can be doubled; an edit cannot."""
    live_messages.LiveMessages._is_last = lambda *_: False


def _run_pragma(connection, _record, _proxy):
    """Lets a test make SQLite refuse to write. File modes bind neither root nor an open file."""
    if Path(PRAGMA_FILE).exists():
        cursor = connection.cursor()
        cursor.execute(Path(PRAGMA_FILE).read_text())
        cursor.close()
