"""A table that does things at random: mostly what is legal, and often what is not."""

from dataclasses import replace
from datetime import timedelta

from bot.features.sheets.cast import read_ready_made
from engine.actions.campaign import campaigns, settings, transfer
from engine.actions.growth import advancing, drives, tag_scenes
from engine.actions.map import mapping
from engine.actions.pathways import stages
from engine.actions.pathways.questions import find_question
from engine.actions.play import (
    after_roll,
    contests,
    crowds,
    helping,
    inflicting,
    plot,
    rolling,
    scenes,
    stress,
    trouble,
    using,
)
from engine.actions.play.trigger_words import list_usables
from engine.actions.season import episodes
from engine.actions.sheets import leads, ready_made, traits
from engine.actions.signature import actions, points, requests
from engine.actions.story import speeches
from engine.campaign.map import build_map
from engine.campaign.requests import Reactions
from engine.campaign.settings import Advances, Game, GrowthSpent, PlotRules, Refresh, StepBack
from engine.campaign.sketch import ShapeKind
from engine.campaign.state import WHOLE_SERVER
from engine.core.dice import Die
from engine.core.rooms import TABLE
from engine.core.traits import Kind, Mark, Trait
from engine.signature.complications import Complication
from engine.signature.points import Currency, HeartPoints, Side
from engine.signature.successes import Method, Tech
from engine.text.sheet_writer import write_sheet
from tests.engine.stage import ANN, BO, CHART, CY, DI, GM, MARA, NOW, STRANGER, TRIGGERS, import_text

PEOPLE = (GM, ANN, BO, CY, DI, STRANGER)
CAST = list(read_ready_made().values())
NAMES = ("Theo", "THEO", "Flight", "Starborn", "Love", "Honor", "Zoë", "d8", "3", "a, b", '"x": y', "Gear")
AWKWARD = (
    "",
    " ",
    "\u200b",
    "none",
    "x" * 81,
    "x" * 500,
    "x" * 501,
    "a\nb",
    "\ud800",
    "*_`",
    "@everyone",
    "²",
)
SETTINGS = {
    "game": [Game.BOTH, Game.BOTH, *Game],
    "advances": list(Advances),
    "growth_spent": list(GrowthSpent),
    "step_back": list(StepBack),
    "heritage_helps_itself": [False, True],
    "values": [
        ("Duty", "Glory", "Justice", "Love", "Power", "Truth"),
        ("love", "Honor", "Duty"),
        ("d8", "Theo"),
        (),
    ],
    "stresses": [("Afraid", "Angry", "Exhausted", "Injured", "Insecure"), ("Hurt", "angry"), ("a", "A")],
    "plot_points": [0, 3, 101],
    "wild_points": [0, 5, 10],
    "max_bonus": [0, 1, 3, 5],
    "refresh": list(Refresh),
    "heart_points": list(HeartPoints),
    "vote_hours": [1, 72],
    "plot_rules": list(PlotRules),
}


