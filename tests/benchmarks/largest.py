"""The largest campaign that the limits allow: how it stalls the loop, and the memory of an undo."""

import asyncio
import gc
from types import SimpleNamespace

from bot.storage.campaign_file import write_campaign
from tests.benchmarks.figures import Figure, ms
from tests.benchmarks.hosting import hosted, megabytes
from tests.conversations.test_largest_campaign import largest

BLOCKED, UNDO_MB, KEPT = 0.1, 300, 30
PING, PATIENCE = 0.01, 40


async def measure():
    async with hosted(leads=()) as (bot, [group]):
        campaign, gm, ann = _largest(group), group.gm, group.players[0]
        mara, theo = (lead.name for lead in campaign.leads[:2])
        stalls = {}

        async def timed(name, command):
            stalls[name] = max(stalls.get(name, 0), await longest_stall(group, command))
            return command

        async def run(member, name, **options):
            return await timed(f"/{name}", group.command(member, name, **options))

        asked = await run(gm, "campaign import", file=write_campaign(campaign)[1])
        await timed("Confirm, of an import", group.click(gm, asked.messages[0], "Confirm"))
        for name in ("sheet", "table", "odds", "play", "roll", "tagscene", "pending", "history"):
            await run(ann, name)
        for name in ("lead export", "map show", "season show", "season export"):
            await run(ann, name)
        await run(ann, "contest", opponent=theo, dice="100d12")
        await run(gm, "plot give", points=1, lead=mara)
        for name in ("season prep", "campaign export", "episode end", "wildpool close"):
            await run(gm, name)
        await run(gm, "episode start", force=True)
        await run(gm, "episode recap")
        # Each of these changes every sheet, so its undo data holds them all.
        for at in range(KEPT):
            await run(gm, "wildpool close" if at % 2 else "wildpool open")
        await bot.kill()
        await bot.start()
        undone = await run(gm, "undo")
        assert undone.announced, undone.text
        return [_blocked(stalls), _undo(undone, stalls["/undo"], megabytes(bot.pid, "VmHWM"))]


async def longest_stall(group, command):
    """Sends a command. Gives the longest that a `/help`, which needs only the loop, waits meanwhile."""
    # A pause of the stand-in's own, to search its many messages for garbage, would be timed as the bot's.
    gc.disable()
    command.send()
    waits, afterwards = [], 0
    async with asyncio.timeout(PATIENCE):
        # What follows the answer, such as redrawing a board, counts too.
        while afterwards < 20:
            waits.append((await group.command(group.gm, "help").send().answer()).answered)
            afterwards += 0 if command.answered is None else 1
            await asyncio.sleep(PING)
    gc.enable()
    return max(waits)


def _largest(group):
    def member(number):
        return SimpleNamespace(id=str(number), mention=f"<@{number}>")

    return largest(
        SimpleNamespace(gm=member(group.gm), players=list(map(member, group.players)), outsider=member(1))
    )


def _blocked(stalls):
    worst = sorted(stalls.items(), key=lambda each: -each[1])
    measured = "; ".join(f"{ms(wait)} for {name}" for name, wait in worst[:4])
    what = f"The longest that one of {len(stalls)} commands blocks the loop, in the largest campaign"
    return Figure(what, measured, f"at most {ms(BLOCKED)}", worst[0][1] <= BLOCKED)


def _undo(undone, stall, peak):
    measured = f"{ms(undone.answered)}; blocks the loop {ms(stall)}; the process peaks at {peak:.0f} MB"
    return Figure(
        f"/undo there, with {KEPT} changes of every sheet kept",
        measured,
        f"under {UNDO_MB} MB",
        peak < UNDO_MB,
    )
