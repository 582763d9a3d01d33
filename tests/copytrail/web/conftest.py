import pytest

from tests.support.service import Service, parts


@pytest.fixture(scope="session")
def service(tmp_path_factory):
    """One for all the tests that need not break it. They keep apart by their texts, which no other test has."""
    with Service(tmp_path_factory.mktemp("service"), WORKERS=1).serve() as service:
        # With nothing to compare it with, whichever work came first would be incomplete.
        service.administrator().post("/admin/library", {"first.txt": parts("the first book")})
        service.admin.settled("/admin/library")
        yield service


@pytest.fixture(scope="session")
def examiner(service):
    return service.examiner("examiner")


@pytest.fixture(scope="session")
def stranger(service):
    return service.examiner("stranger")
