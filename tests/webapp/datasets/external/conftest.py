import pytest

from tests.support.databases import Site


@pytest.fixture(scope="package")
def site(tmp_path_factory):
    return Site(tmp_path_factory.mktemp("site"))
