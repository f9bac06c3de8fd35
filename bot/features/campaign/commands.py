"""/campaign, and who is in it: /lead edit, /lead delete and /forgetme."""

import asyncio
from functools import partial
from typing import Annotated

import discord
from discord.app_commands import Group
from discord.app_commands.transformers import RangeTransformer

from bot.features.campaign import controls
from bot.features.campaign import views as say
from bot.features.pathways.commands import announce_milestones
from bot.features.sheets.commands import lead_group
from bot.features.sheets.views import sheets
from bot.features.story.controls import read_upload
from bot.features.table.views.pending import render_away_set
from bot.interactions.commands import command
from bot.interactions.options import CampaignNames, OwnLead, one_of, read_member_id, read_optional_id
from bot.interactions.reply import Reply, get_hosted_games
from bot.interactions.taps import Tap
from bot.interactions.uploads import download, hold
from bot.messaging import permissions, rooms
from bot.storage import campaign_file, channel_links, uploads
from bot.storage.channel_links import NoCampaign
from bot.storage.store import create_campaign
from bot.ui.post import Post
from bot.ui.text import lines
from engine.actions import access
from engine.actions.campaign import campaigns, transfer
from engine.actions.campaign import settings as house_rules
from engine.actions.sheets import leads
from engine.campaign.settings import RANGES, Advances, Game, GrowthSpent, PlotRules, Refresh, StepBack
from engine.core.refusal import Refusal
from engine.signature.points import HeartPoints, Side

group = Group(name="campaign", description="Start and run a campaign")
GameChoice = Annotated[Game, one_of(*Game)]
CampaignName = Annotated[str, CampaignNames()]


def _make_range(setting: str) -> RangeTransformer:
    low, high = RANGES[setting]
    return RangeTransformer(discord.AppCommandOptionType.integer, min=low, max=high)


@command(group)
async def start(reply: Reply, name: str, game: GameChoice = Game.BOTH) -> None:
    """Start a campaign here, with you as its GM.

    Args:
        name: What the campaign is called
        game: Which game it plays; both, unless you say
    """
    game = game.within(get_hosted_games(reply.interaction))
    tell = partial(say.render_started, place=reply.place, standing=rooms.find_standing(reply.interaction))
    rule = partial(campaigns.start_campaign, actor=reply.actor, name=name, game=game)
    await reply.commit(lambda ticket: reply.store.run(create_campaign, ticket, rule, tell))


@command(group)
async def settings(
    reply: Reply,
    game: GameChoice | None = None,
    advances: Annotated[Advances, one_of(*Advances)] | None = None,
    growth_spent: Annotated[GrowthSpent, one_of(*GrowthSpent)] | None = None,
    step_back: Annotated[StepBack, one_of(*StepBack)] | None = None,
    heritage_helps_itself: bool | None = None,
    values: str | None = None,
    stresses: str | None = None,
    plot_points: Annotated[int, _make_range("plot_points")] | None = None,
    wild_points: Annotated[int, _make_range("wild_points")] | None = None,
    max_bonus: Annotated[int, _make_range("max_bonus")] | None = None,
    refresh: Annotated[Refresh, one_of(*Refresh)] | None = None,
    heart_points: Annotated[HeartPoints, one_of(*HeartPoints)] | None = None,
    vote_hours: Annotated[int, _make_range("vote_hours")] | None = None,
    plot_rules: Annotated[PlotRules, one_of(*PlotRules)] | None = None,
    remind_hours: Annotated[int, _make_range("remind_hours")] | None = None,
) -> None:
    """GM: change the house rules, or with no options see them.

    Args:
        game: Which game the campaign plays
        advances: Whether a Tag Scene allows both a step-up and a new Trait, or one of them
        growth_spent: Whether only a win empties the Growth Pool, or every attempt
        step_back: Which Traits can pay for a lost attempt
        heritage_helps_itself: Whether a Heritage adds its die to its own step-up
        values: All the Values, separated by commas; a new name takes over from one that you leave out
        stresses: All the kinds of Stress, separated by commas; renamed as Values are
        plot_points: The Plot Points that each episode starts with
        wild_points: Each Lead's allotment of Wild Points, from the next top-up on
        max_bonus: The largest bonus that a Lead's own points can give one action
        refresh: Whether a new episode tops up Wild and Heart Points
        heart_points: Whether heroes get Heart Points, as well as Wild Points or instead
        vote_hours: How many hours a vote stays open
        plot_rules: Whether extra Traits cost Plot Points, and spent points pass to the opponent
        remind_hours: Hours of silence before whoever is awaited gets one reminder; 0 for never
    """
    # Each option has the name of the setting that it changes.
    given = {name: value for name, value in locals().items() if name != "reply" and value is not None}
    if game:
        given["game"] = game.within(get_hosted_games(reply.interaction))
    for name in given.keys() & {"values", "stresses"}:
        given[name] = house_rules.read_names(given[name])
    if given:
        await controls.change(reply, given)
        return
    campaign = await reply.campaign()
    access.require_gm(campaign, reply.actor, "use /campaign settings")
    await reply.send(say.render_settings(campaign))


