"""Wild, Heart and Plot Points, and the Wild Pool."""

from bot.announcing.live import draws_live
from bot.features.ids import MarkBonusUsed
from bot.ui.post import Button, LiveMessage, News, Post
from bot.ui.text import bold, format_count, lines, plain
from engine.actions.outcome import Outcome
from engine.actions.play.plot import PlotMoved
from engine.actions.signature.points import PointsMoved, has_pool_share
from engine.campaign.lead import Lead
from engine.campaign.state import Campaign
from engine.signature.points import Purse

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
    text = f"{bold(lead.name)} has now used their bonus."
    return News(Post(text), about=lead.id, covers=("bonus",), item=lead.bonus_id)


def render_plot_given(outcome: Outcome[PlotMoved]) -> News:
    return _render_plot(outcome.report, "gets" if outcome.report.points > 0 else "loses")


def render_plot_spent(outcome: Outcome[PlotMoved]) -> News:
    to = outcome.report.to
    return _render_plot(outcome.report, f"pays {plain(to.name)}" if to else "spends")


def _render_plot(moved: PlotMoved, verb: str) -> News:
    reason = f": {plain(moved.reason)}" if moved.reason else "."
    text = f"{bold(moved.lead.name)} {verb} {format_count(abs(moved.points), 'Plot Point')}{reason}"
    return News(Post(text), about=moved.lead.id, covers=("plot",))


def render_given(outcome: Outcome[PointsMoved]) -> News:
    lead, currency, is_gain = outcome.report.lead, outcome.report.currency, outcome.report.points > 0
    who, amount = bold(lead.name), currency.amount(abs(outcome.report.points))
    if not has_pool_share(outcome.campaign, lead, currency):
        text = f"{who} {'gets' if is_gain else 'loses'} {amount}."
        return News(Post(text), about=lead.id, covers=("points",))
    text, tail = f"The GM takes {amount} from {who}, out of the Wild Pool.", ""
    if is_gain:
        text = f"{who} earns {amount} for the Wild Pool."
        if currency is not outcome.campaign.settings.currencies(lead.side)[0]:
            tail = f"To draw that kind of point, use `/wildpool draw kind:{currency}`."
    return News(Post(text), tail, about=lead.id, covers=("pool",))


def render_standing(outcome: Outcome[Lead]) -> News:
    words = "is no longer heroic. Their Heart Points are frozen, not lost."
    if outcome.report.heroic:
        words = "is heroic again, and may use Heart Points."
    return News(Post(f"{bold(outcome.report.name)} {words}"), about=outcome.report.id, covers=("standing",))


def render_pool_opened(_outcome: Outcome[None]) -> News:
    return News(
        Post("**The Wild Pool opens**, with every Lead's points in it."),
        "-# Ask for up to 3 points with `/wildpool draw`. Every Player must agree.",
        covers=("all points", "pool", "pool open"),
    )


def render_pool_closed(outcome: Outcome[None]) -> News:
    text, left = "**The Wild Pool closes**, and what is left is shared out.", outcome.campaign.pool
    tail = "Points that nobody can take stay in the pool until it next opens." if left != Purse() else ""
    return News(Post(text), tail, covers=("points", "pool", "pool open"))


def describe_pool(campaign: Campaign) -> str:
    closed = "" if campaign.pool_open else " (closed)"
    hearts = campaign.settings.hearts or campaign.pool.heart
    return lines(
        f"Wild Pool: {campaign.pool.wild}{closed}",
        f"Heart Points in the pool: {campaign.pool.heart}" if hearts else "",
    )
