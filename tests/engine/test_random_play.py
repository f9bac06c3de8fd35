import inspect
import pkgutil
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, replace
from importlib import import_module
from itertools import cycle
from random import Random

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule

import engine.actions
from bot.storage.campaign_file import read_campaign, write_campaign
from engine.actions import pending
from engine.actions.access import Actor, is_gm
from engine.actions.campaign import campaigns, transfer
from engine.actions.campaign import settings as changing
from engine.actions.campaign.consistency import check_campaign
from engine.actions.changing import apply_rule, settle
from engine.actions.growth import advancing, drives, tag_scenes
from engine.actions.map import mapping
from engine.actions.outcome import Outcome, commit_lead, put_leads
from engine.actions.pathways import stages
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
    using,
)
from engine.actions.season import episodes, records
from engine.actions.sheets import leads, ready_made, traits
from engine.actions.signature import actions, points
from engine.actions.story import events, speeches
from engine.actions.undo import changes
from engine.actions.visibility import asides, audience, screen, witnessing
from engine.campaign.requests import Verdict
from engine.campaign.settings import PlotRules
from engine.campaign.state import Campaign, by_id
from engine.core.refusal import Refusal
from engine.core.rooms import TABLE
from engine.core.traits import Kind
from engine.signature.points import HeartPoints
from engine.smallville.triggers import Word
from engine.text.sheet_reader import read_sheet
from engine.text.sheet_writer import most_bytes, write_sheet
from tests.engine import random_play
from tests.engine.stage import GIFTED, GM, NOW, Stage, import_text, undone

GAMES, ATTEMPTS = 48, 220


@dataclass
class Step:
    action: object
    actor: Actor | None
    before: Campaign
    outcome: Outcome

    @property
    def after(self):
        return self.outcome.campaign


def cast(rng):
    stage = Stage(
        heart_points=rng.choice(list(HeartPoints)), vote_hours=1, plot_rules=rng.choice(list(PlotRules))
    )
    for name in ("Bram", "Cleo"):
        stage.do(import_text, GM, GIFTED.replace("Mara Voss", name), None, stage.lead(name).id)
    confirmed = (
        traits.confirm_proposals(stage.lead(name), stage.campaign.settings.stresses)
        for name in ("Bram", "Cleo")
    )
    return put_leads(stage.campaign, *confirmed)


def play(rng, campaign, theme):
    """One step, or None if it was refused. Any other exception fails the test."""
    action, actor, carry_out = random_play.attempt(rng, campaign, theme)
    with suppress(Refusal):
        return Step(action, actor, campaign, carry_out())


@pytest.fixture(scope="module")
def steps():
    played = []
    for rng, theme in zip(map(Random, range(GAMES)), cycle(random_play.THEMES)):
        campaign = cast(rng)
        for _ in range(ATTEMPTS):
            if step := play(rng, campaign, theme):
                played.append(step)
                campaign = step.after
    return played


def test_random_play_knows_every_action_of_the_engine():
    modules = (
        import_module(m.name) for m in pkgutil.walk_packages(engine.actions.__path__, "engine.actions.")
    )
    found = {
        function
        for module in modules
        for name, function in inspect.getmembers(module, inspect.isfunction)
        if not name.startswith("_") and "Outcome" in str(function.__annotations__.get("return"))
    }
    parts_of_others = {
        commit_lead,
        apply_rule,
        settle,
        screen.run_without_secrets,
        witnessing.record_outcome_room,
        audience.filter_outcome,
        stress.strike,
        contests.open_test,
        inflicting.roll_stress,
        rolling.record_roll,
        rolling.resolve_test,
        rolling.record_crowd_roll,
        inflicting.deal_stress,
        leads.import_sheet,
        leads.preview_import,
        events.record_story,
        speeches.settle_cues,
        speeches.speak_with_roll,
    }
    tested_below = {campaigns.start_campaign, transfer.import_new, changes.undo, changes.redo}
    tested_in_conversation = {
        campaigns.unlink,
        campaigns.cover,
        campaigns.set_ordinary,
        speeches.add_message,
        speeches.speak,
        pending.go_on_without,
        traits.write_about,
        traits.confirm_meaning,
        ready_made.swap_ready_made,
        asides.call_off,
        asides.follow_channels,
        asides.share,
    }
    assert import_text in random_play.ACTIONS
    assert found - parts_of_others - tested_below - tested_in_conversation == set(random_play.ACTIONS) - {
        import_text,
        random_play.address,
        random_play.call_lone_test,
    }


