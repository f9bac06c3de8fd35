"""An action against another character: the defence, the wound, and the Complication that it may become."""

import pytest

from tests.conversations.scenes.test_asides import make_room

RIFLE = {"trait": "Plasma Rifle", "opponent": "Theo"}


@pytest.fixture
async def duel(table):
    await table.begin(leads=2)
    return table


async def defend(member, acted, trait="Quick Hands", bonus="No bonus"):
    return await member.select(await member.select(await member.click(acted, "Defend"), trait), bonus)


async def wound(member, acted, name="Burn"):
    return await member.submit(await member.click(acted, "Wound"), name)


async def test_an_action_waits_for_the_defender_who_picks_the_trait_and_may_spend(duel):
    ann, ben = duel.ann, duel.ben
    acted = await ann.click(await ann.move("Action", "Stargazer", "Theo Park"), "Take the action")
    shown = duel.said()[-1]
    assert acted.pings == {ben} and "4 Successes" in shown and "wins" not in shown
    assert "Mara Voss's action against Theo Park" in await ann.slash("pending")
    await duel.refused(ann.click(shown, "Defend"), "not your Lead")
    await duel.refused(ben.click(shown, "Call off"), "Only a GM")
    await duel.restart()

    stale = shown.button("Defend")
    answered = await defend(ben, await ben.slash("play"), bonus="Spend 3 Wild Points")
    assert "Theo Park wins by 2, with 6 Successes against 4" in shown
    assert "Quick Hands 3, with a +3 bonus" in shown
    assert shown.buttons == ["Wound"] and answered.pings == {ann}
    theo = await duel.lead("Theo Park")
    assert (theo.purse.wild, theo.bonus) == (7, 0) and not (await duel.campaign()).waiting
    await duel.refused(ben.click(stale), "already answered")
    await duel.refused(ann.click(shown, "Wound"), "Theo Park's player or a GM")
    assert (await wound(ben, shown, "Black Eye")).pings == {ann}
    assert (await duel.lead()).trait("Black Eye").rating == 2


async def test_a_wound_is_a_trait_at_the_net_that_can_be_turned_or_healed(duel):
    ann, ben = duel.ann, duel.ben
    acted = await ann.slash("action", **RIFLE, tech="ours")
    assert (await defend(duel.gm, acted)).pings == {ann} and "Mara Voss wins by 3" in acted
    again = acted.button("Wound")
    await duel.refused(wound(ann, acted, "Quick Hands"), "already has Quick Hands.")
    dealt = await wound(ann, acted, "Werewolf Bite: 3")
    assert "Theo Park is wounded by Mara Voss: Werewolf Bite 3." in dealt and dealt.pings == {ben}
    assert not acted.buttons
    await duel.refused(ann.click(again), "already")
    await duel.refused(ann.click(dealt, "Complication"), "not your Lead")

    asked = await ben.submit(await ben.click(dealt, "Complication"), "Werewolf", "The moon", "Claws")
    await duel.gm.click(asked, "Approve")
    await duel.refused(ben.click(dealt, "Complication"), "a Complication already")
    recap = await ann.slash("episode recap")
    assert "Mara Voss uses Plasma Rifle against Theo Park's Quick Hands, and wins by 3." in recap
    assert (
        "Theo Park is wounded: Werewolf Bite 3." in recap
        and "Werewolf Bite becomes a Complication: Werewolf" in recap
    )

    editor = await ben.select(await ben.click(dealt, "Edit"), "Werewolf 3")
    await ben.click(await ben.click(editor, "Remove"), "Confirm")
    assert not (await duel.lead("Theo Park")).find("Werewolf")


async def test_a_gm_attacks_with_a_number_and_an_open_pool_lets_nobody_spend_alone(duel):
    await duel.gm.slash("wildpool open")
    acted = await duel.gm.slash("action", trait="5", opponent="Theo")
    asked = await duel.ben.click(acted, "Defend")
    assert "tap Draw in /play" in asked
    await duel.ben.select(asked, "Quick Hands")
    assert "The opposition wins by 2" in acted
    await duel.refused(duel.ann.click(acted, "Wound"), "Only a GM")
    assert "Theo Park is wounded: Burn 2." in await wound(duel.gm, acted)


async def test_a_tie_wounds_nobody_and_the_better_technology_may_be_the_defenders(duel):
    acted = await duel.ann.slash("action", **RIFLE, tech="theirs", modifier=3)
    await defend(duel.ben, acted)
    assert "A tie, with 6 Successes each" in acted and not acted.buttons


@pytest.mark.parametrize(("points", "verdict", "left"), [(1, "Mara Voss wins by 2", 2), (3, "A tie", None)])
async def test_a_named_trait_pings_the_defender_whose_bonus_changes_even_the_wound(
    duel, points, verdict, left
):
    ann, ben = duel.ann, duel.ben
    await ben.slash("wild spend", points=points)
    acted = await ann.slash("action", **RIFLE, opposing_trait="Quick Hands", tech="ours")
    assert acted.pings == {ben} and "Mara Voss wins by 3" in acted and not (await duel.campaign()).waiting
    await wound(ann, acted)
    await ben.select(await ben.click(acted, "Add bonus"), "Use the held")
    theo = await duel.lead("Theo Park")
    assert verdict in acted and not theo.bonus and getattr(theo.find("Burn"), "rating", None) == left
    recap = await ann.slash("episode recap")
    assert "by 3" not in recap and "Burn 3" not in recap


