"""The roll to advance, and the offer after a loss. Watchtower's two dice are scripted first."""

from tests.support.table import MARA

WIN, LOSE = (1, 1, 4, 4, 4), (4, 4, 2, 2, 2)


async def lose(table, trait="Genius", **options):
    table.script(*LOSE)
    return await table.ann.slash("stepup", trait=trait, **options)


async def test_the_worked_example_shows_both_pools_die_by_die_in_one_request(table):
    await table.begin(1)
    table.script(7, 8, 9, 8, 5, 3)
    result = await table.ann.slash("stepup", trait="heat vision")
    assert [sides for sides, _ in table.dice.rolled] == [8, 12, 10, 8, 8, 8]
    assert result.plain.splitlines() == [
        "Mara Voss tries to step up Heat Vision to d8.",
        "-# Growth d10: 9 · Growth d8: 8 · Angry d8: 5 · Starborn d8: 3",
        "-# Watchtower d8: 7 · Watchtower d12: 8",
        "Total 17 against 15: succeeds",
        "-# Heat Vision rises to d8, and the Growth Pool is now empty.",
        "-# Mara Voss cannot challenge any more Drives this episode.",
    ]
    assert result.public and len(result.requests) == 1 and not result.buttons
    await table.ann.refused("stepup", "already tried", trait="Genius")


async def test_an_attempt_says_when_there_are_no_growth_dice_and_warns_only_in_mid_episode(table):
    await table.begin(1)
    for die in (await table.lead()).growth:
        await table.ann.slash("growth remove", die=str(die))
    await table.gm.slash("episode end")
    table.script(4, 4, 2)
    result = await table.ann.slash("stepup", trait="Genius")
    assert "No Growth dice to roll · Angry d8: 2" in result and "challenge" not in result


async def test_each_result_takes_one_request(table):
    await table.begin(1)
    table.script(*LOSE)
    for command, options in [
        ("drive challenge", {"drive": "Love"}),
        ("growth remove", {"die": "d10"}),
        ("stress add", {"kind": "Afraid", "die": "d4"}),
        ("trait edit", {"trait": "Genius", "rating": "d6"}),
        ("drive leave", {"drive": "Love"}),
        ("sheet", {}),
        ("odds", {}),
        ("stepup", {"trait": "Genius"}),
        ("episode end", {}),
    ]:
        reply = await (table.gm if command == "episode end" else table.ann).slash(command, **options)
        assert reply.public and len(reply.requests) == 1, command


async def test_every_kind_of_trait_is_gained_and_stepped_up(table):
    await table.begin(0)
    await table.ann.slash("lead create", name="Mara Voss")
    for kind, second in [
        ("relationship", 6), ("distinction", 10), ("heritage", 10), ("ability", 12),
        ("gear", 8), ("extra", 6), ("location", 8),
    ]:  # fmt: skip
        pair = "2" if kind in ("extra", "location") else ""
        await table.ann.slash("growth add", die="d4")
        table.script(1, 1, 4, 1, 1, 4)
        gained = f"d4 Relationship with My {kind}" if kind == "relationship" else f"My {kind} {pair}d4"
        assert gained in await table.ann.slash("stepup", trait=f"My {kind}", new=kind)
        await table.ann.slash("stepup", trait=f"My {kind}")
        assert (await table.lead()).trait(f"My {kind}").rated == f"{pair}d6"
        assert [sides for sides, _ in table.dice.rolled[-6:]] == [4, second, 4, 6, second, 4]
        await table.gm.slash("episode start")


async def test_a_new_ability_rolls_its_heritage_and_keeps_its_text(table):
    await table.begin(1)
    table.script(*WIN, 8)
    result = await table.gm.slash(
        "stepup", trait="Flight", new="ability", heritage="starborn", text="Low", lead="Mara Voss"
    )
    assert "Starborn d8: 8" in result and "a new Ability: Flight d4 (Starborn), “Low”" in result


