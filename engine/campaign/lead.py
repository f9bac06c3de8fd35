from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import count

from engine.campaign.scene import Deed, TagScene
from engine.campaign.settings import Settings
from engine.campaign.walk import Walk
from engine.core import limits, names
from engine.core.dice import Die, Face, make_pool
from engine.core.refusal import Refusal
from engine.core.rooms import TABLE, Venue
from engine.core.traits import DEPTH, DRIVES, LUCK, SOLE_MARKS, Kind, Trait, check_trait, clean_note
from engine.signature.points import Currency, Purse, Side
from engine.smallville.pools import Detail
from engine.smallville.stress import Stress
from engine.smallville.triggers import Meaning, check_meaning

_SECTION = {kind: at for at, kind in enumerate(Kind)}


@dataclass(frozen=True, slots=True)
class Lead:
    """A character's sheet: a player's Lead or, if `feature` is set, a GM's character, which has no player.

    `traits` are in section order, and then in the order added. Values and Stress are in the settings' order.
    `bonus` is the Signature bonus held for the next action. `bonus_id` changes whenever points are added to
    it, so that an old button is refused.
    `aid` has one die from each helper, for the next roll. Like `details` and `gained`, it lasts for the
    scene.
    `hidden` is set on a Feature that only the GMs may see.
    `walk` is the Lead's progress through Pathways.
    """

    name: str
    id: int = 0
    player: str | None = None
    feature: bool = False
    side: Side = Side.HERO
    heroic: bool = True
    notes: tuple[str, ...] = ()
    traits: tuple[Trait, ...] = ()
    stress: tuple[Stress, ...] = ()
    growth: tuple[Die, ...] = ()
    plot: int = 0
    purse: Purse = field(default_factory=Purse)
    bonus: int = 0
    bonus_id: int = 0
    scene: TagScene = field(default_factory=TagScene)
    deeds: tuple[Deed, ...] = ()
    aid: tuple[Face, ...] = ()
    details: tuple[Detail, ...] = ()
    gained: tuple[Trait, ...] = ()
    hidden: bool = False
    walk: Walk | None = None
    held_in: tuple[tuple[str, Venue], ...] = ()
    """The name of each Useful Detail or gained Trait, with the venue whose scene it belongs to."""
    rolled_in_scene: tuple[str, ...] = ()
    """The names of the Details and gained Traits that someone has rolled."""
    portrait: str = ""
    retired: bool = False
    depth: Die | None = None
    """The size of a Minor Feature's two Depth dice. A sheet with Depth need not have every Value."""
    meanings: tuple[Meaning, ...] = ()
    hearts_pooled: int | None = None
    """The Heart Points that this hero has put into the open Wild Pool. Format 3 did not record them."""

    @property
    def is_name_only(self) -> bool:
        """Whether this is a stand-in with just a hidden Feature's name, for those who may see no more."""
        return self.hidden and not (self.traits or self.depth)

    def of_kind(self, *kinds: Kind) -> list[Trait]:
        return [trait for trait in self.traits if trait.kind in kinds]

    def find(self, name: str) -> Trait | None:
        return names.find(self.traits, name)

    def trait_with_id(self, wanted: int | None) -> Trait | None:
        return next((trait for trait in self.traits if trait.id == wanted), None)

    def require_active(self) -> None:
        if self.retired:
            raise Refusal(f"{self.name} is retired. Bring them back with /lead edit retired:False.")

    def trait(self, name: str) -> Trait:
        return names.pick(self.traits, name, f"{self.name} has no Trait")

    def played_trait(self, name: str, settings: Settings) -> Trait:
        """Gets the named Trait, from among those of the games that the campaign plays."""
        played = [trait for trait in self.traits if settings.plays(trait.kind)]
        return names.pick(played, name, f"{self.name} has no Trait")

    def trait_among(self, name: str, kinds: Sequence[Kind], what: str) -> Trait:
        """Gets the named Trait, and refuses unless it is of one of `kinds`, which it calls `what`."""
        options = self.of_kind(*kinds)
        found, adding = self.find(name), "Add one with /trait add."
        if found and found.kind not in kinds:
            hint = names.suggest("", [trait.name for trait in options]) or adding
            article = "an" if what[0] in "AEIOU" else "a"
            raise Refusal(f"{found.name}, under {found.kind.section}, is not {article} {what}. {hint}")
        if not options:
            raise Refusal(f"{self.name} has no {what}. {adding}")
        return found or names.pick(options, name, f"{self.name} has no {what}")

    def drive(self, name: str) -> Trait:
        return self.trait_among(name, DRIVES, "Drive")

    def heritage(self, name: str) -> Trait:
        return self.trait_among(name, [Kind.HERITAGE], "Heritage")

    @property
    def challenged(self) -> list[Trait]:
        return [trait for trait in self.traits if trait.down]

    @property
    def luck(self) -> Trait | None:
        return next((trait for trait in self.traits if trait.mark in LUCK), None)

    def stress_of(self, name: str) -> Stress | None:
        return names.find(self.stress, name)

    @property
    def stressed_out(self) -> bool:
        return any(stress.out for stress in self.stress)

    def may_use(self, currency: Currency) -> bool:
        """Whether the Lead may spend this kind of point. Heart Points need a hero in good standing."""
        return currency is Currency.WILD or (self.side is Side.HERO and self.heroic)

    def require_free(self, name: str, besides: Trait | None = None) -> None:
        taken = self.find(name)
        if taken and taken is not besides:
            where = "" if taken.kind is Kind.SIGNATURE else f", under {taken.kind.section}"
            raise Refusal(f"{self.name} already has {taken.name}{where}. Each Trait needs a name of its own.")

    def require_free_for_scene(self, name: str) -> None:
        self.require_free(name)
        if names.find(self.details, name) or names.find(self.gained, name):
            raise Refusal(f"That name is already in use for {self.name}. Choose another.")

    def aid_in(self, venue: Venue) -> tuple[Face, ...]:
        return tuple(face for face in self.aid if venue.shares_scene(face.venue or TABLE))

    def keeping_effects(self, is_kept: Callable[[Venue], bool]) -> "Lead":
        """Returns the Lead with only the aid, Useful Details and gained Traits of certain venues' scenes."""
        if not (self.aid or self.details or self.gained):
            return self
        venues = dict(self.held_in)
        kept = {each.name for each in self.details} | {each.name for each in self.gained}
        kept = {name for name in kept if is_kept(venues.get(name, TABLE))}
        return replace(
            self,
            aid=tuple(face for face in self.aid if is_kept(face.venue or TABLE)),
            details=tuple(each for each in self.details if each.name in kept),
            gained=tuple(each for each in self.gained if each.name in kept),
            held_in=tuple(pair for pair in self.held_in if pair[0] in kept),
            rolled_in_scene=tuple(name for name in self.rolled_in_scene if name in kept),
        )

    def holding_in(self, venue: Venue, held: Detail | Trait) -> "Lead":
        """Returns the Lead with a Useful Detail or a gained Trait, which belongs to that venue's scene."""
        lead = self if venue == TABLE else replace(self, held_in=(*self.held_in, (held.name, venue)))
        if isinstance(held, Detail):
            return replace(lead, details=(*self.details, held))
        return replace(lead, gained=(*self.gained, held))

    def adding(self, trait: Trait) -> "Lead":
        self.require_free(trait.name)
        return replace(self, traits=sort_in_sheet_order((*self.traits, trait)))

    def changing(self, old: Trait, new: Trait) -> "Lead":
        """Returns the Lead with Trait `new` in place of `old`, updating whatever named the old one."""
        lead = replace(self, traits=tuple(new if each.name == old.name else each for each in self.traits))
        if new.name == old.name:
            return lead
        self.require_free(new.name, besides=old)
        return lead.pinning_deeds(old)._update_references(old.name, new.name)

    def removing(self, old: Trait) -> "Lead":
        traits = tuple(each for each in self.traits if each.name != old.name)
        return replace(self, traits=traits)._update_references(old.name, None)

    def growing(self, *dice: Die) -> "Lead":
        return replace(self, growth=make_pool((*self.growth, *dice)))

    def stressed(self, settings: Settings, name: str, stress: Stress | None) -> "Lead":
        each = (stress if kind == name else self.stress_of(kind) for kind in settings.stresses)
        return replace(self, stress=tuple(found for found in each if found))

    def having_done(self, *deeds: Deed) -> "Lead":
        return replace(self, deeds=(*self.deeds, *deeds)[-limits.DEEDS :])

    def pinning_deeds(self, *traits: Trait) -> "Lead":
        """Returns the Lead with these Traits' ids stored on their deeds, so the link survives a rename."""
        ids = {trait.name: trait.id for trait in traits}
        deeds = (
            replace(deed, trait_id=ids.get(deed.trait)) if deed.trait_id is None else deed
            for deed in self.deeds
        )
        return replace(self, deeds=tuple(deeds))

    def _update_references(self, old: str, new: str | None) -> "Lead":
        traits = tuple(replace(each, heritage=new) if each.heritage == old else each for each in self.traits)
        offer = self.scene.offer
        if offer and offer.advance.heritage == old:
            offer = replace(offer, advance=replace(offer.advance, heritage=new))
        if offer and offer.advance.name == old and not offer.advance.is_new:
            offer = replace(offer, advance=replace(offer.advance, name=new)) if new else None
        return replace(self, traits=traits, scene=replace(self.scene, offer=offer))