@command(group)
async def gm(
    reply: Reply, member: discord.User, remove: bool = False, campaign: CampaignName | None = None
) -> None:
    """GM or server manager: add a co-GM, or remove one.

    Args:
        member: Who
        remove: True to take the role away
        campaign: Another campaign than this channel's, such as one whose channel is gone
    """
    who = read_member_id(member)
    if campaign is not None:
        reply.focus_on(campaign=await reply.store.read(channel_links.find_by_name, reply.place, campaign))
    await reply.act(lambda o: say.render_gm_set(o, who), campaigns.set_gm, who, remove=remove)


@command(group)
async def away(reply: Reply, member: discord.User, away: bool) -> None:
    """Mark yourself away, so that votes do not wait for you. A GM can mark anyone.

    Args:
        member: Who
        away: True for away, False for back
    """
    who = read_member_id(member)
    await reply.act(lambda o: render_away_set(o, who), campaigns.set_away, who, away=away)


@command(group)
async def link(reply: Reply, campaign: CampaignName, parent: bool = False, remove: bool = False) -> None:
    """GM with Manage Channels: put this channel in a campaign, or take it out.

    Args:
        campaign: A campaign on this server
        parent: In a forum post or a thread: True to link its whole forum or channel
        remove: True to take this channel out of the campaign
    """
    named = await reply.store.read(channel_links.find_by_name, reply.place, campaign)
    await controls.link(reply, Tap(controls.LinkChannel(named, parent)), remove=remove)


@command(group)
async def cover(reply: Reply, whole_server: bool) -> None:
    """GM: open this campaign to the whole server, or keep it to its own channels.

    Args:
        whole_server: True for every channel; False for this channel and any that are linked
    """
    await controls.cover(reply, whole_server=whole_server)


@command(group, private=True)
async def check(reply: Reply) -> None:
    """GM: see whether this channel is at the table or an aside, and which permissions the bot lacks here."""
    campaign, asked = await reply.campaign(), reply.interaction
    access.require_gm(campaign, reply.actor, "use /campaign check")
    standing, held = rooms.find_standing(asked), asked.app_permissions
    missing = permissions.find_missing(held, asked.channel)
    is_outside_thread = permissions.is_outside_thread(asked.client, asked.channel, held)
    needs = say.list_needs(standing, missing, is_outside_thread=is_outside_thread)
    await reply.send(Post(lines(*say.explain_standing(campaign, reply.place.readers, standing), *needs)))


@command(group)
async def channel(reply: Reply, ordinary: bool) -> None:
    """GM: say that this channel holds no secrets, where the bot takes it for private.

    Args:
        ordinary: True to show all that is and was done here in every channel; False to go by permissions
    """
    await controls.set_ordinary(reply, ordinary=ordinary)


@command(group, private=True)
async def export(reply: Reply) -> None:
    """GM: get the whole campaign as a file, to keep or to move to another server."""
    await reply.take_turn()
    await controls.send_export(reply, await controls.read_whole(reply, "export it"))


