"""Who can read a channel, as Discord really tells it. What cannot be known is private."""

import threading

import discord
import pytest

from bot.messaging import rooms
from engine.core.rooms import Privacy, Room
from tests.support.asking import draw, open_pool

VIEW = discord.Permissions(view_channel=True).value


async def contest(member, stakes):
    assert (await member.slash("contest", opponent="Trouble", dice="d6 d6", stakes=stakes)).public


async def shows_contest(member):
    return any(each.public and "Contest" in each for each in (await member.slash("pending")).messages)


@pytest.mark.parametrize("has_bot_user", [True, False])
async def test_a_channel_that_the_bot_cannot_read_is_private_to_itself_and_to_whoever_acted(
    table, has_bot_user
):
    await table.begin(leads=2)
    ann, ben = table.ann, table.ben
    hers, his = [await table.new_private_channel(table.gm, each, bot=False) for each in (ann, ben)]
    assert table.bot.get_channel(hers.id).name == "___hidden___"
    if not has_bot_user:
        await table.remove_bot_user()
    await contest(ann.at(hers), "the vault")

    assert await shows_contest(ann.at(hers)) and "vault" in await table.gm.at(hers).slash("history")
    for elsewhere in (ben.at(his), ben):
        assert not await shows_contest(elsewhere) and "vault" not in await elsewhere.slash("history")
    assert "vault" in await ann.slash("history") and not await shows_contest(ann)
    checked = await table.gm.at(hers).slash("campaign check")
    assert (
        "**private**" in checked.text
        and ("cannot see who reads it" if has_bot_user else "not a member") in checked
    )


async def test_with_no_bot_user_a_gm_can_say_that_a_channel_is_ordinary(table):
    side = await table.new_channel()
    await table.remove_bot_user()
    gm, ann = table.gm, table.ann
    assert "/campaign cover whole_server:True" in await gm.slash("campaign start", name="Harvest Moon")
    await gm.slash("campaign cover", whole_server=True)
    await ann.slash("lead create", name="Kit")
    await contest(ann, "the vault")
    assert not await shows_contest(ann.at(side))
    assert "/campaign channel ordinary:True" in await gm.slash("campaign check")

    await ann.refused("campaign channel", "Only a GM", ordinary=True)
    question = await gm.slash("campaign channel", ordinary=True)
    assert question.private and "private scenes" in question and not await shows_contest(ann.at(side))
    await gm.click(question, "Confirm")
    await gm.refused("campaign channel", "already", ordinary=True)
    assert await shows_contest(ann.at(side)) and "A GM has told me" in await gm.slash("campaign check")
    await gm.slash("campaign channel", ordinary=False)
    assert not await shows_contest(ann.at(side))


async def test_reading_a_voice_channel_takes_connect(table):
    await open_pool(table, leads=2)
    voice = await table.new_voice_channel()
    await table.overwrite(voice, table.server.default_role, connect=False)
    for member in (table.ann, table.gm):
        await table.overwrite(voice, member, connect=True)
    await contest(table.ann.at(voice), "the vault")
    assert "vault" in await table.gm.slash("history") and "vault" not in await table.ben.slash("history")
    await table.overwrite(voice, table.ben, connect=True)
    assert "Connect permission" in await table.ann.at(voice).slash("wildpool draw", points=1)
    assert "**Connect**" in (await table.gm.at(voice).slash("campaign check")).text


async def test_a_private_thread_mentions_only_its_members_and_names_the_rest(table):
    await open_pool(table, remind_hours=1)
    thread = await table.new_thread(private=True, members=[table.gm, table.ann, table.ben])
    ann = table.ann.at(thread)
    await table.gm.at(thread).slash("table", pin=True)
    for outsider in (table.cal, table.dee):
        await table.gm.at(thread).slash("campaign away", member=outsider, away=True)
    ballot = await draw(ann)
    assert table.ben.mention in ballot.text
    await table.wait(hours=2)
    assert "Cal" in table.said(thread)[0]
    assert not any(table.cal.mention in each.text for each in table.said(thread))
    await table.gm.at(thread).refused("campaign channel", "make a private thread public", ordinary=True)