class Whim:
    """The arguments for one action. Each is drawn afresh when it is asked for."""

    def __init__(self, rng, campaign):
        self.rng, self.campaign = rng, campaign
        self.request = self.any(campaign.requests)
        self.contest = self.any(campaign.contests)
        self.crowd = self.any([each for each in campaign.crowds if each.awaited])
        self.clash = self.any(campaign.clashes[-2:])
        self.rolled = self.any(campaign.rolls[-3:])
        busy = [lead for lead in campaign.leads if lead.challenged or lead.scene.offer or lead.bonus]
        self.lead = self.any([*campaign.leads, *busy * 3])
        owner = next((each for each in PEOPLE if self.lead and each.id == self.lead.player), GM)
        self.actor = self.any([GM] * 5 + [owner] * 5 + [self.any(PEOPLE)])
        self.ref = self.lead and self.any([self.lead.id] * 5 + [self.lead.name] * 5 + [None, self.name()])

    def any(self, options):
        return self.rng.choice(list(options)) if options else None

    def maybe(self, value, chance=0.3):
        return value if self.rng.random() < chance else None

    def flag(self, chance=0.5):
        return self.rng.random() < chance

    def roll(self, sides):
        return 1 if self.flag(0.2) else self.rng.randint(1, sides)

    def name(self):
        return self.any(AWKWARD if self.flag(0.15) else NAMES)

    def among(self, named):
        return self.any(named).name if named and self.flag(0.9) else self.name()

    def trait(self, *kinds):
        return self.among(self.lead and self.lead.of_kind(*kinds or Kind))

    def challenged(self):
        return self.among(self.lead and self.lead.challenged)

    def drive(self):
        return self.trait(Kind.VALUE, Kind.RELATIONSHIP)

    def stress(self):
        return self.any([*self.campaign.settings.stresses, self.name()])

    def member(self):
        return self.any(PEOPLE).id

    def number(self):
        return self.any([1, 1, 1, 2, 2, 3, 3, 4, 0, -1, 10**12])

    def now(self):
        return NOW + timedelta(hours=self.any([0] * 9 + [100]))

    def seen(self):
        yes = frozenset(each.id for each in PEOPLE if self.flag(0.8))
        return self.maybe(Reactions(yes, frozenset([self.member()] if self.flag(0.1) else [])), 0.8)

    def details(self):
        return traits.TraitEdit(
            self.maybe(self.name(), 0.5),
            self.maybe(self.any(["d4", "8", "d12", "2d6", "d7", self.name()])),
            self.maybe(self.name()),
            self.maybe(self.trait(Kind.HERITAGE), 0.1),
            self.maybe(self.any(Mark), 0.2),
            self.maybe(self.any(["", "Problems: "]) + self.name()),
        )

    def called(self):
        dice = [self.any(["d4", "d6", "2d8", "d12", self.trait(), self.drive()]) for _ in range(3)]
        dice += self.any([[], [], [], ["angry"], ["my angry"], ["Flight"], ["Deputy Ruiz"]])
        return rolling.RollRequest(
            ", ".join(dice), self.maybe(self.drive(), 0.2), limit=self.maybe(self.trait(), 0.05)
        )

    def placing(self):
        drive = self.lead and self.any(self.lead.challenged)
        if drive and not drive.shutdown and self.flag(0.7):
            return drive.name, self.any(drives.list_placings(self.lead, drive))
        values = (self.maybe(self.trait(Kind.VALUE), 0.6) for _ in range(2))
        return self.challenged(), drives.Placing(*values, self.maybe(self.number()))

    def sheet(self):
        text = write_sheet(self.lead, self.campaign.settings) if self.lead and self.flag() else MARA
        text = text.replace("Side: hero\n", self.any(["", "Side: villain\n"])).replace("Theo", self.name())
        return text.replace("Wild Points: ", self.any(["Wild Points: ", "Wild Points: 9"]))

    def shape(self):
        return self.among(build_map(self.campaign).shapes)

    def turn(self):
        return (self.contest.id, self.contest.turn) if self.contest else (0, 0)

    def several(self):
        return [self.among(self.campaign.leads) for _ in range(2)]

    def entrant(self):
        return (self.any(self.crowd.awaited), self.crowd.id) if self.crowd else (self.ref, 0)

    def rules(self):
        name = self.any([*SETTINGS, "heart_points", "game"])
        return replace(self.campaign.settings, **{name: self.any(SETTINGS[name])})


def _id(item):
    return item.id if item else 0


def _stress_had(w):
    return w.among(w.lead and w.lead.stress)


def _step_back(w):
    payer = w.maybe(w.among(w.lead and advancing.list_payers(w.campaign.settings, w.lead)), 0.7)
    return (w.ref, payer), {"decline": payer is None}


