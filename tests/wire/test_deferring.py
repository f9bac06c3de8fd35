"""Replies that have to wait for the database, or for a slow line."""


async def test_a_deferral_that_arrived_despite_an_error_still_gets_its_result(standin, bot, group):
    with bot.writes_held():
        fault = standin.fail("POST", "/interactions/*/callback", 500, times=2, applied=True)
        gift = group.gift().send()
        await standin.until(lambda: fault.hits == 2)
    assert "now has 4" in (await gift.answer()).text


async def test_a_repeat_that_has_to_wait_leaves_the_first_answer_alone(standin, bot, group):
    gift = await group.gift().send().answer()
    await group.gift().send().answer()
    announcement = gift.text
    with bot.writes_held():
        gift.send()
        await bot.logs("Could not defer")
    await standin.until(lambda: "already been done" in gift.text)
    assert [message.content for message in gift.messages if not message.is_ephemeral] == [announcement]


async def test_a_long_queue_is_deferred_and_each_command_applied_once(standin, bot, group):
    with bot.writes_held():
        gifts = [group.gift().send() for _ in range(120)]
        await standin.until(lambda: all(gift.acknowledged for gift in gifts))
    for gift in gifts:
        await gift.answer()
    balances = [int(gift.text.rpartition("now has ")[2].removesuffix(".")) for gift in gifts]
    assert sorted(balances) == list(range(4, 124))
    assert bot.plot_points() == 132


async def test_a_file_that_takes_over_three_seconds_to_upload_arrives(standin, group):
    for _ in range(4):
        await group.do(group.gm, "say", text="word " * 800)
    standin.bits_per_second = 8 * 5000
    export = await group.command(group.gm, "campaign export").send(timed=True).answer()
    [message] = export.messages
    assert message.is_ephemeral and message.attachments[0]["size"] > 3 * 5000
    assert export.acknowledged < 3 < export.answered
