"""The host's settings, from the environment, `.env` in the working folder, or the file that setup saved."""

import os
import re
from difflib import get_close_matches
from io import StringIO
from pathlib import Path
from typing import Annotated, Self

import platformdirs
from dotenv.parser import parse_stream
from pydantic import Field, SecretStr, ValidationError, field_validator, model_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from engine.campaign.settings import Game

ENV_FILE = Path(".env")
_LEVELS = ("DEBUG", "INFO", "WARNING", "ERROR")
_SHARD_RUN = re.compile(r"([0-9]{1,5})(?:-([0-9]{1,5}))?")


class Misconfigured(Exception):
    """Raised for a setting that someone must change before a start can work. The text says which."""


class Config(BaseSettings):
    # Notepad may begin the file with a byte order mark.
    model_config = SettingsConfigDict(
        env_file_encoding="utf-8-sig", env_ignore_empty=True, extra="ignore", frozen=True
    )

    discord_token: SecretStr | None = None
    database_url: str = Field(default="sqlite:///tagscene.db", repr=False)
    shard_count: int | None = 1
    shard_ids: Annotated[list[int] | None, NoDecode] = None
    log_level: str = "INFO"
    games: Game = Game.BOTH
    backups: bool = True

    @property
    def token(self) -> str | None:
        return self.discord_token.get_secret_value() if self.discord_token else None

    @field_validator("discord_token", mode="before")
    @classmethod
    def _read_token(cls, typed: str | None) -> str | None:
        return clean_token(typed)

    @field_validator("database_url", mode="before")
    @classmethod
    def _read_url(cls, typed: str) -> str:
        return _strip_quotes(typed)

    @field_validator("shard_count", mode="before")
    @classmethod
    def _read_count(cls, typed: str | int) -> int | None:
        count = _strip_quotes(typed).lower()
        if count != "auto" and not re.fullmatch("[1-9][0-9]{0,4}", count):
            raise ValueError("must be a whole number from 1 up, or auto")
        return None if count == "auto" else int(count)

    @field_validator("shard_ids", mode="before")
    @classmethod
    def _read_ids(cls, typed: str | None) -> list[int] | None:
        runs = re.sub(r"\s*(-|–|\.\.)\s*", "-", _strip_quotes(typed).strip("[]()"))
        listed = re.split(r"[\s,;]+", runs.strip(" ,;"))
        return sorted({shard for run in listed for shard in _parse_shard_range(run)}) if runs else None

    @field_validator("log_level", mode="before")
    @classmethod
    def _read_level(cls, typed: str) -> str:
        level = _strip_quotes(typed).upper()
        if (level := "WARNING" if level == "WARN" else level) not in _LEVELS:
            raise ValueError(f"must be one of {', '.join(_LEVELS)}")
        return level

    @field_validator("games", mode="before")
    @classmethod
    def _read_games(cls, typed: str) -> str:
        if (games := _strip_quotes(typed).lower()) not in list(Game):
            raise ValueError(f"must be one of {', '.join(Game)}")
        return games

    @field_validator("backups", mode="before")
    @classmethod
    def _read_switch(cls, typed: str | bool) -> str:
        if (switch := _strip_quotes(typed).lower()) not in (
            "on",
            "off",
            "true",
            "false",
            "yes",
            "no",
            "1",
            "0",
        ):
            raise ValueError("must be on or off")
        return switch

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


def clean_token(typed: str | None) -> str | None:
    token = _strip_quotes(typed).removeprefix("Bot ")
    if not re.fullmatch("[!-~]*", token):
        raise ValueError("has a space or a character that no token has. Copy it again")
    return token or None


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
    with StringIO(content) as stream:
        for line in parse_stream(stream):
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


def _strip_quotes(typed: object) -> str:
    """Strips spaces and quotes from a value, since Docker's --env-file passes quotes on."""
    return "" if typed is None else str(typed).strip().strip("\"'").strip()


def _parse_shard_range(run: str) -> range:
    found = _SHARD_RUN.fullmatch(run)
    if not found or not (shards := range(int(found[1]), int(found[2] or found[1]) + 1)):
        raise ValueError("must list shard numbers, as in 0,1,2 or 0-2")
    return shards