@command(group, "import", private=True)
async def import_(reply: Reply, file: discord.Attachment) -> None:
    """GM: start a campaign from a file, or replace this one. It asks first.

    Args:
        file: A file from /campaign export; if it gave several, each in turn
    """
    campaign_file.require_size(file.size)
    data = await download(reply, file)
    sent = await asyncio.to_thread(campaign_file.read_file, data)
    read = sent.campaign
    server = await reply.store.read(channel_links.read_server, reply.place)
    # Tried now, so that nobody confirms what would then be refused.
    try:
        over = await reply.campaign()
    except NoCampaign:
        over = None
    if sent.part:
        if over:
            access.require_gm(over, reply.actor, "replace it from a file")
        else:
            campaigns.start_campaign(server, reply.actor, read.name)
        held = await reply.store.read(uploads.fetch_latest, reply.ticket)
        data, lacking = await asyncio.to_thread(campaign_file.gather, held, data, sent.part)
        if lacking:
            await hold(reply, data)
            await reply.send(say.ask_for_parts(read, lacking))
            return
        read = await asyncio.to_thread(campaign_file.read_campaign, data)
    fate = ""
    if over:
        await asyncio.to_thread(transfer.import_over, over, server, reply.actor, read)
        present = await controls.read_whole(reply, "replace it from a file")
        is_copy = await asyncio.to_thread(transfer.is_copy, read, present)
        fate = say.describe_story_fate(present, is_copy=is_copy)
    else:
        await asyncio.to_thread(transfer.import_new, server, reply.actor, read)
    widens = transfer.would_show_story(read, over, reply.actor)
    await reply.send(say.ask_to_import(read, over, await hold(reply, data), fate, widens=widens))


@command(group, private=True)
async def delete(reply: Reply) -> None:
    """GM: delete this campaign and its history for good. It asks first."""
    campaign = await reply.campaign()
    campaigns.require_deletable(campaign, reply.actor)
    await reply.send(say.ask_to_delete(campaign))


# Leaving the cast. A stage of Pathways may have been waiting for that Lead alone.


@command(lead_group, "edit")
async def edit_lead(
    reply: Reply,
    name: str | None = None,
    player: discord.User | None = None,
    side: Annotated[Side, one_of(*Side)] | None = None,
    feature: bool | None = None,
    hidden: bool | None = None,
    portrait: discord.Attachment | None = None,
    no_portrait: bool = False,
    retired: bool | None = None,
    lead: OwnLead | None = None,
) -> None:
    """Rename a Lead, give it a portrait, hand it over, retire it, or hide or reveal a Feature.

    Args:
        name: Its new name
        player: Who plays it from now on
        side: Hero or villain, for Heart Points
        feature: GM: True to make it a character of your own; False to make it a Lead
        hidden: GM: True to hide a Feature from the players; False to reveal it
        portrait: A PNG, JPEG, WebP, AVIF or GIF, up to 10 MiB; it is cropped square
        no_portrait: True to take the portrait away
        retired: True to take it out of votes, the Wild Pool, boards and menus; False to bring it back
    """
    who, casting = read_optional_id(player), leads.Casting(feature, hidden)
    if portrait and no_portrait:
        raise Refusal("Give either portrait or no_portrait, not both.")
    jpeg = await read_upload(reply, lead, portrait) if portrait else b"" if no_portrait else None
    edit = partial(leads.edit_lead, name=name, player=who, side=side, casting=casting, portrait=jpeg)
    tell = sheets.render_side_changed if side else sheets.render_correction
    saved = await reply.act(tell, edit, lead, retired=retired)
    await announce_milestones(reply, saved)


@command(lead_group, "delete")
async def delete_lead(reply: Reply, lead: OwnLead | None = None) -> None:
    """Delete a Lead or a Feature."""
    saved = await reply.act(sheets.render_deleted, leads.delete, lead)
    await announce_milestones(reply, saved)


@command(private=True)
async def forgetme(reply: Reply, everywhere: bool = False, erase_leads: bool = False) -> None:
    """Remove your Discord id from this server's campaigns and their history. It asks first.

    Args:
        everywhere: True for every server, those that you have left too
        erase_leads: True to delete your Leads, and what the history says of you and them
    """
    await reply.send(say.ask_to_forget(everywhere=everywhere, erase_leads=erase_leads))
