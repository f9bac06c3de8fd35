"""The host's settings, from the environment or from `.env` in the working folder."""

import re
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Self

from dotenv.parser import parse_stream
from pydantic import Field, SecretStr, ValidationError, field_validator, model_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from engine.campaign.settings import Game

_LEVELS = ("DEBUG", "INFO", "WARNING", "ERROR")
_SHARD_RUN = re.compile(r"([0-9]{1,5})(?:-([0-9]{1,5}))?")


class Misconfigured(Exception):
    """Raised for a setting that someone must change before a start can work. The text says which."""


class Config(BaseSettings):
    # Notepad may begin the file with a byte order mark.
    model_config = SettingsConfigDict(
        env_file=".env", env_file_encoding="utf-8-sig", env_ignore_empty=True, extra="ignore", frozen=True
    )

    discord_token: SecretStr | None = None
    database_url: str = Field(default="sqlite:///tagscene.db", repr=False)
    shard_count: int | None = 1
    shard_ids: Annotated[list[int] | None, NoDecode] = None
    log_level: str = "INFO"
    games: Game = Game.BOTH

    @property
    def token(self) -> str | None:
        return self.discord_token.get_secret_value() if self.discord_token else None

    @field_validator("discord_token", mode="before")
    @classmethod
    def _read_token(cls, typed: str | None) -> str | None:
        token = _strip_quotes(typed).removeprefix("Bot ")
        if not re.fullmatch("[!-~]*", token):
            raise ValueError("has a space or a character that no token has. Copy it again")
        return token or None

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


def load_config() -> Config:
    # From None, because pydantic's own message repeats what was typed, which may be the token.
    try:
        _check_lines(Path(".env"))
        return Config()
    except ValidationError as error:
        first = error.errors()[0]
        words = (*(str(name).upper() for name in first["loc"]), first["msg"].removeprefix("Value error, "))
        raise Misconfigured(f"{' '.join(words)}.") from None
    except UnicodeDecodeError:
        raise Misconfigured(".env is not UTF-8 text. Save it again with the encoding UTF-8.") from None


def _check_lines(file: Path) -> None:
    """Refuses a `.env` with a line that cannot be parsed, or a misspelt setting.

    If DATABASE_URL were skipped that way, the bot would start on an empty database.
    """
    if not file.is_file():
        return
    names = [name.upper() for name in Config.model_fields]
    with file.open(encoding="utf-8-sig") as stream:
        for line in parse_stream(stream):
            text = line.original.string
            # The parser counts the blank lines before a line as part of it.
            number = line.original.line + text.removesuffix(text.lstrip()).count("\n")
            if line.error or (line.key and (line.value is None or not re.fullmatch(r"[\w.-]+", line.key))):
                raise Misconfigured(
                    f"Line {number} of .env cannot be read. Write it as NAME=value, close any quotes, "
                    "or begin it with # to leave it out."
                )
            typed = (line.key or "").upper()
            if typed not in names and (meant := get_close_matches(typed, names, 1, cutoff=0.9)):
                raise Misconfigured(f"Line {number} of .env sets {typed}. Did you mean {meant[0]}?")


def _strip_quotes(typed: object) -> str:
    """Strips spaces and quotes from a value, since Docker's --env-file passes quotes on."""
    return "" if typed is None else str(typed).strip().strip("\"'").strip()


def _parse_shard_range(run: str) -> range:
    found = _SHARD_RUN.fullmatch(run)
    if not found or not (shards := range(int(found[1]), int(found[2] or found[1]) + 1)):
        raise ValueError("must list shard numbers, as in 0,1,2 or 0-2")
    return shards
