import os
import signal

import pytest
from hypothesis import HealthCheck, settings

from tests.support.requirements import DATA_ABSENT

# A shell ignores Ctrl-C in its background jobs, and the commands that tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)
# The cores are busy with other tests, so a library's idle threads would only spin.
os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1", TOKENIZERS_PARALLELISM="false")

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    """The slow tests start first, so that no worker is left alone with one at the end."""
    items.sort(key=lambda item: not item.get_closest_marker("slow"))


@pytest.fixture(autouse=True)
def private_home(tmp_path_factory, monkeypatch):
    """No test sees the user's settings or index."""
    for name in [name for name in os.environ if name.startswith("COPYTRAIL_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("COPYTRAIL_HOME", str(tmp_path_factory.mktemp("home")))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI installs all that the tests need, so there a skip is a failure, unless the public data is absent."""
    report = yield
    if os.environ.get("CI") and report.skipped and DATA_ABSENT not in str(report.longrepr):
        report.outcome = "failed"
        report.longrepr = f"nothing may skip in CI: {report.longrepr}"
    return report