def test_random_play_carries_out_every_action_and_reaches_every_verdict(steps):
    done = Counter(step.action for step in steps)
    assert [action.__name__ for action in random_play.ACTIONS if not done[action]] == []
    assert {each.verdict for step in steps for each in step.outcome.decisions} == set(Verdict)


def test_any_action_gives_a_valid_campaign_or_a_refusal(steps):
    for step in steps:
        check_campaign(step.after)
        assert step.after.next_id >= step.before.next_id
        assert all(each < step.after.next_id for each in step.after.waiting)


def held(campaign):
    purses = [campaign.pool, *(lead.purse for lead in campaign.leads)]
    return sum(purse.wild for purse in purses), sum(purse.heart for purse in purses)


def test_wild_and_heart_points_are_conserved(steps):
    allotting = {
        points.give_points,
        episodes.start_episode,
        changing.change,
        changing.change_keeping_all,
        campaigns.forget,
    }
    allotting |= {
        stages.join_pathways,
        mapping.promote,
        leads.create,
        leads.create_minor,
        leads.create_for_signature,
        ready_made.take_ready_made,
        import_text,
        leads.edit_lead,
        leads.delete,
    }
    for step in (step for step in steps if step.action not in allotting):
        paid = [each.request for each in step.outcome.decisions if each.verdict is Verdict.PASSED]
        lost = [was - now for was, now in zip(held(step.before), held(step.after), strict=True)]
        if step.action is points.spend_points:
            lead = step.outcome.report.lead
            assert sorted(lost) == [0, lead.bonus - step.before.lead(lead.id).bonus]
        elif step.action in (actions.defend, actions.add_bonus):
            assert lost == [step.outcome.report.paid.wild, step.outcome.report.paid.heart]
        else:
            assert lost == [
                sum(r.points for r in paid if r.currency == kind) for kind in ("wild", "heart")
            ], step.action


def test_a_player_gains_no_points_and_no_attempts_but_with_a_new_lead(steps):
    for step in (step for step in steps if step.actor and not is_gm(step.before, step.actor)):
        old = tuple(lead for lead in step.after.leads if by_id(step.before.leads, lead.id))
        assert sum(held(replace(step.after, leads=old))) <= sum(held(step.before))
        for lead in old:
            was = step.before.lead(lead.id).scene
            for used in ("begun", "finished", "tried_new", "tried_step_up"):
                assert getattr(lead.scene, used) >= getattr(was, used)


def plot_points(campaign):
    """On sheets, and kept for the other side of a Contest."""
    kept = (side.spent for contest in campaign.contests for side in contest.sides)
    return sum(lead.plot for lead in campaign.leads) + sum(kept)


def made_by_rule(step):
    """The Plot Points that the rules make, or destroy, in a step between Leads."""
    before, report, book = step.before, step.outcome.report, step.before.settings.by_the_book

    def gone(points, contest):
        going = by_id(before.contests, contest) or by_id(step.after.contests, contest)
        return 0 if book and going and not going.test else -points

    def price(roll):
        """Counted afresh from the faces: each Trait past the first of its sort, and one's own Stress."""
        lead, sorts = by_id(before.leads, roll.lead), Counter()
        for source in {face.source for face in roll.faces if lead and book}:
            trait = lead.find(source) or next((each for each in lead.gained if each.name == source), None)
            theirs = any(each.name == source for other in before.leads for each in other.details)
            if trait:
                sorts[trait.kind if trait.is_drive else "asset"] += 1
            elif source.startswith("Own ") or (theirs and all(each.name != source for each in lead.details)):
                sorts[source] += 2
        return sum(count - 1 for count in sorts.values())

    match step.action:
        case plot.give_plot:
            return report.points
        case plot.spend_plot:
            return gone(report.points, plot.find_latest_contest(before, report.lead.id, TABLE))
        case scenes.buy_detail:
            return gone(1, plot.find_latest_contest(before, report.id, TABLE))
        case after_roll.add_die:
            return gone(1, report.roll.contest)
        case after_roll.buy_one:
            return 1
        case rolling.roll_dice | helping.aid | crowds.roll_in_crowd:
            return -price(report)
        case helping.interfere:
            return -1 - price(report)
        case crowds.roll_against if not isinstance(report, contests.Turn):
            return -price(report)
        case contests.roll_in_contest | contests.answer_contest | crowds.roll_against:
            return gone(price(report.roll), report.roll.contest)
        case contests.call_off:
            return -sum(side.spent for side in report.sides)
        case contests.give_in:
            return int(report.costs_to_give_in and before.lead(report.other.lead).plot == 0)
        case using.use_trigger:
            count = {each.word: each.count for each in report.usable.clauses}
            contest = next((each.id for each in before.contests if each.id in step.outcome.items), None)
            return count.get(Word.EARN, 0) + gone(count.get(Word.SPEND, 0), contest)
    return 0