def sort_in_sheet_order(traits: Sequence[Trait]) -> tuple[Trait, ...]:
    return tuple(sorted(traits, key=lambda trait: _SECTION[trait.kind]))


def make_ids_distinct(lead: Lead, had: Lead | None) -> Lead:
    """Gives a fresh id to each new Trait whose id is taken. `had` is the sheet before the change.

    An id comes from a Trait's first name, so it clashes when a new Trait takes the old name of a renamed one.
    """
    ids = {trait.id for trait in lead.traits}
    if len(ids) == len(lead.traits):
        return lead
    older = {(trait.id, trait.name) for trait in had.traits} if had else set()
    taken, fresh = {at for at, name in older if lead.find(name)}, count(max(ids) + 1)
    traits = []
    for trait in lead.traits:
        clashes = trait.id in taken and (trait.id, trait.name) not in older
        traits.append(replace(trait, id=next(fresh)) if clashes else trait)
        taken.add(trait.id)
    return replace(lead, traits=tuple(traits))


def make_blank_value(name: str) -> Trait:
    return Trait(Kind.VALUE, name, Die.D4.value)


def fit_values(lead: Lead, settings: Settings) -> Lead:
    """Puts a sheet's Values in the campaign's order, and adds the missing ones at d4 unless it has Depth."""
    held = {value.name: value for value in lead.of_kind(Kind.VALUE)}
    values = [
        held.get(name) or make_blank_value(name) for name in settings.values if name in held or not lead.depth
    ]
    return replace(lead, traits=(*values, *(trait for trait in lead.traits if trait.kind is not Kind.VALUE)))


