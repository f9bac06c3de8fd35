"""Random play across channels and threads that come, go and change hands, checked after every step.

`make leaks` plays longer, and LEAKS_SEED replays one game. An odd seed plays a private game.
"""

import os
import random
import re
from dataclasses import replace

import pytest

from bot.storage import episode_records, story
from engine.actions import pending
from engine.actions.story.scripts import build_scripts
from engine.actions.visibility.audience import filter_story, make_room_viewer
from tests.conversations.campaign.test_transfer import export
from tests.conversations.story.telling import read_page, skip_charts
from tests.support.freshness import check_live_messages
from tests.support.table import PLAIN_SHEET

GAMES, STEPS = int(os.environ.get("LEAKS_GAMES", "2")), int(os.environ.get("LEAKS_STEPS", "90"))
FIRST_SEED = int(os.environ.get("LEAKS_SEED", "0"))
SPEECH = re.compile(r"words[0-9]+")


class Game:
    def __init__(self, table, seed):
        self.table, self.random, self.is_private = table, random.Random(seed), seed % 2
        self.leads = {table.ann: "Ada", table.ben: "Bo", table.cal: "Cy"}
        self.log, self.spoken, self.checked, self.compared = [], [], 0, 0

    async def begin(self):
        table, gm, everyone = self.table, self.table.gm, [self.table.gm, *self.leads]
        make = table.new_private_channel if self.is_private else lambda *_: table.new_channel()
        self.home, second = await make(*everyone), await make(*everyone)
        self.backstage = await table.new_private_channel(gm, table.ann, table.ben)
        cellar = await table.new_thread(self.home, private=True, members=[gm, table.ben, table.cal])
        self.readers = {self.backstage: {gm, table.ann, table.ben}, cellar: {gm, table.ben, table.cal}}
        self.at_table = [self.home, second, await table.new_thread(self.home)]
        self.readers |= {room: set(everyone) for room in self.at_table}
        await gm.at(self.home).slash("campaign start", name="Harrow")
        for room in (second, self.backstage) if self.is_private else ():
            await gm.at(room).slash("campaign link", campaign="Harrow")
        for player, name in self.leads.items():
            sheet = ("sheet.txt", PLAIN_SHEET.format(name=name))
            await player.click(await player.at(self.home).slash("lead import", file=sheet), "Confirm")
        await gm.at(self.home).slash("wildpool open")

    async def step(self):
        room = self.random.choice(list(self.readers))
        member = self.random.choice(sorted(self.readers[room], key=str)).at(room)
        moves = {self.play: 52, self.speak: 22, self.undo: 9, self.move_on: 8, self.change_the_server: 9}
        move = self.random.choices(list(moves), moves.values())[0]
        self.log.append(f"{member} in {room.name} {room.id}: {move.__name__}")
        before = await self.list_other_scenes(room)
        await move(member)
        if move in (self.play, self.speak):
            assert await self.list_other_scenes(room) == before
        await self.check_the_awaited()
        await self.check_the_story()
        self.compared += await check_live_messages(self.table, self.home)

    async def slash(self, member, command, **options):
        self.log.append(f"  {member}: /{command} {options}")
        reply = await member.slash(command, **options)
        return await member.click(reply, "Confirm") if "Confirm" in reply.buttons else reply

    async def play(self, member):
        other = self.random.choice(list(self.leads.values()))
        own = {"lead": self.random.choice(list(self.leads.values()))} if member == self.table.gm else {}
        moves = [
            ("contest", {"opponent": other, "dice": "d8", **own}),
            ("contest", {"opponent": other, "dice": "d8", **own}),
            ("contest", {"opponent": "everyone", **own}),
            ("roll", {"dice": "d8", **own}),
            ("aid", {"target": other, "dice": "d6", **own}),
            ("detail", {"name": f"Thing {len(self.log)}", **own}),
            ("wildpool draw", {"points": 1, **own}),
            ("wildpool vote", {"request": other, "agree": False}),
            ("pending", {"repost": True}),
        ]
        if own:
            moves += [
                ("test", {"target": self.random.choice([other, "everyone"]), "vs": "3"}),
                ("scene", {}),
            ] * 2
        command, options = self.random.choice(moves)
        await self.slash(member, command, **options)

    async def speak(self, member):
        words = f"words{len(self.log)}"
        if (await self.slash(member, "say", text=words)).public and member.channel in self.at_table:
            self.spoken.append((self.find_scene(member.channel), words))

    async def undo(self, member):
        gm = self.table.gm.at(member.channel)
        await self.slash(gm, "undo")
        # With the sheets themselves undone, nothing more could be played.
        if len((await self.table.campaign(self.home)).leads) < len(self.leads):
            await self.slash(gm, "redo")

    async def move_on(self, member):
        gm, chance = self.table.gm.at(member.channel), self.random.random()
        if chance < 0.3:
            await self.slash(gm, "episode start", force=True)
        elif chance < 0.7:
            name = self.random.choice(list(self.leads.values()))
            await self.slash(gm, "lead edit", lead=name, retired=self.random.random() < 0.5)
        else:
            await self.table.wait(minutes=20)
            await self.slash(gm, "campaign import", file=await export(gm))

    async def change_the_server(self, member):
        room, table = member.channel, self.table
        if room is not self.home and self.random.random() < 0.3:
            del self.readers[room]
            await table.delete(room)
        elif self.backstage in self.readers:
            # Cal stays out, so that it stays an aside.
            player = self.random.choice([table.ann, table.ben])
            self.readers[self.backstage] ^= {player}
            await table.overwrite(self.backstage, player, view_channel=player in self.readers[self.backstage])

    def find_scene(self, room):
        return None if room in self.at_table[:2] else room.id

    async def list_other_scenes(self, room):
        campaign, key = await self.table.campaign(self.home), self.find_scene(room)
        effects = [lead.keeping_effects(lambda venue: venue.key != key) for lead in campaign.leads]
        return (
            [each for each in campaign.waiting_items if each.venue.key != key],
            [each.heading for each in campaign.scenes if each.venue.key != key],
            [(lead.aid, lead.details) for lead in effects],
            [
                [each.text for each in self.table.said(other)]
                for other in self.readers
                if self.find_scene(other) != key and other.id in self.table.backend.messages
            ],
        )

    async def check_the_awaited(self):
        campaign, rooms = await self.table.campaign(self.home), {room.id: room for room in self.readers}
        awaited = pending.list_awaited_by_item(campaign)
        for item in campaign.waiting_items:
            members = {self.table.members[int(each)] for each in awaited[item.id]}
            assert members <= self.readers[rooms[item.venue.key or self.home.id]], item
        if waiting := [each for each in campaign.waiting_items if awaited[each.id]]:
            item = self.random.choice(waiting)
            member = self.table.members[int(self.random.choice(awaited[item.id]))]
            listed = await member.at(self.home).slash("pending")
            text = listed.text
            while "Next" in listed.buttons:
                text += (listed := await member.click(listed, "Next")).text
            lines = [line for line in text.split("\n") if member.mention in line or "a GM's" in line]
            assert any(item.venue.key is None or f"<#{item.venue.key}>" in line for line in lines), (
                item,
                text,
            )
            self.checked += 1

    async def check_the_story(self):
        campaign, read = await self.table.campaign(self.home), self.table.store.read
        episodes = [each.id for each in await read(episode_records.list_episodes, campaign)]
        told = await read(story.read, campaign.id, episodes, spoken=True)
        scripts = build_scripts(replace(campaign, story=filter_story(campaign, told, make_room_viewer(None))))
        passages = (each for episode in episodes if episode in scripts for each in scripts[episode].passages)
        self.check_order([each.text for each in passages if each.is_spoken])

    def check_order(self, shown):
        assert sorted(shown) == sorted(words for _, words in self.spoken)
        for scene in {scene for scene, _ in self.spoken}:
            said = [words for where, words in self.spoken if where == scene]
            assert [words for words in shown if words in said] == said


@pytest.mark.parametrize("seed", range(FIRST_SEED, FIRST_SEED + GAMES))
async def test_scenes_keep_to_themselves_and_the_tables_story_stays_whole(table, seed):
    skip_charts(table)
    game = Game(table, seed)
    try:
        await game.begin()
        for _ in range(STEPS):
            await game.step()
        await table.wait(minutes=20)
        game.check_order(SPEECH.findall(await read_page(table.gm.at(game.home))))
    finally:
        print("\n".join(game.log))
    assert game.spoken and game.checked and game.compared
