"""Random play, in which every change to a visible sheet must be in what the channel was told.

The sheets are compared here, without the bot's own list of differences. A change counts as told if the text
that the step added names its owner and gives what the sheet says now.
"""

import os
from collections import Counter
from dataclasses import replace

import pytest

from bot.announcing.differences import list_differences
from engine.signature.points import HeartPoints
from tests.conversations.visibility.test_random_leaks import OFTEN, Game

GAMES, STEPS = int(os.environ.get("TOLD_GAMES", "2")), int(os.environ.get("TOLD_STEPS", "150"))
CHANGING = [
    *(
        "stress add",
        "stress relieve",
        "drive challenge",
        "drive rewrite",
        "drive leave",
        "stepup",
        "tagscene",
    ),
    *("plot spend", "plot pay", "plot give", "wild spend", "wild give", "action", "detail", "effect"),
    *("wildpool open", "wildpool close", "wildpool draw", "complication", "scene", "episode start"),
]


def list_changes(was, now):
    """Each change to a sheet, as the ways to tell it. A way is some words that must all appear."""
    for trait in now.traits:
        old = was.trait_with_id(trait.id)
        if old is None or (old.name, old.rating) != (trait.name, trait.rating):
            rated = trait.rated if old is None or old.rating != trait.rating else ""
            yield [(trait.name, rated)]
        if old:
            yield from (
                [(text,)] for text in (trait.text, *trait.effects) if text not in (old.text, *old.effects)
            )
            if old.uses != trait.uses or old.out_of_action != trait.out_of_action:
                yield [(trait.name, word) for word in ("left", "back", "spent", "shut down")]
    yield from ([(each.name, "loses")] for each in was.traits if not now.trait_with_id(each.id))
    yield from ([(each.name, str(each.die))] for each in now.stress if each not in was.stress)
    for gone in (each for each in was.stress if not now.stress_of(each.name)):
        yield [(f"no longer {gone.name}",), (gone.name, "relieved")]
    for die in (Counter(was.growth) - Counter(now.growth)) + (Counter(now.growth) - Counter(was.growth)):
        yield [("growth", str(die)), ("growth pool is now empty",)]
    for name, old, new in (
        ("plot point", was.plot, now.plot),
        ("wild point", was.purse.wild, now.purse.wild),
        ("heart point", was.purse.heart, now.purse.heart),
    ):
        if old != new:
            left = f"has {new or 'none'} left"
            yield [(f"{new or 'out of'} {name}",), (name, left), (name, f"now has {new}.")]
    if was.bonus != now.bonus:
        yield [(f"+{now.bonus} bonus",)] if now.bonus else [("bonus",)]
    if was.aid != now.aid:
        yield [("aid",), ("on the next roll",), ("rerolling",)]
    held = ({each.name for each in (*lead.details, *lead.gained)} for lead in (was, now))
    yield from ([(name,)] for name in set.symmetric_difference(*held))


class OpenGame(Game):
    """The leak test's random play, in the open and with nothing secret."""

    async def begin(self):
        table = self.table
        await table.begin(leads=3, **self.random.choice([{}, {"plot_rules": "book"}]))
        await table.ben.slash("note add", trait="Athletic", text="d4: Spend a Plot Point to Reroll a die.")
        self.insiders, self.backstage = list(table.members.values()), await table.new_channel()

    async def step(self):
        member = self.random.choice([self.table.gm, *self.table.players[:3]])
        if self.random.random() < 0.5:
            await self.tap(member)
            return
        name = self.random.choice(self.random.choice([OFTEN, CHANGING]))
        options = {}
        for option in self.commands[name].parameters:
            wanted = option.required or option.name == "dice" or self.random.random() < 0.2
            if wanted and option.name not in ("secret", "blind"):
                options[option.display_name] = await self.value(member, name, option, options)
        await self.slash(member, name, **options)

    def read_channel(self):
        return {each.id: each.plain for each in self.table.said()}

    def find_news(self, before):
        """The lines that are new in the channel, and the whole of the messages that hold them."""
        changed = {at: text for at, text in self.read_channel().items() if before.get(at) != text}
        new = (
            line
            for at, text in changed.items()
            for line in text.split("\n")
            if line not in before.get(at, "")
        )
        return "\n".join(new).casefold(), "\n".join(changed.values())


@pytest.mark.parametrize("seed", range(GAMES))
async def test_every_change_to_a_visible_sheet_is_announced(table, seed):
    game, checked = OpenGame(table, seed), 0
    await game.begin()
    for _ in range(STEPS):
        before, channel = await table.campaign(), game.read_channel()
        await game.step()
        after, (news, messages) = await table.campaign(), game.find_news(channel)
        for was, now in zip(before.leads, after.leads, strict=True):
            pooled = after.pool_open and not before.pool_open and "every lead's points" in news
            for ways in list_changes(replace(was, purse=now.purse) if pooled else was, now):
                checked += 1
                told = any(all(word.casefold() in news for word in way) for way in ways)
                assert told and now.name in messages, f"{game.log[-1]}: {now.name}, {ways} in {messages!r}"
    assert checked >= STEPS // 10


async def test_renaming_a_helper_is_announced_as_that_and_not_as_new_aid(table):
    await table.begin(leads=2)
    await table.ben.slash("aid", target="Mara", dice="duty")
    renamed = await table.ben.slash("lead edit", lead="Theo Park", name="Teddy")
    assert renamed.plain.startswith("Theo Park is now called Teddy.") and "next roll" not in renamed


async def test_using_an_extra_gained_for_the_scene_is_not_announced_as_losing_it(table):
    await table.begin(leads=1)
    await table.ann.slash("note add", trait="Genius", text="d4: Spend a Plot Point to Gain a d6 Extra.")
    await table.confirm_triggers()
    assert "can use Sal 2d6 for this scene" in await table.ann.slash("use", what="Genius d4", choice="Sal")
    roll = await table.ann.slash("roll", dice="love, sal")
    assert "one use of Sal left" in roll and "no longer" not in roll


async def test_a_new_rule_for_heart_points_does_not_excuse_a_loss_of_plot_points(table):
    await table.begin(leads=1)
    before = await table.campaign()
    settings = replace(before.settings, heart_points=HeartPoints.INSTEAD)
    after = replace(before, settings=settings, leads=(replace(before.leads[0], plot=0),))
    assert "- Mara Voss goes from 3 Plot Points to none" in list_differences(before, after)
