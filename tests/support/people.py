"""Test clients that sign in and press buttons, and fixtures for accounts."""

import io
import re
from functools import partial
from html.parser import HTMLParser

import pytest
from werkzeug.datastructures import MultiDict

from tests.support.commands import run_command
from tests.support.sites import Guest
from webapp.accounts.users import Accounts

PASSWORD = "four plain words here"
SIGN_IN = "/account/sign-in"


class Forms(HTMLParser):
    """What each button of a page would send, by its text: an address and fields."""

    def __init__(self, html):
        super().__init__()
        self.buttons, self._open = {}, None
        self._form = {}, MultiDict()  # the menu's button comes before any form
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        if tag == "form":
            self._form = attributes, MultiDict()
        elif tag in ("button", "textarea"):
            self._open = tag, attributes
        elif tag == "input" and (attributes.get("type") == "hidden" or "checked" in attributes):
            self._form[1].add(attributes["name"], attributes.get("value", "on"))

    def handle_data(self, text):
        (tag, attributes), self._open = self._open or (None, {}), None
        if tag == "textarea":
            self._form[1].add(attributes["name"], text.removeprefix("\n"))
        elif tag:
            own = {attributes["name"]: attributes["value"]} if "name" in attributes else {}
            self.buttons[text.strip()] = (*self._form, own)


class Person(Guest):
    """A browser that can sign in."""

    def __init__(self, app, address="127.0.0.1"):
        super().__init__(app)
        self.client.environ_base["REMOTE_ADDR"] = address

    def post(self, path, **form):
        return self.client.post(path, data={"csrf_token": self.token(SIGN_IN), **form})

    def sign_in(self, name, password=PASSWORD, **form):
        return self.post(SIGN_IN, name=name, password=password, **form)

    def click(self, page, button, **typed):
        """Presses a button of a page that was loaded earlier."""
        form, fields, own = Forms(page.text).buttons[button]
        data = fields.to_dict(flat=False) | own | typed
        action = form.get("action", page.request.path)
        return self.client.post(action, data=data, content_type=form.get("enctype"))

    def click_for_all(self, page, button):
        """Ticks every box first."""
        ticks = MultiDict(re.findall(r'type="checkbox" name="(\w+)" value="([^"]+)"', page.text))
        return self.click(page, button, **ticks.to_dict(flat=False))

    def move_all(self):
        return self.click_for_all(self.get("/guest/tables"), "Move the ticked to my account")

    def signed_in(self):
        return self.get("/account").status_code == 200

    def reads(self, path):
        return self.get(f"{path}.json").status_code == 200

    def make_token(self, label="report"):
        return re.search(r"workings_[\w-]+", self.post("/account/tokens", label=label).text)[0]

    def upload(self):
        return self.client.post("/uploads", data={"file": (io.BytesIO(b"a\n1\n"), "a.csv")})


def link(output):
    """The path of the link that a command printed."""
    return "/tables/" + output.split()[-1].rpartition("/")[2]


def script(app, token):
    runner = Person(app)
    runner.client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {token}"
    return runner


def join(app, name, role="member"):
    """A browser signed in to a new account."""
    Accounts(app.extensions["store"]).add(name, role, PASSWORD)
    person = Person(app)
    assert person.sign_in(name).status_code == 303
    return person


@pytest.fixture
def admin(site):
    return join(site, "root", "admin")


@pytest.fixture
def ann(site):
    return join(site, "ann")


@pytest.fixture
def bob(site):
    return join(site, "bob")


@pytest.fixture
def workings(make_site):
    return partial(run_command, typed=f"{PASSWORD}\n")
