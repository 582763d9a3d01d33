import pytest


@pytest.fixture(scope="session")
def profile(tmp_path_factory):
    """LibreOffice's settings folder. Two processes cannot share one, and making it takes seconds."""
    return tmp_path_factory.mktemp("libreoffice")
