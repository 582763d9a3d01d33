from contextlib import closing

import pytest

from index.opening import open_store
from tests.support.search_server import StandIn, temporary_index


@pytest.fixture(params=["sqlite", "opensearch", "elasticsearch"])
def address(request):
    """`elasticsearch` is the official client, talking to the real OpenSearch through the stand-in."""
    if request.param == "sqlite":
        yield ""
    elif request.param == "opensearch":
        with temporary_index() as address:
            yield address
    else:
        with StandIn() as stand_in, temporary_index(stand_in.address) as address:
            yield address


@pytest.fixture
def store(address, tmp_path):
    """One of the server's two indexes has several shards."""
    with closing(open_store(address, tmp_path, shards=3 if address.startswith("opensearch") else 1)) as store:
        yield store
