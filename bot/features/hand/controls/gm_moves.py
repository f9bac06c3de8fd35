"""The hand's moves for a GM."""

from dataclasses import replace

from bot.features.asides.controls import pick_aside
from bot.features.campaign import controls as campaign_controls
from bot.features.hand.controls.moves import Move, Moves, get_trait
from bot.features.hand.views import questions
from bot.features.hand.views.questions import EVERYONE, ask_for_several, make_text_form
from bot.features.ids import PickAside, PostRecap
from bot.features.notes.controls import load_notes, send_episode_notes
from bot.features.play.controls.crowds import call_for_test
from bot.features.play.views import rolls
from bot.features.season.controls import ask_if_summary_is_aside, make_recap_post, read_previously
from bot.features.season.views import episodes as say_episode
from bot.features.sheets.controls import make_feature
from bot.features.sheets.views import sheets
from bot.features.signature.views import points as say_points
from bot.features.table.views.pending import render_waits_on_the_away
from bot.interactions.taps import Tap
from bot.ui.post import Button
from engine.actions import access
from engine.actions.play import crowds, plot, scenes, trouble
from engine.actions.season import episodes
from engine.actions.signature import points
from engine.campaign.story import NoteTopic
from engine.core import limits
from engine.core.dice import Die
from engine.signature.points import HeartPoints


async def _test(move: Move) -> None:
    """Asks a GM whom to test and against what, and calls for the Test.

    The answer about the opposition is a number to beat, 0 for Trouble, or -8 for Trouble and a d8.
    """
    reply, campaign = move.reply, move.campaign
    picked = move.choose_one_or_several(questions.ask_whom_to_test(campaign), ask_for_several(campaign, None))
    targets = (
        crowds.read_names(campaign, crowds.EVERYONE, await reply.find_absent())
        if picked == [EVERYONE]
        else [*picked]
    )
    against = move.choose(questions.ask_opposition(campaign))
    vs, extra = str(against) if against > 0 else None, f"d{-against}" if against < 0 else None
    label = move.ask_for_text(make_text_form("A Test", "What is it for?", limits.TEXT))
    await call_for_test(reply, [*targets], vs, label, extra, close=move.tap.close_with("Done."))


async def _change_trouble(move: Move) -> None:
    """Asks a GM what to do with Trouble, and does it: the answer 0 rolls it, 8 adds a d8, -8 removes one."""
    reply, size = move.reply, move.choose(questions.ask_about_trouble(move.campaign))
    if size == 0:
        await move.change(lambda c: trouble.roll_alone(c, reply.actor, reply.roll), rolls.render_roll)
    elif size > 0:
        await move.change(
            lambda c: trouble.add_trouble_die(c, reply.actor, Die(size)),
            lambda _: rolls.render_trouble_added(Die(size)),
        )
    else:
        await move.change(
            lambda c: trouble.remove_trouble_die(c, reply.actor, Die(-size)),
            lambda _: rolls.render_trouble_removed(Die(-size)),
        )


async def _give_point(move: Move) -> None:
    actor, campaign = move.reply.actor, move.campaign
    lead = campaign.lead(move.choose(questions.ask_whom_to_give(campaign)))
    kind = move.choose_unless_alone(questions.ask_which_point(campaign, lead))
    if kind == questions.PLOT_POINT:
        await move.change(lambda c: plot.give_plot(c, actor, lead.id, 1), say_points.render_plot_given)
        return
    currencies = campaign.settings.currencies(lead.side)
    currency = currencies[min(kind, len(currencies) - 1)]
    await move.change(
        lambda c: points.give_points(c, actor, lead.id, currency, 1),
        lambda o: say_points.render_given_or_pooled(o, currency, 1),
    )


async def _make_feature(move: Move) -> None:
    await make_feature(move.reply, move.tap, move.redraw_hand)


async def _shut_down(move: Move) -> None:
    actor, which = move.reply.actor, questions.ask_what_to_shut_down(move.campaign)
    lead = move.campaign.lead(move.choose(which))
    trait, lift = get_trait(lead, move.choose(which)), bool(move.choose(which))
    await move.change(
        lambda c: scenes.shut_down(c, actor, lead.id, trait.name, lift=lift), sheets.render_correction
    )


async def _set_standing(move: Move) -> None:
    actor, whose = move.reply.actor, questions.ask_who_is_heroic(move.campaign)
    lead, heroic = move.choose(whose), bool(move.choose(whose))
    await move.change(
        lambda c: points.set_standing(c, actor, lead, heroic=heroic), say_points.render_standing
    )


