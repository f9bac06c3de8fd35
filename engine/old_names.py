"""Keeping each public name of an earlier release importable from where it was. Our code uses none."""

import re
import sys
from functools import partial
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType
from typing import Any

# An old module, the module that has its code now, and each old=new name. `new` may begin with another module.
_TABLE = """
actions.access: actions.access characters_of=list_played_by own_lead=find_own_lead named_lead=get_lead_to_view
    acting_lead=get_lead_to_change optional_lead=find_lead_to_change
actions.advance_odds: actions.growth.advance_odds odds=get_advance_odds legal_advances=list_legal_advances
    leavable=list_leavable open_advances=list_open_advances
actions.advancing: actions.growth.advancing Answered=OfferAnswered attempts_left=count_attempts_left
    player_pool=build_player_pool nothing_to_try_with=explain_nothing_to_try step_up=attempt_advance
    payers=list_payers standing_offer=get_open_offer
actions.after_roll: actions.play.after_roll Added=DieAdded is_in_hand=can_still_change
    carried_through=update_roll aid_from=make_aid_face easings=find_removable_trouble live=get_live_roll
actions.arcs: actions.season.arcs Moment=TraitSnapshot arc_of=build_arc
actions.audience: actions.visibility.audience Onlookers=Readers seen_by=filter_campaign
    outcome_seen_by=filter_outcome without_hidden=drop_hidden_features hidden_in=find_hidden_ids
actions.campaigns: actions.campaign.campaigns start=start_campaign
actions.consistency: actions.campaign.consistency
actions.contest_deeds: actions.play.contest_deeds noted=record_contest_end
actions.contests: actions.play.contests Closed=ContestClosed contest=roll_in_contest
    facing=prepare_contest_roll at_turn=get_contest_at_turn to_move=get_contest_to_move_in
    answer=answer_contest open_contest=get_contest
actions.coverage: actions.campaign.coverage opened=make_home_public admits=can_reach
actions.drives: actions.growth.drives Driven=DriveChanged challenging=apply_challenge placings=list_placings
    shares=list_raised_values begun=begin_tag_scene done=change_and_record
actions.episodes: actions.season.episodes Started=EpisodeStarted end=end_episode start=start_episode
actions.growth: actions.growth.growth_pool add=add_growth_die remove=remove_growth_die
actions.helping: actions.play.helping aiding=prepare_aid interfering=prepare_interference
    named_contest=pick_contest
actions.inflicting: actions.play.inflicting targets=list_targets kinds=list_stress_kinds
    for_inflicting=get_roll_to_inflict take_it=take_stress struck=roll_stress
actions.leads: actions.sheets.leads Imported=SheetImported use=use_lead edit=edit_lead removed=remove_lead
actions.mapping: actions.map.mapping Drawn=ArrowDrawn viewed=view_map add=add_shape arrow=draw_arrow
    newly_shared=list_newly_shared new_shape=make_shape trait_for=make_arrow_trait line_for=make_line
    with_line=add_line
actions.notes: actions.sheets.notes add=add_note edit=edit_note remove=remove_note
actions.outcome: actions.outcome put=put_leads changed=commit_lead
actions.pathway_answers: actions.pathways.answers Answered=QuestionAnswered answer=answer_question
    back=take_back_answer
actions.pathway_questions: actions.pathways.questions Asks=QuestionKind Answer=AnswerOption
    Question=PathwaysQuestion chart_of=get_chart walkers=list_joined_leads group_stage=find_group_stage
    awaited=list_awaited_leads question=find_question grants_of=get_grants blanks=list_blank_traits
    values_granted=list_granted_values
actions.pathways: actions.pathways.stages start=start_pathways join=join_pathways walker=get_lead_and_walk
    why_not_asked=explain_not_asked
actions.paying: actions.play.paying paid=pay_points bought_bonus=buy_bonus
actions.plot: actions.play.plot Moved=PlotMoved give=give_plot spend=spend_plot pay=pay_plot
    with_plot=adjust_plot paid=transfer_plot spent=charge_plot contest_of=find_latest_contest
    settled_up=end_contest
actions.points: actions.signature.points spend=spend_points give=give_points receiver=get_receiver
actions.pools: actions.play.pools Stance=RollContext as_trait=convert_to_trait
    paid_for=actions.play.pool_costs.pay_for_pool
actions.prep: actions.season.prep Rolled=RollCount prep=build_prep
actions.replacing: actions.sheets.replacing overlaid=merge_sheet
actions.requests: actions.signature.requests awaited=list_awaited_voters deadline=find_deadline
    with_time_to_vote=renew_deadlines open_request=get_request named_request=pick_request
    for_judging=get_request_to_judge ended=end_requests
actions.rolling: actions.play.rolling Called=RollRequest Call=ParsedRoll roller_of=find_rolling_lead
    taking_any_test=attach_waiting_test tested=resolve_test trouble_dice=get_trouble_dice
    opposition=find_opposition chance=compute_pool_chance read=parse_roll read_unopposed=parse_unopposed
    thrown=pay_and_roll recorded=record_roll
actions.scenes: actions.play.scenes next_scene=start_next_scene after_scene=clear_scene_effects
actions.screen: actions.visibility.screen playable=hide_secrets applied=run_without_secrets
    contests_elsewhere=list_contests_elsewhere latest_here=find_latest_roll_here
actions.season: actions.season.records season_of=build_season past=list_past_records
    record_of=make_episode_record deeds_in=list_deeds recap=get_recap_record number_meant=parse_episode_number
    contests_in=list_contests tag_scenes_in=list_tag_scenes forgetting=forget_in_records
    without_contests=drop_contest_deeds
actions.settings: actions.campaign.settings renames=match_renames
actions.signature: actions.signature.actions Declared=ActionRequest Acted=ActionTaken
actions.sketching: actions.map.sketching table_map=build_table_map sketched=set_sketch
    following_traits=follow_trait_renames following_lead=follow_lead_rename renumbered_map=renumber_map
actions.stress: actions.play.stress Struck=StressTaken Relieved=StressRelieved add=add_stress
    helpers=list_helpers kind_of=pick_stress_kind borne=apply_stress
actions.tagscenes: actions.growth.tag_scenes company=list_scene_leads member=get_scene_lead moves=list_moves
actions.traits: actions.sheets.traits Details=TraitEdit add=add_trait edit=edit_trait remove=remove_trait
    following=propagate_renames
actions.transfer: actions.campaign.transfer exported=export_campaign renumbered=renumber_campaign
actions.trigger_words: actions.play.trigger_words Question=AnswerNeeded Use=TriggerUse die_option=describe_die
    usables=actions.play.usables.list_usables fitting=actions.play.usables.filter_usable_now
    can_decrease=actions.play.usables.can_decrease
actions.trouble: actions.play.trouble add=add_trouble_die remove=remove_trouble_die
actions.undo: actions.undo.changes change_of=compute_change
actions.undo_choice: actions.undo.choice Undoing=UndoEntry Kept=UndoableEntry Past=UndoHistory
    footprint=compute_footprint to_undo=choose_undo to_redo=choose_redo
actions.using: actions.play.using Moment=UseContext Used=TriggerUsed use=use_trigger offered=list_usable_now
    user_under=get_lead_in_roll has_any=has_usables named=pick_usable latest=find_latest_roll
    moment=find_use_context
actions.waiting: actions.pending awaited=list_awaited_by_item to_move=list_members_to_move
    to_remind=list_members_to_remind
actions.wildpool: actions.signature.wildpool shares_in_pool=has_pool_share pooled=sweep_into_pool
    with_share_taken_out=pay_out_share
actions.witnessing: actions.visibility.witnessing witnessed=record_room room_of_decided=find_vote_room
campaign.lead: campaign.lead in_sheet_order=sort_in_sheet_order with_distinct_ids=make_ids_distinct
    blank_value=make_blank_value new_lead=make_lead
campaign.map: campaign.map shape_of=make_lead_shape map_of=build_map label_of=get_arrow_label
    labelled=set_arrow_label
campaign.state: campaign.state placed=put_by_id dropped=drop_by_id differing=diff_by_id
core.dice: core.dice die_of=get_die stepped=step_rating steps_to_top=count_steps_to_d12 pool_of=make_pool
    without=remove_die spelled=spell_dice
core.fairness: core.fairness fairness=measure_fairness
core.limits: core.limits within=check_count between=check_range
core.names: core.names same=is_same only_fit=match_name bare=simplify unknown=make_unknown_error hint=suggest
    listed=join shortened=shorten repeated=find_repeat
core.sums: core.sums Group=DiceGroup
signature.complications: signature.complications turned=turn_into_complication notes_of=make_notes
signature.luck: signature.luck luck_of=resolve_luck
signature.points: signature.points currencies=list_currencies exchanged=exchange_points
    raised_bonus=raise_bonus shares=split_evenly
signature.successes: signature.successes villain_bonus=get_villain_bonus strength_of=compute_strength
smallville.advancement: smallville.advancement step_up=plan_step_up new_trait=plan_new_trait
    advanced=advance_trait why_cannot_pay=explain_cannot_pay stepped_back=step_trait_back
smallville.chart: actions.pathways.chart End=ArrowEnd
smallville.drives: smallville.drives challenged=challenge_drive rewritten=rewrite_drive
    restored=get_full_rating corrected=correct_rating left=leave_drive room=count_spare_steps
    raised=raise_value_by
smallville.odds: smallville.odds chance=compute_advance_chance chance_to_beat=compute_chance_to_beat
smallville.pools: smallville.pools priced=list_costly_picks
smallville.results: smallville.results ranked=rank_faces result=sum_best worth=sum_all without_ones=drop_ones
smallville.stress: smallville.stress taken=worsen_stress recovered=recover_stress adjusted=adjust_stress_dice
    size_inflicted=find_stress_size highest=find_worst
smallville.trouble: smallville.trouble steps_back=is_at_minimum removable=list_removable
    eased=remove_or_step_back
text.chart_grants: actions.pathways.chart_grants
text.chart_reader: actions.pathways.chart_reader
text.dice_checks: text.dice_checks quoted=quote_tokens
text.dice_names: text.dice_names with_short_names=resolve_short_names
text.dice_terms: text.dice_terms terms_of=read_terms
text.dice_tokens: text.dice_tokens tokens_of=tokenize
text.notation: text.notation completions=list_completions
"""
_MOVED = {f"engine.{old}": now.split() for old, now in re.findall(r"(\S+): ([^:]*)\n(?=\S|\Z)", _TABLE)}


def install() -> None:
    """Lets `import` find the old modules, and the old names in those that still exist."""
    sys.meta_path.insert(0, _Loader)


class _Loader(SourceFileLoader):
    @classmethod
    def find_spec(cls, name: str, path: Any, _target: object = None, /) -> ModuleSpec | None:
        if name not in _MOVED:
            return None
        spec = PathFinder.find_spec(name, path) or ModuleSpec(name, None)
        spec.loader = cls(name, spec.origin or "")
        return spec

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__getattr__"] = partial(_look_up, module)
        if self.path:
            super().exec_module(module)


def _look_up(module: ModuleType, name: str) -> Any:
    home, *renames = _MOVED[module.__name__]
    new = dict(pair.split("=") for pair in renames).get(name, name)
    other, _, new = new.rpartition(".")
    target = f"engine.{other or home}"
    # An old module may be a package now, whose own modules Python looks for here first.
    is_submodule = PathFinder.find_spec(name, vars(module).get("__path__", []))
    if name.startswith("_") or is_submodule or (target, new) == (module.__name__, name):
        raise AttributeError(f"module {module.__name__!r} has no attribute {name!r}")
    return getattr(import_module(target), new)
