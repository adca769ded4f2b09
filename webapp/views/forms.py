"""Reading a posted form, and replying to it."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from flask import (
    Blueprint,
    abort,
    flash,
    g,
    get_flashed_messages,
    make_response,
    redirect,
    render_template,
    request,
    url_for,
)
from flask.typing import ResponseReturnValue

from mathcore.errors import InputError
from webapp.accounts import csrf, lockout

_MOST_BYTES = 100_000
# Browsers read a backslash as a slash and skip tabs, and "//" starts another site's address.
_LOCAL_PATH = re.compile(r"/(?!/)[^\\?\x00-\x20\x7f]*(\?[^\x00-\x1f\x7f]*)?")


def form_blueprint(name: str, *checking_themselves: str) -> Blueprint:
    """Pages that are never cached, and whose every form needs its CSRF token."""
    blueprint = Blueprint(name, __name__, url_prefix=f"/{name}")

    @blueprint.before_request
    def guard() -> None:
        g.personal = True
        if request.method == "POST":
            request.max_content_length = _MOST_BYTES
            csrf.check_origin()
            if request.endpoint not in checking_themselves:
                csrf.check_token()

    return blueprint


def form_field(name: str) -> str:
    return request.form.get(name, "")


def return_address() -> str:
    """Where a form leads: `next`, or else the page that linked here, if it is on this site."""
    referrer = (request.referrer or "").removeprefix(request.host_url[:-1])
    target = request.values.get("next") or referrer
    ours = _LOCAL_PATH.fullmatch(target) and target.startswith(f"{request.script_root}/")
    if ours and not target.startswith((url_for("account.sign_in"), url_for("guest.choose"))):
        return target
    return url_for("account.show")


def flash_and_redirect(message: str, target: str) -> ResponseReturnValue:
    flash(message)
    return redirect(target, 303)


def personal_messages() -> list[str]:
    """The flashed messages, for a page that is otherwise the same for everyone."""
    messages = list(map(str, get_flashed_messages())) if request.cookies else []
    if messages:
        g.personal = True
    return messages


def confirm(question: str, effect: str, button: str, back: str) -> None:
    """Ends the request with this question, if its form has the field `confirm`.

    The button sends the same form again without that field.
    """
    if form_field("confirm"):
        sent = request.form.items(multi=True)
        fields = [(name, text) for name, text in sent if name not in ("confirm", "csrf_token")]
        words = {"question": question, "effect": effect, "button": button, "back": back}
        abort(make_response(render_template("stored/confirm.html", fields=fields, **words)))


@contextmanager
def errors_on(page: Callable[..., str], *arguments: Any) -> Iterator[None]:
    """Bad input ends the request with this page, which is given the `errors` to show."""
    try:
        yield
    except InputError as error:
        html = page(*arguments, errors={error.field: error.message})
        if isinstance(error, lockout.TooManyAttemptsError):
            abort(make_response(html, 429, {"Retry-After": str(lockout.MINUTES * 60)}))
        abort(make_response(html, 400))
