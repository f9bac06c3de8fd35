"""`tagscene setup` on a pseudo-terminal, against the stand-in."""

import asyncio
import os
import shutil
import signal
import stat
from pathlib import Path

import pytest
from dotenv import dotenv_values

from tests.support.standin import PATIENCE, TOKEN
from tests.support.standin_group import Group

ASKING = "Paste the token"
OLD = Path(__file__).parents[1] / "fixtures" / "format-1" / "database.sqlite"


class Terminal:
    """What the GM sees and types. `shown` is the whole screen, with what the terminal echoed."""

    def __init__(self, bot):
        self.bot, self.shown, self._read_to = bot, "", 0
        self._ours, self._theirs = os.openpty()
        os.set_blocking(self._ours, False)

    def close(self):
        os.close(self._ours)
        os.close(self._theirs)

    def set_up(self):
        self.bot.launch(arguments=("setup",), terminal=os.ttyname(self._theirs))

    async def shows(self, text):
        async with asyncio.timeout(PATIENCE):
            while (at := self.shown.find(text, self._read_to)) < 0:
                try:
                    self.shown += os.read(self._ours, 2**16).decode()
                except BlockingIOError:
                    await asyncio.sleep(0.02)
        self._read_to = at + len(text)

    async def answer(self, question, typed):
        await self.shows(question)
        os.write(self._ours, f"{typed}\n".encode())

    async def stop_once_online(self):
        await self.shows("is online as")
        os.kill(self.bot.pid, signal.SIGINT)
        assert await self.bot.exit_code() == 0


@pytest.fixture
def terminal(bot):
    bot.environment = {"DISPLAY": ":0"}
    yield (terminal := Terminal(bot))
    terminal.close()
    print(terminal.shown)
    assert TOKEN not in terminal.shown and "Traceback" not in terminal.shown


@pytest.fixture
def saved(bot):
    return bot.user_folder / "settings.env"


def move_to(bot, name):
    bot.folder = bot.folder / name
    bot.folder.mkdir()


async def test_a_gm_goes_from_nothing_to_a_campaign_that_starts_from_anywhere(standin, bot, terminal, saved):
    terminal.set_up()
    await terminal.answer(ASKING, f" {TOKEN} ")
    await terminal.shows("is in no server yet")
    portal, invite = (bot.folder / "opened.txt").read_text().split()
    assert portal.endswith("/developers/applications") and portal in terminal.shown
    assert f"client_id={standin.backend.application_id}" in invite and invite in terminal.shown
    group = Group(standin)
    await terminal.shows("joined the server “Smallville”. To begin a game, type /campaign start")
    await group.begin()
    await bot.kill()
    assert [stat.S_IMODE(each.stat().st_mode) for each in (saved, saved.parent)] == [0o600, 0o700]
    assert not bot.database.exists() and "INFO" not in terminal.shown

    move_to(bot, "a new download")
    await bot.start(arguments=())
    await bot.logs("is online as")
    assert "Smallville" in bot.log and "Harvest" in (await group.do(group.gm, "table")).text


async def test_each_wrong_token_is_named_and_saves_nothing(standin, bot, terminal, saved):
    terminal.set_up()
    for typed, said in [
        ("", "Nothing was pasted"),
        ("a-client-secret", "does not look like a bot's token"),
        ("two words", "does not look like a bot's token"),
        (TOKEN[:-1], "Discord refused"),
    ]:
        await terminal.answer(ASKING, typed)
        await terminal.shows(said)
        assert not typed or typed not in terminal.shown
    standin.fail("GET", "/users/@me", 503)
    await terminal.answer(ASKING, TOKEN)
    await terminal.shows("Discord is having trouble")
    await terminal.shows(ASKING)
    os.kill(bot.pid, signal.SIGINT)
    assert await bot.exit_code() == 130 and not saved.parent.exists()


async def test_run_again_it_changes_the_token_and_keeps_the_rest(bot, terminal, saved):
    elsewhere = bot.folder / "Zoë's 100% #1 game?" / "old.db"
    elsewhere.parent.mkdir()
    shutil.copy(OLD, elsewhere)
    (bot.folder / ".env").write_text(
        'DATABASE_URL="sqlite:///Zoë\'s 100%25 #1 game%3F/old.db"\nDISCORD_TOKEN='
    )
    terminal.set_up()
    await terminal.answer(ASKING, TOKEN)
    await terminal.stop_once_online()

    saved.write_text(saved.read_text().replace(TOKEN, "not a token") + "GAMES=signature")
    move_to(bot, "later")
    terminal.set_up()
    await terminal.answer(ASKING, TOKEN)
    await terminal.shows(f"kept in {elsewhere}")
    await terminal.stop_once_online()
    assert dotenv_values(saved)["GAMES"] == "signature"


@pytest.mark.parametrize(("typed", "used"), [("", True), ("No", False)])
async def test_it_offers_a_database_that_it_finds_here(bot, terminal, saved, typed, used):
    shutil.copy(OLD, bot.database)
    terminal.set_up()
    await terminal.answer(ASKING, TOKEN)
    await terminal.answer("[Y/n]", "perhaps")
    await terminal.answer("[Y/n]", typed)
    await terminal.stop_once_online()
    database = bot.database if used else saved.with_name("tagscene.db")
    assert dotenv_values(saved)["DATABASE_URL"] == f"sqlite:///{database}"
    assert (bot.database.read_bytes() == OLD.read_bytes()) is not used


async def test_enter_never_gives_up_the_saved_campaigns(bot, terminal, saved):
    saved.parent.mkdir(parents=True)
    saved.write_text(before := f"DATABASE_URL=sqlite:///{bot.folder}/unplugged/tagscene.db\n")
    shutil.copy(OLD, bot.database)
    terminal.set_up()
    await terminal.answer(ASKING, TOKEN)
    await terminal.answer("in place of those from the last set-up", "")
    await terminal.answer("Go on without them?", "")
    assert await bot.exit_code() == 2 and saved.read_text() == before


async def test_a_set_up_with_its_token_in_env_gets_the_new_one_and_keeps_its_database(bot, terminal, saved):
    del bot.environment["DISPLAY"]
    shutil.copy(OLD, bot.database)
    (env := bot.folder / ".env").write_text("DISCORD_TOKEN=old.and.reset\r\n# Mine\r\n", "utf-8-sig")
    terminal.set_up()
    await terminal.answer(ASKING, TOKEN)
    await terminal.stop_once_online()
    assert "# Mine" in env.read_text() and "old.and.reset" not in env.read_text()
    assert dotenv_values(saved)["DATABASE_URL"] == f"sqlite:///{bot.database}"
    assert not (bot.folder / "opened.txt").exists()


async def test_it_refuses_a_token_that_the_environment_would_override(bot, terminal):
    bot.environment["DISCORD_TOKEN"] = TOKEN
    terminal.set_up()
    await terminal.shows("set in the environment")
    assert await bot.exit_code() == 2
