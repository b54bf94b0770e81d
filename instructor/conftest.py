import pytest

from scripts.assignments import MASTERS, build


@pytest.fixture(scope="session")
def autograder(tmp_path_factory):
    """The zip of assignment 1."""
    folder = tmp_path_factory.mktemp("autograders")
    build(MASTERS[0], folder, folder, seed="secret")
    return folder / f"{MASTERS[0].stem}.zip"
