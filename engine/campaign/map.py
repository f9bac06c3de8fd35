"""The map of who matters to whom, as shapes and arrows. It is worked out from the campaign alone."""

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from engine.campaign.lead import Lead
from engine.campaign.sketch import Line, Shape, ShapeKind, Sketch
from engine.campaign.state import Campaign
from engine.core import names
from engine.core.traits import RESOURCES, Kind, Trait

LABEL_NOTE = "Map: "
"""The prefix of the note that holds a Resource's arrow label, since its text is its specialties."""


@dataclass(frozen=True, slots=True)
class Arrow:
    """Either `trait` is the Trait that the arrow shows, or `line` is its entry in the sketch."""

    source: Shape
    target: Shape
    label: str
    trait: Trait | None = None
    line: Line | None = None

    @property
    def name(self) -> str:
        return f"{self.source.name} → {self.target.name}"

    @property
    def rated(self) -> str:
        return self.trait.rated if self.trait else ""

    @property
    def challenged(self) -> bool:
        return bool(self.trait and self.trait.down)


@dataclass(frozen=True)
class Map:
    """All the shapes and arrows of a campaign's map. No two shapes have the same name.

    `offstage` are the Minor Features that no arrow touches. They are not drawn, but an arrow can name them.
    """

    shapes: tuple[Shape, ...]
    arrows: tuple[Arrow, ...]
    offstage: tuple[Shape, ...] = ()
    colour_order: tuple[int, ...] = ()

    @property
    def nameable(self) -> tuple[Shape, ...]:
        return self.shapes + self.offstage

    def shape(self, typed: str) -> Shape:
        return names.pick(self.nameable, typed, "The map has nothing")

    def find(self, stored: Shape) -> Shape | None:
        return self._index.get(names.key(stored.name) if stored.lead is None else stored.lead)

    @cached_property
    def _index(self) -> dict[str | int, Shape]:
        """The shapes by normalised name. A character's shape is also listed under the character's id."""
        by_lead = {shape.lead: shape for shape in self.shapes if shape.lead is not None}
        return dict([*((names.key(shape.name), shape) for shape in self.shapes), *by_lead.items()])

    def between(self, source: Shape, target: Shape) -> Arrow | None:
        return next((each for each in self.arrows if (each.source, each.target) == (source, target)), None)

    def touching(self, shape: Shape) -> list[Arrow]:
        return [arrow for arrow in self.arrows if shape in (arrow.source, arrow.target)]

    def around(self, focus: Shape) -> "Map":
        """Cuts the map down to one shape, its neighbours, and the arrows to and from it."""
        arrows = self.touching(focus)
        near = {focus, *(end for arrow in arrows for end in (arrow.source, arrow.target))}
        return Map(tuple(shape for shape in self.nameable if shape in near), tuple(arrows))

    @property
    def shared_extras(self) -> list[Shape]:
        """The Extras with arrows from two Leads or more."""
        holders = defaultdict(set)
        for arrow in self.arrows:
            if arrow.source.kind is ShapeKind.LEAD and arrow.target.kind is ShapeKind.EXTRA:
                holders[arrow.target].add(arrow.source)
        return [extra for extra, leads in holders.items() if len(leads) > 1]


def make_lead_shape(lead: Lead) -> Shape:
    return Shape(ShapeKind.FEATURE if lead.feature else ShapeKind.LEAD, lead.name, lead.id)


def build_map(campaign: Campaign) -> Map:
    """Builds the map from the sheets and from the shapes and arrows in `campaign.sketch`.

    An arrow to a character who is not in `campaign.leads`, such as a hidden Feature, is left out.
    """
    cast = tuple(
        Lead(lead.name, lead.id, feature=lead.feature, depth=lead.depth, traits=lead.traits)
        for lead in campaign.leads
    )
    ids = tuple(trait.id for lead in cast for trait in lead.traits)
    return replace(_build_map(cast, campaign.sketch, ids), colour_order=campaign.colour_order)


