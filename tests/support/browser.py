"""Steps in a browser, and a site with an account for them."""

from contextlib import contextmanager
from threading import Thread

from werkzeug.serving import make_server

from tests.support.people import PASSWORD
from webapp import create_app
from webapp.accounts.users import Accounts


def press(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=name, exact=True).click()


def sign_in(page, name):
    page.get_by_label("Name", exact=True).fill(name)
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "Sign in")


def paste_table(page):
    page.goto("/tables")
    page.get_by_label("Or paste cells").fill("pet,kg\ncat,4\ndog,30\n")
    press(page, "Preview")
    press(page, "Store the table")
    return page.url


@contextmanager
def site_with_account(folder, name, role):
    """The address of a site apart from the one that the other browser tests share."""
    app = create_app(folder)
    Accounts(app.extensions["store"]).add(name, role, PASSWORD)
    server = make_server("127.0.0.1", 0, app, threaded=True)
    Thread(target=server.serve_forever, daemon=True).start()
    yield f"http://127.0.0.1:{server.port}"
    server.shutdown()