async def test_undo_takes_back_the_wound_the_defence_and_the_action_in_turn(duel):
    ann, ben = duel.ann, duel.ben
    acted = await ann.slash("action", **RIFLE, tech="ours")
    await defend(ben, acted, bonus="Spend 1")
    await wound(ann, acted)
    await ann.undo()
    assert "Wound" in acted.buttons and not (await duel.lead("Theo Park")).find("Burn")
    await ben.undo()
    assert "Defend" in acted.buttons and (await duel.lead("Theo Park")).purse.wild == 10
    assert "Plasma Rifle" not in await ann.slash("episode recap")
    await ann.undo()
    assert not acted.buttons and not (await duel.campaign()).clashes
    await ann.slash("redo")
    assert (await duel.campaign()).waiting


async def test_silence_brings_a_reminder_and_calling_off_returns_the_bonus(duel):
    await duel.ann.slash("wild spend", points=2)
    acted = await duel.ann.slash("action", **RIFLE)
    await duel.gm.refused("campaign settings", "/pending", game="smallville")
    assert (await duel.wait(hours=25)).pings == {duel.ben}
    notice = await duel.wait(hours=49)
    assert notice.buttons == ["Call it off", "Defend for them"]
    await duel.gm.click(notice, "Call it off")
    assert "called off" in acted and not acted.buttons and (await duel.lead()).bonus == 2


async def test_a_new_scene_ends_the_chance_to_wound_and_a_new_episode_what_waits(duel):
    won = await duel.ann.slash("action", **RIFLE, opposing_trait="1")
    waiting, late = await duel.ann.slash("action", **RIFLE), won.button("Wound")
    await duel.gm.slash("scene")
    assert "over" in await duel.ann.click(late) and not won.buttons and "wins by 2" in won
    assert "Defend" in waiting.buttons
    await duel.gm.slash("episode start")
    assert "called off" in waiting and not (await duel.campaign()).waiting


async def test_a_waiting_action_survives_export_and_import(duel):
    await duel.ann.slash("action", **RIFLE, modifier=2, chance=0)
    [file] = (await duel.gm.slash("campaign export")).attachments.items()
    await duel.gm.click(await duel.gm.slash("campaign import", file=file), "Confirm")
    posted = (await duel.ben.slash("pending")).messages[-1]
    await defend(duel.ben, posted)
    assert "Mara Voss wins by 4" in posted


async def test_an_action_in_an_aside_stays_there_and_waits_for_nobody_outside(duel):
    ann, ben = duel.ann, duel.ben
    alone = await make_room(duel, "channel", ann)
    await ann.at(alone).refused("action", "cannot see this channel", **RIFLE)
    room = await make_room(duel, "private thread", ann, ben)
    acted = await ann.at(room).slash("action", **RIFLE)
    hand = await ben.slash("play")
    assert f"/{room.id}/{acted.message.id}" in hand.text and "Defend" not in " ".join(hand.buttons)
    assert "Mara" not in await duel.cal.slash("pending")
    listed = await duel.gm.slash("pending")
    await duel.gm.select(await duel.gm.click(listed, "Call off"), "")
    assert "called off" in acted


async def test_a_plain_number_does_not_reveal_the_hidden_feature_in_use(table):
    await table.begin(leads=1)
    gm = table.gm
    await gm.slash("lead create", name="Vorm", hidden=True)
    await gm.slash("lead use", lead="Vorm")
    await gm.refused("action", "would reveal Vorm", trait="2", opponent="Mara")
    named = await gm.slash("action", trait="2", opponent="Mara", lead="Vorm")
    assert named.public and "Vorm" in named
    assert (await gm.slash("action", trait="2", opponent="Mara")).public


async def test_a_hidden_feature_that_must_be_answered_shows_only_its_name_and_that_trait(duel):
    gm, ben = duel.gm, duel.ben
    await gm.slash("lead create", name="Grendel", traits="Claws 2, Lair 5", hidden=True)
    assert (await gm.slash("action", trait="Lair", against=1, lead="Grendel")).private
    await ben.refused("action", "no Lead or Feature", trait="Quick Hands", opponent="Grendel")
    await gm.slash("action", trait="Claws", opponent="Theo", lead="Grendel")
    acted = duel.said()[-1]
    assert (await defend(ben, acted)).pings == {gm} and "Theo Park wins by 1" in acted
    await duel.refused(ben.click(acted, "Wound"), "Only a GM")
    await wound(gm, acted, "Limp")
    await ben.slash("action", trait="Quick Hands", opponent="Grendel")
    await defend(gm, duel.said()[-1], "Claws", "Spend 2")
    for command in ("episode recap", "history", "table"):
        await ben.slash(command)
    assert "Grendel wins by 1" in " ".join(each.plain for each in duel.said())
    assert not [each for each in duel.said() if "Lair" in each]
    assert (await duel.lead("Grendel")).trait("Limp").rating == 1
