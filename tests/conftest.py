import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

pytest.register_assert_rewrite("tests.support")

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture
def new_db(tmp_path_factory):
    """Makes what --db takes, for a database that does not exist yet or is empty."""
    return lambda: str(tmp_path_factory.mktemp("db") / "game.sqlite")


@pytest.fixture
def db(new_db):
    return new_db()


@pytest.fixture
def cfn_sample():
    folder = os.environ.get("NPC_TASKS_TEST_CFN")
    if not folder or not Path(folder).is_dir():
        pytest.skip("NPC_TASKS_TEST_CFN does not name a Crazy Flash Night data folder")
    return Path(folder)
