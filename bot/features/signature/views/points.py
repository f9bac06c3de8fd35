"""Wild, Heart and Plot Points, and the Wild Pool."""

from bot.announcing.formats import format_balance
from bot.announcing.live import draws_live
from bot.features.ids import MarkBonusUsed
from bot.ui.post import Button, LiveMessage, News, Post
from bot.ui.text import bold, format_count, plain, quote
from engine.actions.outcome import Outcome
from engine.actions.play.plot import PlotMoved
from engine.actions.signature.points import PointsMoved, has_pool_share
from engine.campaign.lead import Lead
from engine.campaign.state import Campaign
from engine.signature.points import Currency, Purse

_USING_A_BONUS = "-# Your next `/action` adds the bonus. Rolling real dice instead? Tap **Mark used**."


@draws_live
def draw_held_bonus(campaign: Campaign, item: int) -> LiveMessage | None:
    for lead in campaign.leads:
        if lead.bonus and lead.bonus_id == item:
            button = Button("Mark used", MarkBonusUsed(campaign.id, lead.id, item))
            return LiveMessage("", _USING_A_BONUS, ((button,),))
    return None


def render_spent(outcome: Outcome[PointsMoved]) -> News:
    lead, amount = outcome.report.lead, outcome.report.currency.amount(outcome.report.points)
    text = f"{bold(lead.name)} spends {amount}, and has a +{lead.bonus} bonus ready."
    covers = ("points", "bonus")
    return News(Post(""), about=lead.id, covers=covers, item=lead.bonus_id, heading=text, working=text)


def render_bonus_used(outcome: Outcome[Lead]) -> News:
    lead = outcome.before.lead(outcome.report.id)
    text = f"{bold(lead.name)} has used the +{lead.bonus} bonus."
    return News(Post(text), about=lead.id, covers=("bonus",), item=lead.bonus_id)


def render_plot_given(outcome: Outcome[PlotMoved]) -> News:
    return _render_plot(outcome, "gets" if outcome.report.points > 0 else "loses")


def render_plot_spent(outcome: Outcome[PlotMoved]) -> News:
    to = outcome.report.to
    return _render_plot(outcome, f"pays {plain(to.name)}" if to else "spends")


def _render_plot(outcome: Outcome[PlotMoved], verb: str) -> News:
    moved, lead = outcome.report, outcome.report.lead
    reason = f" for {quote(moved.reason)}" if moved.reason else ""
    text = f"{bold(lead.name)} {verb} {format_count(abs(moved.points), 'Plot Point')}{reason}"
    if moved.to:
        return News(Post(f"{text}."), about=lead.id, covers=("plot",))
    text += format_balance(outcome.before.lead(lead.id).plot, outcome.campaign.lead(lead.id).plot)
    return News(Post(text), about=lead.id, covers=("all plot",))


def render_given(outcome: Outcome[PointsMoved]) -> News:
    lead, currency, is_gain = outcome.report.lead, outcome.report.currency, outcome.report.points > 0
    who, amount = bold(lead.name), currency.amount(abs(outcome.report.points))
    if not has_pool_share(outcome.campaign, lead, currency):
        was, now = (each.lead(lead.id).purse[currency] for each in (outcome.before, outcome.campaign))
        text = f"{who} {'gets' if is_gain else 'loses'} {amount}{format_balance(was, now)}"
        return News(Post(text), about=lead.id, covers=("all points",))
    text, tail = f"{who} loses {amount} from the Wild Pool.", ""
    if is_gain:
        text = f"{who} earns {amount} for the Wild Pool."
        if currency is not outcome.campaign.settings.currencies(lead.side)[0]:
            tail = f"Draw {currency.label} with `/wildpool draw kind:{currency}`."
    return News(Post(text), tail, about=lead.id, covers=("pool",))


def render_standing(outcome: Outcome[Lead]) -> News:
    lead, moved = outcome.report, outcome.campaign.pool.heart - outcome.before.pool.heart
    words = "is no longer heroic. Their Heart Points are frozen, not lost."
    if lead.heroic:
        words = "is heroic again, and may use Heart Points."
    if moved:
        words += f" They {f'put {moved} into' if moved > 0 else f'take {-moved} out of'} the Wild Pool."
    return News(Post(f"{bold(lead.name)} {words}"), about=lead.id, covers=("standing", "all points", "pool"))


def render_pool_opened(outcome: Outcome[None]) -> News:
    text = f"**The Wild Pool opens**, and everyone pays in. It holds {_list_points(outcome.campaign.pool)}."
    tail = "-# Ask for up to 3 at a time with `/wildpool draw`. Every Player must agree."
    return News(Post(text), tail, covers=("all points", "all pool", "pool", "pool open"))


def render_pool_closed(outcome: Outcome[None]) -> News:
    text, left = "**The Wild Pool closes**, and what is left is shared out.", outcome.campaign.pool
    tail = "Points that nobody can take stay in the pool until it next opens." if left != Purse() else ""
    return News(Post(text), tail, covers=("points", "pool", "pool open"))


def describe_pool(campaign: Campaign) -> str:
    held = _list_points(campaign.pool)
    if campaign.pool_open:
        return f"The Wild Pool holds {held}."
    return "The Wild Pool is closed" + ("." if campaign.pool == Purse() else f", with {held} left in it.")


def _list_points(pool: Purse) -> str:
    return " and ".join(kind.amount(pool[kind]) for kind in Currency if pool[kind]) or "no points"