def test_plot_points_are_made_and_destroyed_only_where_a_rule_says(steps):
    allotting = {episodes.start_episode, leads.create, import_text, leads.delete, campaigns.forget}
    allotting |= {stages.join_pathways, mapping.promote, leads.create_minor, ready_made.take_ready_made}
    allotting.add(leads.create_for_signature)
    checked = Counter()
    for step in (step for step in steps if step.action not in allotting):
        # The GM's supply has no end, so nothing is conserved in dealings with a Feature or with Trouble.
        both = (*step.before.contests, *step.after.contests)
        touched = (
            each for each in both if each not in step.before.contests or each not in step.after.contests
        )
        if any(lead.feature for lead in step.before.leads) or any(len(each.leads) < 2 for each in touched):
            continue
        if (
            step.action in (contests.roll_in_contest, crowds.roll_against)
            and isinstance(step.outcome.report, contests.Turn)
            and by_id(step.after.contests, step.outcome.report.contest.id) is None
        ):
            continue
        assert plot_points(step.after) - plot_points(step.before) == made_by_rule(step), step.action
        checked[step.before.settings.plot_rules, step.action] += 1
    assert all(
        checked[rules, action]
        for rules in PlotRules
        for action in (using.use_trigger, contests.answer_contest, inflicting.win)
    )


def test_no_contest_is_left_without_a_legal_move_besides_calling_it_off(steps):
    def one(_sides):
        return 1

    seen = Counter()
    for step in (step for step in steps if step.before.contests != step.after.contests):
        for going in step.after.contests:
            at = (step.after, Actor(step.after.gms[0]), going.id, going.turn)
            if going.halted_by is not None:
                move, rest = helping.let_it_end, ()
            elif going.stress:
                move, rest = inflicting.take_stress, (one,)
            elif going.decided:
                move, rest = (
                    inflicting.win,
                    (inflicting.list_stress_kinds(step.after, going.last.adjustments)[0], one),
                )
            else:
                move, rest = contests.answer_contest, (rolling.RollRequest("d4"), one)
                assert not any(step.after.lead(lead).stressed_out for lead in going.leads)
            assert move(*at, *rest).campaign.contests != step.after.contests
            seen[move] += 1
    assert len(seen) == 4


