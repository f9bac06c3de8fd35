"""An episode's story as a script: its passages sorted into scenes."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from engine.campaign.lead import Lead
from engine.campaign.scene import OF_CONTESTS, Deed, Did
from engine.campaign.state import Campaign, EpisodeRecord
from engine.campaign.story import Passage, PassageKind

_OF_SMALLVILLE = (PassageKind.CONTEST, PassageKind.CHALLENGE, PassageKind.STRESS, PassageKind.RELIEF)
_OF_SIGNATURE = (PassageKind.VOTE, PassageKind.COMPLICATION, PassageKind.WOUND, PassageKind.STANDING)
_TOLD_AS = {
    Did.CHALLENGED: PassageKind.CHALLENGE,
    Did.COMPLICATED: PassageKind.COMPLICATION,
    **dict.fromkeys(OF_CONTESTS, PassageKind.CONTEST),
}


@dataclass(frozen=True, slots=True)
class SceneScript:
    title: str
    passages: tuple[Passage, ...]
    untitled_name: str = ""


@dataclass(frozen=True, slots=True)
class Script:
    """An episode's summary, and its scenes in the order in which they began."""

    summary: str = ""
    scenes: tuple[SceneScript, ...] = ()

    @property
    def passages(self) -> list[Passage]:
        return [passage for scene in self.scenes for passage in scene.passages]


def build_scripts(campaign: Campaign) -> dict[int, Script]:
    """Builds a script for each episode in `campaign.story`, which must be loaded, keyed by episode id.

    Lines from a game that the campaign does not play are left out.
    """
    settings = campaign.settings
    unplayed = (() if settings.smallville else _OF_SMALLVILLE) + (() if settings.signature else _OF_SIGNATURE)
    summaries: dict[int, str] = {}
    # A scene that was named before stories were kept has its title only here.
    titles = {(campaign.episode.id, each.id): each.title for each in campaign.scenes}
    episodes: dict[int, dict[tuple[int, int], list[Passage]]] = {}
    tag_scenes: defaultdict[tuple[int, int | None], set[int]] = defaultdict(set)
    for passage in _keep_latest(each for each in campaign.story if each.kind not in unplayed):
        scenes = episodes.setdefault(passage.episode, {})
        begun_here = tag_scenes[passage.episode, passage.thread]
        if passage.kind is PassageKind.SUMMARY:
            summaries[passage.episode] = passage.text
        elif passage.in_tag_scene and passage.text:
            begun_here.add(passage.scene)
            scenes.setdefault((passage.scene, 0), []).append(passage)
        elif passage.text:
            # A scene that goes on after a Tag Scene is headed again, so that the story keeps its order.
            scenes.setdefault((passage.scene, len(begun_here)), []).append(passage)
            if passage.kind is PassageKind.TITLE:
                titles[passage.episode, passage.scene] = passage.text

    def build(episode: int) -> Iterator[SceneScript]:
        for (scene, _), passages in episodes[episode].items():
            told = tuple(each for each in passages if each.kind is not PassageKind.TITLE)
            name = next((each.scene_name for each in passages if each.scene_name), "")
            yield SceneScript(titles.get((episode, scene), ""), told, name)

    return {episode: Script(summaries.get(episode, ""), tuple(build(episode))) for episode in episodes}


def sort_for_catching_up(story: Iterable[Passage]) -> list[Passage]:
    """Sorts passages by scene, with the scenes in the order in which they first come up."""
    scenes: dict[int, list[Passage]] = {}
    for passage in _keep_latest(each for each in story if each.text):
        scenes.setdefault(passage.scene, []).append(passage)
    return [passage for scene in scenes.values() for passage in scene]


def drop_told_deeds(record: EpisodeRecord, script: Script) -> EpisodeRecord:
    """Removes from an episode's record the deeds that its script also tells, so that none is shown twice.

    Deeds from before the story was being recorded have no line in it, and stay.
    """
    # A Contest's line has a subject only if it is a tie, which leaves no deed.
    told = (each for each in script.passages if each.kind is not PassageKind.CONTEST or each.subject is None)
    lines = Counter((lead, passage.kind) for passage in told for lead in passage.leads)

    def untold(lead: Lead) -> Lead:
        kept: list[Deed] = []
        for deed in reversed(lead.deeds):
            if (kind := _TOLD_AS.get(deed.did)) and lines[lead.id, kind]:
                lines[lead.id, kind] -= 1
            else:
                kept.insert(0, deed)
        return replace(lead, deeds=tuple(kept))

    return replace(record, sheets=tuple(map(untold, record.sheets)))


def _keep_latest(story: Iterable[Passage]) -> Iterable[Passage]:
    """Lists the story in order. A passage takes the place of an earlier one of its kind and subject."""
    found: dict[object, Passage] = {}
    for at, passage in enumerate(story):
        key = at if passage.subject is None else (passage.kind, passage.subject)
        if old := found.get(key):
            passage = replace(passage, episode=old.episode, scene=old.scene, in_tag_scene=old.in_tag_scene)
        found[key] = passage
    return found.values()
