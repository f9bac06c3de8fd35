"""The schema's revisions, which live in the `migrations` package."""

from alembic import command
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection

from bot.storage.faults import WrongSchema

SCRIPTS = "migrations:."


def _list_known() -> list[str]:
    """Lists the revisions that this version knows, newest first."""
    return [script.revision for script in ScriptDirectory.from_config(_make_config()).walk_revisions()]


def get_latest() -> str:
    return _list_known()[0]


def read_current(connection: Connection, subject: str = "The database") -> str | None:
    """Reads a database's revision, or None if it is still empty. One from a newer version is refused."""
    revision = MigrationContext.configure(connection).get_current_revision()
    if revision is not None and revision not in _list_known():
        raise WrongSchema(
            f"{subject} was written by a newer version of Tagscene (schema {revision}; this version knows "
            f"up to {get_latest()}), and was left as it is. Upgrade Tagscene, or restore an older backup."
        )
    return revision


def upgrade(connection: Connection, revision: str = "head") -> None:
    command.upgrade(_make_config(connection), revision)
    if connection.dialect.name == "sqlite" and connection.exec_driver_sql("PRAGMA foreign_key_check").first():
        raise WrongSchema("The upgrade would leave rows without their campaign, so it was rolled back.")


def _make_config(connection: Connection | None = None) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", SCRIPTS)
    return config
