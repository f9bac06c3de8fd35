"""A table that plays one game sees nothing of the other."""

import re

import pytest

from tests.support.asking import CURSE, complicate

WORDS = {
    "signature": "Wild|Heart|Signature|Stargazer|Quick Hands|Luck|Complication|bonus|hero|villain",
    "smallville": "Growth|Stress|Plot|Trouble|Tag Scene|Value|Drive|Genius|Angry|Love|attempt|\\bd\\d",
}
COMMANDS = {
    "signature": {
        "wild spend": {"points": 1},
        "wild give": {"points": 1},
        "wild used": {},
        "heart spend": {"points": 1},
        "heart give": {"points": 1},
        "heart standing": {"heroic": True},
        "wildpool open": {},
        "wildpool close": {},
        "wildpool status": {},
        "wildpool draw": {"points": 1},
        "wildpool vote": {"request": "1", "agree": True},
        "complication": CURSE,
        "luck": {"difficulty": 0},
        "action": {"trait": "3"},
        "trait add": {"kind": "signature", "name": "Fast", "rating": "2"},
    },
    "smallville": {
        "drive challenge": {"drive": "Love"},
        "drive rewrite": {"drive": "Love", "statement": "New."},
        "drive leave": {"drive": "Love"},
        "stress add": {"kind": "Angry", "die": "d6"},
        "stress set": {"kind": "Angry", "die": "d6"},
        "stress relieve": {"kind": "Angry"},
        "growth add": {"die": "d6"},
        "growth remove": {"die": "d8"},
        "tagscene": {},
        "stepup": {"trait": "Genius"},
        "stepback": {"decline": True},
        "odds": {},
        "effect": {"ability": "Heat Vision", "name": "Glow"},
        "plot give": {"points": 1},
        "plot spend": {"points": 1},
        "trouble add": {"die": "d6"},
        "trouble remove": {"die": "d6"},
        "trouble roll": {},
        "contest": {"opponent": "Theo Park", "dice": "d6, d6"},
        "trait add": {"kind": "distinction", "name": "Fast", "rating": "d6"},
    },
}
each_game = pytest.mark.parametrize(
    ("game", "other"), [("smallville", "signature"), ("signature", "smallville")]
)


@each_game
async def test_sheets_boards_and_episodes_leave_out_the_other_game(table, game, other):
    await table.begin(leads=1, heart_points="extra")
    ann, gm = table.ann, table.gm
    await ann.click(await ann.slash("wild spend", points=1), "Mark used")
    await ann.slash("plot spend", points=1)
    board = await gm.slash("table", pin=True)
    await gm.slash("campaign settings", game=game)
    await table.wait(minutes=1)

    sheet = await ann.slash("sheet")
    shown = [
        sheet,
        await ann.slash("table"),
        await gm.slash("lead create", name="Pete Ross", player=table.ben),
        await gm.slash("episode end"),
        await ann.slash("episode recap"),
        await gm.slash("episode start"),
    ]
    assert all(reply.public for reply in shown) and re.search(WORDS[game], sheet.text)
    assert not [
        each for reply in (*shown, board) for each in re.findall(f".*(?:{WORDS[other]}).*", reply.text)
    ]

    await gm.slash("campaign settings", game="both")
    sheet = await ann.slash("sheet")
    assert "Genius d8" in sheet and "Stargazer 4" in sheet


@each_game
async def test_the_other_games_commands_point_to_the_setting(table, game, other):
    await table.begin(leads=2, game=game)
    await table.gm.slash("lead use", lead="Mara Voss")
    before = await table.rows()
    replies = {name: await table.gm.slash(name, **options) for name, options in COMMANDS[other].items()}
    assert not {
        name: reply for name, reply in replies.items() if not (reply.private and "switch games" in reply)
    }
    assert await table.rows() == before


async def test_a_game_is_not_dropped_while_something_of_it_waits(table):
    await table.begin(leads=1)
    await complicate(table.ann)
    await table.gm.refused("campaign settings", "/pending", game="smallville")


async def test_a_game_dropped_in_mid_episode_leaves_no_trace(table):
    await table.begin(leads=1)
    await table.ann.slash("wild spend", points=1)
    await table.ann.slash("drive challenge", drive="Love")
    asked = await table.ann.slash(
        "complication", trait="Plasma Rifle", becomes="Wanted", problems="Police", opportunities="Fame"
    )
    await table.gm.click(asked, "Approve")
    await table.gm.slash("wildpool open")
    await table.gm.refused("campaign settings", "/wildpool close", game="smallville")
    await table.gm.slash("wildpool close")
    await table.gm.slash("campaign settings", game="smallville")
    recap = await table.ann.slash("episode recap")
    assert "challenges Love" in recap and "Wanted" not in recap
    assert "bonus" not in await table.gm.slash("episode start", force=True)
