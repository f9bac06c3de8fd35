"""`tagscene setup`: the conversation at the terminal that takes a token and saves the settings."""

import os
import signal
import sys
import webbrowser
from getpass import getpass

import aiohttp
import discord
from dotenv import dotenv_values, set_key
from pydantic import SecretStr

from bot.client import load_certificates
from bot.config import ENV_FILE, Config, Misconfigured, clean_token, get_saved_file, load_config
from bot.hosting.doctor import NOT_A_TOKEN, make_invite_link, name_command, read_application_id
from bot.hosting.running import explain_failures, start_logging
from bot.storage.address import describe_database, get_file, is_sqlite, make_file_url, parse_url
from bot.storage.faults import Unusable

_PORTAL = "https://discord.com/developers/applications"
_HOW = f"""\
Tagscene needs a bot account of its own at Discord, and that account's password, called a token.

  1. Open {_PORTAL} and log in.
  2. Choose New Application, and type the name that your players will see.
     If you made one before, choose that one instead.
  3. Choose Bot on the left, then Reset Token, then Copy.
"""


async def set_up() -> None:
    """Asks for a token, saves it with the database's full path, and opens the invite link."""
    if os.environ.get("DISCORD_TOKEN"):
        raise Misconfigured(
            "DISCORD_TOKEN is set in the environment, and would be used in place of a token given here. "
            "Change it there, or unset it and run setup again."
        )
    # asyncio's own handler would only cancel a task, and leave the question waiting.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    here = load_config(saved=False)
    print(_HOW, flush=True)
    _open_page(_PORTAL)
    token, application = await _ask_for_token(here)
    database = _choose_database(here)
    _save(token, database)
    if here.token:
        set_key(ENV_FILE, "DISCORD_TOKEN", token, quote_mode="never", follow_symlinks=True)
        print(f"The {ENV_FILE} in this folder had a token too, and now has the new one.")
    usual, from_here = (describe_database(parse_url(each)) for each in (database, load_config().database_url))
    print(f"\nThe settings are saved in {get_saved_file()}\nYour campaigns are kept in {usual}")
    if from_here != usual:
        print(f"But this folder has settings of its own. Started here, the bot uses {from_here}")
    link = make_invite_link(application)
    print(
        "\nIf the bot is not on your server yet, open this link, pick the server and choose Authorize:\n"
        f"{link}\n\n"
        "The bot is online while this window is open. Ctrl-C stops it, and nothing is lost.\n"
        f"To start it again, from any folder, type: {name_command()}\n",
        flush=True,
    )
    _open_page(link)


async def _ask_for_token(here: Config) -> tuple[str, int]:
    """Asks until Discord accepts a token. Returns it, and the id of its application."""
    while True:
        typed = getpass("Paste the token here and press Enter. It will not show: ")
        if not typed.strip():
            print("Nothing was pasted. Try a right click to paste, or Ctrl-C to give up.")
            continue
        try:
            token = clean_token(typed) or ""
            start_logging(here.model_copy(update={"discord_token": SecretStr(token)}), plain=True)
            return token, await _try_token(token)
        except (Misconfigured, ConnectionError) as error:
            print(error)
        except ValueError:
            print(NOT_A_TOKEN)


async def _try_token(token: str) -> int:
    if read_application_id(token) is None:
        raise Misconfigured(NOT_A_TOKEN)
    connector = aiohttp.TCPConnector(ssl=load_certificates())
    async with discord.Client(intents=discord.Intents(guilds=True), connector=connector) as client:
        with explain_failures():
            await client.login(token)
        print(f"That is the token of {client.user}.")
        assert client.application_id
        return client.application_id


def _choose_database(here: Config) -> str:
    """Keeps the database of the last set-up, unless the user prefers one that is in use in this folder."""
    saved = dotenv_values(get_saved_file(), encoding="utf-8-sig").get("DATABASE_URL")
    url = parse_url(here.database_url)
    local = make_file_url(get_file(url), url) if is_sqlite(url) else here.database_url
    if local != saved:
        if saved is None and (here.token or "database_url" in here.model_fields_set):
            return local
        if not is_sqlite(url) or get_file(url).is_file():
            print(f"\nThere is a Tagscene database at {describe_database(url)}")
            instead = ", in place of those from the last set-up" if saved else ""
            if _confirm(f"Use its campaigns{instead}? It stays where it is.", default=saved is None):
                return local
    if saved:
        try:
            parse_url(saved)
        except Unusable as error:
            print(f"\nThe campaigns from the last set-up cannot be opened. {error}")
            if not _confirm("Go on without them?", default=False):
                raise Misconfigured("Nothing was changed.") from None
        else:
            return saved
    return make_file_url(get_saved_file().with_name("tagscene.db"))


def _confirm(question: str, *, default: bool) -> bool:
    answers = {"": default, "y": True, "yes": True, "n": False, "no": False}
    while (typed := input(f"{question} [{'Y/n' if default else 'y/N'}] ").strip().lower()) not in answers:
        print("Type yes or no.")
    return answers[typed]


def _save(token: str, database_url: str) -> None:
    file = get_saved_file()
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    file.touch(mode=0o600)
    # The database first: a token saved without it would start the bot on an empty one.
    set_key(file, "DATABASE_URL", database_url)
    set_key(file, "DISCORD_TOKEN", token)


def _open_page(link: str) -> None:
    # With no desktop, a text browser would take over the terminal.
    if sys.platform in ("win32", "darwin") or os.environ.keys() & {"DISPLAY", "WAYLAND_DISPLAY", "BROWSER"}:
        webbrowser.open(link)
