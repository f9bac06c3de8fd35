"""Putting a pool of dice together, and what it costs."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from engine.actions.growth.drives import apply_challenge
from engine.actions.outcome import put_leads
from engine.actions.play import plot
from engine.campaign.lead import Lead
from engine.campaign.state import Campaign, by_id
from engine.core import limits, names
from engine.core.dice import Dice, Die, Face
from engine.core.refusal import Refusal
from engine.core.rooms import TABLE, Venue
from engine.core.traits import DEPTH, DRIVES, RESOURCE_USES, RESOURCES, Kind, Trait
from engine.smallville.contests import Contest, Contestant
from engine.smallville.crowds import Crowd
from engine.smallville.drives import CHALLENGE_DICE
from engine.smallville.pools import Detail, Pick, Pool, Source, list_costly_picks
from engine.smallville.rolls import Roll
from engine.smallville.triggers import list_limits
from engine.text.notation import Notation, UnknownTrait, read_dice


@dataclass(frozen=True)
class RollContext:
    """Who is about to roll, and in which Contest, Test or Showdown.

    If `lead` is None, only plain dice roll. `venue` is that of the scene which the roll belongs to.
    """

    campaign: Campaign
    lead: Lead | None
    venue: Venue = TABLE
    contest: Contest | None = None
    crowd: Crowd | None = None

    @property
    def side(self) -> Contestant:
        """The Lead's side of the Contest. Outside one, it is a side that has done nothing yet."""
        return self.contest.side_of(self.lead.id) if self.lead and self.contest else Contestant(None)

    @property
    def aid(self) -> tuple[Face, ...]:
        """The dice that helpers have rolled to aid this Lead's next roll in this scene."""
        return self.lead.aid_in(self.venue) if self.lead and (self.sheet or self.depth) else ()

    @property
    def opponents(self) -> list[Lead]:
        """The other side of a Contest, or the others who are still in a Showdown."""
        ids = set(self.contest.leads if self.contest else ())
        if self.crowd and not self.crowd.is_test:
            ids = {each.lead for each in self.crowd.entrants if not each.dropped_out}
        ids.discard(self.lead.id if self.lead else 0)
        return [each for each in self.campaign.leads if each.id in ids]

    @property
    def challenged(self) -> list[Pick]:
        """The Drives challenged in this Contest and not yet resolved, which still roll three dice."""
        pairs = ((pick, self.lead.trait_with_id(pick.id)) for pick in self.side.challenged if self.lead)
        return [replace(pick, name=now.name, kind=now.kind) for pick, now in pairs if now and now.down]

    @property
    def sheet(self) -> list[Trait]:
        """The Lead's Traits for this roll: a Drive challenged in this Contest keeps its old die."""
        if self.lead is None or not self.campaign.settings.smallville:
            return []
        sizes = {pick.id: pick.die.value for pick in self.challenged}
        return [
            replace(trait, rating=sizes[trait.id]) if trait.id in sizes else self._share_uses(trait)
            for trait in self.lead.traits
        ]

    @property
    def depth(self) -> Die | None:
        return self.lead.depth if self.lead and self.campaign.settings.smallville else None

    @cached_property
    def extras(self) -> list[Pick]:
        """What can join the pool besides the Lead's own Traits and plain dice, such as Useful Details."""
        if self.lead is None or not (self.sheet or self.depth):
            return []
        is_here = self.venue.shares_scene
        lead, *others = (each.keeping_effects(is_here) for each in (self.lead, *self.campaign.leads))
        theirs = Source.THEIR_DETAIL if self.campaign.settings.by_the_book else Source.DETAIL
        their_stress = [stress for each in self.opponents for stress in each.stress]
        if self.opponents[1:]:
            # Where several have one kind of Stress, the largest comes first and is rolled.
            their_stress.sort(key=lambda each: -each.die)
        found = [
            *(_make_pick(trait, Source.GAINED) for trait in lead.gained),
            *(Pick(Source.THEIR_STRESS, each.name, each.die) for each in their_stress),
            *(Pick(Source.DETAIL, each.name, each.die) for each in lead.details),
            *(Pick(theirs, each.name, each.die) for other in others for each in other.details),
            *(Pick(Source.OWN_STRESS, f"my {each.name}", each.die) for each in lead.stress),
            *(
                _make_pick(self._share_uses(trait), Source.BORROWED, other.id)
                for other in self.campaign.cast
                for trait in other.of_kind(*RESOURCES)
            ),
        ]
        first = {names.key(pick.name): pick for pick in reversed(found)}
        own = {names.key(trait.name) for trait in lead.traits}
        return [p for p in found if first[names.key(p.name)] is p and names.key(p.name) not in own]

    @property
    def choices(self) -> list[Pick]:
        rollable = (_make_pick(trait) for trait in self.sheet if trait.can_roll)
        return [pick for pick in (*rollable, *self.extras) if pick.count]

    @property
    def last_pool(self) -> list[Pick]:
        """This side's last pool in the Contest, less what is now unavailable or costs a Plot Point."""
        now = {pick.identity: pick for pick in self.choices} if self.side.picks else {}
        available = (pick for pick in self.side.picks if pick.identity in now or pick.source is Source.PLAIN)
        picks = tuple(now.get(pick.identity, pick) for pick in available)
        costly = self.price(Pool(picks))
        return [pick for pick in picks if pick not in costly]

    @property
    def given(self) -> tuple[Die, ...]:
        """The dice that the opponent's triggers have put in this side's next roll."""
        return self.crowd.entrant(self.lead.id).given if self.lead and self.crowd else self.side.given

    @property
    def opposing_limits(self) -> list[str]:
        """The opponents' Limits, each with its Trait's name. Those of a hidden Feature are its secret."""
        traits = (trait for each in self.opponents if not each.hidden for trait in each.traits)
        return list(dict.fromkeys(f"“{limit}” on {it.name}" for it in traits for limit in list_limits(it)))

    def find_exploited(self, number: int) -> str:
        """Finds the opponents' only Limit or, if they have several, the one with this number, from 1."""
        facing = self.opposing_limits
        return facing[0] if len(facing) == 1 else dict(enumerate(facing, 1)).get(number, "")

    def list_picks_of(self, roll: Roll) -> list[Pick]:
        """Lists the Traits and dice of an earlier roll that are still available, to roll them again."""
        # Before format 4, a Lead's own Stress was rolled under the name by which it is picked.
        named = {name: pick for pick in self.choices for name in (pick.name, _name_when_rolled(pick))}
        sources = dict.fromkeys(face.source for face in roll.all_faces)
        plain = Counter(Die(face.sides) for face in roll.faces if not face.source)
        return [
            *(named[source] for source in sources if source in named),
            *(Pick(Source.PLAIN, "", die, id=at) for die, count in plain.items() for at in range(count)),
        ]

    def tripling(self, challenge: str | None, limit: str | None) -> Pool:
        """Starts a pool with just the Drive being challenged and the Trait being tripled against a Limit."""
        lead = self.lead
        drive = lead.drive(challenge) if lead and challenge is not None else None
        trait = lead.trait(limit) if lead and limit is not None else None
        sheet = tuple(self.sheet)
        picks = [_make_pick(by_id(sheet, each.id) or each) if each else None for each in (drive, trait)]
        return Pool((), *picks)

    def whole(self, pool: Pool) -> list[Pick]:
        """Lists a pool's picks, adding any tripled Trait that is not among them."""
        picks = list(pool.picks)
        for pick in (*self.challenged, pool.challenge, pool.limit):
            if pick and all(pick.identity != each.identity for each in picks):
                picks.append(pick)
        return picks

    def tripled(self, pool: Pool) -> set[str]:
        return {pick.identity for pick in (*self.challenged, pool.challenge, pool.limit) if pick}

    def price(self, pool: Pool) -> list[Pick]:
        """Lists the picks in a pool that cost a Plot Point each.

        Where only one of several Traits is free, a tripled Trait is that one. What a side has paid for once
        is free for the rest of that Contest.
        """
        tripled = self.tripled(pool)
        unpaid = (pick for pick in self.whole(pool) if pick.identity not in self.side.paid_for)
        picks = sorted(unpaid, key=lambda pick: pick.identity not in tripled)
        return list_costly_picks(picks, by_the_book=self.campaign.settings.by_the_book)

    def depth_dice(self, pool: Pool) -> tuple[Die, ...]:
        """Lists a Minor Feature's Depth dice: one if its pool has no Value, and one if no Relationship."""
        missing = set(DRIVES) - {pick.kind for pick in self.whole(pool)}
        return (self.depth,) * len(missing) if self.depth else ()

    def dice(self, pool: Pool) -> tuple[Dice, tuple[Dice, ...]]:
        """Lists a pool's dice, and separately those of each Resource, which are rolled apart."""
        tripled, picks = self.tripled(pool), self.whole(pool)
        dice = [
            (_name_when_rolled(pick), pick.die)
            for pick in picks
            if not pick.is_resource
            for _ in range(CHALLENGE_DICE if pick.identity in tripled else 1)
        ]
        dice += [(DEPTH, die) for die in self.depth_dice(pool)]
        dice += [("Opponent's extra", die) for die in self.given]
        return tuple(dice), tuple(((p.name, p.die),) * p.count for p in picks if p.is_resource)

    def _share_uses(self, trait: Trait) -> Trait:
        """Counts a Resource's uses on every sheet, since by the book all who list it share them."""
        if trait.kind not in RESOURCES or not self.campaign.settings.by_the_book:
            return trait
        return replace(trait, uses=self._uses[names.key(trait.name)])

    @cached_property
    def _uses(self) -> dict[str, int]:
        listed = (trait for lead in self.campaign.leads for trait in lead.of_kind(*RESOURCES))
        return {names.key(trait.name): trait.uses for trait in sorted(listed, key=lambda each: each.uses)}


