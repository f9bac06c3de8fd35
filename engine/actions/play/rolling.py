"""Rolling a pool, whether it was typed or built by tapping."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction

from engine.actions.access import Actor, LeadRef, find_lead_to_change, get_lead_to_change, list_played_by
from engine.actions.outcome import Outcome, put_leads
from engine.actions.play import pools
from engine.actions.play.pools import RollContext
from engine.actions.visibility.audience import find_known_names
from engine.campaign.lead import Lead
from engine.campaign.settings import Game
from engine.campaign.state import Campaign, by_id
from engine.core import limits, names
from engine.core.dice import Dice, Die, Roller, throw
from engine.core.refusal import Refusal
from engine.smallville import odds, results, trouble
from engine.smallville.contests import Contest
from engine.smallville.crowds import Crowd
from engine.smallville.pools import Pool, Source
from engine.smallville.rolls import Roll
from engine.text.notation import TROUBLE, UnknownTrait, read_against

WOULD_REVEAL = "That would reveal {} to this channel. If you want that, name them in the lead option."
_OWN = frozenset({Source.TRAIT, Source.GAINED, Source.DETAIL})


@dataclass(frozen=True, slots=True)
class RollRequest:
    """A roll as the player asked for it, before parsing. `dice` is typed text, or a Pool built by tapping.

    `challenge` and `limit` name the Traits to triple in typed dice. A Pool carries those itself.
    `exploited` is the number of the Limit that is exploited, from 1, where the opponents have several.
    """

    dice: str | Pool
    challenge: str | None = None
    vs: str | None = None
    label: str | None = None
    secret: bool = False
    bonus: bool = False
    limit: str | None = None
    blind: bool = False
    exploited: int = 0

    @property
    def is_secret(self) -> bool:
        return self.secret or self.blind


@dataclass(frozen=True, slots=True)
class ParsedRoll:
    """A roll request once it has been parsed. `against` is a number, or "trouble"."""

    pool: Pool
    against: int | str | None
    label: str
    exploited: str = ""


def roll_plain(request: RollRequest, roll: Roller) -> Roll:
    """Rolls plain dice in a channel that has no campaign."""
    needs = "needs a campaign, which a GM starts with /campaign start. Until then, roll plain dice: d8 d6."
    context = RollContext(Campaign(""), None)
    try:
        parsed = parse_roll(context, request)
    except UnknownTrait as unknown:
        raise Refusal(f"{unknown} Rolling from a sheet {needs}") from None
    if request.challenge or request.limit or request.is_secret or request.bonus or parsed.against == TROUBLE:
        raise Refusal(f"A challenge, a Limit, a bonus, a secret roll, a blind roll or Trouble {needs}")
    return pay_and_roll(context, parsed, roll)[1]


def roll_dice(
    campaign: Campaign, actor: Actor, ref: LeadRef, request: RollRequest, roll: Roller
) -> Outcome[Roll]:
    if ref is None and request.vs is None and not request.is_secret:
        ref = find_awaited_lead(campaign, actor)
    context, parsed = _parse_with_lead(campaign, actor, ref, request)
    context = attach_waiting_test(context, parsed.against, secret=request.is_secret)
    is_named = isinstance(ref, str) or (ref is not None and context.depth)
    needs_lead = is_named or context.contest or context.crowd or request.bonus
    if not needs_lead and _would_reveal_name(context, actor, parsed.pool):
        context = replace(context, lead=None)
    opposing = get_trouble_dice(campaign) if parsed.against == TROUBLE else ()
    bonus = _get_held_bonus(campaign, actor, ref) if request.bonus else 0
    if request.is_secret:
        require_no_trace(context, parsed.pool, bonus=request.bonus)
    campaign, made = pay_and_roll(context, parsed, roll, aided=not request.is_secret)
    if context.lead and bonus:
        campaign = put_leads(campaign, replace(campaign.lead(context.lead.id), bonus=0))
    made = replace(made, bonus=bonus, secret=request.is_secret, blind=request.blind)
    if context.contest:
        return resolve_test(campaign, actor, context.contest, made)
    if context.crowd:
        return record_crowd_roll(campaign, actor, context.crowd, made)
    return record_roll(campaign, actor, replace(made, trouble=throw(opposing, roll)))


def require_no_trace(context: RollContext, pool: Pool, *, bonus: bool) -> None:
    """Refuses a secret roll that would change a sheet which others can read, and so give itself away."""
    lead, picks = context.lead, context.whole(pool)
    if lead is None or (lead.hidden and all(pick.source is not Source.BORROWED for pick in picks)):
        return
    traces = [f"challenging {pool.challenge.name}"] if pool.challenge else []
    traces += (f"using {pick.name}" for pick in picks if pick.is_resource)
    traces += (f"paying for {pick.name}" for pick in context.price(pool) if not pick.is_resource)
    traces += ["spending the bonus"] if bonus else []
    if traces:
        trace = f"{lead.name}'s sheet would show that you are {names.join(traces)}"
        raise Refusal(f"{trace}, and give the secret roll away. Roll without that, or in the open.")


def find_rolling_lead(campaign: Campaign, actor: Actor, ref: LeadRef) -> Lead | None:
    """Finds the Lead to open the pool builder for, or None if the caller has none and rolls plain dice."""
    ref = find_awaited_lead(campaign, actor) if ref is None else ref
    several = sum(lead.player == actor.id for lead in campaign.active) > 1
    return get_lead_to_change(campaign, actor, ref) if several else find_lead_to_change(campaign, actor, ref)


def find_awaited_lead(
    campaign: Campaign, actor: Actor, *, test: bool = True, opponent: int | None = None
) -> int | None:
    """Finds the id of the caller's character that a Test in this scene is waiting for.

    If `test` is False, it looks at Contests against `opponent` instead. It gives None unless exactly one
    character is awaited, and callers then fall back on the Lead in use.
    """
    venue = actor.venue_in(campaign)
    here = (each for each in campaign.contests if each.under_way and each.venue.shares_scene(venue))
    awaited = {each.other.lead for each in here if (each.test, each.last.lead) == (test, opponent)}
    if test:
        tests = (each for each in campaign.crowds if each.is_test and each.venue.shares_scene(venue))
        awaited |= {at for each in tests for at in each.to_roll}
    theirs = [lead.id for lead in list_played_by(campaign, actor) if lead.id in awaited]
    return theirs[0] if len(theirs) == 1 else None


def find_unanswered_test(campaign: Campaign, roll: Roll) -> Contest | Crowd | None:
    """Finds a Test or Showdown that still waits for the roller, because this roll did not count for it.

    A roll does not answer a Test if it is secret or in another scene, and a plain one never joins a Showdown.
    """
    tests, is_plain = _list_waiting_tests(campaign, roll.lead), roll.against is None
    missed = [each for each in tests if roll.secret or (is_plain and not each.venue.shares_scene(roll.venue))]
    if is_plain and (roll.contest, roll.crowd) == (None, None):
        here = (each for each in campaign.crowds if each.venue.shares_scene(roll.venue))
        missed += (each for each in here if not each.is_test and roll.lead in each.to_roll)
    return next(iter(missed), None)


def _list_waiting_tests(campaign: Campaign, lead: int | None) -> list[Contest | Crowd]:
    """Lists the Tests that wait for a Lead's roll, alone or in a group, oldest first."""
    alone = (each for each in campaign.contests if each.test and each.under_way and each.other.lead == lead)
    in_group = (each for each in campaign.crowds if each.is_test and lead in each.to_roll)
    tests: list[Contest | Crowd] = [*alone, *in_group]
    return sorted(tests, key=lambda each: each.id)


