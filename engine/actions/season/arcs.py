"""A Lead's arc: how each Trait's rating and statement moved across the season."""

from dataclasses import dataclass

from engine.actions.season.records import Season
from engine.campaign.lead import Lead, sort_in_sheet_order
from engine.campaign.scene import Deed, Did
from engine.campaign.state import by_id
from engine.core.dice import SHUTDOWN, Die
from engine.core.traits import Trait, spell_rating


@dataclass(frozen=True, slots=True)
class TraitSnapshot:
    """A Trait as it was at the end of one episode, with what happened to it in that episode."""

    episode: int
    trait: Trait
    deeds: tuple[Deed, ...]


@dataclass(frozen=True, slots=True)
class Rewording:
    """A change to a Drive's statement. `rewritten` is set if a Tag Scene made it, and not an edit."""

    episode: int
    was: str
    became: str
    rewritten: bool


@dataclass(frozen=True, slots=True)
class TraitArc:
    """One Trait's history, with a snapshot for each episode that ended with it on the sheet."""

    moments: tuple[TraitSnapshot, ...]

    @property
    def trait(self) -> Trait:
        return self.moments[-1].trait

    @property
    def opening(self) -> int | None:
        """The Trait's rating at the start of its first episode, or None if it was gained in that episode."""
        first = self.moments[0]
        deeds = [each for each in first.deeds if each.did is not Did.BOUGHT_EFFECT]
        if not deeds:
            return first.trait.rating
        # A rewrite restores the rating from before all challenges, even those hidden from the reader.
        resolved = next((each for each in deeds if each.did not in (Did.CHALLENGED, Did.STEPPED_BACK)), None)
        rated = resolved.after if resolved and resolved.did is Did.REWROTE else deeds[0].before
        if not rated:
            return None
        ratings = (SHUTDOWN, *(die.value for die in Die))
        spelled = {spell_rating(first.trait.kind, rating): rating for rating in ratings}
        return spelled.get(rated, first.trait.rating)

    @property
    def moved(self) -> bool:
        return any(each.deeds or each.trait.rating != self.trait.rating for each in self.moments)

    @property
    def rewordings(self) -> list[Rewording]:
        if not self.trait.is_drive:
            return []
        # Filling in a blank statement is part of making the sheet, and does not count.
        said, found = "", []
        for moment in self.moments:
            for deed in (each for each in moment.deeds if each.statement_after):
                before, after = deed.statement_before, deed.statement_after
                if said and before and said != before:
                    found.append(Rewording(moment.episode, said, before, rewritten=False))
                found.append(Rewording(moment.episode, before, after, rewritten=True))
                said = after
            if said and moment.trait.text and said != moment.trait.text:
                found.append(Rewording(moment.episode, said, moment.trait.text, rewritten=False))
            said = moment.trait.text or said
        return found

    def last(self, did: Did) -> int | None:
        """Finds the number of the last episode in which the Trait had a deed of the kind `did`."""
        deeds = (deed for each in self.moments for deed in each.deeds if deed.did is did)
        return max((deed.episode for deed in deeds), default=None)


@dataclass(frozen=True, slots=True)
class Arc:
    """A Lead's history: the numbers of the episodes it was in, and each Trait's arc in sheet order."""

    lead: Lead
    episodes: tuple[int, ...]
    traits: tuple[TraitArc, ...]

    def count(self, did: Did) -> int:
        return sum(deed.did is did for arc in self.traits for moment in arc.moments for deed in moment.deeds)


def build_arc(season: Season, lead: Lead) -> Arc:
    """Builds a Lead's history over the season. Traits are followed by id, so a rename breaks nothing."""
    sheets = [(each.episode.number, by_id(each.sheets, lead.id)) for each in season.episodes]
    present = [(number, sheet) for number, sheet in sheets if sheet]
    if led := season.list_led(lead.id):
        present = [(number, sheet) for number, sheet in present if number in led]
    # An episode that has only just begun would repeat the last one.
    if len(season.played) < len(sheets) and len(present) > 1 and present[-1] == sheets[-1]:
        unchanged = _list_ratings(present[-1][1]) == _list_ratings(present[-2][1])
        present = present[:-1] if unchanged else present
    moments: dict[int, list[TraitSnapshot]] = {}
    for number, sheet in present:
        for trait in sheet.traits:
            deeds = tuple(deed for deed in sheet.deeds if deed.is_about(trait))
            moments.setdefault(trait.id, []).append(TraitSnapshot(number, trait, deeds))
    latest = sort_in_sheet_order([each[-1].trait for each in moments.values()])
    traits = tuple(TraitArc(tuple(moments[trait.id])) for trait in latest)
    return Arc(lead, tuple(number for number, _ in present), traits)


def _list_ratings(sheet: Lead) -> list[tuple[str, int, str]]:
    return [(trait.name, trait.rating, trait.text) for trait in sheet.traits]
