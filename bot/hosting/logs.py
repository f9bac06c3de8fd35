"""Logging to standard error, with every secret taken out after the line and its traceback are formatted."""

import logging
import re
from collections.abc import Iterable
from urllib.parse import quote, quote_plus

from bot.config import Config
from bot.storage.address import parse_url

HIDDEN = "[hidden]"
# An interaction's token: in an address, in a payload, or anywhere by the base64 of “interaction:”.
_INTERACTION_TOKEN = re.compile(
    r"""(/(?:interactions|webhooks)/\d+/|token\\?["']?\s*[:=]\s*\\?["']|(?=aW50ZXJhY3Rpb246))[\w.%=-]+"""
)


class RedactingFormatter(logging.Formatter):
    def __init__(self, secrets: Iterable[str], *, plain: bool = False) -> None:
        super().__init__("%(message)s" if plain else "%(asctime)s %(levelname)s %(name)s: %(message)s")
        forms = {form for secret in secrets if secret for form in _list_spellings(secret)}
        self._secrets = sorted(forms, key=len, reverse=True)

    def format(self, record: logging.LogRecord) -> str:
        line = super().format(record)
        for secret in self._secrets:
            line = line.replace(secret, HIDDEN)
        return _INTERACTION_TOKEN.sub(rf"\1{HIDDEN}", line)


def start_logging(config: Config, *, plain: bool = False) -> None:
    """Starts the log. A `plain` one is for someone watching: bare sentences, none about the gateway."""
    url = parse_url(config.database_url)
    handler = logging.StreamHandler()
    secrets = [config.token or "", url.password or "", *url.normalized_query.get("password", ())]
    handler.setFormatter(RedactingFormatter(secrets, plain=plain))
    # Other libraries stay at warnings: at DEBUG the database drivers would log every row.
    level = logging.getLevelNamesMapping()[config.log_level]
    logging.basicConfig(handlers=[handler], level=max(level, logging.WARNING), force=True)
    logging.captureWarnings(True)
    gateway = [] if plain else ["discord.gateway", "discord.shard"]
    for name in ("bot", *gateway, *(["discord"] if level < logging.INFO else [])):
        logging.getLogger(name).setLevel(level)
    # The client warns that it cannot play sound, which Tagscene never does.
    logging.getLogger("discord.client").addFilter(lambda record: "voice will NOT" not in str(record.msg))


def _list_spellings(secret: str) -> set[str]:
    return {secret, repr(secret)[1:-1], quote(secret, safe=""), quote(secret, safe=" +"), quote_plus(secret)}
