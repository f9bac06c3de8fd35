from datetime import UTC, datetime

from bot.announcing.formats import describe_setting, format_setting
from bot.features.campaign import views as say
from bot.storage.channel_links import DiscordPlace
from bot.storage.ledger import Ticket
from bot.storage.store import create_campaign
from engine.actions.access import Actor
from engine.actions.campaign import campaigns
from engine.core import limits


async def test_a_first_campaign_covers_the_server_and_says_what_to_do_next(table):
    await table.ann.refused("sheet", "/campaign start")
    await table.ann.refused("campaign start", name="   ")
    await table.ann.refused("campaign start", "80", name="x" * 81)
    begun = await table.ann.slash("campaign start", name="Harvest Moon", game="signature")
    assert begun.public and "every channel" in begun and "/lead create" in begun and "Play" in begun.buttons
    side = await table.new_channel()
    await table.ben.at(side).slash("lead create", name="Kit")
    campaign = await table.campaign()
    assert campaign.gms == (table.ann.id,) and campaign.settings.game == "signature" and campaign.lead("Kit")
    await table.ben.at(await table.new_server()).refused("sheet", "no campaign")


async def test_two_starts_at_once_make_one_campaign(table):
    await table.together(
        table.ann.slash("campaign start", name="One"), table.ben.slash("campaign start", name="Two")
    )
    assert len((await table.rows())["campaigns"]) == 1 and len(table.said()) == 1


async def test_a_second_campaign_covers_its_channel_and_shares_nothing_with_the_first(table):
    await table.begin(leads=1)
    side = await table.new_channel()
    gm, ann = table.gm.at(side), table.ann.at(side)
    used = (await ann.slash("wild spend", points=1)).button("Mark used")
    await ann.refused("campaign start", "Manage Channels", name="Night Shift")
    await gm.refused("campaign start", "already has a campaign called", name="harvest  MOON")
    assert f"<#{side.id}> and its threads" in await gm.slash("campaign start", name="Night Shift")
    await gm.refused("campaign start", "already belongs to Night Shift", name="Third")

    await ann.refused("sheet", "no Lead in Night Shift")
    await ann.slash("lead create", name="Mara Voss")
    await ann.slash("wild spend", points=3)
    await ann.click(used)
    assert (await table.lead()).bonus == 0 and (await table.lead(channel=side)).bonus == 3
    await ann.slash("undo")
    assert (await table.lead()).purse.wild == 9 and (await table.lead(channel=side)).purse.wild == 10
    assert "Harvest Moon" not in await ann.slash("history")


async def test_linking_takes_that_campaigns_gm_with_manage_channels(table):
    await table.ann.slash("campaign start", name="Harvest Moon")
    side, third = await table.new_channel(), await table.new_channel("third")
    await table.gm.at(side).slash("campaign start", name="Night Shift")
    gm, ann = table.gm.at(third), table.ann.at(third)
    assert list(await gm.autocomplete("campaign link", "campaign", "nig")) == ["Night Shift"]

    await ann.refused("campaign link", "Manage Channels", campaign="Harvest Moon")
    await gm.refused("campaign link", "Only a GM", campaign="Harvest Moon")
    await gm.refused("campaign link", "Night Shift", campaign="Night Shaft")
    await table.gm.at(await table.new_server()).refused("campaign link", campaign="Night Shift")
    assert f"Night Shift can now be played in <#{third.id}>" in await gm.slash(
        "campaign link", campaign="night shift"
    )
    assert await table.campaign(third) == await table.campaign(side) != await table.campaign()


async def test_a_campaign_that_lost_its_channel_and_its_gm_can_be_rescued(table):
    await table.begin(leads=0)
    side, third = await table.new_channel(), await table.new_channel("third")
    await table.gm.at(side).slash("campaign start", name="Night Shift")
    await table.delete(side)
    owner = table.owner.at(third)
    assert "Night Shift" in await owner.autocomplete("campaign gm", "campaign")
    await table.ann.refused("campaign gm", "Manage Server", member=table.ann, campaign="Night Shift")
    assert "now a GM of Night Shift" in await owner.slash("campaign gm", member=owner, campaign="night shift")
    await owner.slash("campaign link", campaign="Night Shift")
    assert (await table.campaign(third)).gms == (table.gm.id, owner.id)
    assert (await table.campaign()).gms == (table.gm.id,)


