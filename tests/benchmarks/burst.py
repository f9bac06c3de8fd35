"""A thousand writing commands in one instant, while someone types into an autocomplete."""

import asyncio
from random import Random
from statistics import median

from tests.benchmarks.figures import Figure, miscounted, ms
from tests.benchmarks.hosting import hosted
from tests.support.standin_group import LEADS

COMMANDS, SERVERS = 1000, 50
DEADLINE = 3
KEYSTROKE = 0.1


async def prepare_burst(groups, count=COMMANDS):
    """Opens a Showdown in a thread of each server. Gives gifts, and speeches and rolls there, unsent."""
    others = []
    for group in groups:
        thread, (first, *rest) = group.in_new_thread(), group.players
        await thread.do(first, "contest", opponent=", ".join(LEADS[1:]), dice="d8")
        others += [thread.command(each, "contest", opponent=LEADS[0], dice="love, d8") for each in rest]
        others += [thread.command(each, "say", text="Not today.") for each in group.players]
    return gifts_for(groups, count - len(others)), others


def gifts_for(groups, count=COMMANDS):
    """Not yet sent."""
    return [groups[at % len(groups)].gift(LEADS[at // len(groups) % len(LEADS)]) for at in range(count)]


def shuffle(*commands):
    return Random(1).sample(commands, len(commands))


async def measure():
    async with hosted(servers=SERVERS) as (bot, groups):
        gifts, others = await prepare_burst(groups)
        before, sent = bot.plot_points(), [each.send() for each in shuffle(*gifts, *others)]
        done = asyncio.gather(*(each.answer(patience=180) for each in sent))
        waits, ahead = await _type(groups[0], done, lambda: len(gifts) - bot.plot_points() + before)
        await done
        faults = miscounted(sum(gift.announced for gift in gifts), bot.plot_points() - before)
        return [
            acknowledged(f"{COMMANDS:,} point changes, speeches and Showdown rolls at once", sent, faults),
            _autocompleted(waits, ahead, len(gifts)),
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


def _autocompleted(waits, ahead, gifts):
    return Figure(
        "Autocomplete during that burst",
        f"median {ms(median(waits))}, slowest {ms(max(waits))}; the first overtook {ahead} point changes",
        "does not wait for the writer",
        ahead > gifts / 2 and max(waits) < DEADLINE,
    )