def test_value_steps_are_never_created(steps):
    def owned(lead):
        return sum(max(value.rating // 2 - 1, 0) + value.down for value in lead.of_kind(Kind.VALUE))

    correcting = {
        stages.answer_question,
        traits.edit_trait,
        import_text,
        changing.change,
        transfer.import_over,
    }
    for step in (step for step in steps if step.action not in correcting):
        for lead in step.after.leads:
            was = by_id(step.before.leads, lead.id)
            assert was is None or was.depth or owned(lead) <= owned(was)


def test_every_move_that_a_guided_scene_offers_is_legal(steps):
    made = Counter()
    leading_in = (drives.challenge, drives.leave, advancing.attempt_advance)
    for step in [step for step in steps if step.action in leading_in][::3]:
        campaign, lead = step.after, step.outcome.report.lead
        for move in tag_scenes.list_moves(campaign.settings, lead):
            on = (campaign, GM, lead.id)
            match move:
                case tag_scenes.Rewrite(drive):
                    drives.rewrite(*on, drive.name, "Something never said before.")
                case tag_scenes.Leave(drive, placing):
                    drives.leave(*on, drive.name, placing)
                case tag_scenes.Answer(_, None):
                    advancing.step_back(*on, None, decline=True)
                case tag_scenes.Finish():
                    tag_scenes.finish(*on)
                case tag_scenes.Answer():
                    advancing.step_back(*on, move.payer.name)
                case _ if move.advance.is_new:
                    new = {"new": move.advance.kind, "heritage": move.advance.heritage}
                    advancing.attempt_advance(*on, "Unheard of", lambda sides: 1, **new)
                case _:
                    advancing.attempt_advance(*on, move.advance.name, lambda sides: 1)
            made[type(move)] += 1
    assert len(made) == 5


def test_the_quick_bound_on_a_sheets_size_is_never_too_low(steps):
    for step in steps[::20]:
        for lead in step.after.leads:
            written = len(write_sheet(lead, step.after.settings).encode())
            assert written <= most_bytes(lead)


def restorable(campaign, now):
    """Without what undo leaves alone: ids, chosen Leads, channels, ended requests, votes and old rolls."""
    requests = (each for each in campaign.requests if by_id(now.requests, each.id))
    requests = tuple(replace(each, expires=NOW, reacted=(), said=(), approver=None) for each in requests)
    campaign = replace(
        campaign,
        season=records.list_past_records(campaign),
        times_rolled=(),
        scenes=[each.heading for each in campaign.scenes],
    )
    return replace(campaign, next_id=0, using=(), channels=(), requests=requests, rolls=())


class UndoAndTransfer(RuleBasedStateMachine):
    @initialize(rng=st.randoms(use_true_random=True))
    def start(self, rng):
        self.rng, self.campaign, self.history = rng, cast(rng), []

    @property
    def changes(self):
        return [(change, after) for change, _, after in self.history]

    @rule(attempts=st.integers(1, 30), theme=st.sampled_from(random_play.THEMES))
    def play_on(self, attempts, theme):
        for _ in range(attempts):
            if step := play(self.rng, self.campaign, theme):
                # The store keeps the records that an import replaces, for its undo.
                replaced = (each for each in step.before.season if not by_id(step.after.season, each.id))
                self.campaign = replace(step.after, season=(*replaced, *step.after.season))
                if change := changes.compute_change(step.before, step.outcome, step.actor and step.actor.id):
                    self.history.insert(0, (change, step.before, step.after))
                elif step.action is campaigns.forget:
                    self.history = []

    @precondition(lambda self: self.history)
    @rule(times=st.integers(1, 12))
    def undo_gives_back_the_earlier_state(self, times):
        for _ in range(times):
            try:
                at, outcome = undone(self.campaign, GM, None, self.changes)
            except Refusal as refusal:
                assert "nothing to undo" in str(refusal)
                return
            change, earlier, _ = self.history[at]
            if reversal := changes.compute_change(self.campaign, outcome, None):
                again = changes.redo(outcome.campaign, change, reversal).campaign
                assert restorable(again, again) == restorable(self.campaign, again)
            self.campaign, self.history = outcome.campaign, self.history[at + 1 :]
            assert restorable(self.campaign, self.campaign) == restorable(earlier, self.campaign)
            for roll in self.campaign.rolls:
                if roll.id in change.rolls:
                    assert roll == by_id(earlier.rolls, roll.id) or roll.void

    @precondition(lambda self: self.history and self.campaign.leads)
    @rule()
    def undo_for_one_lead_gives_back_that_lead_and_changes_no_bystander(self):
        lead = self.rng.choice(self.campaign.leads)
        try:
            at, outcome = undone(self.campaign, GM, lead.id, self.changes)
        except Refusal:
            return
        change, earlier, _ = self.history[at]
        assert by_id(outcome.campaign.leads, lead.id) == by_id(earlier.leads, lead.id)
        for each in outcome.campaign.leads:
            assert each == (earlier if each.id in change.leads else self.campaign).lead(each.id)

    @rule()
    def export_then_import_gives_the_same_campaign_and_sheets(self):
        exported = transfer.export_campaign(self.campaign, GM)
        _, data = write_campaign(exported)
        imported = transfer.import_new(campaigns.Server(), GM, read_campaign(data)).campaign
        assert imported == replace(exported, home=None)
        assert write_campaign(transfer.export_campaign(imported, GM))[1] == data
        for was, now in zip(self.campaign.leads, imported.leads, strict=True):
            assert replace(now, id=was.id, bonus_id=was.bonus_id, scene=was.scene) == was
            sheet = write_sheet(now, imported.settings)
            assert sheet == write_sheet(was, self.campaign.settings)
            assert sheet == write_sheet(read_sheet(sheet, imported.settings).lead, imported.settings)


TestUndoAndTransfer = UndoAndTransfer.TestCase
TestUndoAndTransfer.settings = settings(
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
    phases=[Phase.generate],
    max_examples=8,
    stateful_step_count=30,
)