def _roll(w):
    vs = w.any([None, "trouble", "trouble", "8"])
    return w.ref, replace(w.called(), vs=vs, secret=w.flag(0.15), bonus=w.flag(0.1)), w.roll


def _boost(w):
    return actions.Boost(w.flag(), w.any([0, 0, 1, 2]), w.any(Currency))


def _declared(w):
    facing = {"opponent": w.among(w.campaign.leads)}
    opposed = w.any([{}, {"against": w.number()}, facing, facing, {**facing, "opposing_trait": "1"}])
    trait = w.any(["2", w.trait(Kind.SIGNATURE)])
    return actions.ActionRequest(trait, tech=w.maybe(w.any(Tech)), chance=w.maybe(w.number()), **opposed)


def _use(w):
    lead = w.contest and w.flag(0.8) and w.campaign.lead(w.any(w.contest.leads))
    lead = lead or w.lead
    answers = w.any([[], [0], [1], [0, 0], [w.stress()], [w.name()]])
    return (
        _id(lead),
        w.among(lead and list_usables(w.campaign, lead)),
        w.roll,
        answers,
        lead and using.find_latest_roll(w.campaign, lead, TABLE),
    )


def _pathways_answer(w):
    lead = w.any([lead for lead in w.campaign.leads if find_question(w.campaign, lead)])
    choice = w.among(lead and find_question(w.campaign, lead).answers)
    return _id(lead), choice, w.any([w.name(), f"Thing {w.rng.randrange(99)}"]), w.maybe(w.name()) or ""


def _forget(w):
    member, erase = w.any([DI, STRANGER]).id, w.flag()
    return member, [lead for lead in w.campaign.leads if erase and lead.player == member]


def _ease(w):
    at = w.rolled and w.any(w.rolled.trouble_ones)
    return _id(w.rolled), at or 0, w.any([*w.campaign.trouble, Die.D4])


# What each action takes after the campaign and the actor: arguments, or arguments and options.
def call_lone_test(campaign, actor, target, *rest):
    return crowds.call_group_test(campaign, actor, [target], *rest)


def address(campaign, actor, ref, text, to):
    """Speaks to a character. The store would take the speech out of the campaign, and leave its cue."""
    said = speeches.speak(campaign, actor, ref, text, to)
    return replace(said, campaign=replace(said.campaign, story=()))


