"""The real bot in a process of its own, to start, stop and kill."""

import asyncio
import multiprocessing
import sqlite3
from contextlib import closing, contextmanager

from tests.support import standin_launcher
from tests.support.standin import PATIENCE, TOKEN

# Importing takes most of a start, so it is done once, in a process that the bots are forked from.
multiprocessing.set_forkserver_preload(
    [standin_launcher.__name__, "bot.client", "aiosqlite", "sqlalchemy.dialects.sqlite", "pytest"]
)


class BotProcess:
    """`fresh` starts a new interpreter, as a host would, where the default forks one."""

    def __init__(self, standin, folder, *, fresh=False):
        self.standin, self.folder = standin, folder
        self.database = folder / "tagscene.db"
        self.user_folder = folder / "home" / "tagscene"
        self.environment = {"DISCORD_TOKEN": TOKEN, "DATABASE_URL": f"sqlite:///{self.database}"}
        self._context = multiprocessing.get_context("spawn" if fresh else "forkserver")
        self._process = None

    async def __aenter__(self):
        return self

    async def __aexit__(self, *_):
        if self._process is not None:
            await self.kill()

    @property
    def pid(self):
        return self._process.pid

    @property
    def log(self):
        return (self.folder / "bot.log").read_text()

    def launch(self, *, pragmas=False, **options):
        home = {"XDG_DATA_HOME": str(self.user_folder.parent)}
        where = (self.standin.port, self.folder, self.environment | home)
        (self.folder / "bot.log").touch()
        self._process = self._context.Process(
            target=standin_launcher.launch,
            args=where,
            kwargs={"pragmas": pragmas, **options},
            daemon=True,
        )
        self._process.start()

    async def start(self, **options):
        greetings = self.standin.gateway.greetings
        before = len(greetings)
        self.launch(**options)
        try:
            await self.standin.until(lambda: len(greetings) > before)
        except TimeoutError:
            raise AssertionError(f"The bot did not connect:\n{self.log}") from None

    def terminate(self):
        self._process.terminate()

    async def kill(self):
        self._process.kill()
        await self.exit_code()

    async def exit_code(self):
        await asyncio.to_thread(self._process.join, PATIENCE)
        return self._process.exitcode

    async def logs(self, text):
        async with asyncio.timeout(PATIENCE):
            while text not in self.log:  # noqa: ASYNC110 (a file has no event to wait on)
                await asyncio.sleep(0.02)

    def query(self, sql, *values):
        """Read-only, so that recovering from a kill is left to the bot."""
        with closing(sqlite3.connect(f"{self.database.as_uri()}?mode=ro", uri=True)) as connection:
            return connection.execute(sql, values).fetchall()

    @contextmanager
    def writes_held(self):
        """Holds the database's lock, as another program might."""
        with closing(sqlite3.connect(self.database)) as other:
            other.execute("BEGIN IMMEDIATE")
            yield

    def plot_points(self):
        return self.query("SELECT sum(plot) FROM leads")[0][0]

    def wild_pool(self):
        return self.query("SELECT sum(pool_wild) FROM campaigns")[0][0]
