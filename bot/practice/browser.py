"""The practice table: a page like Discord's, where one person plays the GM and all four players."""

import asyncio
import webbrowser

from bot.features.ids import make_play_rows
from bot.practice.backstory import CAMPAIGN, join, seat
from bot.practice.simulation import open_server
from bot.ui.post import Post, TextRow

_HOW = """\
For a command, tap one below and send it, or type / and pick one. \
"Viewing as", at the top, changes who you are, and the menu under it opens a thread or a private channel."""
_THE_REST = "`/help` has the rest. To play on Discord, type **tagscene setup** in a terminal."

GREETING = f"**Welcome to {CAMPAIGN}.**"
TO_PLAY = "You are Wren. Tap **Play** to roll, start a Contest or use a trigger, with no typing."
TO_TRY = f"""\
{_HOW}

1. See your Lead: `/sheet`
2. Roll, and challenge a Drive: `/roll dice: love, milo, lightning challenge: Love`
3. Start a Contest: `/contest opponent: Sheriff Dunmore dice: justice, stubborn`. As the GM, tap **Answer**, \
some Traits, and **Roll**.
4. Signature: as Cole, `/action trait: Tackling opponent: June Okafor`. As June, tap **Defend**, and pick
Wolf Bite. As Cole, tap **Wound**. As June, turn it into a **Complication**. As the GM, tap **Approve**.
5. As the GM, `/wildpool open`. As Wren, `/wildpool draw points: 2`. Tap ✅ as Milo, June and Cole.
6. As Milo, `/stepup trait: Storm Tracker`. As Wren, end your episode with `/tagscene`.
7. Three episodes came before this one. See them with `/season show` and `/season export`.

{_THE_REST}"""

_THREADS = ("The quarry", "The diner")
_IN_A_THREAD = "Each thread has a scene of its own. Try `/play`, or as the GM `/scene title: Midnight`."
_BACKSTAGE = (
    "Only the GM and Wren can see this channel. What is rolled here stays out of the others' `/history`."
)
TO_START = f"""\
You are the GM, and there is no campaign yet. {_HOW}

1. `/campaign start name: {CAMPAIGN}`
2. As a player, tap **Ready-made Lead**, and then **Play**.
3. Or make the Leads together: tap **Pathways** as the GM, **Join** as each player, and **Begin** as the GM.
4. Or play Signature: tap **New Lead** as two players. Then **Play** and **Action** as one, **Defend** as
the other, **Wound** as the winner, and **Complication** as the loser.

{_THE_REST}"""


async def serve(port: int | None, open_browser: bool, *, empty: bool = False) -> None:
    """Serves the practice table until the page's own "End preview session" is chosen."""
    async with open_server(CAMPAIGN) as server:
        cast = join(server) if empty else await seat(server)
        viewers = [cast.gm, *cast.players] if empty else [*cast.players, cast.gm]
        playing = Post(f"{GREETING} {TO_PLAY}", (*make_play_rows(0), TextRow(TO_TRY)))
        for name in _THREADS:
            await server.add_thread(name, cast.gm, _IN_A_THREAD)
        await server.add_private_channel("backstage", [cast.gm, cast.wren], _BACKSTAGE)
        # The notices of new threads would push the welcome out of sight.
        server.clear()
        server.welcome(Post(f"{GREETING} {TO_START}") if empty else playing)
        async with server.page(viewers, port) as page:
            print(f"\nThe practice table is at {page.url}\nIts first message says what to try.")
            print("Nothing here reaches Discord, and nothing is kept. Ctrl-C ends it.", flush=True)
            if open_browser:
                await asyncio.to_thread(webbrowser.open, page.url)
            await page.wait_closed()
