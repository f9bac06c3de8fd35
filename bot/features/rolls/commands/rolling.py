"""`/roll`. With no dice typed, it opens the pool builder."""

from bot.features.rolls.commands.dice import answer_with_sum
from bot.features.rolls.controls.builder import mention_unanswered_test, open_builder
from bot.features.rolls.suggestions import Against, Dice, Triplable
from bot.features.rolls.views import rolls
from bot.features.rolls.views.drafts import PoolDraft, Purpose
from bot.features.story.controls import roll_saying
from bot.interactions.commands import command
from bot.interactions.options import Challengeable, OwnLead, Speech
from bot.interactions.reply import Reply
from bot.storage.channel_links import NoCampaign
from engine.actions.play import rolling
from engine.actions.play.rolling import RollRequest
from engine.core import names
from engine.core.refusal import Refusal
from engine.text.notation import read_against
from engine.text.sum_notation import is_sum


@command()
async def roll(
    reply: Reply,
    dice: Dice | None = None,
    challenge: Challengeable | None = None,
    vs: Against | None = None,
    label: str | None = None,
    secret: bool = False,
    bonus: bool = False,
    limit: Triplable | None = None,
    blind: bool = False,
    say: Speech | None = None,
    lead: OwnLead | None = None,
) -> None:
    """Roll Traits from your sheet, plain dice, or both. With no dice, pick them by tapping.

    Args:
        dice: Such as love, theo, genius, d6
        challenge: A Drive to challenge: it rolls three dice, feeds your Growth Pool and steps back
        vs: A number to beat, or trouble
        label: What the roll is for
        secret: True to keep the dice to yourself until you reveal them
        bonus: True to add your held bonus, from Wild or Heart Points, to the total
        limit: A Trait of yours to triple, for exploiting an opponent's Limit
        blind: True to show the dice to the GMs alone, and not even to you, until one reveals them
        say: What your character says and does, shown with the result
    """
    if dice is None:
        campaign = await reply.campaign(for_caller=True)
        roller = rolling.find_rolling_lead(campaign, reply.actor, lead)
        draft = PoolDraft(
            Purpose.ROLL,
            roller.id if roller else 0,
            str(read_against(vs)) if vs else "",
            secret,
            bonus,
            label=label or "",
            blind=blind,
            speech=say or "",
        )
        await open_builder(reply, draft, challenge=challenge, limit=limit)
        return
    if is_sum(dice):
        options = {
            "challenge": challenge,
            "vs": vs,
            "bonus": bonus,
            "limit": limit,
            "blind": blind,
            "say": say,
        }
        if given := [name for name, value in options.items() if value]:
            raise Refusal(
                f"A d20 or d100 rolls as a plain sum, as in /dice. Roll it without {names.join(given)}."
            )
        await answer_with_sum(reply, dice, label, secret=secret)
        return
    called = RollRequest(dice, challenge, vs, label, secret, bonus, limit, blind)
    try:
        await mention_unanswered_test(
            reply,
            await roll_saying(
                reply,
                lambda c: rolling.roll_dice(c, reply.actor, lead, called, reply.roll),
                rolls.render_roll,
                say,
            ),
        )
    except NoCampaign:
        if lead is not None or say:
            raise
        await reply.send(rolls.render_plain_roll(rolling.roll_plain(called, reply.roll), reply.actor.id))


COMMANDS = (roll,)
