"""Heart Points, as well as Wild Points or in their place."""

from tests.support.asking import CURSE, complicate, draw


async def test_hearts_wait_for_their_setting(table):
    await table.begin(leads=1)
    await table.ann.refused("heart spend", "turn them on", points=1)
    await table.gm.refused("heart give", "turn them on", points=1, lead="Mara Voss")
    await table.gm.refused("heart standing", "turn them on", heroic=False, lead="Mara Voss")
    assert "Heart" not in await table.ann.slash("sheet")
    assert (await table.gm.slash("campaign settings", heart_points="extra")).public and (
        await table.lead()
    ).purse.heart == 10


async def test_a_hero_uses_hearts_only_in_good_standing(table):
    await table.begin(leads=1)
    ann, gm = table.ann, table.gm
    await gm.slash("campaign settings", heart_points="extra")
    assert (await ann.slash("heart spend", points=2)).public and (await table.lead()).purse.heart == 8
    await ann.refused("wild spend", "+3 at most", points=2)
    assert (await gm.slash("heart give", points=1, lead="Mara Voss")).public and (
        await table.lead()
    ).purse.heart == 9
    asked = await complicate(ann, kind="heart")
    assert "1 Heart Point" in asked

    await ann.refused("heart standing", "Only a GM", heroic=False)
    assert "frozen" in await gm.slash("heart standing", heroic=False, lead="Mara Voss")
    assert "Fallen hero" in await ann.slash("sheet")
    await ann.refused("heart spend", "frozen", points=1)
    assert "heroic again" in await gm.slash("heart standing", heroic=True, lead="Mara Voss")
    assert (await gm.click(asked, "Approve")).public and (await table.lead()).purse.heart == 8


async def test_asking_for_wild_points_where_there_are_none_points_to_a_way_that_works(table):
    await table.begin(leads=2, heart_points="instead")
    await table.ann.refused("wild spend", "/heart spend", points=1)
    await table.gm.slash("wildpool open")
    await table.ann.refused("wildpool draw", "kind:heart", points=1, kind="wild")
    assert (await table.ann.slash("wildpool draw", points=1, kind="heart")).public


async def test_a_villain_has_one_more_success_and_no_hearts(table):
    await table.begin(leads=2, heart_points="instead")
    await table.ben.slash("lead edit", side="villain")
    await table.ben.refused("heart spend", "villain", points=1)
    assert "Quick Hands 3 (signature), +1 as a villain" in await table.ben.slash("sheet")
    acted = await table.ben.slash("action", trait="Quick Hands", tech="ours")
    assert "Quick Hands 3 (+1 as a villain), doubled" in acted and "8 Successes" in acted


async def test_hearts_instead_are_what_a_hero_pays_with(table):
    await table.begin(leads=1)
    await table.gm.slash("campaign settings", heart_points="instead")
    await table.ann.refused("wild spend", "Heart Points instead", points=1)
    await table.ann.refused("complication", "Heart Points instead", **CURSE, kind="wild")
    assert (await table.gm.click(await complicate(table.ann), "Approve")).public and (
        await table.lead()
    ).purse.heart == 9


async def test_the_pool_counts_hearts_apart_and_only_heroes_in_good_standing_share_them(table):
    await table.begin(leads=2)
    await table.gm.slash("campaign settings", heart_points="extra")
    await table.gm.slash("heart standing", heroic=False, lead="Theo Park")
    await table.gm.slash("wildpool open")
    status = await table.ann.slash("wildpool status")
    assert "holds 20 Wild Points and 10 Heart Points" in status

    await table.ben.refused("wildpool draw", "frozen", points=1, kind="heart")
    assert (await table.ben.react(await draw(table.ann, kind="heart"))).public and (
        await table.campaign()
    ).pool.heart == 8
    await table.gm.slash("wildpool close")
    assert [lead.purse.heart for lead in (await table.campaign()).leads] == [8, 10]


async def fall(table):
    """Mara falls. Returns her Heart Points and the pool's."""
    await table.gm.slash("heart standing", heroic=False, lead="Mara Voss")
    return (await table.lead()).purse.heart, (await table.campaign()).pool.heart


async def test_a_falling_hero_takes_back_no_more_than_they_put_in(table):
    await table.begin(leads=3)
    await table.gm.slash("campaign settings", heart_points="extra")
    await table.ann.slash("heart spend", points=2)
    await table.gm.slash("wildpool open")
    assert await fall(table) == (8, 20)
    await table.gm.slash("heart standing", heroic=True, lead="Mara Voss")
    await table.gm.slash("heart give", points=1, lead="Mara Voss")
    assert await fall(table) == (9, 20)
    await table.gm.slash("heart standing", heroic=True, lead="Mara Voss")
    await table.gm.slash("heart give", points=-9, lead="Theo Park")
    assert await fall(table) == (7, 13)


async def test_a_menu_of_points_is_outdated_once_the_pool_opens_or_closes(table):
    await table.begin(leads=2)
    ann, gm = table.ann, table.gm
    spending = await ann.move("Spend")
    await gm.slash("wildpool open")
    await table.refused(ann.select(spending, "3 Wild"), "outdated: the Wild Pool is open")
    drawing, form = await ann.move("Draw"), await ann.move("Draw", "2 Wild")
    await gm.slash("wildpool close")
    await table.refused(ann.select(drawing, "3 Wild"), "outdated: the Wild Pool is closed")
    await table.refused(ann.submit(form, "The jump"), "outdated")
    assert "Spend" in drawing.buttons
