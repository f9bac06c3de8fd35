"""Announcing that a GM has gone on without a silent player."""

from bot.features.campaign.views.campaigns import render_away_set
from bot.features.contests import views as contest_views
from bot.features.crowds import views as crowd_views
from bot.features.signature.views.actions import render_action_ended
from bot.ui.post import News, Post
from bot.ui.text import bold
from engine.actions.outcome import Outcome
from engine.actions.play.contests import ContestClosed
from engine.actions.play.stress import StressTaken
from engine.campaign.lead import Lead
from engine.campaign.state import by_id
from engine.campaign.story import Cue
from engine.signature.successes import Clash
from engine.smallville.crowds import Crowd


def render_going_on(outcome: Outcome[object], item: int) -> News:
    match outcome.report:
        case str(member):
            return render_away_set(outcome.reporting(None), member)
        case Cue() as cue:
            lead = by_id(outcome.campaign.leads, cue.lead)
            return News(Post(f"The scene goes on without {bold(lead.name) if lead else 'an answer'}."))
        case Crowd() as crowd:
            return crowd_views.render_sparing(outcome.reporting(crowd))
        case (Lead() as lead, Crowd() as crowd):
            return crowd_views.render_giving_in(outcome.reporting((lead, crowd)))
        case Clash() as clash:
            return render_action_ended(outcome.reporting(clash))
        case StressTaken() as taken:
            return contest_views.render_blow(outcome.reporting(taken), item)
    assert isinstance(outcome.report, ContestClosed)
    return contest_views.render_called_off(outcome.reporting(outcome.report))
