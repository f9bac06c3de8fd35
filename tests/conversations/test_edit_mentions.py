from tests.support.asking import draw, open_pool


async def test_an_edit_may_name_members_so_that_phones_can_show_them(table):
    await open_pool(table)
    ballot = await draw(table.ann)
    [edit] = [each.json for each in (await table.ben.react(ballot)).requests if each.method == "PATCH"]
    assert table.ben.mention in edit["content"] and edit["allowed_mentions"]["parse"] == ["users"]
