"""The reference episode. The players only tap and fill in forms, and the GM types what needs a title."""

from pathlib import Path
from tempfile import TemporaryDirectory

from tests.support.table import open_table

CAST = Path(__file__).parents[2] / "bot" / "features" / "sheets" / "cast"
NAMES = ("GM", "Wren", "Milo", "June", "Cole")


class Episode:
    def __init__(self, table):
        self.table, self.gm = table, table.gm
        self.wren, self.milo, self.june, self.cole = table.players

    async def begin(self):
        await self.gm.slash("campaign start", name="Harrow Falls")
        for member, name in zip(
            [*self.table.players, self.gm], ["wren", "milo", "june", "cole", "dunmore"], strict=True
        ):
            await self.table.import_sheet(member, (CAST / f"{name}.txt").read_text("utf-8"))
        await self.table.confirm_triggers()

    # Tapping

    def find(self, member, has):
        """The newest message that a member sees, of those that pass a test."""
        shown = (each for each in self.table._messages() if each.stored.visible_to(member.actor.id))
        return [each for each in shown if has(each)][-1]

    async def tap(self, member, label):
        def has(message):
            return any(each.startswith(label) for each in message.buttons)

        message = self.find(member, lambda each: has(each) or "More…" in each.buttons)
        if not has(message):
            await member.click(message, "More…")
            message = self.find(member, has)
        return await member.click(message, label)

    async def choose(self, member, label):
        def menus(message):
            return [menu for menu in message.menus if any(label in each for each in menu.options)]

        message = self.find(member, menus)
        return await member.select(menus(message)[0], label)

    async def fill_in(self, member, opened, *texts):
        return await member.submit(opened, *texts)

    async def from_hand(self, member, label):
        scene = self.find(member, lambda each: each.public and "Play" in each.buttons)
        hand = (await member.click(scene, "Play")).message
        use = member.click if label in hand.buttons else member.select
        return await use(hand, label)

    async def roll(self, member, picks, *faces):
        builder = self.find(member, lambda each: each.private)
        for label in picks:
            await member.click(builder, label)
        self.table.script(*faces)
        await member.click(builder, "Roll")

    async def contest(self, member, opponent, stakes, picks, *faces):
        await self.from_hand(member, "Contest")
        await self.choose(member, opponent)
        await self.fill_in(member, await self.tap(member, "Stakes"), stakes)
        await self.roll(member, picks, *faces)

    async def answer(self, member, picks, *faces):
        await self.tap(member, "Answer")
        await self.roll(member, picks, *faces)

    async def stress(self, member, kind, *faces):
        self.table.script(*faces)
        await self.choose(member, kind)

    # The episode

    async def play(self):
        scenes = {
            "The flood": self.flood,
            "The Herald's office": self.office,
            "The roadblock": self.roadblock,
            "Milo's workshop": self.workshop,
            "The quarry": self.quarry,
            "The diner, after closing": self.diner,
        }
        for title, scene in scenes.items():
            await self.gm.slash("scene", title=title)
            await scene()
        await self.tag_scenes()

    async def flood(self):
        self.table.script(5, 4)
        await self.gm.slash("test", target="Wren Calloway", label="Hold the floodgate shut")
        await self.tap(self.wren, "Roll")
        await self.roll(self.wren, ["Love d10", "Challenge", "Lightning d6"], 9, 4, 1, 3)
        await self.tap(self.gm, "GM: Buy a 1")

    async def office(self):
        june, cole = self.june, self.cole
        await self.contest(
            june, "Cole Hartley", "Where the money went", ["Truth d10", "Cole d6", "Nosy d8"], 7, 3, 4
        )
        await self.answer(cole, ["Duty d10", "June d6", "Wealthy d6"], 8, 4, 2)
        await self.answer(june, [], 6, 4, 5)
        await self.tap(june, "Spend a Plot Point")
        await self.answer(cole, [], 5, 3, 2)
        await self.stress(june, "Insecure", 3, 2, 7)

    async def roadblock(self):
        wren, gm = self.wren, self.gm
        await gm.slash(
            "contest", opponent="Wren Calloway", stakes="Turn back and go home", lead="Sheriff Dunmore"
        )
        await self.roll(gm, ["Power d10", "Intimidating d8"], 8, 6)
        await self.tap(self.milo, "Aid")
        await self.roll(self.milo, ["Wren d10", "Tinkerer d10"], 3, 4)
        await self.answer(wren, ["Justice d8", "Stubborn d8"], 7, 2)
        await self.tap(wren, "Use…")
        await self.choose(wren, "Stubborn d8")
        self.table.script(6)
        await self.choose(wren, "Stubborn d8: 2")
        await self.answer(gm, [], 5, 4)
        await self.stress(wren, "Angry", 6, 3)

    async def workshop(self):
        milo, wren = self.milo, self.wren
        await self.contest(milo, "Wren Calloway", "Tell me what you are", ["Wren d10", "Challenge"], 9, 6, 2)
        await self.tap(wren, "Give in")
        self.table.script(6, 5, 3)
        await self.gm.slash("test", target="Milo Tran", label="Trace the charge")
        await self.tap(milo, "Roll")
        await self.roll(milo, ["Truth d10", "Storm Tracker d6"], 4, 3)
        await self.tap(self.gm, "GM: Inflict Stress")
        await self.stress(self.gm, "Exhausted", 2, 5, 3)

    async def quarry(self):
        cole, june, gm = self.cole, self.june, self.gm
        await gm.slash("wildpool open")
        await self.from_hand(cole, "Draw")
        if (asked := await self.choose(cole, "+3")).form:
            await self.fill_in(cole, asked)
        ballot = self.table.said()[-1]
        for member in (self.wren, self.milo, june):
            await member.react(ballot)
        await self.tap(cole, "Mark used")
        await gm.slash("wildpool close")
        await self.from_hand(june, "Complication")
        form = await self.choose(june, "Wolf Bite")
        await self.fill_in(june, form, "Werewolf", "Full moons", "She can smell a lie")
        await self.tap(gm, "Approve")
        await self.contest(
            june, "Sheriff Dunmore", "Admit it, on the record", ["Justice d8", "Challenge"], 7, 5, 2
        )
        await self.answer(gm, ["Duty d10", "June d8"], 9, 6)
        await self.answer(june, ["Dunmore d8"], 4, 3, 2, 6)
        await self.stress(gm, "Afraid", 4, 7)

    async def diner(self):
        for helper, whose in ((self.wren, "June Okafor: Afraid"), (self.june, "Cole Hartley: Insecure")):
            await self.from_hand(helper, "Relieve")
            await self.choose(helper, whose)
            await self.choose(helper, "All of it")

    async def tag_scenes(self):
        wren, milo, june = self.wren, self.milo, self.june
        await self.gm.slash("episode end")
        await self.frame(wren, "On the barn roof at dawn, Wren tells Milo everything.")
        await self.fill_in(
            wren, await self.tap(wren, "Rewrite Love"), "I keep people safe by letting them in."
        )
        self.table.script(3, 5, 8, 6, 2, 4)
        await self.choose(wren, "Lightning d6 → d8")
        await self.tap(wren, "Finish")
        await self.frame(milo, "Milo takes the Storm Tracker apart, and does not sleep.")
        await self.tap(milo, "Keep the statement")
        self.table.script(7, 8, 4, 3, 2, 5, 2)
        await self.choose(milo, "Storm Tracker d6 → d8")
        await self.tap(milo, "Decline")
        await self.tap(milo, "Continue")
        await self.tap(milo, "Finish")
        await self.frame(june, "June writes the story, and locks it in a drawer.")
        await self.fill_in(june, await self.tap(june, "Rewrite Justice"), "Saying it is not enough.")
        self.table.script(2, 4, 9, 5, 3)
        await self.choose(june, "Fast Talker d6 → d8")
        await self.tap(june, "Finish")

    async def frame(self, member, framing):
        await self.fill_in(member, await self.tap(member, "Tag Scene"), framing)


async def play():
    """Plays the episode, and gives what it left in the channel and what it cost."""
    with TemporaryDirectory() as folder:
        async with open_table(f"sqlite:///{folder}/episode.db") as table:
            episode = Episode(table)
            await episode.begin()
            posted, asked = len(table.said()), len(table.backend.http_requests)
            await episode.play()
            return {
                "posts": [
                    {"text": each.text, "rows": each.stored.components} for each in table.said()[posted:]
                ],
                "requests": len(table.backend.http_requests) - asked,
                "interactions": sum(
                    each.path.endswith("/callback") for each in table.backend.http_requests[asked:]
                ),
                "members": dict(zip((each.id for each in (table.gm, *table.players)), NAMES, strict=True)),
            }