# One change asks for the same map several times. Traits compare without their ids, so the key has them too.
@lru_cache(maxsize=2)
def _build_map(leads: tuple[Lead, ...], sketch: Sketch, _ids: tuple[int, ...]) -> Map:
    sheets = {lead.id: make_lead_shape(lead) for lead in leads}
    held = [(lead, trait) for lead in leads for trait in lead.of_kind(Kind.RELATIONSHIP, *RESOURCES)]
    lines = [line for line in sketch.lines if {line.source.lead, line.target.lead} <= {None, *sheets}]
    shapes: dict[str, Shape] = {}
    for shape in (
        *sheets.values(),
        *(Shape(ShapeKind(trait.kind), trait.name) for _, trait in held if trait.kind in RESOURCES),
        *sketch.shapes,
        *(end for line in lines for end in (line.source, line.target) if end.lead is None),
    ):
        shapes.setdefault(names.key(shape.name), shape)
    meant = _add_people(shapes, [pair for pair in held if pair[1].kind is Kind.RELATIONSHIP])

    def end(stored: Shape) -> Shape:
        return shapes[names.key((stored if stored.lead is None else sheets[stored.lead]).name)]

    def target(lead: Lead, trait: Trait) -> Shape:
        return shapes[meant.get((lead.id, trait.name), names.key(trait.name))]

    arrows = (
        *(Arrow(sheets[lead.id], target(lead, trait), get_arrow_label(trait), trait) for lead, trait in held),
        *(Arrow(end(line.source), end(line.target), line.label, line=line) for line in lines),
    )
    touched = {each.lead for arrow in arrows for each in (arrow.source, arrow.target)}
    offstage = [sheets[lead.id] for lead in leads if lead.depth and lead.id not in touched]
    unseen = {shape.lead for shape in offstage}
    onstage = tuple(shape for shape in shapes.values() if shape.lead not in unseen)
    return Map(onstage, arrows, tuple(offstage))


def get_arrow_label(trait: Trait) -> str:
    notes = (note.removeprefix(LABEL_NOTE) for note in trait.notes if note.startswith(LABEL_NOTE))
    return next(notes, trait.text) if trait.kind in RESOURCES else trait.text


def set_arrow_label(trait: Trait, label: str) -> Trait:
    if trait.kind not in RESOURCES:
        return replace(trait, text=label)
    others = tuple(note for note in trait.notes if not note.startswith(LABEL_NOTE))
    return replace(trait, notes=(*others, LABEL_NOTE + label) if label else others)


def _add_people(shapes: dict[str, Shape], held: list[tuple[Lead, Trait]]) -> dict[tuple[int, str], str]:
    """Works out which shape each Relationship points at, and adds a shape to `shapes` for anyone new.

    Returns a map from (Lead id, Relationship name) to the normalised name of that shape.
    """
    bearers: defaultdict[str, set[str]] = defaultdict(set)

    def enrol(key: str) -> None:
        # "Theo's Mom" is neither Theo nor everyone's Mom.
        if shapes[key].kind is not ShapeKind.LOCATION and "'s" not in key:
            for word in _split_name(shapes[key].name):
                bearers[word].add(key)

    for key in shapes:
        enrol(key)
    meant = {}
    for lead, trait in sorted(held, key=lambda pair: -len(pair[1].name.split())):
        key = names.key(trait.name)
        if key not in shapes:
            fits = set.intersection(*(bearers[word] for word in _split_name(trait.name) or [""]))
            fits.discard(names.key(lead.name))
            if len(fits) == 1:
                key = fits.pop()
            else:
                shapes[key] = Shape(ShapeKind.FEATURE, trait.name)
                enrol(key)
        if shapes[key].kind is ShapeKind.EXTRA:
            shapes[key] = replace(shapes[key], kind=ShapeKind.FEATURE)
        meant[lead.id, trait.name] = key
    return meant


def _split_name(name: str) -> list[str]:
    return [word for word in map(names.simplify, name.split()) if word]
