"""The tables of format 3."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    _keep_the_story()
    op.add_column("silences", sa.Column("reminded", sa.BigInteger))


def _of_campaign() -> sa.Column[int]:
    key = sa.ForeignKey("campaigns.id", ondelete="CASCADE")
    return sa.Column("campaign_id", sa.Integer, key, primary_key=True)


def _keep_the_story() -> None:
    op.add_column("posted_messages", sa.Column("said", sa.Text))
    op.add_column("campaigns", sa.Column("story_size", sa.Integer, nullable=False, server_default="0"))
    op.add_column("episodes", sa.Column("season", sa.Integer, nullable=False, server_default="1"))
    op.create_table(
        "passages",
        _of_campaign(),
        sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("episode_id", sa.Integer, nullable=False),
        sa.Column("scene_id", sa.Integer, nullable=False),
        sa.Column("thread_id", sa.BigInteger),
        sa.Column("entry", sa.Integer),
        sa.Column("left_out", sa.Boolean, nullable=False),
        sa.Column("author", sa.Text),
        sa.Column("at", sa.BigInteger, nullable=False),
        sa.Column("interaction_id", sa.BigInteger, unique=True),
        sa.Column("message_id", sa.BigInteger),
        sa.Column("more_messages", sa.Text),
        sa.Column("size", sa.Integer, nullable=False),
        sa.Column("doc", sa.Text, nullable=False),
    )
    op.create_index("ix_passages_message_id", "passages", ["message_id"])
    op.create_index("ix_passages_episode", "passages", ["campaign_id", "episode_id", "id"])
    op.create_table(
        "portraits",
        _of_campaign(),
        sa.Column("digest", sa.Text, primary_key=True),
        sa.Column("giver", sa.Text),
        sa.Column("given", sa.Integer, nullable=False),
        sa.Column("jpeg", sa.Text, nullable=False),
    )
