"""The bot's resident memory over a long evening on many servers. It reads /proc, so it needs Linux."""

import asyncio

from tests.benchmarks.figures import Figure, miscounted
from tests.benchmarks.hosting import hosted, megabytes
from tests.support.standin_group import LEADS

COMMANDS, SERVERS, AT_ONCE, READINGS = 11_250, 30, 10, 5
LIMIT_MB, FLAT = 150, 1.05
EVENING = (
    ("plot give", {"points": 1}),
    ("roll", {"dice": "love, theo, genius, d6"}),
    ("sheet", {}),
    ("stress add", {"kind": "Afraid", "die": "d6"}),
    ("odds", {}),
    ("stress relieve", {"kind": "Afraid", "by": LEADS[0]}),
    ("growth remove", {"die": "d6"}),
    ("wild spend", {"points": 1}),
    ("action", {"trait": "Plasma Rifle"}),
    ("wild give", {"points": 1}),
    ("play", {}),
    ("roll", {}),
    ("aid", {"target": LEADS[0], "dice": "love, theo"}),
    ("test", {"target": LEADS[0]}),
    ("roll", {"dice": "duty, genius", "lead": LEADS[0]}),
    ("plot give", {"points": 2}),
    ("detail", {"name": "Rope"}),
    ("use", {"what": "Weld"}),
    ("say", {"text": "She sets the lamp down between them. *You knew,* she says."}),
    ("contest", {"opponent": ", ".join(LEADS[1:3]), "dice": "d8", "lead": LEADS[0]}),
    ("contest", {"opponent": LEADS[0], "dice": "d8", "lead": LEADS[1]}),
    ("contest", {"opponent": LEADS[0], "dice": "d8", "lead": LEADS[2]}),
    ("say", {"text": "Nobody answers."}),
    ("scene", {}),
    ("map show", {"format": "text"}),
)
NO_LEAD = ("test", "scene", "map show")


async def measure():
    evenings, sizes = COMMANDS // len(EVENING), []
    # A forked bot would share, and count, the memory of the test libraries.
    async with hosted(servers=SERVERS, fresh=True) as (bot, groups):
        # Every other server plays in a thread.
        groups = [group.in_new_thread() if at % 2 else group for at, group in enumerate(groups)]
        before = bot.plot_points()
        for _ in range(READINGS):
            shares = (groups[at::AT_ONCE] for at in range(AT_ONCE))
            await asyncio.gather(*(_play(share, evenings // READINGS // SERVERS) for share in shares))
            sizes.append(megabytes(bot.pid, "VmRSS"))
            bot.standin.forget_traffic()
        peak, faults = megabytes(bot.pid, "VmHWM"), miscounted(evenings, bot.plot_points() - before)
    measured = f"{', '.join(f'{size:.1f}' for size in sizes)} MB after each fifth; peak {peak:.1f} MB"
    goal = f"flat (within {FLAT - 1:.0%} after the first fifth), under {LIMIT_MB} MB"
    holds = peak < LIMIT_MB and sizes[-1] <= sizes[0] * FLAT
    return [Figure(f"Memory over {COMMANDS:,} commands", measured, goal, holds, faults)]


async def _play(groups, evenings):
    for evening in range(evenings):
        for group in groups:
            for command, options in EVENING:
                lead = LEADS[1 + evening % (len(LEADS) - 1)]
                options = options if command in NO_LEAD else {"lead": lead, **options}
                done = await group.command(group.gm, command, **options).send().answer()
                if command == "use" and not done.announced:
                    # The first use asks what the Special Effect means.
                    await group.click(group.gm, done.messages[0], "Confirm").send().answer()
                    continue
                assert done.announced or done.messages[0].components, done.text
            await group.end_showdown()
            group.standin.backend.messages[group.channel].clear()
