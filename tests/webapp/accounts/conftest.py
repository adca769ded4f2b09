import pytest

from webapp.accounts import passwords


@pytest.fixture(autouse=True, scope="package")
def quick_hashes():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(passwords, "METHOD", "scrypt:256:8:1")
        yield
