import re
from dataclasses import fields
from pathlib import Path

import pytest

from bot.upkeep.heavy_work import FOR_A_MEMBER, FOR_A_SERVER, IN_LINE
from engine.campaign.settings import Settings
from engine.core import limits
from engine.core.traits import MOST_STEPS_DOWN

PAGE = (Path(__file__).parents[2] / "docs" / "rules.md").read_text(encoding="utf-8")
UNITS = {"": 1, "KiB": 2**10, "MiB": 2**20}


@pytest.mark.parametrize("name", [field.name for field in fields(Settings)])
def test_the_rules_page_gives_each_setting_its_default(name):
    default = re.search(rf"^\| `{name}` \| (.+?) \|", PAGE, re.M)[1]
    value = getattr(Settings(), name)
    assert (
        default.strip("`").lower() == (", ".join(value) if isinstance(value, tuple) else str(value)).lower()
    )


def test_the_rules_page_lists_every_limit():
    rows = re.findall(r"\*\*([0-9,]+) ?(\w*)\*\*", PAGE.partition("## Limits")[2])
    listed = [int(number.replace(",", "")) * UNITS[unit] for number, unit in rows]
    stated = [value for name, value in vars(limits).items() if name.isupper()]
    assert sorted(listed) == sorted([*stated, MOST_STEPS_DOWN, FOR_A_MEMBER, FOR_A_SERVER, IN_LINE])