def attach_waiting_test(context: RollContext, against: int | str | None, *, secret: bool) -> RollContext:
    """Adds to a roll's context the Test that waits for its Lead in this scene, so that the roll answers it.

    A secret roll, or one with its own `against`, answers none.
    """
    if context.lead is None or against is not None or secret:
        return context
    tests = _list_waiting_tests(context.campaign, context.lead.id)
    test = next((each for each in tests if each.venue.shares_scene(context.venue)), None)
    context = replace(context, venue=test.venue) if test else context
    return replace(context, crowd=test) if isinstance(test, Crowd) else replace(context, contest=test)


def resolve_test(campaign: Campaign, actor: Actor, test: Contest, made: Roll) -> Outcome[Roll]:
    """Records the roll that answers a Test, and ends the Test.

    Trouble's dice move onto that roll, so that its buttons can still spend them and use their 1s.
    """
    made = replace(made, number=test.last.total, label=made.label or test.stakes)
    if theirs := by_id(campaign.rolls, test.turn):
        made = replace(made, trouble=theirs.trouble, trouble_kept=theirs.trouble_kept, eased=theirs.eased)
        campaign = campaign.with_item(replace(theirs, eased=tuple(range(len(theirs.trouble)))))
    outcome = record_roll(campaign.without(test), actor, made)
    return replace(outcome, faces=made.all_faces).acting_on(test.id)


