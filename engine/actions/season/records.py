"""The season: a record of each episode that has ended, and the one under way."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from engine.campaign.lead import Lead
from engine.campaign.map import Map, build_map
from engine.campaign.scene import OF_CONTESTS, Deed, Did, TagScene
from engine.campaign.settings import Settings
from engine.campaign.state import Campaign, Episode, EpisodeRecord, by_id
from engine.core import names
from engine.core.refusal import Refusal

_NUMBER = re.compile(r"(?:season [0-9]+,? )?(?:episode|ep\.?)? ?#?([0-9]{1,9})(?:[:.].*)?", re.IGNORECASE)


@dataclass(frozen=True)
class Season:
    """One season of a campaign, as a record of each episode, oldest first, including any under way."""

    campaign: Campaign
    episodes: tuple[EpisodeRecord, ...]

    @property
    def number(self) -> int:
        return self.episodes[0].episode.season

    @property
    def played(self) -> tuple[EpisodeRecord, ...]:
        """The episodes, leaving out the one under way if nothing has happened in it yet."""
        *past, now = self.episodes
        is_quiet = now.episode == self.campaign.episode and not (now.episode.ended or self.has_begun(now))
        return tuple(past) if past and is_quiet else self.episodes

    @property
    def map(self) -> Map:
        """The map, built from the sheets as they are at the end of the season."""
        if not self.campaign.settings.smallville:
            return Map((), ())
        is_over = self.episodes[-1].episode != self.campaign.episode
        return build_map(replace(self.campaign, leads=self.episodes[-1].sheets) if is_over else self.campaign)

    @property
    def cast(self) -> list[Lead]:
        """The season's Leads: first those who are Leads at its end, then those who were Leads earlier in it.

        A Lead who has been deleted is listed only if they have a deed or a line in the story.
        """
        last = self.episodes[-1].sheets
        now = [sheet for sheet in last if not (sheet.feature or sheet.retired)]
        sheets = [sheet for record in self.episodes for sheet in record.sheets]
        seen = {sheet.id for sheet in sheets if sheet.deeds}.union(*self._in_story.values())
        former = (seen | {sheet.id for sheet in last}) - {sheet.id for sheet in now}
        latest = {sheet.id: sheet for sheet in sheets if sheet.id in former}
        return [*now, *(sheet for sheet in latest.values() if self.list_led(sheet.id))]

    def has_begun(self, record: EpisodeRecord) -> bool:
        """Whether an episode has any deed, Tag Scene framing or line in the loaded story."""
        is_told = record.episode.id in self._in_story
        return is_told or any(sheet.deeds or sheet.scene.framing for sheet in record.sheets)

    def list_led(self, lead: int) -> list[int]:
        """Lists the numbers of the episodes in which a character was a Lead.

        That includes one in which they played and then retired or became a Feature.
        """
        led, was_leading = [], lead in self.campaign.colour_order
        for record in self.episodes:
            if sheet := by_id(record.sheets, lead):
                leads = not (sheet.feature or sheet.retired)
                played = sheet.deeds or lead in self._in_story.get(record.episode.id, ())
                led += [record.episode.number] if leads or (was_leading and played) else []
                was_leading = leads
        return led

    @cached_property
    def _in_story(self) -> dict[int, set[int]]:
        """The characters in each episode's story, by the episode's id."""
        found: dict[int, set[int]] = {}
        for passage in self.campaign.story:
            if passage.text:
                found.setdefault(passage.episode, set()).update(passage.leads)
        return found


def build_season(campaign: Campaign, number: int | None = None) -> Season:
    """Builds the season with this number, or the latest. The caller must have loaded `campaign.season`.

    Traits and deeds of a game that the campaign does not play are left out.
    """
    records = (*list_past_records(campaign), make_episode_record(campaign, 0))
    latest = campaign.episode.season
    chosen = [each for each in records if each.episode.season == (number or latest)]
    if not chosen:
        kept = name_range("Season", records[0].episode.season, latest)
        raise Refusal(f"There is no record of a Season {number}, only of {kept}.")
    return Season(campaign, tuple(_drop_unplayed_game_data(campaign.settings, record) for record in chosen))


def list_past_records(campaign: Campaign) -> tuple[EpisodeRecord, ...]:
    """Lists the records that lead up to the episode under way, oldest first."""
    unvisited, at = {record.id: record for record in campaign.season}, campaign.episode.id
    found = []
    while record := unvisited.pop(at, None):
        found.append(record)
        at = record.episode.id
    if any(record.id == at for record in found):
        raise Refusal("Its episodes are out of order: they run in a circle.")
    return tuple(reversed(found))


def make_episode_record(campaign: Campaign, next_episode: int) -> EpisodeRecord:
    """Makes a record of the episode under way, leaving out open offers and one-scene effects."""
    sheets = tuple(
        replace(
            lead.keeping_effects(lambda _venue: False),
            bonus_id=0,
            scene=replace(lead.scene, offer=None),
            deeds=tuple(list_deeds(lead, campaign.episode.number)),
        )
        for lead in campaign.leads
    )
    present = {lead.id for lead in sheets}
    rolled = tuple(pair for pair in campaign.times_rolled if pair[0] in present)
    return EpisodeRecord(next_episode, campaign.episode, sheets, rolled)


def list_deeds(lead: Lead, episode: int) -> list[Deed]:
    return [deed for deed in lead.deeds if deed.episode == episode]


def get_recap_record(season: Season, number: int | None = None) -> EpisodeRecord:
    """Gets the record of episode `number`.

    The default is the current episode or, if nothing has happened in that yet, the one before.
    """
    records = [*_recover_earlier_record(season), *season.episodes]
    if number is None:
        told = (each for each in reversed(records[-2:]) if season.has_begun(each))
        return next(told, records[-1])
    for record in records:
        if record.episode.number == number:
            return record
    kept = name_range("Episode", records[0].episode.number, records[-1].episode.number)
    raise Refusal(f"There is no record of an Episode {number}, only of {kept}.")


def name_range(noun: str, first: int, last: int) -> str:
    joiner = "and" if last == first + 1 else "to"
    return f"{noun} {last}" if first == last else f"{noun}s {first} {joiner} {last}"


def parse_episode_number(episodes: Sequence[Episode], typed: str) -> int:
    """Finds the episode meant by a typed number, title, or both as autocomplete shows them."""
    titled = {each.title: each.number for each in episodes if each.title}
    number = _NUMBER.fullmatch(names.tidy(typed))
    known = number and any(each.number == int(number[1]) for each in episodes)
    if number and (known or not any(names.is_same(title, typed) for title in titled)):
        return int(number[1])
    return titled[names.pick_name(list(titled), typed, "This season has no episode")]


def list_contests(record: EpisodeRecord) -> list[tuple[Lead, Deed]]:
    """Lists an episode's Contests in order, each as one side's Lead and deed.

    Both sides record a Contest. The loser's deed is the one listed, with the winner's stakes.
    """
    noted = [(lead, deed) for lead in record.sheets for deed in lead.deeds if deed.did in OF_CONTESTS]
    noted.sort(key=lambda pair: (pair[1].order, pair[1].did is not Did.WON))
    found: list[tuple[Lead, Deed]] = []
    for lead, deed in noted:
        # Two Contests can share an order, if the second ended unaware of a hidden Feature's.
        same = (
            at
            for at, (other, theirs) in enumerate(found)
            if theirs.order == deed.order
            and (theirs.stakes == deed.stakes or theirs.opponent == lead.name or deed.opponent == other.name)
        )
        if (at := next(same, None)) is None:
            found.append((lead, deed))
        else:
            found[at] = lead, replace(deed, stakes=found[at][1].stakes or deed.stakes)
    return found


def list_tag_scenes(record: EpisodeRecord) -> list[list[Lead]]:
    """Lists an episode's Tag Scenes, each as its Leads. A Lead who never used /tagscene is listed alone."""
    scenes: dict[int, list[Lead]] = {}
    for lead in record.sheets:
        if lead.scene.id is not None or lead.scene.begun:
            scenes.setdefault(lead.scene.id or lead.id, []).append(lead)
    return [each for each in scenes.values() if any(lead.scene.begun or lead.scene.framing for lead in each)]


