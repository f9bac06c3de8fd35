"""/roll: what is typed, what is thrown, and what the channel reads."""

import csv
import re
from pathlib import Path

from engine.core.dice import Die
from tests.support.table import MARA

NOTATION = Path(__file__).parents[2] / "cases" / "dice-notation.tsv"
REASONS = {
    "the five die sizes": "d4, d6, d8, d10 and d12",
    "the limit": "limit is 100",
    "names /dice": "/dice",
}
REASONS["not dice, with or without a Lead"] = "not dice"


def notation_rows():
    lines = [line for line in NOTATION.read_text(encoding="utf-8").splitlines() if not line.startswith("#")]
    return [(row["input"], row["dice"]) for row in csv.DictReader(lines, delimiter="\t")]


async def test_every_row_of_the_notation_cases_throws_its_dice_or_is_refused(table):
    await table.begin(leads=1)
    rows = notation_rows()
    assert len(rows) == 36
    # The rows whose answer is more than a list of dice are in engine/test_notation.py.
    for typed, meant in (row for row in rows if not re.match("[0-9 ]+,|handed", row[1])):
        table.dice.rolled.clear()
        if reason := meant.partition("refused: ")[2]:
            reply = await table.ann.refused("roll", dice=typed)
            assert REASONS.get(reason, reason).casefold() in reply.plain.casefold(), typed
            assert not table.dice.rolled
            continue
        sizes, _, against = meant.rstrip(")").partition(" (")
        reply = await table.ann.slash("roll", dice=typed)
        assert [sides for sides, _ in table.dice.rolled] == [int(each) for each in sizes.split()], typed
        total = sum(sorted(face for _, face in table.dice.rolled if face > 1)[-2:])
        assert reply.public and f"Total {total} {against}".strip() in reply, typed
    assert "Deputy Ruiz d6 ×2" in await table.ann.slash("roll", dice="love, ruiz")
    assert "rolls: for the crew" in await table.ann.slash("roll", dice="love, theo ! for the crew")
    table.script(9)
    assert "Total 14" in await table.ann.slash("roll", dice="1d20+5")


async def test_a_roll_shows_each_face_and_its_working_each_statement_what_counted_and_the_ones(table):
    await table.begin(leads=1)
    table.script(9, 1, 5, 3)
    reply = await table.ann.slash("roll", dice="love, theo, genius, d6", label="Catch the truck")
    assert reply.plain.splitlines()[1:] == ["Total 14", "-# Love d10: 9 · Theo d8: 1 · Genius d8: 5 · d6: 3"]
    working = await table.outsider.click(reply, "Breakdown")
    assert working.private and working.plain.splitlines() == [
        "Mara Voss rolls: Catch the truck",
        "Total 14",
        "- Love d10: 9 · *I keep the people I choose.*",
        "- Theo d8: 1 · *Theo would never lie to me.*",
        "- Genius d8: 5",
        "- d6: 3",
        "That is 9 + 5.",
        "Theo d8 rolled a 1, which never counts.",
    ]
    table.script(1, 1)
    assert "Total 0" in await table.ann.slash("roll", dice="2d6")


async def test_a_challenge_names_its_drive_triples_it_feeds_growth_and_steps_it_back(table):
    await table.begin(leads=1)
    table.script(9, 4, 7, 2)
    reply = await table.ann.slash("roll", dice="love, genius", challenge="LOVE")
    assert (
        "Mara Voss challenges Love: *I keep the people I choose.*" in reply
        and "Love d10 ×3: 9, 4, 7" in reply
    )
    assert "Love drops to d8" in reply and "Growth Pool gains a d10" in reply and "Total 16" in reply
    assert "Glory d4 ×3" in await table.ann.slash("roll", dice="genius", challenge="glory")
    await table.ann.refused("roll", "Shutdown", dice="glory, genius")
    await table.ann.refused("roll", "Genius", dice="love", challenge="Genius")
    await table.ann.refused("roll", "d7", dice="love, d7", challenge="Love")
    await table.ann.refused("roll", "vs", dice="love", challenge="Love", vs="plenty")
    assert (await table.lead()).growth == (Die.D10, Die.D10, Die.D8, Die.D4)


