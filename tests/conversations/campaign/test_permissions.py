"""Each of the bot's permissions taken away in turn: play goes on, and the bot names what it lacks."""

import pytest

from bot.messaging.permissions import NEEDED

NAMED = {
    "view_channel": "View Channel",
    "send_messages": "Send Messages",
    "send_messages_in_threads": "Send Messages in Threads",
    "embed_links": "Embed Links",
    "attach_files": "Attach Files",
    "read_message_history": "Read Message History",
    "add_reactions": "Add Reactions",
    "pin_messages": "Pin Messages",
}


@pytest.mark.parametrize("permission", [flag for flag, asked in NEEDED if asked])
async def test_play_goes_on_without_a_permission(table, permission):
    permission = {"read_messages": "view_channel"}.get(permission, permission)
    await table.begin(leads=2)
    channel = await table.new_thread() if "threads" in permission else table.channel
    gm, ann, ben = (member.at(channel) for member in (table.gm, table.ann, table.ben))
    await table.deny(permission)

    table.script(9, 8, 7, 6)
    roll = await ann.slash("roll", dice="love, genius", challenge="love")
    assert "Total 24" in await ann.click(roll, "Plot Point")
    await gm.slash("wildpool open")
    ballot = await ann.slash("wildpool draw", points=2)
    seen = [ballot.text]
    await table.wait(minutes=11)
    await ben.react(ballot)
    if waiting := (await table.campaign()).requests:
        await ben.slash("wildpool vote", request=str(waiting[0].id), agree=True)
    seen += [ballot.text, (await ann.slash("lead export")).text, (await gm.slash("table", pin=True)).text]
    await ann.slash("drive rewrite", drive="Love", statement="I let them choose.")
    assert (await ann.slash("stepup", trait="Genius")).public
    assert "Well met" in await ann.slash("say", text="Well met")
    await table.wait(minutes=1)

    mara = await table.lead()
    assert (mara.plot, mara.bonus, mara.scene.tried_step_up) == (2, 2, True)
    named = [flag for flag, name in NAMED.items() if f"{name} permission" in "\n".join(seen)]
    # Speeches lose only their look, and a result is still on its ballot, which is not worth a word.
    assert named == ([] if permission == "embed_links" or "send_" in permission else [permission])
