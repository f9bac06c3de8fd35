"""The frozen copy of a server's permissions, against discord.py's own sums for every possible member."""

import random
from itertools import combinations, product

import discord

from bot.messaging.channel_access import as_reader, take_snapshot
from tests.support.simulation import Overwrite, OverwriteType

VIEW = discord.Permissions(view_channel=True).value


async def test_random_permissions_are_read_and_compared_as_discord_py_does(table):
    rng, backend, server = random.Random(18), table.backend, table.server
    roles = [server.create_role(name).id for name in "ABC"]
    channels = [table.channel.id, *[(await table.new_channel(name)).id for name in "xyz"]]
    targets = [(each, OverwriteType.ROLE) for each in (server.id, *roles)]
    targets.append((int(table.ann.id), OverwriteType.MEMBER))
    held = [each for size in range(len(roles) + 1) for each in combinations(roles, size)]
    for channel in channels:
        backend.set_overwrite(channel, Overwrite(backend.bot_user.id, OverwriteType.MEMBER, allow=VIEW))
    # simcord does not mark the bot's role as a bot's, so it would count as one that members could hold.
    backend.edit_role(server.id, server.roles[backend.bot_user.name].id, {"permissions": 0})
    verdicts = set()

    for _ in range(30):
        for role in (server.id, *roles):
            backend.edit_role(server.id, role, {"permissions": rng.choice((0, VIEW))})
        for channel, (target, kind) in product(channels, targets):
            allow, deny = rng.choice([(0, 0), (0, 0), (VIEW, 0), (0, VIEW)])
            backend.set_overwrite(channel, Overwrite(target, kind, allow=allow, deny=deny))
        await table.settle()
        guild = table.bot.get_guild(server.id)
        access = take_snapshot(guild)
        members = [make_member(guild, who.id, each) for who in (table.ann, table.ben) for each in held]
        readers = {}
        for channel in channels:
            views = [guild.get_channel(channel).permissions_for(each).view_channel for each in members]
            assert [access.can_read(as_reader(each), channel) for each in members] == views
            readers[channel] = {at for at, view in enumerate(views) if view}
        for here, there in product(channels, channels):
            assert access.can_all_read(here, there) == (readers[here] <= readers[there])
            verdicts.add(here != there and readers[here] <= readers[there])
    assert verdicts == {True, False}


def make_member(guild, user, roles):
    account = {"id": user, "username": "someone", "discriminator": "0", "avatar": None}
    return discord.Member(data={"user": account, "roles": roles, "flags": 0}, guild=guild, state=guild._state)