async def test_autocomplete_finishes_the_last_name_and_offers_only_what_can_be_rolled(table):
    await table.begin(leads=2)
    ann = table.ann
    assert list(await ann.autocomplete("roll", "dice", "love, theo, gen")) == ["love, theo, Genius"]
    await ann.slash("drive challenge", drive="Glory")
    offered = await ann.autocomplete("roll", "dice", "love, ")
    assert "love, Heat Vision" in offered
    assert not {"love, Love", "love, Glory", "love, Stargazer"} & set(offered)
    assert await ann.autocomplete("roll", "dice", "d6, " * 25 + "gen") == {}
    assert await ann.autocomplete("roll", "challenge", "o'n") == {"Dr. O'Neil d6": "Dr. O'Neil"}
    assert "Glory" not in (await ann.autocomplete("roll", "challenge")).values()
    assert list(await ann.autocomplete("roll", "vs", "t")) == ["trouble"]
    assert list(await ann.autocomplete("roll", "vs", "12")) == ["12"]
    assert list(await ann.autocomplete("roll", "lead")) == ["Mara Voss"]
    assert list(await table.gm.autocomplete("roll", "dice", "ath", lead="Theo Park")) == ["Athletic"]


async def test_plain_dice_need_no_campaign_and_store_nothing(table):
    before = await table.rows()
    table.script(7, 4, 6)
    reply = await table.outsider.slash("roll", dice="d8, Rope d6, d10", vs="12", label="Climb")
    assert reply.public and "Rope d6: 4" in reply and "Total 13 against 12: succeeds" in reply
    assert not reply.buttons and not reply.pings and await table.rows() == before
    for more in (
        {"challenge": "Love"},
        {"secret": True},
        {"bonus": True},
        {"vs": "trouble"},
        {"lead": "Mara"},
    ):
        await table.ann.refused("roll", "/campaign start", dice="d8", **more)
    await table.ann.refused("roll", "/campaign start", dice="love, theo")
    assert await table.ann.autocomplete("roll", "dice", "lo") == {}


async def test_plain_dice_need_no_lead_and_work_in_either_game(table):
    await table.begin(leads=1)
    assert f"{table.outsider.mention} rolls." in await table.outsider.slash("roll", dice="2d8")
    await table.outsider.refused("roll", "/lead create", dice="love")
    await table.outsider.refused("roll", "not your Lead", dice="love", lead="Mara Voss")
    await table.gm.slash("campaign settings", game="signature")
    reply = await table.ann.slash("roll", dice="3d8")
    assert "Total" in reply and reply.buttons == []
    await table.ann.refused("roll", "game", dice="love")


async def test_a_test_against_a_number_must_exceed_it(table):
    await table.begin(leads=1)
    for number, verdict in ((9, "succeeds"), (10, "a tie, which fails"), (11, "fails")):
        table.script(6, 4)
        reply = await table.ann.slash("roll", dice="love, theo", vs=str(number))
        assert f"Total 10 against {number}: {verdict}" in reply
    await table.ann.refused("roll", "Give just one", dice="love vs 8", vs="9")


async def test_a_resource_rolls_two_dice_then_one_then_is_spent_until_the_next_episode(table):
    await table.begin(leads=1)
    table.script(6, 4, 2, 5)
    first = await table.ann.slash("roll", dice="love, theo, deputy ruiz")
    assert "Total 15" in first
    assert "Deputy Ruiz d6 ×2: 2, 5 (Resource)" in first and "has one use of Deputy Ruiz left" in first
    table.script(6, 3)
    second = await table.ann.slash("roll", dice="love, deputy ruiz")
    assert "Total 9" in second and "no uses of Deputy Ruiz left" in second
    await table.ann.refused("roll", "used twice this episode", dice="love, deputy ruiz")
    await table.gm.slash("episode start")
    assert "Deputy Ruiz d6 ×2" in await table.ann.slash("roll", dice="deputy ruiz")


async def test_a_held_bonus_is_added_only_when_asked_for_and_once(table):
    await table.begin(leads=1)
    await table.ann.slash("wild spend", points=2)
    table.script(6, 4, 6, 4)
    assert "Total 10" in await table.ann.slash("roll", dice="love, theo")
    reply = await table.ann.slash("roll", dice="love, theo", bonus=True)
    assert "Bonus: +2" in reply and "Total 12" in reply and not (await table.lead()).bonus
    await table.ann.refused("roll", "holds no bonus", dice="love, theo", bonus=True)