async def test_gms_come_and_go_but_the_last_one_stays(table):
    await table.begin(leads=1)
    gm, ann = table.gm, table.ann
    await ann.refused("campaign gm", "Only a GM", member=ann)
    await gm.refused("campaign gm", "only GM", member=gm, remove=True)
    assert f"{ann.mention} is now a GM" in await gm.slash("campaign gm", member=ann)
    assert f"{gm.mention} is no longer a GM" in await ann.slash("campaign gm", member=gm, remove=True)
    await gm.refused("campaign away", "Only a GM", member=ann, away=True)
    assert "is away" in await ann.slash("campaign away", member=ann, away=True)
    assert "is back" in await ann.slash("campaign away", member=ann, away=False)


async def test_every_setting_can_be_changed_and_is_then_shown(table):
    await table.begin(leads=1)
    wanted = {
        "game": "smallville",
        "advances": "one",
        "growth_spent": "always",
        "step_back": "same_kind",
        "heritage_helps_itself": True,
        "values": "Duty, Glory, Justice, Love, Power, Honor",
        "stresses": "Afraid, Angry, Weary, Injured, Insecure",
        "plot_points": 0,
        "wild_points": 5,
        "max_bonus": 2,
        "refresh": "never",
        "heart_points": "extra",
        "vote_hours": 1,
    }
    await table.ann.refused("campaign settings", "Only a GM", **wanted)
    changed = await table.gm.slash("campaign settings", **wanted)
    assert (
        changed.public
        and (await table.lead()).find("Honor")
        and (await table.campaign()).settings.plot_points == 0
    )
    assert "Wild Points" not in await table.gm.slash("campaign settings")
    wanted["game"] = "both"
    await table.gm.slash("campaign settings", game="both")
    shown = await table.gm.slash("campaign settings")
    assert shown.private
    settings = (await table.campaign()).settings
    for name, value in wanted.items():
        assert format_setting(settings, name).lower().replace(" and ", ", ") == str(value).lower()
        assert describe_setting(settings, name) in shown


async def test_a_player_with_several_leads_is_asked_which_until_they_choose(table):
    await table.begin(leads=1)
    ann = table.ann
    await table.gm.slash("lead create", name="Kit", player=ann)
    await ann.refused("plot spend", "/lead use", points=1)
    await ann.slash("lead use", lead="Kit")
    await table.restart()
    assert "Kit" in await ann.slash("plot spend", points=1)
    assert "Mara Voss" in await ann.slash("plot spend", points=2, lead="Mara Voss")
    assert [lead.plot for lead in (await table.campaign()).leads] == [1, 2]


async def test_a_lead_handed_over_takes_its_points_and_its_buttons_along(table):
    await table.begin(leads=1)
    ann, ben = table.ann, table.ben
    await ann.slash("lead use", lead="Mara Voss")
    spent = await ann.slash("wild spend", points=2)
    await ben.refused("lead edit", "not your Lead", lead="Mara Voss", player=ben)
    assert (await ann.slash("lead edit", player=ben)).public and (await table.lead()).player == ben.id

    await ann.refused("plot spend", "no Lead", points=1)
    await table.refused(ann.click(spent, "Mark used"), "not your Lead")
    await ben.click(spent, "Mark used")
    assert "Wild Points: 8" in await ben.slash("sheet") and (await table.lead()).bonus == 0


async def test_a_server_holds_100_campaigns_and_deleting_one_makes_room(table):
    actor, word = (
        Actor(table.gm.id, manages_channel=True),
        say.render_settings_changed,
    )
    await table.begin(leads=0)
    for at in range(1, limits.CAMPAIGNS - 1):
        ticket = Ticket(DiscordPlace(table.server.id, at), datetime(2026, 1, 1, tzinfo=UTC))
        await table.store.run(
            create_campaign,
            ticket,
            lambda server, at=at: campaigns.start_campaign(server, actor, f"G{at}"),
            word,
        )
    last, over = table.gm.at(await table.new_channel()), table.gm.at(await table.new_channel("over"))
    (file,) = (await table.gm.slash("campaign export")).attachments.items()
    assert (await last.slash("campaign start", name="Last")).public
    await over.refused("campaign start", "101 campaigns", name="Over")
    assert len(await over.autocomplete("campaign link", "campaign")) == 25

    await table.gm.click(await table.gm.slash("campaign delete"), "Confirm")
    await over.refused("sheet", "/campaign link")
    question = await table.gm.slash("campaign import", file=file)
    assert (await over.slash("campaign start", name="Over")).public
    await table.refused(table.gm.click(question, "Confirm"), "101 campaigns")
