import re
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.support.standin import StandIn
from tests.support.standin_group import LEADS, Group
from tests.support.standin_process import BotProcess


@contextmanager
def scratch():
    # Not the system's temporary folder: that is often in memory, where a commit waits for no disk.
    with TemporaryDirectory(prefix=".bench-", dir=Path.cwd()) as folder:
        yield Path(folder)


@asynccontextmanager
async def hosted(*, servers=1, leads=LEADS, fresh=False):
    """A running bot with a stand-in and a database of its own, and a campaign on each server."""
    with scratch() as folder:
        async with StandIn() as standin, BotProcess(standin, folder, fresh=fresh) as bot:
            groups = [Group(standin) for _ in range(servers)]
            await bot.start()
            await bot.logs("is ready")
            for group in groups:
                await group.begin(leads)
            try:
                yield bot, groups
            except Exception as error:
                error.add_note(f"The bot's log ends:\n{bot.log[-3000:]}")
                raise


def megabytes(pid, field):
    """From /proc, so it needs Linux."""
    status = Path(f"/proc/{pid}/status").read_text()
    return int(re.search(rf"{field}:\s+(\d+) kB", status)[1]) * 1024 / 1e6
