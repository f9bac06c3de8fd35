"""How long one interaction stalls the bot's event loop."""

import asyncio
import gc
import time

STALL = 0.2
"""The longest that the loop may be held, in seconds."""
PING, QUIET, PATIENCE = 0.01, 0.03, 120


async def measure_stall(bot, command):
    """Sends a command, and pings the loop until it is answered and the bot has nothing left to do."""
    # A pause of the stand-in's own, to search its many messages for garbage, would be timed as the bot's.
    gc.disable()
    used = _read_processor_time(bot.pid)
    busy_at, waits = time.perf_counter(), []
    command.send()
    try:
        async with asyncio.timeout(PATIENCE):
            while not (command.answered and time.perf_counter() - busy_at > QUIET):
                sent = time.perf_counter()
                await bot.standin.gateway.ping()
                waits.append(time.perf_counter() - sent)
                await asyncio.sleep(PING)
                was, used = used, _read_processor_time(bot.pid)
                if used - was > PING / 5 or not command.answered or "One moment…" in command.text:
                    busy_at = time.perf_counter()
    finally:
        gc.enable()
    return max(waits)


def _read_processor_time(pid):
    """Reads Linux's clock of another process, which counts all its threads."""
    return time.clock_gettime(~pid << 3 | 2)
