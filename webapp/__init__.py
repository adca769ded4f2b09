"""The Workings site: forms, pages and charts around `mathcore`."""

from pathlib import Path

from filelock import FileLock
from flask import Flask

from webapp import database, routes, security, templating
from webapp.instance import find_instance, secret_key


def create_app(instance: Path | None = None) -> Flask:
    """The WSGI application. It creates its data folder and migrates its database."""
    instance = (instance or find_instance()).resolve()
    instance.mkdir(mode=0o700, parents=True, exist_ok=True)
    app = Flask(__name__, instance_path=str(instance), static_folder=None)
    # Workers start together, and only one may make the secret or the schema.
    with FileLock(instance / "start.lock"):
        app.secret_key = secret_key(instance)
        database.register(app)
    templating.register(app)
    routes.register(app)
    app.after_request(security.add_headers)
    return app
