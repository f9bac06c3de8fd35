"""/roll and /dice."""

from contextlib import suppress

from bot.features.play.controls.builder import mention_unanswered_test, open_builder
from bot.features.play.suggestions import Against, Dice, Triplable
from bot.features.play.views import rolls, sums
from bot.features.play.views.drafts import PoolDraft, Purpose
from bot.features.story.controls import roll_saying
from bot.interactions.commands import command
from bot.interactions.options import Challengeable, OwnLead, Speech
from bot.interactions.reply import Reply
from bot.storage.channel_links import NoCampaign
from engine.actions.outcome import Outcome
from engine.actions.play import rolling
from engine.actions.play.rolling import RollRequest
from engine.campaign.state import Campaign
from engine.core import names
from engine.core.refusal import Refusal
from engine.core.sums import RolledSum, roll_sum
from engine.text.notation import read_against
from engine.text.sum_notation import is_sum, read_sums


async def answer_with_sum(reply: Reply, text: str, label: str | None = None, *, secret: bool = False) -> None:
    """Rolls a plain sum. Unless it is secret, it goes into the history of the channel's campaign."""
    called, member = read_sums(text, label), reply.actor.id

    def roll_all() -> list[RolledSum]:
        return [roll_sum(each, reply.roll) for each in called]

    def record(campaign: Campaign) -> Outcome[list[RolledSum]]:
        results = roll_all()
        return Outcome(campaign, results, tuple(face for each in results for face in each.faces))

    if not secret:
        with suppress(NoCampaign):
            await reply.change(record, lambda outcome: sums.render_sums(outcome.report, member))
            return
    await reply.send(sums.render_sums(roll_all(), member, secret=secret))


@command()
async def dice(reply: Reply, roll: str, label: str | None = None, secret: bool = False) -> None:
    """Roll any dice, for any game: sums, kept dice, exploding dice and counted Successes.

    Args:
        roll: Such as 1d20+5, 4d6kh3, 3d6! or 5d10>=7
        label: What the roll is for
        secret: True to show it to you alone
    """
    await answer_with_sum(reply, roll, label, secret=secret)


# `/roll`. With no dice typed, it opens the pool builder.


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
    request = RollRequest(dice, challenge, vs, label, secret, bonus, limit, blind)
    try:
        await mention_unanswered_test(
            reply,
            await roll_saying(
                reply,
                lambda c: rolling.roll_dice(c, reply.actor, lead, request, reply.roll),
                rolls.render_roll,
                say,
            ),
        )
    except NoCampaign:
        if lead is not None or say:
            raise
        await reply.send(rolls.render_plain_roll(rolling.roll_plain(request, reply.roll), reply.actor.id))
