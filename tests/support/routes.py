"""A request for every route of an app."""

import itertools

from webapp.lessons.view import MEDIA_TYPES
from webapp.pages.tables.base import views

SAMPLES = {
    "suffix": list(MEDIA_TYPES),
    "view": [view for view in views() if view],
    "slug": ["pets"],
    "token": ["0"],
    "name": ["member"],
    "filename": ["site.css"],
    "version": ["any"],
    "page": ["tables/customers"],
}


def every_request(app, **samples):
    """Each method and path. A new kind of argument needs a sample here."""
    urls, samples = app.url_map.bind("localhost"), SAMPLES | samples
    for rule in app.url_map.iter_rules():
        names = sorted(rule.arguments - set(rule.defaults or ()))
        for values in itertools.product(*(samples[name] for name in names)):
            path = rule.build(dict(zip(names, values, strict=True)))[1]
            for method in sorted(rule.methods - {"HEAD", "OPTIONS"}):
                assert urls.test(path, method)
                yield method, path