ARGUMENTS = {
    address: lambda w: (w.ref, w.name(), w.among(w.campaign.leads)),
    advancing.attempt_advance: lambda w: (
        ((w.ref, w.trait(*list(Kind)[1:]), w.roll), {})
        if w.flag()
        else (
            (w.ref, w.name(), w.roll),
            {"new": w.any(Kind), "heritage": w.maybe(w.trait(Kind.HERITAGE), 0.2)},
        )
    ),
    advancing.step_back: _step_back,
    after_roll.add_die: lambda w: (_id(w.rolled), w.any([2, 2, 3])),
    after_roll.buy_one: lambda w: (
        _id(w.rolled),
        w.any([0, *w.rolled.ones_for_sale.values()] if w.rolled else [0]),
    ),
    after_roll.ease_trouble: _ease,
    inflicting.inflict: lambda w: (_id(w.rolled), _id(w.lead), w.stress(), w.roll),
    after_roll.reveal: lambda w: (_id(w.any([roll for roll in w.campaign.rolls if roll.secret])),),
    after_roll.spend_trouble: lambda w: (
        _id(w.any([roll for roll in w.campaign.rolls if roll.next_trouble_face][-1:]) or w.rolled),
        2,
    ),
    call_lone_test: lambda w: (
        w.ref or "",
        w.roll,
        w.maybe("8"),
        w.maybe(w.name()),
        w.maybe("d8 d8", 0.6),
    ),
    crowds.call_group_test: lambda w: (w.several(), w.roll, w.maybe("8"), w.maybe(w.name())),
    crowds.open_showdown: lambda w: (w.ref, w.several(), w.maybe(w.name())),
    crowds.roll_against: lambda w: (w.ref, w.several(), None, w.called(), w.roll),
    crowds.roll_in_crowd: lambda w: (*w.entrant(), rolling.RollRequest("d8 d8 d6"), w.roll),
    crowds.give_in: lambda w: w.entrant() if w.flag(0.4) else (w.ref, 0),
    crowds.inflict: lambda w: (_id(w.crowd), w.crowd and w.any(w.crowd.to_stress), w.stress(), w.roll),
    crowds.spare_the_rest: lambda w: (_id(w.crowd),),
    crowds.call_off: lambda w: (_id(w.crowd),),
    helping.aid: lambda w: (w.ref, w.among(w.campaign.leads), w.called(), w.roll),
    helping.interfere: lambda w: (w.ref, _id(w.contest), rolling.RollRequest("5d12"), w.roll),
    helping.go_on: lambda w: w.turn(),
    helping.let_it_end: lambda w: w.turn() if w.flag(0.4) else (0, 0),
    inflicting.take_stress: lambda w: (*w.turn(), w.roll),
    traits.add_note: lambda w: (w.ref, w.trait(), w.any([w.name(), *TRIGGERS])),
    traits.edit_note: lambda w: (w.ref, "Starborn", *w.any([("1", w.name()), ("2", None)])),
    plot.pay_plot: lambda w: (w.ref, w.among(w.campaign.leads), w.number()),
    scenes.start_next_scene: lambda w: (w.maybe(w.name()),),
    scenes.buy_detail: lambda w: (w.ref, w.name()),
    scenes.shut_down: lambda w: ((w.ref, w.trait(Kind.ABILITY, Kind.GEAR)), {"lift": w.flag()}),
    using.use_trigger: _use,
    campaigns.link: lambda w: (WHOLE_SERVER,),
    campaigns.set_gm: lambda w: ((w.any(PEOPLE[1:]).id,), {"remove": w.flag(0.7)}),
    campaigns.set_away: lambda w: ((w.member(),), {"away": w.flag()}),
    contests.roll_in_contest: lambda w: (
        w.ref,
        w.maybe(w.among(w.campaign.leads), 0.85),
        w.called(),
        w.maybe(w.name()),
        w.roll,
    ),
    contests.answer_contest: lambda w: (*w.turn(), rolling.RollRequest("d8 d8 d6", w.maybe("Duty")), w.roll),
    contests.give_in: lambda w: (*w.turn(), w.maybe(Trait(Kind.VALUE, "Duty", 4).id)),
    inflicting.win: lambda w: (*w.turn(), w.stress(), w.roll),
    contests.call_off: lambda w: (_id(w.contest),),
    drives.challenge: lambda w: (w.ref, w.drive()),
    drives.rewrite: lambda w: (w.ref, w.challenged(), w.name()),
    drives.leave: lambda w: (w.ref, *w.placing()),
    episodes.end_episode: lambda w: (),
    episodes.start_episode: lambda w: (
        (w.maybe(w.name()),),
        {"force": w.flag(), "clear_stress": w.flag(), "new_season": w.flag(0.2)},
    ),
    drives.add_growth_die: lambda w: (w.ref, w.any(Die)),
    drives.remove_growth_die: lambda w: (w.ref, w.any(Die)),
    drives.buy_effect: lambda w: (
        w.ref,
        w.trait(Kind.ABILITY, Kind.GEAR),
        w.name(),
        w.maybe(w.any(Die)),
    ),
    leads.create: lambda w: ((w.name(), w.maybe(w.member(), 0.6)), {"feature": w.flag(0.3)}),
    import_text: lambda w: (w.sheet(), w.maybe(w.member()), _id(w.lead)),
    ready_made.take_ready_made: lambda w: (w.any(CAST), CAST),
    leads.create_for_signature: lambda w: (w.name(), "Card Sharp 4", f"{w.name()} 2", w.any(["", "Good 1"])),
    leads.create_minor: lambda w: (w.name(), w.any(["Depth 2d6", f"Depth 2d8, Love d8, {w.name()} d6"])),
    leads.use_lead: lambda w: (w.ref,),
    leads.edit_lead: lambda w: (
        (w.ref,),
        {
            "name": w.maybe(w.name()),
            "player": w.maybe(w.member()),
            "side": w.maybe(w.any(Side), 0.7),
            "retired": w.any([None, None, None, True, False]),
        },
    ),
    leads.delete: lambda w: (w.ref if w.flag(0.3) else 0,),
    mapping.add_shape: lambda w: (w.name(), w.any([ShapeKind.EXTRA, ShapeKind.LOCATION])),
    mapping.draw_arrow: lambda w: (w.shape(), w.shape(), w.name()),
    mapping.erase: lambda w: (w.any([w.shape(), w.among(build_map(w.campaign).arrows)]),),
    mapping.promote: lambda w: (w.shape(),),
    stages.start_pathways: lambda w: (CHART,),
    stages.join_pathways: lambda w: (w.name(),),
    stages.begin: lambda w: (),
    stages.skip: lambda w: (w.member(),),
    stages.cancel: lambda w: (),
    stages.answer_question: _pathways_answer,
    stages.take_back_answer: lambda w: (_id(w.any([lead for lead in w.campaign.leads if lead.walk])),),
    points.spend_points: lambda w: (w.ref, w.any(Currency), w.number()),
    points.give_points: lambda w: (w.ref, w.any(Currency), w.number()),
    points.mark_used: lambda w: (w.ref,),
    points.set_standing: lambda w: ((w.ref,), {"heroic": w.flag()}),
    plot.give_plot: lambda w: (w.ref, w.number()),
    plot.spend_plot: lambda w: (w.ref, w.number()),
    requests.draw: lambda w: (w.ref, w.number(), NOW, w.maybe(w.name()), w.maybe(w.any(Currency))),
    requests.complicate: lambda w: (
        w.ref,
        Complication(w.trait(*list(Kind)[1:]), w.name(), w.name(), w.name()),
        NOW,
        w.maybe(w.any(Currency)),
    ),
    requests.vote: lambda w: ((_id(w.request), w.seen(), w.now()), {"agree": w.flag(0.9)}),
    requests.approve: lambda w: (_id(w.request), w.seen(), w.now()),
    requests.reject: lambda w: (_id(w.request), w.name()),
    requests.withdraw: lambda w: (_id(w.request),),
    rolling.roll_dice: _roll,
    settings.change: lambda w: (w.rules(),),
    settings.change_keeping_all: lambda w: (w.rules(),),
    actions.try_luck: lambda w: (w.ref, w.number(), w.any(Method), w.roll),
    actions.act: lambda w: (w.ref, _declared(w), w.roll),
    actions.defend: lambda w: (_id(w.clash), w.maybe(w.trait(Kind.SIGNATURE)), _boost(w)),
    actions.add_bonus: lambda w: (_id(w.clash), _boost(w)),
    actions.wound: lambda w: (_id(w.clash), w.name()),
    actions.call_off: lambda w: (_id(w.clash),),
    stress.add_stress: lambda w: (w.ref, w.stress(), w.any(Die)),
    stress.relieve: lambda w: (
        w.ref,
        _stress_had(w),
        w.maybe(w.any(Die)),
        w.maybe(w.among(w.campaign.leads)),
    ),
    stress.correct: lambda w: (w.ref, w.stress(), w.maybe(w.any(Die), 0.7)),
    tag_scenes.frame: lambda w: (w.ref, w.maybe(w.name()), w.maybe(w.among(w.campaign.leads), 0.6)),
    tag_scenes.finish: lambda w: (w.ref,),
    traits.add_trait: lambda w: (w.ref, w.any(Kind), replace(w.details(), name=w.name())),
    traits.edit_trait: lambda w: (w.ref, w.trait(), w.details()),
    traits.remove_trait: lambda w: (w.ref, w.trait()),
    transfer.import_over: lambda w: (transfer.renumber_campaign(w.campaign, 1),),
    trouble.add_trouble_die: lambda w: (w.any(Die),),
    trouble.remove_trouble_die: lambda w: (w.any(Die),),
    trouble.roll_alone: lambda w: (w.roll,),
    points.open_pool: lambda w: (),
    requests.close_pool: lambda w: (),
}
# The bot's own doings, which have no actor.
UNPROMPTED = {
    requests.tally: lambda w: (_id(w.request), w.seen(), w.now()),
    requests.carry_votes: lambda w: (_id(w.request),),
    campaigns.forget: _forget,
}
ACTIONS = [*ARGUMENTS, *UNPROMPTED]
# Each game dwells on one of these, so that long chains of actions come about.
THEMES = [
    [
        crowds.call_group_test,
        crowds.roll_against,
        *[crowds.roll_in_crowd] * 4,
        crowds.give_in,
        crowds.inflict,
        crowds.spare_the_rest,
        after_roll.add_die,
        using.use_trigger,
    ],
    [
        stages.start_pathways,
        stages.join_pathways,
        stages.begin,
        stages.skip,
        stages.take_back_answer,
        mapping.draw_arrow,
        *[stages.answer_question] * 4,
    ],
    [
        contests.roll_in_contest,
        contests.answer_contest,
        contests.answer_contest,
        inflicting.win,
        inflicting.win,
        inflicting.take_stress,
        using.use_trigger,
        using.use_trigger,
    ],
    [
        contests.roll_in_contest,
        call_lone_test,
        contests.answer_contest,
        helping.aid,
        helping.interfere,
        helping.go_on,
        helping.let_it_end,
        after_roll.spend_trouble,
    ],
    [
        drives.challenge,
        drives.rewrite,
        drives.leave,
        advancing.attempt_advance,
        advancing.step_back,
        episodes.start_episode,
    ],
    [
        rolling.roll_dice,
        rolling.roll_dice,
        after_roll.add_die,
        after_roll.buy_one,
        after_roll.ease_trouble,
        inflicting.inflict,
        after_roll.reveal,
    ],
    [
        contests.roll_in_contest,
        contests.answer_contest,
        contests.answer_contest,
        inflicting.win,
        contests.give_in,
        after_roll.add_die,
    ],
    [actions.act, actions.act, actions.defend, actions.wound, actions.add_bonus, actions.call_off],
    [points.open_pool, requests.draw, requests.complicate, requests.vote, requests.tally, requests.approve],
    [
        points.spend_points,
        points.set_standing,
        leads.edit_lead,
        leads.edit_lead,
        import_text,
        requests.close_pool,
    ],
    [
        requests.complicate,
        requests.approve,
        traits.edit_trait,
        traits.remove_trait,
        advancing.attempt_advance,
        advancing.step_back,
    ],
]


def attempt(rng, campaign, theme):
    """An action, its actor, and a function that carries it out, on this campaign or on the one given."""
    action, whim = rng.choice(rng.choice([ACTIONS, theme])), Whim(rng, campaign)
    drawn = (ARGUMENTS | UNPROMPTED)[action](whim)
    args, options = drawn if drawn and isinstance(drawn[-1], dict) else (drawn, {})
    if action in UNPROMPTED:
        return action, None, lambda: action(campaign, *args, **options)
    voter = whim.any(PEOPLE) if action is requests.vote else whim.actor
    actor = replace(voter, manages_channel=True)
    server = (campaigns.Server(),) if action is transfer.import_over else ()
    return action, actor, lambda on=campaign, by=actor: action(on, *server, by, *args, **options)
