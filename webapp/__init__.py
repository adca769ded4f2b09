"""The Workings site: forms, pages and charts around `mathcore`."""

from pathlib import Path

from flask import Flask


def create_app(instance: Path | None = None) -> Flask:
    """The WSGI application. It creates its data folder and migrates its database."""
    # Imported here, so that commands which draw no page need not load them all.
    from webapp.db import database, full_disk
    from webapp.db.data_folder import find_instance, secret_key
    from webapp.lessons import page_visits
    from webapp.server import caching, limits, logs, security_headers
    from webapp.views import practice, reference, routes, static_files, templating
    from webapp.views.accounts import sign_in as accounts
    from webapp.views.tables import manage as stored

    instance = (instance or find_instance()).resolve()
    app = Flask(__name__, instance_path=str(instance), static_folder=None)
    logs.register(app)
    full_disk.register(app)
    limits.register(app)
    database.register(app)
    app.secret_key = secret_key(instance)
    templating.register(app)
    # Hooks run last first, so replies are compressed after every other change to them.
    caching.register(app)
    static_files.register(app)
    stored.register(app)
    routes.register(app)
    reference.register(app)
    practice.register(app)
    page_visits.register(app)
    security_headers.register(app)
    accounts.register(app)
    return app