def read_pool(
    context: RollContext, text: str, challenge: str | None, limit: str | None
) -> tuple[Pool, Notation]:
    """Parses typed dice into a pool. All typed pools are read here."""
    notation, named = _read_with_extras(context, text)
    plain: Counter[tuple[str, Die]] = Counter()
    picks = []
    for term in notation.terms:
        if context.depth and names.is_same(term.trait.name if term.trait else term.label, DEPTH):
            continue
        if term.trait:
            picks.append(named.get(term.trait.name) or _make_pick(term.trait))
        else:
            picks.append(Pick(Source.PLAIN, term.label, term.die, id=plain[term.label, term.die]))
            plain[term.label, term.die] += 1
    return replace(context.tripling(challenge, limit), picks=tuple(picks)), notation


def convert_to_trait(pick: Pick) -> Trait:
    """Wraps a pick as a Trait for the parser of typed dice, which knows only Traits."""
    return Trait(pick.kind or Kind.GEAR, pick.name, pick.die.value)


def _read_with_extras(context: RollContext, text: str) -> tuple[Notation, dict[str, Pick]]:
    """Parses typed dice against the Lead's Traits and, if need be, Useful Details and the like.

    It also returns those other picks that it tried, by name.
    """
    # Depth is added to a pool automatically, but can be typed, which is how it is rolled alone.
    depth = [Trait(Kind.EXTRA, DEPTH, context.depth.value)] if context.depth else []

    def read(extras: list[Pick]) -> tuple[Notation, dict[str, Pick]]:
        traits = [*context.sheet, *depth, *map(convert_to_trait, extras)]
        return read_dice(text, traits), {each.name: each for each in extras}

    in_full = [each for each in context.extras if names.key(each.name) in names.key(text)]
    try:
        return read(in_full)
    except Refusal as why:
        # "Angry d8" may be a plain die with a label, whatever Stress the opponent has.
        with suppress(Refusal):
            return read([])
        if not isinstance(why, UnknownTrait):
            raise
    # What always costs a Plot Point must be named in full, so that a prefix never spends one.
    free = (Source.DETAIL, Source.GAINED, Source.THEIR_STRESS)
    return read([each for each in context.extras if each in in_full or each.source in free])


