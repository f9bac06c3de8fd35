"""The tables of format 2."""

import json

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    _remember_messages_by_roll()
    _keep_ended_episodes()
    op.create_table(
        "silences",
        _of_campaign(),
        sa.Column("item_id", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("channel_id", sa.BigInteger, nullable=False),
        sa.Column("since", sa.BigInteger, nullable=False),
    )
    op.create_table(
        "dice_tallies",
        _of_campaign(),
        sa.Column("entries", sa.Integer, nullable=False),
        sa.Column("doc", sa.Text, nullable=False),
    )
    for name, kind in (("footprint", sa.Text), ("undone_as", sa.Integer), ("redo", sa.Text)):
        op.add_column("ledger", sa.Column(name, kind()))
    op.add_column("ledger", sa.Column("for_gms", sa.Text))
    op.add_column("ledger", sa.Column("room_id", sa.BigInteger))
    op.add_column("ledger", sa.Column("privacy", sa.Text))


def _of_campaign() -> sa.Column[int]:
    key = sa.ForeignKey("campaigns.id", ondelete="CASCADE")
    return sa.Column("campaign_id", sa.Integer, key, primary_key=True)


def _keep_ended_episodes() -> None:
    op.create_table(
        "episodes",
        _of_campaign(),
        sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("episode_id", sa.Integer, nullable=False),
        sa.Column("number", sa.Integer, nullable=False),
        sa.Column("title", sa.Text, nullable=False),
        sa.Column("doc", sa.Text, nullable=False),
    )


def _remember_messages_by_roll() -> None:
    """A Contest's message was kept under the Contest's id. It moves to the id of its latest turn."""
    op.rename_table("spots", "posted_messages")
    op.add_column("posted_messages", sa.Column("above", sa.Text))
    op.add_column("posted_messages", sa.Column("below", sa.Text))
    connection = op.get_bind()
    if connection.dialect.name == "postgresql":
        for key in ("pkey", "campaign_id_fkey"):
            op.execute(f"ALTER TABLE posted_messages RENAME CONSTRAINT spots_{key} TO posted_messages_{key}")
    move = sa.text("UPDATE posted_messages SET item_id = :turn WHERE campaign_id = :owner AND item_id = :id")
    for owner, contest, doc in connection.execute(sa.text("SELECT campaign_id, id, doc FROM contests")).all():
        connection.execute(move, {"turn": json.loads(doc)["turn"], "owner": owner, "id": contest})
