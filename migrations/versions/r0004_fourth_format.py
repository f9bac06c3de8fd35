"""The tables of format 4."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    _note_memberships()


def _note_memberships() -> None:
    op.create_table(
        "memberships",
        sa.Column("guild_id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("bot_id", sa.BigInteger, nullable=False),
    )
    # Earlier releases also marked servers that never had the bot, and nothing tells those from the rest.
    op.execute("UPDATE campaigns SET removed_at = NULL")
