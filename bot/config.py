"""The host's settings, from the environment, `.env` in the working folder, or the file that setup saved."""

import os
import re
from collections.abc import Mapping
from difflib import get_close_matches
from io import StringIO
from pathlib import Path
from typing import Annotated, Self

import platformdirs
from dotenv.parser import parse_stream
from pydantic import BeforeValidator, Field, SecretStr, ValidationError, model_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from engine.campaign.settings import Game

ENV_FILE = Path(".env")
_LEVELS = {"debug": "DEBUG", "info": "INFO", "warn": "WARNING", "warning": "WARNING", "error": "ERROR"}
_SWITCH = dict.fromkeys(("on", "true", "yes", "1"), True) | dict.fromkeys(("off", "false", "no", "0"), False)


class Misconfigured(Exception):
    """Raised for a setting that someone must change before a start can work. The text says which."""


def _strip_quotes(typed: object) -> str:
    """Strips spaces and quotes from a value, since Docker's --env-file passes quotes on."""
    return "" if typed is None else str(typed).strip().strip("\"'").strip()


def clean_token(typed: str | None) -> str | None:
    token = _strip_quotes(typed).removeprefix("Bot ")
    if not re.fullmatch("[!-~]*", token):
        raise ValueError("has a space or a character that no token has. Copy it again")
    return token or None


def _read_shard_count(typed: str | int) -> int | None:
    count = _strip_quotes(typed).lower()
    if count != "auto" and not re.fullmatch("[1-9][0-9]{0,4}", count):
        raise ValueError("must be a whole number from 1 up, or auto")
    return None if count == "auto" else int(count)


def _read_shard_ids(typed: str | None) -> list[int] | None:
    runs = re.sub(r"\s*(-|–|\.\.)\s*", "-", _strip_quotes(typed).strip("[]()"))
    shards: set[int] = set()
    for run in re.split(r"[\s,;]+", runs.strip(" ,;")) if runs else ():
        found = re.fullmatch("([0-9]{1,5})(?:-([0-9]{1,5}))?", run)
        if not found or not (listed := range(int(found[1]), int(found[2] or found[1]) + 1)):
            raise ValueError("must list shard numbers, as in 0,1,2 or 0-2")
        shards.update(listed)
    return sorted(shards) or None


def _one_of(meanings: Mapping[str, object], expected: str) -> BeforeValidator:
    def read(typed: object) -> object:
        if (word := _strip_quotes(typed).lower()) not in meanings:
            raise ValueError(f"must be {expected}")
        return meanings[word]

    return BeforeValidator(read)


class Config(BaseSettings):
    # Notepad may begin the file with a byte order mark.
    model_config = SettingsConfigDict(
        env_file_encoding="utf-8-sig", env_ignore_empty=True, extra="ignore", frozen=True
    )

    discord_token: Annotated[SecretStr | None, BeforeValidator(clean_token)] = None
    database_url: Annotated[str, BeforeValidator(_strip_quotes), Field(repr=False)] = "sqlite:///tagscene.db"
    shard_count: Annotated[int | None, BeforeValidator(_read_shard_count)] = 1
    shard_ids: Annotated[list[int] | None, NoDecode, BeforeValidator(_read_shard_ids)] = None
    log_level: Annotated[str, _one_of(_LEVELS, "one of DEBUG, INFO, WARNING, ERROR")] = "INFO"
    games: Annotated[Game, _one_of({game: game for game in Game}, f"one of {', '.join(Game)}")] = Game.BOTH
    backups: Annotated[bool, _one_of(_SWITCH, "on or off")] = True

    @property
    def token(self) -> str | None:
        return self.discord_token.get_secret_value() if self.discord_token else None

    @model_validator(mode="after")
    def _shards_exist(self) -> Self:
        if self.shard_ids is None:
            return self
        if self.shard_count is None or "shard_count" not in self.model_fields_set:
            raise ValueError("SHARD_IDS needs SHARD_COUNT, the number of shards over all processes")
        if self.shard_ids[-1] >= self.shard_count:
            raise ValueError(
                f"SHARD_IDS has {self.shard_ids[-1]}, but with SHARD_COUNT={self.shard_count} "
                f"the shards are 0 to {self.shard_count - 1}"
            )
        return self


def load_config(*, saved: bool = True) -> Config:
    """Reads the settings. Those that setup saved count only if nothing else gives a token."""
    config = _read(ENV_FILE)
    return _read(get_saved_file(), ENV_FILE) if saved and config.token is None else config


def get_saved_file() -> Path:
    return platformdirs.user_data_path("tagscene", appauthor=False) / "settings.env"


def _read(*files: Path) -> Config:
    """Reads settings files. A later one wins over an earlier, and the environment over all."""
    # Path.exists would raise for a home folder that is closed to this user.
    found = [file for file in files if os.access(file, os.F_OK) and not file.is_dir()]
    for file in found:
        _check_lines(file)
    try:
        return Config(_env_file=found)  # type: ignore[call-arg]
    except ValidationError as error:
        first = error.errors()[0]
        words = (*(str(name).upper() for name in first["loc"]), first["msg"].removeprefix("Value error, "))
        # From None, because pydantic's own message repeats what was typed, which may be the token.
        raise Misconfigured(f"{' '.join(words)}.") from None


def _check_lines(file: Path) -> None:
    """Refuses a `.env` with a line that cannot be parsed, or a misspelt setting.

    If DATABASE_URL were skipped that way, the bot would start on an empty database.
    """
    names = [name.upper() for name in Config.model_fields]
    try:
        content = file.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise Misconfigured(f"{file} is not UTF-8 text. Save it again with the encoding UTF-8.") from None
    for line in parse_stream(StringIO(content)):
        text = line.original.string
        # The parser counts the blank lines before a line as part of it.
        number = line.original.line + text.removesuffix(text.lstrip()).count("\n")
        if line.error or (line.key and (line.value is None or not re.fullmatch(r"[\w.-]+", line.key))):
            raise Misconfigured(
                f"Line {number} of {file} cannot be read. Write it as NAME=value, close any quotes, "
                "or begin it with # to leave it out."
            )
        typed = (line.key or "").upper()
        if typed not in names and (meant := get_close_matches(typed, names, 1, cutoff=0.9)):
            raise Misconfigured(f"Line {number} of {file} sets {typed}. Did you mean {meant[0]}?")
