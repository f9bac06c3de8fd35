"""The hand's moves for a GM."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from bot.announcing.formats import format_pool
from bot.features.asides.controls import ask_if_summary_is_aside, pick_aside
from bot.features.campaign import controls as campaign_controls
from bot.features.hand.controls.moves import POSTED, SEVERAL, Move, makes
from bot.features.hand.views import ask_about_loose_ends
from bot.features.ids import PickAside, PostRecap
from bot.features.notes.controls import load_notes, send_episode_notes
from bot.features.play.views import rolls
from bot.features.play.views.contests import render_play
from bot.features.season.commands import make_recap_post, read_previously
from bot.features.season.views import episodes as say_episode
from bot.features.sheets.controls import make_feature
from bot.features.sheets.views import sheets
from bot.features.signature.views import points as say_points
from bot.features.table.views.pending import render_waits_on_the_away
from bot.interactions.taps import Tap
from bot.ui.post import Button, Option
from bot.ui.questions import ask_to_confirm, get_trait, offer_leads
from bot.ui.text import format_count
from engine.actions import access
from engine.actions.play import crowds, plot, scenes, trouble
from engine.actions.season import episodes
from engine.actions.signature import points, requests
from engine.campaign.story import NoteTopic
from engine.core import limits
from engine.core.dice import Die
from engine.core.traits import HOLDS_EFFECTS
from engine.signature.points import HeartPoints, Side

_EVERYONE, _PLOT_POINT = -2, -1
_NUMBERS_TO_BEAT = range(2, 21)
_HEART_POINTS = {
    HeartPoints.OFF: "No Heart Points",
    HeartPoints.EXTRA: "As well as Wild Points",
    HeartPoints.INSTEAD: "Instead of Wild Points",
}


@makes("test")
async def _test(move: Move) -> None:
    reply, campaign, able = move.reply, move.campaign, move.offer_others(None, standing=True)
    everyone = [Option("Everyone", str(_EVERYONE), "All the Leads")] if campaign.cast[1:] else []
    several = [Option("Several…", str(SEVERAL))] if able[2:] else []
    missing = "There is nobody to test yet. Make a Lead with /lead create."
    picked = move.choose("Who takes the Test?", [*everyone, *able, *several], missing)
    targets: Sequence[str | int] = move.choose_several(able) if picked == SEVERAL else [picked]
    if picked == _EVERYONE:
        targets = crowds.read_names(campaign, crowds.EVERYONE, await reply.find_absent(campaign))
    options = [Option("Trouble", "0", f"Rolls {format_pool(campaign.trouble)}")]
    options += [Option(f"Trouble and a {die}", str(-die)) for die in Die]
    options += [Option(str(number), str(number)) for number in _NUMBERS_TO_BEAT]
    against = move.choose("What are they up against?", options)
    vs, extra = str(against) if against > 0 else None, f"d{-against}" if against < 0 else None
    label = move.ask_for_text("A Test", "What is it for?")
    await move.act(render_play, crowds.call_group_test, targets, reply.roll, vs, label, extra)


@makes("trouble")
async def _change_trouble(move: Move) -> None:
    held = move.campaign.trouble
    options = [Option("Roll Trouble", "0", "Sets a number to beat")]
    options += [Option(f"Add a {die}", str(die.value)) for die in Die]
    options += [Option(f"Remove a {die}", str(-die)) for die in sorted(set(held))]
    size = move.choose("What do you do with it?", options, context=f"Trouble: {format_pool(held)}.")
    if size == 0:
        await move.act(rolls.render_roll, trouble.roll_alone, move.reply.roll)
    elif size > 0:
        await move.act(rolls.render_trouble_added, trouble.add_trouble_die, Die(size))
    else:
        await move.act(rolls.render_trouble_removed, trouble.remove_trouble_die, Die(-size))


@makes("give")
async def _give_point(move: Move) -> None:
    campaign, settings = move.campaign, move.campaign.settings
    missing = "There is no Lead yet to give a point to."
    lead = campaign.lead(move.choose("Who gets a point?", offer_leads(campaign.cast), missing))
    currencies = settings.currencies(lead.side)
    options = [Option("1 Plot Point", str(_PLOT_POINT))] if settings.smallville else []
    options += [Option(each.amount(1), str(at)) for at, each in enumerate(currencies) if settings.signature]
    kind = move.choose_unless_alone(f"What does {lead.name} get?", options)
    if kind == _PLOT_POINT:
        await move.act(say_points.render_plot_given, plot.give_plot, lead.id, 1)
        return
    currency = currencies[min(kind, len(currencies) - 1)]
    await move.act(say_points.render_given, points.give_points, lead.id, currency, 1)


@makes("feature")
async def _make_feature(move: Move) -> None:
    await make_feature(move.reply, move.tap, move.redraw_hand)


@makes("shutdown")
async def _shut_down(move: Move) -> None:
    options = [
        Option(
            f"{lead.name}: {trait.name}",
            f"{lead.id}.{trait.id}.{trait.out_of_action:d}",
            "It is shut down. This brings it back" if trait.out_of_action else None,
        )
        for lead in move.campaign.active
        for trait in lead.of_kind(*HOLDS_EFFECTS)
    ]
    picked = move.choose("Which Trait is shut down?", options, "Nobody has an Ability or Gear.")
    name = get_trait(move.campaign.lead(picked), move.take_next_part()).name
    lift = bool(move.take_next_part())
    await move.act(sheets.render_correction, scenes.shut_down, picked, name, lift=lift)


@makes("standing")
async def _set_standing(move: Move) -> None:
    options = []
    for hero in (each for each in move.campaign.cast if each.side is Side.HERO):
        change = "no longer heroic" if hero.heroic else "heroic again"
        options.append(Option(f"{hero.name} is {change}", f"{hero.id}.{not hero.heroic:d}"))
    lead = move.choose("Who is no longer heroic, or is heroic again?", options, "There are no heroes yet.")
    heroic = bool(move.take_next_part())
    await move.act(say_points.render_standing, points.set_standing, lead, heroic=heroic)


@makes("hearts")
async def _set_heart_points(move: Move) -> None:
    access.require_gm(move.campaign, move.reply.actor, "change how Heart Points work")
    now = move.campaign.settings.heart_points
    options = [Option(_HEART_POINTS[each], str(at)) for at, each in enumerate(HeartPoints) if each is not now]
    context = "Heroes earn Heart Points for selfless acts, and villains get +1 to their Signature Trait."
    chosen = list(HeartPoints)[move.choose("Should heroes get Heart Points?", options, context=context)]
    await campaign_controls.change(move.reply, {"heart_points": chosen}, move.tap.close_with(POSTED))


@makes("openpool")
async def _open_pool(move: Move) -> None:
    await move.change_and_redraw(
        lambda c: points.open_pool(c, move.reply.actor),
        say_points.render_pool_opened,
        lambda c: not c.pool_open,
    )


@makes("closepool")
async def _close_pool(move: Move) -> None:
    """Asks first, because Close appears just where Open was, and closing ends the open draws."""
    if not move.answers:
        draws = sum(each.complication is None for each in move.campaign.requests)
        question = "Close the Wild Pool, and share out what is left?"
        question += f" That ends {format_count(draws, 'open draw')}." if draws else ""
        await move.reply.send(ask_to_confirm(question, replace(move.tap.control, answers=("1",))))
        return
    await move.change_and_redraw(
        lambda c: requests.close_pool(c, move.reply.actor),
        say_points.render_pool_closed,
        lambda c: c.pool_open,
    )


@makes("recap")
async def _show_recap(move: Move) -> None:
    move.reply.make_private()
    post = await make_recap_post(move.reply, None, None)
    share = Button("Post it here", PostRecap(move.campaign.id))
    await move.reply.send(replace(post, rows=(*post.rows, (share,))))


@makes("share")
async def _share_aside(move: Move) -> None:
    await pick_aside(move.reply, Tap(PickAside(move.campaign.id)))


@makes("scene")
async def _start_next_scene(move: Move) -> None:
    """Starts the next scene. The button carries the current scene's number, so a second tap is refused."""
    actor, (number,) = move.reply.actor, move.answers
    move.require_as_shown(move.campaign.scene_at(actor.venue_in(move.campaign)).number == number)
    title = move.ask_for_text("The next scene", "Its title: where, or about what?", limits.NAME)
    await move.change_and_redraw(
        lambda c: scenes.start_next_scene(c, actor, title.strip()),
        say_episode.render_scene_start,
        lambda c: c.scene_at(actor.venue_in(c)).number == number,
    )


