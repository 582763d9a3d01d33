"""The corpus that a command run by this test would use."""

from contextlib import contextmanager, nullcontext

import pytest

from detection.settings import Configuration
from tests.support.search_server import temporary_index

STORES = ["sqlite", "opensearch"]


@contextmanager
def chosen_store(name):
    with (
        temporary_index() if name == "opensearch" else nullcontext("") as address,
        pytest.MonkeyPatch.context() as patch,
    ):
        patch.setenv("COPYTRAIL_INDEX", address)
        yield


def opened():
    return Configuration.load().open_corpus()
