"""The Workings site: forms, pages and charts around `mathcore`."""

from pathlib import Path

from flask import Flask


def create_app(instance: Path | None = None) -> Flask:
    """The WSGI application. It creates its data folder and migrates its database."""
    # Imported here, so that commands which draw no page need not load them all.
    from webapp import (
        assets,
        caching,
        database,
        full_disk,
        logs,
        routes,
        security,
        templating,
        visits,
    )
    from webapp.accounts import views as accounts
    from webapp.instance import find_instance, secret_key
    from webapp.practice import views as practice
    from webapp.server import limits
    from webapp.stored import views as stored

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
    assets.register(app)
    stored.register(app)
    routes.register(app)
    practice.register(app)
    visits.register(app)
    security.register(app)
    accounts.register(app)
    return app
