"""The schema's revisions, which live in the `migrations` package."""

from alembic import command
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection

from bot.storage.faults import WrongSchema

SCRIPTS = "migrations:."


def known() -> list[str]:
    """Newest first."""
    return [script.revision for script in ScriptDirectory.from_config(_config()).walk_revisions()]


def latest() -> str:
    return known()[0]


def current(connection: Connection, subject: str = "The database") -> str | None:
    """None for a database that is still empty. One from a newer version is refused."""
    revision = MigrationContext.configure(connection).get_current_revision()
    if revision is not None and revision not in known():
        raise WrongSchema(
            f"{subject} was written by a newer version of Tagscene (schema {revision}; this version knows "
            f"up to {latest()}), and was left as it is. Upgrade Tagscene, or restore an older backup."
        )
    return revision


def upgrade(connection: Connection, revision: str = "head") -> None:
    command.upgrade(_config(connection), revision)
    if connection.dialect.name == "sqlite" and connection.exec_driver_sql("PRAGMA foreign_key_check").first():
        raise WrongSchema("The upgrade would leave rows without their campaign, so it was rolled back.")


def _config(connection: Connection | None = None) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", SCRIPTS)
    return config
