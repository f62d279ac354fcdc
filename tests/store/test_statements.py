import pytest
import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite

from mcp_npc_tasks.store.statements import Statement, literal

things = sa.Table(
    "things", sa.MetaData(), sa.Column("id", sa.Integer), sa.Column("name", sa.Text, default="x")
)
pytestmark = pytest.mark.parametrize(
    "dialect", [sqlite.dialect(), postgresql.dialect(paramstyle="numeric_dollar")]
)


@pytest.mark.parametrize(
    ("clause", "cause"),
    [
        (things.select().where(things.c.id == sa.bindparam("id", 0)), "no default for id"),
        (things.select().where(things.c.id == sa.bindparam("id", callable_=int)), "no default"),
        (things.insert().values(id=sa.bindparam("id")), "no default for name"),
        (things.select().where(things.c.id.in_([1, 2])), "cannot be a list"),
        (things.select().where(things.c.id.not_in(sa.bindparam("id"))), "cannot be a list"),
    ],
)
def test_what_one_sql_text_cannot_do_is_refused(dialect, clause, cause):
    with pytest.raises(TypeError, match=cause):
        Statement(clause).bind(dialect, {"id": 7})


def test_constants_and_lists_of_expressions_are_bound(dialect):
    named = things.c.name.in_([literal("a"), sa.bindparam("name")])
    query = things.select().where(named, things.c.id > 3)
    sql, arguments = Statement(query).bind(dialect, {"name": "b", "unused": 0})
    assert "IN ('a', " in sql and arguments == ["b", 3]
