import gc
import json
import os
import sqlite3
from contextlib import closing
from functools import cache
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from jsonschema import Draft202012Validator

from mcp_npc_tasks.store import migrations, sqlite
from tests import postgres

pytest.register_assert_rewrite("tests.support")

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def migrated_once(tmp_path_factory):
    """New SQLite files in this process copy one that the migrations made, to save time."""
    upgrade = migrations.upgrade

    @cache
    def template():
        file = tmp_path_factory.mktemp("template") / "game.sqlite"
        with sqlite.plain_engine(file).connect() as connection:
            upgrade(connection)
        with closing(sqlite3.connect(file)) as connection:
            return list(connection.iterdump())[1:-1]  # without BEGIN and COMMIT

    def quickly(connection, new_world_id=None, **options):
        if new_world_id is None or connection.dialect.name != "sqlite":
            return upgrade(connection, new_world_id, **options)
        for statement in template():
            connection.exec_driver_sql(statement)
        return connection.exec_driver_sql("INSERT INTO about VALUES ('world', ?)", (new_world_id,))

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(migrations, "upgrade", quickly)
        yield


@pytest.fixture(scope="session", autouse=True)
def schemas_checked_once():
    """Each new client checks our reply schemas against the metaschema, at great cost."""
    check = Draft202012Validator.check_schema
    check_text = cache(lambda text: check(json.loads(text)))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Draft202012Validator, "check_schema", lambda s: check_text(json.dumps(s)))
        yield


@pytest.fixture(scope="session")
def cluster():
    """A PostgreSQL server of this test process's own."""
    if reason := postgres.why_unavailable():
        (pytest.fail if os.environ.get("NPC_TASKS_TEST_REQUIRE_POSTGRES") else pytest.skip)(reason)
    with postgres.temporary_cluster() as running:
        yield running


@pytest.fixture
def new_postgres_db(cluster):
    cluster.start()
    return cluster.new_schema


@pytest.fixture
def new_sqlite_db(tmp_path_factory):
    return lambda: str(tmp_path_factory.mktemp("db") / "game.sqlite")


@pytest.fixture(params=["sqlite", "postgres"])
def new_db(request):
    """Makes what --db takes, for a database that does not exist yet or is empty."""
    return request.getfixturevalue(f"new_{request.param}_db")


@pytest.fixture
def sqlite_db(new_sqlite_db):
    """For a test of the file itself, or one that the kind of database has no bearing on."""
    return new_sqlite_db()


@pytest.fixture
def postgres_db(new_postgres_db):
    return new_postgres_db()


@pytest.fixture
def db(new_db):
    return new_db()


@pytest.fixture
def cfn_sample():
    folder = os.environ.get("NPC_TASKS_TEST_CFN")
    if not folder or not Path(folder).is_dir():
        pytest.skip("NPC_TASKS_TEST_CFN does not name a Crazy Flash Night data folder")
    return Path(folder)


def pytest_collection_finish():
    """Collecting garbage among all that has been imported would be repeated for the whole run."""
    gc.freeze()
    gc.set_threshold(20_000)
