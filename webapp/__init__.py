"""The Workings site: forms, pages and charts around `mathcore`."""

from pathlib import Path

from flask import Flask


def create_app(instance: Path | None = None) -> Flask:
    """The WSGI application. It creates its data folder and migrates its database."""
    # Imported here, so that commands which draw no page need not load them all.
    from webapp.accounts import identity, permissions
    from webapp.datasets import access
    from webapp.db import full_disk, startup
    from webapp.db.data_folder import find_instance
    from webapp.lessons import page_visits, short_links
    from webapp.server import caching, limits, logs, security_headers
    from webapp.views import practice, reference, routes, static_files, templating
    from webapp.views.accounts import account, admin, guests, saved_forms
    from webapp.views.tables import claim, manage, saving, upload
    from webapp.views.tables import routes as table_routes

    instance = (instance or find_instance()).resolve()
    app = Flask(__name__, instance_path=str(instance), static_folder=None)
    # Hooks on a reply run last first: `permissions` says whether it is private, the headers
    # follow from that, and `caching` compresses it after every other change.
    groundwork = logs, full_disk, limits, startup, templating
    hooks = caching, access, page_visits, security_headers, identity, permissions, saved_forms
    addresses = static_files, table_routes, routes, reference, practice, short_links
    for part in (*groundwork, *hooks, *addresses):
        part.register(app)
    for views in (account, admin, guests, claim, manage, saving, upload):
        app.register_blueprint(views.blueprint)
    return app
