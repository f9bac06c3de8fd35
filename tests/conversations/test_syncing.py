async def test_commands_are_registered_again_when_who_may_use_them_or_where_has_changed(table):
    stale = {"default_member_permissions": "0", "contexts": [0, 1], "integration_types": [0, 1], "nsfw": True}
    for field, value in stale.items():
        next(iter(table.backend.commands[None].values()))[field] = value
        await table.restart()
        assert next(iter(table.backend.commands[None].values())).get(field) != value
