"""The practice table's sample campaign, and the episodes played before a visitor arrives."""

import tomllib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from importlib.resources import files
from typing import Any

from bot.features.sheets.cast import read_text
from bot.practice.simulation import Member, PracticeServer
from bot.storage.campaign_file import write_campaign
from engine.actions.access import Actor
from engine.actions.campaign import transfer
from engine.actions.growth import advancing, drives, tag_scenes
from engine.actions.growth.drives import Placing
from engine.actions.outcome import Outcome
from engine.actions.play import contests, inflicting, rolling, scenes
from engine.actions.play.rolling import RollRequest
from engine.actions.season import episodes
from engine.actions.sheets import leads
from engine.actions.sheets.traits import confirm_proposals
from engine.actions.story import speeches
from engine.actions.story.events import record_story
from engine.campaign.lead import Lead
from engine.campaign.settings import PlotRules, Settings
from engine.campaign.state import Campaign
from engine.core.rooms import TABLE
from engine.core.traits import Kind
from engine.text.sheet_reader import read_sheet

_AT_FIRST: dict[str, dict[str, int | str | tuple[int, str] | None]] = {
    "Wren": {
        "Love": "I do not need anyone.",
        "Power": "I can control it.",
        "Cole": "Cole is just another Hartley.",
        "Lightning": 4,
        "Stormborn": 6,
    },
    "Milo": {
        "Duty": 10,
        "Love": 6,
        "Truth": "It is all in a textbook somewhere.",
        "Wren": "Wren tells me everything.",
        "June": 8,
        "Tinkerer": 8,
        "Storm Tracker": None,
    },
    "June": {
        "Duty": 6,
        "Truth": 8,
        "Wren": "Wren is the dullest girl in town.",
        "Dunmore": "The sheriff is a decent man.",
        "Nosy": 6,
        "The Harrow Herald": 6,
    },
    "Cole": {
        "Duty": 8,
        "Justice": "My father is a good man.",
        "Truth": 6,
        "Wren": (6, "I could not tell you Wren's name."),
        "Iron Skin": None,
    },
}
"""How each sheet differed when the season began: a rating, a statement, both, or no such Trait."""


_LONG_AGO = datetime(2025, 1, 1, tzinfo=UTC)


class _Table:
    """Plays a campaign on the engine alone. The GM makes every move, and the dice fall as the story needs."""

    def __init__(self, today: Campaign) -> None:
        self._today = today
        self.campaign = replace(today, leads=tuple(map(_rewind_sheet, today.leads)))
        self._dialogue = tomllib.loads((files("bot.practice") / "dialogue.toml").read_text(encoding="utf-8"))

    def do(self, action: Callable[..., Outcome[Any]], *args: Any, **options: Any) -> Any:
        outcome = action(self.campaign, Actor(self.campaign.gms[0]), *args, **options)
        self.campaign = record_story(self.campaign, outcome, TABLE, _LONG_AGO).campaign
        return outcome.report

    def say(self, scene: str, part: str = "after") -> None:
        """Adds to the story the speeches that `dialogue.toml` has for one part of a scene."""
        for line in self._dialogue[scene][part]:
            name, colon, text = line.partition(": ")
            self.do(speeches.speak, *((name, text) if colon else (None, line)))

    def open_scene(self, scene: str, title: str) -> None:
        self.do(scenes.start_next_scene, title)
        self.say(scene, "lines")

    def contest(self, winner: str, loser: str, stakes: str, kind: str | None = None) -> None:
        """Plays a Contest to its end. With no `kind` of Stress, the loser gives in."""
        opening, answer = RollRequest("power, truth"), RollRequest("duty, love")
        contest = self.do(contests.roll_in_contest, winner, loser, opening, stakes, _roll_high).contest
        if kind is None:
            self.do(contests.give_in, contest.id, contest.turn)
            return
        contest = self.do(contests.answer_contest, contest.id, contest.turn, answer, _roll_low).contest
        self.do(inflicting.win, contest.id, contest.turn, kind, _roll_low)
        if self.campaign.contests:
            self.do(inflicting.take_stress, contest.id, contest.turn, _roll_low)

    def frame(self, lead: str, framing: str, shared_with: str | None = None) -> None:
        self.do(tag_scenes.frame, lead, framing, shared_with)

    def rewrite(self, lead: str, drive: str) -> None:
        """Rewrites a Drive to the statement that its sheet has today."""
        self.do(drives.rewrite, lead, drive, self._today.lead(lead).trait(drive).text)

    def step_up(self, lead: str, trait: str, new: Kind | None = None, *, wins: bool = True) -> None:
        watchtower, player = (_roll_low, _roll_high) if wins else (_roll_high, _roll_low)
        rollers = iter([watchtower, watchtower])
        self.do(advancing.attempt_advance, lead, trait, lambda sides: next(rollers, player)(sides), new=new)

    def challenge(self, **drives_of: Sequence[str]) -> None:
        for lead, each in drives_of.items():
            for drive in each:
                self.do(drives.challenge, lead, drive)