def _name_when_rolled(pick: Pick) -> str:
    return f"Own {pick.name.removeprefix('my ')} Stress" if pick.source is Source.OWN_STRESS else pick.name


def _make_pick(trait: Trait, source: Source = Source.TRAIT, owner: int = 0) -> Pick:
    trait.require_in_action()
    count = RESOURCE_USES - trait.uses if trait.kind in RESOURCES else 1
    return Pick(source, trait.name, trait.die, trait.kind, trait.id, owner, count)


# Paying for a pool: its Plot Points, its challenge, and the uses of its Resources.


def pay_for_pool(context: RollContext, pool: Pool) -> Campaign:
    """Pays a pool's Plot Points, challenges its Drive and marks its Resources as used."""
    _require_legal(context, pool)
    campaign, lead = context.campaign, context.lead
    if lead is None:
        return campaign
    if pool.challenge and all(pool.challenge.id != each.id for each in context.challenged):
        campaign = put_leads(campaign, apply_challenge(campaign, lead, lead.trait(pool.challenge.name)))
    for pick in pool.picks:
        if pick.is_resource:
            campaign = _use_resource(campaign, pick.owner or lead.id, pick)
        if pick.source in (Source.DETAIL, Source.THEIR_DETAIL, Source.GAINED):
            campaign = _note_rolled(campaign, campaign.lead(lead.id), pick.name)
    for pick in context.price(pool):
        if pick.source is Source.BORROWED:
            campaign = plot.transfer_plot(campaign, lead.id, pick.owner, 1)
            continue
        campaign = plot.charge_plot(campaign, lead.id, 1, context.contest.id if context.contest else None)
        if pick.source is Source.THEIR_DETAIL:
            paid_for = campaign.lead(lead.id).holding_in(context.venue, Detail(pick.name, pick.die))
            campaign = put_leads(campaign, paid_for)
    return campaign