async def test_the_harness_fails_a_mention_that_would_add_someone_to_a_private_thread(table):
    thread = await table.new_thread(private=True, members=[table.gm])
    with table.env._bot_scope():
        await table.bot.get_channel(thread.id).send(table.cal.mention)
    with pytest.raises(AssertionError, match="adds someone to a private thread"):
        table.check()


async def deny_a_role_everywhere(table, channels):
    banned = table.server.create_role("Banned")
    for channel in channels:
        await table.overwrite(channel, banned, view_channel=False)


async def give_the_view_to_a_role(table, channels):
    role, everyone = (
        await _make_everyone_a_member(table),
        table.backend.get_guild(table.server.id).everyone_role,
    )
    table.backend.edit_role(table.server.id, everyone.id, {"permissions": everyone.permissions & ~VIEW})
    table.backend.edit_role(table.server.id, role.id, {"permissions": VIEW})
    await table.settle()


async def let_a_role_into_each_channel(table, channels):
    role = await _make_everyone_a_member(table)
    for channel in channels:
        for target in (role, table.server.roles[table.backend.bot_user.name]):
            await table.overwrite(channel, target, view_channel=True)
        await table.overwrite(channel, table.server.default_role, view_channel=False)


async def _make_everyone_a_member(table):
    role = table.server.create_role("Member")
    for member in table.members:
        table.backend.add_member_role(table.server.id, member, role.id)
    return role


@pytest.mark.parametrize(
    "habit", [deny_a_role_everywhere, give_the_view_to_a_role, let_a_role_into_each_channel]
)
async def test_a_restriction_that_the_whole_server_shares_leaves_its_channels_ordinary(table, habit):
    side = await table.new_channel()
    await habit(table, [table.channel, side])
    aside = await table.new_private_channel(table.gm, table.ann)
    await table.begin(leads=2)
    await contest(table.ann.at(aside), "the vault")
    assert not await shows_contest(table.ann.at(side))
    await contest(table.ben, "the race")
    assert await shows_contest(table.ann.at(side))
    assert "**not private**" in (await table.gm.slash("campaign check")).text
    assert "**private**" in (await table.gm.at(aside).slash("campaign check")).text


async def test_who_can_see_what_is_frozen_when_it_is_asked(table):
    aside = await table.new_private_channel(table.gm)
    readers = rooms.find_viewer(table.bot, table.server.id, table.channel.id)
    # As discord.py leaves it in the middle of an update.
    table.bot.get_channel(aside.id)._overwrites = []
    room = Room(aside.id, Privacy.PRIVATE)
    assert readers.sees(room) is False
    assert rooms.find_viewer(table.bot, table.server.id, table.channel.id).sees(room)


async def test_no_rule_or_wording_reads_the_cache_from_another_thread(table, monkeypatch):
    threads = set()

    def watch(kind, name):
        real = getattr(kind, name)
        monkeypatch.setattr(
            kind, name, lambda *given: threads.add(threading.current_thread()) or real(*given)
        )

    for name in ("get_guild", "get_channel"):
        watch(discord.Client, name)
    for name in ("get_channel", "get_channel_or_thread", "get_role"):
        watch(discord.Guild, name)
    await open_pool(table, leads=2)
    await contest(table.ann.at(await table.new_private_channel(table.gm, table.ann)), "the vault")
    await draw(table.ann.at(await table.new_thread(private=True)))
    await table.ben.slash("history")
    await table.gm.undo()
    assert threads == {threading.current_thread()}


async def test_check_tells_a_gm_in_private_what_the_bot_lacks_and_what_needs_it(playing):
    await playing.ann.refused("campaign check", "Only a GM")
    assert "every permission" in await playing.gm.refused("campaign check", "everyone on the server")
    await playing.deny("pin_messages", "attach_files", "send_messages_in_threads")
    checked = await playing.gm.slash("campaign check")
    assert "Pin Messages: needed for pinning the board" in checked and "Attach Files" in checked
    assert "Threads" not in checked and "Add Reactions" not in checked
    thread = await playing.new_thread(private=True)
    assert "add me to this thread" in await playing.gm.at(thread).refused("campaign check", "in Threads")
