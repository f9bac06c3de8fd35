"""A thousand writing commands in one instant, while someone types into an autocomplete."""

import asyncio
from operator import itemgetter
from statistics import median

from tests.benchmarks.figures import Figure, miscounted, ms
from tests.benchmarks.hosting import hosted, last_release
from tests.support.standin_group import LEADS

COMMANDS, SERVERS, BURSTS = 1000, 50, 3
DEADLINE = 3
KEYSTROKE = 0.1


async def measure():
    """One burst can take half as long again as the next, so each side's figure is its middle one."""
    olds, news = [], []
    with last_release() as source:
        for _ in range(BURSTS):
            olds.append(await _burst(source))
            news.append(await _burst())
    (now, figures), (then, _) = (sorted(each, key=itemgetter(0))[BURSTS // 2] for each in (news, olds))
    faults = [fault for _, each in news for figure in each for fault in figure.faults]
    what = "All of them applied, against the last release"
    measured = f"{now / then:.2f} × ({ms(now)} against {ms(then)})"
    return [*figures, Figure(what, measured, "measured", True, faults)]


def gifts_for(groups, count=COMMANDS):
    """Not yet sent."""
    return [groups[at % len(groups)].gift(LEADS[at // len(groups) % len(LEADS)]) for at in range(count)]


async def _burst(source=None):
    async with hosted(servers=SERVERS, source=source) as (bot, groups):
        before, gifts = bot.plot_points(), gifts_for(groups)
        for gift in gifts:
            gift.send()
        done = asyncio.gather(*(gift.answer(patience=180) for gift in gifts))
        waits, ahead = await _type(groups[0], done, lambda: COMMANDS - (bot.plot_points() - before))
        await done
        faults = miscounted(sum(gift.announced for gift in gifts), bot.plot_points() - before)
        return max(gift.answered for gift in gifts), [
            acknowledged(f"{COMMANDS:,} commands at once", gifts, faults),
            _autocompleted(waits, ahead),
        ]


async def _type(group, done, unwritten):
    """Each keystroke's wait, and how many writes the first one overtook: it was sent behind them all."""
    waits, ahead = [], None
    while not done.done():
        typed = await group.command(group.gm, "sheet", lead="ma", typing="lead").send().answer()
        assert typed.record.autocomplete_choices
        waits.append(typed.answered)
        ahead = unwritten() if ahead is None else ahead
        await asyncio.sleep(KEYSTROKE)
    return waits, ahead


def acknowledged(what, gifts, faults):
    slowest, last = max(gift.acknowledged for gift in gifts), max(gift.answered for gift in gifts)
    applied = sum(gift.announced for gift in gifts)
    deferred = sum(gift.acknowledged < gift.answered for gift in gifts)
    return Figure(
        what,
        f"slowest acknowledgement {ms(slowest)}; {deferred} deferred; {applied:,} applied, within {ms(last)}",
        f"all acknowledged within {DEADLINE} s, all applied once",
        slowest < DEADLINE and applied == COMMANDS,
        faults,
    )


def _autocompleted(waits, ahead):
    return Figure(
        "Autocomplete during that burst",
        f"median {ms(median(waits))}, slowest {ms(max(waits))}; the first overtook {ahead} waiting writes",
        "does not wait for the writer",
        ahead > COMMANDS / 2 and max(waits) < DEADLINE,
    )