def forget_in(record: EpisodeRecord, member: str, erased: Collection[Lead]) -> EpisodeRecord:
    """Removes a member's id, and the `erased` Leads, from the record of a past episode."""
    gone = {lead.id for lead in erased}
    sheets = forget_on_sheets([each for each in record.sheets if each.id not in gone], member, erased)
    rolled = tuple(pair for pair in record.times_rolled if pair[0] not in gone)
    return replace(record, sheets=sheets, times_rolled=rolled)


def forget_on_sheets(sheets: Sequence[Lead], member: str, erased: Collection[Lead]) -> tuple[Lead, ...]:
    """Takes a member's id, and the Contests against the `erased` Leads, off the sheets that stay."""
    gone = {lead.name for lead in erased} - {lead.name for lead in sheets}
    kept = (replace(lead, player=None) if lead.player == member else lead for lead in sheets)
    return tuple(replace(one, deeds=tuple(d for d in one.deeds if d.opponent not in gone)) for one in kept)


def _drop_unplayed_game_data(settings: Settings, record: EpisodeRecord) -> EpisodeRecord:
    def played(deed: Deed) -> bool:
        return settings.signature if deed.did is Did.COMPLICATED else settings.smallville

    def sheet(lead: Lead) -> Lead:
        traits = tuple(trait for trait in lead.traits if settings.plays(trait.kind))
        scene = lead.scene if settings.smallville else TagScene()
        return replace(lead, traits=traits, scene=scene, deeds=tuple(filter(played, lead.deeds)))

    if settings.smallville and settings.signature:
        return record
    return replace(record, sheets=tuple(map(sheet, record.sheets)))


def _recover_earlier_record(season: Season) -> list[EpisodeRecord]:
    """Rebuilds the episode before the first recorded one from its deeds, since format 1 has no records."""
    campaign, number = season.campaign, season.episodes[0].episode.number - 1
    if campaign.episode.season > 1 or not any(list_deeds(lead, number) for lead in campaign.leads):
        return []
    earlier = make_episode_record(replace(campaign, episode=Episode(number)), 0)
    return [_drop_unplayed_game_data(campaign.settings, earlier)]