async def test_a_wrong_trait_rolls_nothing(table):
    await table.begin(2)
    await table.ann.refused("stepup", "Did you mean Genius", trait="Genious")
    await table.ann.refused("stepup", "cannot step up", trait="Love")
    await table.ann.refused("stepup", "cannot step up", trait="Stargazer")
    await table.ann.refused("stepup", "already has Genius", trait="genius", new="gear")
    await table.ben.refused("stepup", "not your Lead", trait="Genius", lead="Mara Voss")
    await table.ann.refused("stepback", "no failed attempt", decline=True)
    await table.ann.slash("drive challenge", drive="Love")
    await table.ann.refused("stepup", "must first rewrite or keep", trait="Genius")
    assert not table.dice.rolled


async def test_a_tie_is_paid_for_by_menu_once_by_its_owner_after_a_restart(table):
    await table.begin(2)
    table.script(4, 4, 4, 4, 1)
    offer = await table.ann.slash("stepup", trait="Genius")
    assert "8 against 8: a tie" in offer and "can still have Genius d10" in offer
    menu, decline = offer.menu(), offer.button("Decline")
    assert "Theo d8 → d6" in menu.options and not any(
        "Love" in each or "Watch" in each for each in menu.options
    )
    await table.restart()
    await table.refused(table.ben.select(menu, "Theo"), "not your Lead")
    await table.refused(table.ben.click(decline), "not your Lead")
    paid = await table.ann.select(menu, "Theo")
    assert paid.public and "Theo back to d6" in paid and "gets Genius d10" in paid
    assert len(paid.requests) == 1 and not offer.menus and not offer.buttons
    await table.refused(table.ann.select(menu, "Starborn"), "no longer open")
    await table.refused(table.ann.click(decline), "no longer open")


async def test_an_old_offers_button_does_not_answer_the_next_offer(table):
    await table.begin(1)
    decline = (await lose(table)).button("Decline")
    await table.ann.refused("stepup", "First use /stepback", trait="Rope", new="gear")
    assert "leaves Genius at d8" in await table.ann.click(decline)
    offer = await lose(table, "Rope", new="gear")
    await table.refused(table.ann.click(decline), "no longer open")
    await table.ann.refused("stepback", "it is a Value", trait="Love")
    await table.ann.refused("stepback", "Either", trait="Genius", decline=True)
    stale = offer.button("Decline")
    paid = await table.ann.slash("stepback", trait="genius")
    assert "Genius back to d6" in offer and "gets Rope d4" in offer and paid.private
    assert not offer.buttons and "can still" not in offer and "steps Genius back" in offer
    await table.refused(table.ann.click(stale), "no longer open")


async def test_two_answers_at_once_pay_once(table):
    await table.begin(1)
    menu = (await lose(table)).menu()
    replies = await table.together(table.ann.select(menu, "Theo"), table.gm.select(menu, "Starborn"))
    assert sorted(reply.private for reply in replies) == [False, True]
    mara = await table.lead()
    assert mara.trait("Genius").rating == 10
    assert sorted(mara.trait(name).rating for name in ("Theo", "Starborn")) == [6, 8]


async def test_a_menu_never_takes_another_rating_than_it_shows(table):
    await table.begin(1)
    offer = await lose(table)
    stale = offer.menu()
    await table.ann.slash("trait edit", trait="Theo", rating="d12")
    assert "Theo d12 → d10" in offer.menu().options
    await table.refused(table.ann.select(stale, "Theo d8 → d6"), "/stepback")
    assert "leaves Genius at d8" in await table.gm.slash("stepback", decline=True, lead="Mara Voss")


async def test_an_offer_pages_through_more_than_25_traits(table):
    await table.begin(0)
    gear = "".join(f"Gadget {number:02} d6\n" for number in range(30))
    await table.import_sheet(table.ann, MARA.replace("Gear\n", f"Gear\n{gear}"))
    offer = await lose(table)
    told = offer.text
    await table.ann.select(offer, "More…")
    assert offer.text == told and offer.buttons == ["Decline"]
    assert "steps Gadget 29 back to d4" in await table.ann.select(offer, "Gadget 29")


async def test_an_offer_that_nothing_can_pay_for_can_only_be_declined(table):
    await table.begin(0)
    await table.ann.slash("lead create", name="Mara Voss")
    await table.ann.slash("growth add", die="d4")
    table.script(4, 8, 2)
    offer = await table.ann.slash("stepup", trait="Rope", new="gear")
    assert "fails" in offer and "No Trait can be" in offer and not offer.menus
    assert "goes without Rope" in await table.ann.click(offer, "Decline")