def _add_backstory(today: Campaign) -> Campaign:
    """Plays the three episodes that led to today's sheets, and starts the fourth."""
    table = _Table(today)
    _play_episode_one(table)
    table.do(episodes.start_episode, "Homecoming", clear_stress=True)
    _play_episode_two(table)
    table.do(episodes.start_episode, "What the Quarry Keeps", clear_stress=True)
    _play_episode_three(table)
    table.do(episodes.start_episode, "High Water", clear_stress=True)
    return replace(table.campaign, leads=today.leads)


def _play_episode_one(table: _Table) -> None:
    table.open_scene("crash", "Miller's Bridge")
    table.contest("Wren", "Cole", "Cole lets go of the wheel before the river takes the truck", "Injured")
    table.say("crash")
    table.challenge(Wren=["Cole"], Cole=["Wren"])
    table.open_scene("tape", "A weather balloon")
    table.contest("Dunmore", "June", "Nobody gets past the tape at the crash site")
    reading = RollRequest("truth, tinkerer", vs="11", label="Take a reading")
    table.do(rolling.roll_dice, "Milo", reading, _roll_high)
    table.say("tape")
    table.challenge(Milo=["Truth"])
    summary = "Something fell on Harrow Falls. Wren pulled Cole from the river, and he saw how."
    table.do(episodes.end_episode, "The Night the Sky Fell", summary)
    table.frame("Cole", "Cole leaves his letter jacket on Wren's porch, and is caught at it", "Wren")
    table.rewrite("Wren", "Cole")
    table.rewrite("Cole", "Wren")
    table.step_up("Cole", "Wren")
    table.frame("Milo", "At three in the morning, a dead radio in Milo's garage starts to hum")
    table.rewrite("Milo", "Truth")
    table.step_up("Milo", "Storm Tracker", Kind.GEAR)


def _play_episode_two(table: _Table) -> None:
    table.open_scene("blackout", "Under the bleachers")
    table.contest("June", "Wren", "June learns who blacked out the stadium", "Insecure")
    table.say("blackout")
    table.challenge(Wren=["Power"], June=["Wren"])
    table.open_scene("garage", "Milo's garage")
    table.contest("Cole", "Milo", "Milo hands over the tape of Mr Hartley at the quarry")
    table.say("garage")
    table.challenge(Milo=["Duty"], Cole=["Justice"])
    summary = "June got her story, and sat on it. Cole saw where his father was that night."
    table.do(episodes.end_episode, None, summary)
    table.frame("Wren", "In the empty bleachers, June turns her recorder off", "June")
    table.rewrite("Wren", "Power")
    table.step_up("Wren", "Lightning")
    table.rewrite("June", "Wren")
    table.step_up("June", "Nosy")
    table.frame("Milo", "Milo misses June's birthday to rewire the scoreboard")
    table.do(drives.leave, "Milo", "Duty", Placing("Love"))
    table.step_up("Milo", "Tinkerer", wins=False)
    table.do(advancing.step_back, "Milo", "June")
    table.frame("Cole", "Cole punches the barn wall, and the wall comes off worse")
    table.rewrite("Cole", "Justice")
    table.step_up("Cole", "Iron Skin", Kind.ABILITY)