async def _set_heart_points(move: Move) -> None:
    access.require_gm(move.campaign, move.reply.actor, "change how Heart Points work")
    chosen = list(HeartPoints)[move.choose(questions.ask_about_heart_points(move.campaign))]
    await campaign_controls.change(move.reply, {"heart_points": chosen}, move.tap.close_with("Done."))


async def _open_pool(move: Move) -> None:
    await move.change_and_redraw(
        lambda c: points.open_pool(c, move.reply.actor),
        say_points.render_pool_opened,
        lambda c: not c.pool_open,
    )


async def _close_pool(move: Move) -> None:
    """Closes the Wild Pool, after asking to confirm.

    It asks because Close appears just where Open was, and closing ends the open draws.
    """
    if not move.answers:
        await move.reply.send(
            questions.ask_to_close_pool(move.campaign, replace(move.tap.control, answers=("1",)))
        )
        return
    await move.change_and_redraw(
        lambda c: points.close_pool(c, move.reply.actor),
        say_points.render_pool_closed,
        lambda c: c.pool_open,
    )


async def _show_recap(move: Move) -> None:
    move.reply.make_private()
    post, share = (
        await make_recap_post(move.reply, None, None),
        Button("Post it here", PostRecap(move.campaign.id)),
    )
    await move.reply.send(replace(post, rows=(*post.rows, (share,))))


async def _share_aside(move: Move) -> None:
    await pick_aside(move.reply, Tap(PickAside(move.campaign.id)))


async def _start_next_scene(move: Move) -> None:
    """Starts the next scene. The button carries the current scene's number, so a second tap is refused."""
    actor, (number,) = move.reply.actor, move.answers
    move.require_as_shown(move.campaign.scene_at(actor.venue_in(move.campaign)).number == number)
    title = move.ask_for_text(
        make_text_form("The next scene", "Its title: where, or about what?", limits.NAME)
    )
    await move.change_and_redraw(
        lambda c: scenes.start_next_scene(c, actor, title.strip()),
        say_episode.render_scene_start,
        lambda c: c.scene_at(actor.venue_in(c)).number == number,
    )


async def _end_episode(move: Move) -> None:
    actor, episode = move.reply.actor, move.campaign.episode
    move.require_as_shown(not episode.ended)
    typed = move.tap.fill_in(say_episode.make_ending_form(episode))
    saved = await move.change_and_redraw(
        lambda c: episodes.end_episode(c, actor, typed["text"].strip(), typed.get("summary", "").strip()),
        say_episode.render_episode_end,
        lambda c: not c.episode.ended,
    )
    await ask_if_summary_is_aside(move.reply, saved)


async def _start_next_episode(move: Move) -> None:
    """Starts the next episode, after asking to confirm if that would cut anything short.

    The Confirm button carries the current episode's id as its answer.
    """
    actor, episode = move.reply.actor, move.campaign.episode
    access.require_gm(move.campaign, actor, "start an episode")
    move.require_as_shown(episode.ended and move.answers in ([], [episode.id]))
    confirm = replace(move.tap.control, answers=(str(episode.id),))
    if not move.answers and (question := questions.ask_about_loose_ends(move.campaign, confirm)):
        await move.reply.send(question)
        return
    title = move.ask_for_text(make_text_form("The next episode", "Its title", limits.NAME))
    await move.change_and_redraw(
        lambda c: episodes.start_episode(c, actor, title.strip(), force=bool(move.answers)),
        say_episode.open_with(await read_previously(move.reply)),
        lambda c: c.episode.ended and c.episode.id == episode.id,
    )
    await send_episode_notes(move.reply)


async def _show_notes(move: Move) -> None:
    await move.reply.send(await load_notes(move.reply, NoteTopic(move.lead_id).key))


async def _offer_to_go_on(move: Move) -> None:
    await move.reply.send(render_waits_on_the_away(move.campaign))


MOVES: Moves = {
    "test": _test,
    "trouble": _change_trouble,
    "give": _give_point,
    "feature": _make_feature,
    "shutdown": _shut_down,
    "standing": _set_standing,
    "hearts": _set_heart_points,
    "openpool": _open_pool,
    "closepool": _close_pool,
    "notes": _show_notes,
    "without": _offer_to_go_on,
    "recap": _show_recap,
    "share": _share_aside,
    "scene": _start_next_scene,
    "end": _end_episode,
    "start": _start_next_episode,
}