@makes("end")
async def _end_episode(move: Move) -> None:
    actor, episode = move.reply.actor, move.campaign.episode
    move.require_as_shown(not episode.ended)
    typed = move.tap.fill_in(say_episode.make_ending_form(episode))
    saved = await move.change_and_redraw(
        lambda c: episodes.end_episode(c, actor, typed["text"].strip(), typed.get("summary", "").strip()),
        say_episode.render_episode_end,
        lambda c: not c.episode.ended,
    )
    await ask_if_summary_is_aside(move.reply, saved.after)


@makes("start")
async def _start_next_episode(move: Move) -> None:
    """Starts the next episode, after asking to confirm if that would cut anything short.

    The Confirm button carries the current episode's id as its answer.
    """
    actor, episode = move.reply.actor, move.campaign.episode
    access.require_gm(move.campaign, actor, "start an episode")
    move.require_as_shown(episode.ended and move.answers in ([], [episode.id]))
    confirm = replace(move.tap.control, answers=(str(episode.id),))
    if not move.answers and (question := ask_about_loose_ends(move.campaign, confirm)):
        await move.reply.send(question)
        return
    title = move.ask_for_text("The next episode", "Its title", limits.NAME)
    await move.change_and_redraw(
        lambda c: episodes.start_episode(c, actor, title.strip(), force=bool(move.answers)),
        partial(say_episode.render_episode_start, summary=await read_previously(move.reply)),
        lambda c: c.episode.ended and c.episode.id == episode.id,
    )
    await send_episode_notes(move.reply)


@makes("notes")
async def _show_notes(move: Move) -> None:
    await move.reply.send(await load_notes(move.reply, NoteTopic(move.lead_id).key))


@makes("without")
async def _offer_to_go_on(move: Move) -> None:
    await move.reply.send(render_waits_on_the_away(move.campaign))