def _play_episode_three(table: _Table) -> None:
    table.open_scene("presses", "Stop the presses")
    table.challenge(June=["Duty", "Dunmore"])
    table.contest("June", "Dunmore", "The Herald prints the photographs", "Angry")
    table.say("presses")
    table.open_scene("road", "The quarry road")
    table.challenge(Wren=["Love"], Milo=["Wren"])
    table.contest("Wren", "Milo", "Milo stays away from the quarry tonight", "Exhausted")
    table.challenge(Cole=["Truth"])
    table.say("road")
    summary = "The Herald told the town what lies behind the dam. Wren sent Milo home, and he did not go."
    table.do(episodes.end_episode, None, summary)
    table.frame("Wren", "Milo waits under Wren's window. She leaves the light off", "Milo")
    table.rewrite("Wren", "Love")
    table.step_up("Wren", "Stormborn")
    table.rewrite("Milo", "Wren")
    table.step_up("Milo", "Storm Tracker")
    table.frame("June", "June and Cole watch the presses run, and do not talk about it", "Cole")
    table.rewrite("June", "Dunmore")
    table.do(drives.leave, "June", "Duty", Placing("Truth"))
    table.step_up("June", "The Harrow Herald")
    table.do(drives.leave, "Cole", "Truth", Placing("Duty"))
    table.step_up("Cole", "Wealthy", wins=False)
    table.do(advancing.step_back, "Cole", None, decline=True)


def _rewind_sheet(lead: Lead) -> Lead:
    for name, was in _AT_FIRST.get(lead.name.split()[0], {}).items():
        trait = lead.trait(name)
        match was:
            case None:
                lead = lead.removing(trait)
            case int():
                lead = lead.changing(trait, replace(trait, rating=was))
            case str():
                lead = lead.changing(trait, replace(trait, text=was))
            case (rating, text):
                lead = lead.changing(trait, replace(trait, rating=rating, text=text))
    return replace(lead, stress=(), growth=())


def _roll_high(sides: int) -> int:
    return sides


def _roll_low(_sides: int) -> int:
    return 2


# The sample campaign: four Leads and a Feature, three episodes into their season.

CAMPAIGN = "Harrow Falls"


@dataclass(frozen=True, slots=True)
class Cast:
    """The GM and four players. Each goes by their Lead's first name, to be easy to tell apart."""

    gm: Member
    wren: Member
    milo: Member
    june: Member
    cole: Member

    @property
    def players(self) -> list[Member]:
        return [self.wren, self.milo, self.june, self.cole]


def join(server: PracticeServer) -> Cast:
    return Cast(*map(server.join, ("GM", "Wren", "Milo", "June", "Cole")))


async def seat(server: PracticeServer) -> Cast:
    """Adds the GM and four players to the server, and imports the sample campaign as any GM could."""
    cast = join(server)
    _, data = write_campaign(_build_campaign(cast))
    question = await cast.gm.slash(server.channel, "campaign import", file=("sample.json", data))
    assert question.response is not None
    await cast.gm.click(question.response, label="Confirm")
    if server.messages[-1].is_ephemeral:
        raise RuntimeError(f"The sample campaign was not accepted: {server.messages[-1].content}")
    server.clear()
    return cast


def _build_campaign(cast: Cast) -> Campaign:
    gm = Actor(str(cast.gm.id))
    campaign = Campaign(CAMPAIGN, settings=Settings(plot_rules=PlotRules.BOOK), gms=(gm.id,))
    for name, player in [*((each.name.lower(), str(each.id)) for each in cast.players), ("dunmore", None)]:
        sheet = read_sheet(read_text(name), campaign.settings, campaign.leads)
        sheet = replace(sheet, lead=confirm_proposals(sheet.lead, campaign.settings.stresses))
        campaign = leads.import_sheet(campaign, gm, sheet, player).campaign
        face = (files("bot.practice") / "portraits" / f"{name}.jpg").read_bytes()
        campaign = leads.edit_lead(campaign, gm, sheet.lead.name, portrait=face).campaign
    return transfer.export_campaign(_add_backstory(campaign), gm)
