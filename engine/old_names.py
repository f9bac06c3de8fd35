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
actions.advance_odds: actions.growth.advance_odds
actions.advancing: actions.growth.advancing
actions.after_roll: actions.play.after_roll
actions.arcs: actions.season.arcs
actions.audience: actions.visibility.audience
actions.campaigns: actions.campaign.campaigns
actions.consistency: actions.campaign.consistency
actions.contest_deeds: actions.play.contest_deeds
actions.contests: actions.play.contests
actions.coverage: actions.campaign.coverage
actions.drives: actions.growth.drives
actions.episodes: actions.season.episodes
actions.growth: actions.growth.growth_pool
actions.helping: actions.play.helping
actions.inflicting: actions.play.inflicting
actions.leads: actions.sheets.leads
actions.mapping: actions.map.mapping
actions.notes: actions.sheets.notes
actions.pathway_answers: actions.pathways.answers
actions.pathway_questions: actions.pathways.questions
actions.pathways: actions.pathways.stages
actions.paying: actions.play.paying
actions.plot: actions.play.plot
actions.points: actions.signature.points
actions.pools: actions.play.pools
actions.prep: actions.season.prep
actions.replacing: actions.sheets.replacing
actions.requests: actions.signature.requests
actions.rolling: actions.play.rolling
actions.scenes: actions.play.scenes
actions.screen: actions.visibility.screen
actions.season: actions.season.records
actions.settings: actions.campaign.settings
actions.signature: actions.signature.actions
actions.sketching: actions.map.sketching
actions.stress: actions.play.stress
actions.tagscenes: actions.growth.tag_scenes
actions.traits: actions.sheets.traits
actions.transfer: actions.campaign.transfer
actions.trigger_words: actions.play.trigger_words
actions.trouble: actions.play.trouble
actions.undo: actions.undo.changes
actions.undo_choice: actions.undo.choice
actions.using: actions.play.using
actions.waiting: actions.pending
actions.wildpool: actions.signature.wildpool
actions.witnessing: actions.visibility.witnessing
smallville.chart: actions.pathways.chart
text.chart_grants: actions.pathways.chart_grants
text.chart_reader: actions.pathways.chart_reader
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
