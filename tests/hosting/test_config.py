import re
from pathlib import Path

import pytest

from bot.config import Config, Misconfigured, load_config

ROOT = Path(__file__).parents[2]
NAMES = [name.upper() for name in Config.model_fields]


def from_file(text, encoding="utf-8"):
    Path(".env").write_text(text, encoding=encoding)
    return load_config()


def test_the_example_has_every_setting_at_its_default():
    defaults = load_config()
    example = re.sub(r"(?m)^#(?=\w+=)", "", (ROOT / ".env.example").read_text())
    assert re.findall(r"(?m)^(\w+)=", example) == NAMES
    assert from_file(example).model_dump() == defaults.model_dump()


def test_what_setup_saved_counts_only_when_nothing_else_gives_a_token(monkeypatch, tmp_path):
    monkeypatch.setattr("bot.config.get_saved_file", lambda: tmp_path / "saved")
    Path("saved").write_text("DISCORD_TOKEN=saved\nDATABASE_URL=sqlite:///saved.db")
    for text, token, file in [
        ("DISCORD_TOKEN=\nDATABASE_URL=", "saved", "saved.db"),
        ("DATABASE_URL=sqlite:///mine.db", "saved", "mine.db"),
        ("DISCORD_TOKEN=mine", "mine", "tagscene.db"),
    ]:
        config = from_file(text)
        assert (config.token, config.database_url) == (token, f"sqlite:///{file}")
    monkeypatch.setenv("DISCORD_TOKEN", "mine")
    assert from_file("").database_url == "sqlite:///tagscene.db"


def test_the_hosting_page_has_every_setting():
    assert re.findall(r"(?m)^\| `([A-Z_]+)` \|", (ROOT / "docs" / "hosting.md").read_text()) == NAMES


def test_the_environment_beats_the_file_and_other_names_are_left_alone(monkeypatch):
    monkeypatch.setenv("LOG_LEVEL", "warn")
    assert from_file("LOG_LEVEL=DEBUG\nPOSTGRES_PASSWORD=other").log_level == "WARNING"


@pytest.mark.parametrize("typed", ["a.b.c", " a.b.c ", '"a.b.c"', "'a.b.c'\r", "Bot a.b.c"])
def test_a_token_is_taken_as_people_paste_it(monkeypatch, typed):
    monkeypatch.setenv("DISCORD_TOKEN", typed)
    assert load_config().token == "a.b.c"


def test_a_file_from_notepad_is_read_or_refused_with_the_cure():
    assert from_file("DISCORD_TOKEN = a.b.c\r\n", "utf-8-sig").token == "a.b.c"
    with pytest.raises(Misconfigured, match="UTF-8"):
        from_file("DISCORD_TOKEN=a.b.c", "utf-16")


@pytest.mark.parametrize("typed", ["0,1,2", "0 1 2", "[0, 1, 2]", "0-2", "0 - 2", "0..2", "2; 0-1,", "0,0-2"])
def test_shards_are_taken_as_people_type_them(typed):
    assert from_file(f"SHARD_COUNT=4\nSHARD_IDS={typed}").shard_ids == [0, 1, 2]


def test_shard_zero_alone_is_not_mistaken_for_all_shards():
    assert from_file("SHARD_COUNT=2\nSHARD_IDS=0").shard_ids == [0]


def test_auto_lets_discord_choose_the_shards():
    assert from_file("SHARD_COUNT=Auto").shard_count is None


@pytest.mark.parametrize(
    ("text", "saying"),
    [
        ("SHARD_IDS=0", "SHARD_IDS needs SHARD_COUNT"),
        ("SHARD_COUNT=auto\nSHARD_IDS=0", "SHARD_IDS needs SHARD_COUNT"),
        ("SHARD_COUNT=2\nSHARD_IDS=1,2", "SHARD_IDS has 2, but with SHARD_COUNT=2 the shards are 0 to 1."),
        ("SHARD_COUNT=4\nSHARD_IDS=2-1", "SHARD_IDS must list"),
        ("SHARD_COUNT=4\nSHARD_IDS=-1", "SHARD_IDS must list"),
        ("SHARD_COUNT=4\nSHARD_IDS=,", "SHARD_IDS must list"),
        ("SHARD_COUNT=0", "SHARD_COUNT must be"),
        ('# Mine\n\nDATABASE_URL="postgresql://me:sesame@db/x\n', "Line 3 of .env cannot be read"),
        ("DATABASE_URL sqlite:///sesame.db", "Line 1 of .env cannot be read"),
        ("DATABASE_URL:sqlite:///sesame.db?timeout=5", "Line 1 of .env cannot be read"),
        ("LOG_LEVEL=INFO\r\nsesame.sesame.sesame", "Line 2 of .env cannot be read"),
        ("databse_url=sqlite:///sesame.db", "Line 1 of .env sets DATABSE_URL. Did you mean DATABASE_URL?"),
        ("BACKUPS=weekly", "BACKUPS must be on or off"),
        ("LOG_LEVEL=loud", "LOG_LEVEL must be one of DEBUG"),
        ("DISCORD_TOKEN=sesame sesame", "DISCORD_TOKEN has a space"),
    ],
)
def test_a_bad_setting_is_named(text, saying):
    with pytest.raises(Misconfigured) as raised:
        from_file(text)
    assert str(raised.value).startswith(saying) and "sesame" not in str(raised.value)


def test_the_settings_do_not_print_their_secrets():
    assert "sesame" not in repr(from_file("DISCORD_TOKEN=sesame\nDATABASE_URL=postgresql://me:sesame@db/x"))


def test_games_is_one_game_or_both():
    assert from_file('GAMES="Signature"').games == "signature"
    with pytest.raises(Misconfigured, match="GAMES must be one of both, smallville, signature"):
        from_file("GAMES=cortex")
