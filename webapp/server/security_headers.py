"""Headers that keep a page to this site's own script, and which request headers to trust."""

import os

from flask import Flask, Response, g
from werkzeug.middleware.proxy_fix import ProxyFix

from mathcore.errors import InputError

_POLICY = (
    "default-src 'none'",
    "script-src 'self'",
    "connect-src 'self'",
    "font-src 'self'",
    "img-src 'self'",
    "style-src 'self' 'unsafe-inline'",  # matplotlib styles its SVG inline
    "base-uri 'none'",
    "form-action 'self'",
)
_HEADERS = {
    "Cross-Origin-Opener-Policy": "same-origin",
    "Permissions-Policy": "camera=(), geolocation=(), microphone=()",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def register(app: Flask) -> None:
    app.after_request(_add_headers)
    # Anyone can send X-Forwarded headers, so they count only behind a declared proxy.
    text = os.environ.get("WORKINGS_PROXIES", "").strip() or "0"
    if not text.isdecimal():
        raise InputError("WORKINGS_PROXIES", "Set this to a whole number, or leave it unset.")
    if proxies := int(text):
        trusted = dict.fromkeys(("x_for", "x_proto", "x_host", "x_prefix"), proxies)
        app.wsgi_app = ProxyFix(app.wsgi_app, **trusted)  # type: ignore[method-assign]


def _add_headers(response: Response) -> Response:
    # Only the embed view may be framed, and only when it shows nothing of this visitor's.
    framed = g.get("view") == "embed" and not g.get("personal")
    policy = _POLICY if framed else (*_POLICY, "frame-ancestors 'none'")
    response.headers.update({**_HEADERS, "Content-Security-Policy": "; ".join(policy)})
    if not framed:
        response.headers["X-Frame-Options"] = "DENY"
    return response
