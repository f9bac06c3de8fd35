"""The player's guide shows real commands and the real replies to them."""

import re
from pathlib import Path

GUIDE = Path(__file__).parents[3] / "docs" / "players-guide.md"
FACES = ((9, 1, 5), (9, 4, 7, 2), (6, 4))


async def test_the_guides_examples_are_what_the_bot_says(table):
    await table.begin(leads=2)
    examples = re.findall(r"```text\n/(.+?)\n\n(.+?)\n```", GUIDE.read_text(encoding="utf-8"), re.DOTALL)
    for (typed, shown), faces in zip(examples, FACES, strict=True):
        command, *options = re.split(r" (\w+): ", typed)
        table.script(*faces)
        reply = await table.ann.slash(command, **dict(zip(options[::2], options[1::2], strict=True)))
        assert reply.plain.replace("*", "").replace("-# ", "").replace(table.ben.mention, "@Ben") == shown