def record_crowd_roll(campaign: Campaign, actor: Actor, crowd: Crowd, made: Roll) -> Outcome[Roll]:
    """Stores one character's roll in a group Test or Showdown.

    In a Test it gets a copy of Trouble's dice, whose 1s are marked as used so that each counts only once.
    """
    label = made.label or (crowd.stakes if crowd.is_test else "")
    made = replace(made, number=crowd.to_beat, label=label, crowd=crowd.id)
    if theirs := by_id(campaign.rolls, crowd.id):
        used = tuple(range(len(theirs.trouble)))
        made = replace(made, trouble=theirs.trouble, trouble_kept=theirs.trouble_kept, eased=used)
    return replace(record_roll(campaign, actor, made), faces=made.all_faces).acting_on(crowd.id)


def get_trouble_dice(campaign: Campaign, added: Dice = ()) -> Dice:
    campaign.settings.require(Game.SMALLVILLE)
    if not campaign.trouble:
        raise Refusal("Trouble has no dice. A GM can add one with /trouble add.")
    limits.check_count(len(campaign.trouble) + len(added), limits.DICE, "dice in a roll")
    return (*((trouble.NAME, die) for die in campaign.trouble), *added)


def find_latest_roll_id(context: RollContext) -> int:
    """Finds the id of the last roll that a Lead made in any scene, or 0."""
    every = (pair for scene in context.campaign.scenes for pair in scene.latest_rolls)
    return max((roll for lead, roll in every if context.lead and lead == context.lead.id), default=0)


def find_opposition(context: RollContext, vs: int | str | None = None) -> int | tuple[Die, ...] | None:
    """Finds what a pool is up against: a number, or Trouble's dice if they have yet to be rolled."""
    contest = context.contest
    if context.crowd:
        return context.crowd.to_beat if context.crowd.is_test else context.crowd.highest_total
    if contest is None:
        return context.campaign.trouble if vs == TROUBLE else vs if isinstance(vs, int) else None
    opening_against_trouble = contest.last.total is None and contest.last.lead is None
    return context.campaign.trouble if opening_against_trouble else contest.last.total


def compute_pool_chance(
    context: RollContext, pool: Pool, against: int | tuple[Die, ...], bonus: int = 0
) -> Fraction:
    dice, resources = context.dice(pool)
    aid = results.sum_all(context.aid)
    apart = [[die for _, die in group] for group in resources]
    return odds.compute_chance_to_beat(against, [die for _, die in dice], apart, aid + bonus)


def parse_roll(context: RollContext, request: RollRequest) -> ParsedRoll:
    pool, against, label = request.dice, None, request.label
    if isinstance(pool, str):
        pool, notation = pools.read_pool(context, pool, request.challenge, request.limit)
        against, label = notation.against, label or notation.label
    if request.vs is not None:
        typed, against = against, read_against(request.vs)
        if typed not in (None, against):
            raise Refusal(f"You gave both {typed} and {against} to roll against. Give just one of them.")
    exploited = context.find_exploited(request.exploited) if pool.limit else ""
    return ParsedRoll(pool, against, names.clean_text(label or "", "a label"), exploited)


def parse_unopposed(context: RollContext, request: RollRequest, why: str) -> ParsedRoll:
    """Parses a roll that must have no `vs`. `why` begins the refusal if it has one."""
    parsed = parse_roll(context, request)
    if parsed.against is not None:
        raise Refusal(f"{why} Try again without giving a number.")
    return parsed