def _note_rolled(campaign: Campaign, roller: Lead, name: str) -> Campaign:
    """Marks a Useful Detail or gained Trait as rolled, on its holder's sheet.

    The roll then counts as a later change to that sheet, so a player cannot undo the purchase after using it.
    """
    for holder in (roller, *campaign.leads):
        if names.find(holder.details, name) or names.find(holder.gained, name):
            is_new = name not in holder.rolled_in_scene
            noted = replace(holder, rolled_in_scene=(*holder.rolled_in_scene, name))
            return put_leads(campaign, noted) if is_new else campaign
    return campaign


def _require_legal(context: RollContext, pool: Pool) -> None:
    dice, resources = context.dice(pool)
    limits.check_count(len(dice) + sum(map(len, resources)), limits.DICE, "dice in a roll")
    for pick in pool.picks:
        if not pick.count:
            raise Refusal(f"{pick.name} has been used twice this episode, so it is spent. Roll without it.")
    if not (dice or resources):
        raise Refusal("There are no dice in that pool. Pick a Trait or two first.")
    if pool.limit and not pool.limit.can_be_tripled:
        raise Refusal(f"{pool.limit.name} is a Resource, so it cannot be tripled. Triple another Trait.")
    if pool.limit and pool.limit.identity in context.tripled(replace(pool, limit=None)):
        raise Refusal(f"{pool.limit.name} is challenged, so it is tripled already. Triple another Trait.")
    price = [pick.name for pick in context.price(pool)]
    if context.lead and not plot.can_pay(context.lead, len(price)):
        cost = f"Adding {names.join(price)} costs a Plot Point{' each' if price[1:] else ''}"
        raise Refusal(f"{cost}, and {context.lead.name} has {context.lead.plot}. Leave something out.")


def _use_resource(campaign: Campaign, owner: int, pick: Pick) -> Campaign:
    uses = RESOURCE_USES - pick.count + 1
    if pick.source is Source.GAINED:
        lead = campaign.lead(owner)
        gained = tuple(replace(each, uses=uses) if each.id == pick.id else each for each in lead.gained)
        return put_leads(campaign, replace(lead, gained=gained))
    for lead in campaign.leads if campaign.settings.by_the_book else [campaign.lead(owner)]:
        if (listed := lead.find(pick.name)) and listed.kind in RESOURCES:
            campaign = put_leads(campaign, lead.changing(listed, replace(listed, uses=uses)))
    return campaign