async def test_only_a_gm_rolls_a_feature_and_its_ones_are_not_for_sale(table):
    await table.begin(leads=1)
    await table.gm.slash("lead create", name="Sheriff Cole", feature=True)
    await table.gm.slash("trait add", kind="distinction", name="Mean", rating="d8", lead="Sheriff Cole")
    table.script(1, 7)
    reply = await table.gm.slash("roll", dice="power, mean", lead="Sheriff Cole")
    assert "Sheriff Cole rolls." in reply and "Total 7" in reply and reply.buttons == ["Breakdown", "More…"]
    await table.ann.refused("roll", "not your Lead", dice="power, mean", lead="Sheriff Cole")


async def test_a_secret_roll_stays_out_of_the_record_until_it_is_revealed_unchanged(table):
    await table.begin(leads=2)
    table.script(9, 5, 3)
    stub, aside = (await table.ann.slash("roll", dice="love, theo, d6", label="Lie", secret=True)).messages
    assert stub.public and stub.plain == "Mara Voss rolls in secret." and stub.buttons == ["Reveal", "Peek"]
    assert aside.private and "Total 14" in aside and not aside.buttons
    history = await table.gm.slash("history")
    assert "in secret" in history and "Total" not in history and "Lie" not in history
    assert "Nobody has rolled" in await table.gm.slash("dicestats")

    await table.restart()
    reveal = stub.button("Reveal")
    await table.refused(table.ben.click(reveal), "Only whoever rolled, or a GM")
    shown = await table.ann.click(reveal)
    assert shown.public and shown.message == stub and "Total 14" in shown and len(shown.requests) == 1
    assert "Spend a Plot Point: +3" in shown.buttons and "Reveal" not in shown.buttons
    await table.refused(table.gm.click(reveal), "revealed already")
    assert "Total 14" in await table.gm.slash("history")
    assert "d10: 1 roll" in await table.gm.slash("dicestats")


async def test_typed_words_ping_nobody_and_break_no_layout(table):
    await table.begin(leads=2)
    statement = f"*{table.ben.mention}* ||is|| @everyone\\"
    await table.ann.slash("trait add", kind="relationship", name="__Ben__", rating="d6", text=statement)
    reply = await table.ann.slash("roll", dice="__Ben__", challenge="__Ben__", label="# @here `x`")
    assert not reply.pings and table.ben.mention not in reply.text.replace("\\<", "")
    assert not any(mark in reply.text for mark in ("__", "||", "@everyone", "@here", " `"))


async def test_a_hundred_dice_fit_in_one_message(table):
    await table.begin(leads=1)
    table.script(*[12] * 100)
    reply = await table.ann.slash("roll", dice="100d12", vs="trouble")
    assert len(reply.messages) == 1 and not reply.attachments and ", ".join(["12"] * 100) in reply
    mixed = await table.ann.slash("roll", dice="d4 d6 d8 d10 d12 " * 20)
    assert len(mixed.messages) == 1 and mixed.text.count("×20") == 5
    await table.ann.refused("roll", "limit is 100", dice="100d12 d4")
    await table.ann.refused("roll", "limit is 100", dice="98d12, love", challenge="Love")


async def test_a_roll_too_long_for_a_message_keeps_its_total_in_sight_and_shows_every_die(table):
    await table.gm.slash("campaign start", name="Harvest Moon")
    friends = [f"Friend {chr(65 + at // 26)}x{chr(97 + at % 26)}" for at in range(100)]
    more = "".join(f"{friend} d6: {'So much to say. ' * 20}\n" for friend in friends)
    await table.import_sheet(table.ann, MARA.replace("Theo d8", more + "Theo d8"))
    await table.ben.slash("lead create", name="Theo Park")
    table.script(*[1] * 98, 5, 6)
    reply = await table.ann.slash("roll", dice=", ".join(friends))
    assert "Total 11" in reply.message and all(f"{friend} d6: " in reply for friend in friends)
    contest = await table.ann.slash("contest", opponent="Theo Park", dice=", ".join(friends))
    assert contest.pings == {table.ben} and "Total" in contest.message and "must beat" in contest.message