def pay_and_roll(
    context: RollContext, parsed: ParsedRoll, roll: Roller, *, aided: bool = True
) -> tuple[Campaign, Roll]:
    """Pays for a pool and rolls it. If `aided` is set, it also uses up the aid given to its Lead."""
    pool, lead = parsed.pool, context.lead
    campaign = pools.pay_for_pool(context, pool)
    dice, resources = context.dice(pool)
    aid = context.aid if aided else ()
    if lead and aid:
        elsewhere = tuple(face for face in lead.aid if face not in aid)
        campaign = put_leads(campaign, replace(campaign.lead(lead.id), aid=elsewhere))
    drives = {trait.id: trait.text for trait in context.sheet if trait.is_drive and trait.text}
    own = [pick for pick in context.whole(pool) if pick.source is Source.TRAIT]
    challenged = (pick.name for pick in (*context.challenged, pool.challenge) if pick)
    return campaign, Roll(
        throw(dice, roll),
        tuple(throw(group, roll) for group in resources),
        tuple((pick.name, drives[pick.id]) for pick in own if pick.id in drives),
        parsed.label,
        number=parsed.against if isinstance(parsed.against, int) else None,
        lead=lead.id if lead else None,
        challenged=tuple(dict.fromkeys(challenged)),
        exploiting=pool.limit.name if pool.limit else "",
        exploited=parsed.exploited,
        aid=aid,
        venue=context.venue,
    )


def record_roll(campaign: Campaign, actor: Actor, made: Roll) -> Outcome[Roll]:
    """Stores a roll under a new id, so that buttons can act on it."""
    campaign, roll_id = campaign.take_id()
    made = replace(made, id=roll_id, episode=campaign.episode.id, roller=actor.id)
    if made.lead is not None:
        campaign = _note_latest(count_roll(campaign, made.lead), made.lead, made)
    return Outcome(campaign.with_crowd_roll(made), made, made.all_faces + made.trouble, secret=made.secret)


def count_roll(campaign: Campaign, lead: int) -> Campaign:
    times = Counter(dict(campaign.times_rolled)) + Counter([lead])
    return replace(campaign, times_rolled=tuple(sorted(times.items())))


def _note_latest(campaign: Campaign, lead: int, roll: Roll) -> Campaign:
    scene = campaign.scene_at(roll.venue)
    if not scene.id and roll.venue.key:
        return campaign
    latest = tuple(sorted((dict(scene.latest_rolls) | {lead: roll.id}).items()))
    return campaign.with_scene(replace(scene, latest_rolls=latest))


def _parse_with_lead(
    campaign: Campaign, actor: Actor, ref: LeadRef, request: RollRequest
) -> tuple[RollContext, ParsedRoll]:
    """Parses a roll and finds who makes it. Plain dice need no Lead, and work in either game."""
    context = RollContext(campaign, find_lead_to_change(campaign, actor, ref), venue=actor.venue_in(campaign))
    if not context.sheet and request.challenge is None and request.limit is None:
        with suppress(UnknownTrait):
            return context, parse_roll(context, request)
    context = replace(context, lead=get_lead_to_change(campaign, actor, ref, Game.SMALLVILLE))
    return context, parse_roll(context, request)


def require_no_accidental_reveal(context: RollContext, actor: Actor, ref: LeadRef, pool: Pool) -> None:
    """Refuses a roll that would give away a hidden Feature's name, unless the GM named it or its Traits."""
    if context.lead and ref is None and _would_reveal_name(context, actor, pool):
        raise Refusal(WOULD_REVEAL.format(context.lead.name))


def _would_reveal_name(context: RollContext, actor: Actor, pool: Pool) -> bool:
    """Whether a roll would reveal a hidden Feature's name here while using nothing from its sheet."""
    lead, picks = context.lead, context.whole(pool)
    if lead is None or not picks or any(pick.source in _OWN for pick in picks):
        return False
    return is_unmet(context.campaign, actor, lead)


def is_unmet(campaign: Campaign, actor: Actor, lead: Lead) -> bool:
    """Whether a character is hidden, and this channel does not know it by its present name."""
    return lead.hidden and find_known_names(campaign, actor.readers.channel).get(lead.id) != lead.name


def _get_held_bonus(campaign: Campaign, actor: Actor, ref: LeadRef) -> int:
    lead = get_lead_to_change(campaign, actor, ref, Game.SIGNATURE)
    if not lead.bonus:
        raise Refusal(f"{lead.name} holds no bonus. Buy one with /wild spend, or leave out the bonus option.")
    return lead.bonus