def make_lead(name: str, settings: Settings) -> Lead:
    """Makes a starting sheet: the Values at d4, and a hero's allotted points."""
    lead = Lead(names.clean_name(name), plot=settings.plot_points, purse=settings.allotment(Side.HERO))
    return fit_values(lead, settings)


def check_lead(lead: Lead, settings: Settings, had: Lead | None = None) -> None:
    """Refuses a sheet that breaks a rule or a limit. `had` is the valid sheet that it replaces."""
    if lead.name != names.clean_name(lead.name) or any(not n or n != clean_note(n) for n in lead.notes):
        raise Refusal(f"{names.shorten(lead.name)} has stray spaces or line breaks in its name or notes.")
    if lead.feature and lead.player is not None:
        raise Refusal(f"{lead.name} is a Feature, and a Feature has no player.")
    if lead.hidden and not lead.feature:
        raise Refusal(f"{lead.name} is a Lead, and only a Feature can be hidden. Add feature:True as well.")
    if had is None or had.traits is not lead.traits:
        _check_traits(lead)
    for meaning in lead.meanings if had is None or had.meanings is not lead.meanings else ():
        check_meaning(meaning)
    if lead.depth and not lead.feature:
        raise Refusal(f"{lead.name} is a Lead, and only a Feature has Depth.")
    if lead.depth and lead.find(DEPTH):
        raise Refusal(f"{lead.name} has Depth, so no Trait of theirs can have that name.")
    values = [value.name for value in lead.of_kind(Kind.VALUE)]
    if values != [name for name in settings.values if name in values or not lead.depth]:
        raise Refusal(f"{lead.name} must have this campaign's Values: {names.join(settings.values)}.")
    for_scene = len(lead.details) + len(lead.gained)
    limits.check_count(
        for_scene, limits.FOR_A_SCENE, "Details and gained Traits in a scene", "A GM ends it with /scene."
    )
    for gained in lead.gained:
        check_trait(gained)
    kinds = [stress.name for stress in lead.stress]
    if kinds != [name for name in settings.stresses if name in kinds]:
        raise Refusal(f"{lead.name}'s Stress must be among {names.join(settings.stresses)}, once each.")
    if any(stress.out and stress.die is not Die.D12 for stress in lead.stress):
        raise Refusal(f"{lead.name} can only be Stressed Out at d12.")
    if lead.growth != make_pool(lead.growth):
        raise Refusal(f"{lead.name}'s Growth dice must be listed largest first.")
    for points in (lead.plot, lead.purse.wild, lead.purse.heart, lead.bonus):
        limits.check_range(points, 0, limits.POINTS, f"{lead.name}'s points")


def _check_traits(lead: Lead) -> None:
    limits.check_count(len(lead.traits), limits.TRAITS, "Traits on a sheet", "Make room with /trait remove.")
    heritages = {None, *(trait.name for trait in lead.of_kind(Kind.HERITAGE))}
    for trait in lead.traits:
        check_trait(trait)
        if trait.heritage not in heritages:
            heritage = names.shorten(trait.heritage or "")
            raise Refusal(f"{lead.name} has no Heritage called {heritage} for {trait.name} to be part of.")
    if twice := names.find_repeat(trait.name for trait in lead.traits):
        raise Refusal(f"{lead.name} would have two Traits called {twice}. Each needs a name of its own.")
    if lead.traits != sort_in_sheet_order(lead.traits):
        raise Refusal(f"{lead.name}'s Traits must be in the order of a sheet's sections.")
    for marks in SOLE_MARKS:
        marked = [trait for trait in lead.traits if trait.mark in marks]
        if len(marked) > 1:
            both = names.join([f"{trait.name} ({trait.mark})" for trait in marked])
            raise Refusal(f"A sheet cannot have both {both}. Take the words in brackets off one of them.")
