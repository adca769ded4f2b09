"""Tries each stated limit, at it and far over, in a process with capped memory and time.

Prints a line for each request that gets the wrong status.
"""

import resource
import sys
from pathlib import Path

from webapp import create_app
from webapp.lessons import catalogue
from webapp.lessons.fields import NumberField, fields_of
from webapp.lessons.submission import as_query

MEMORY_BYTES, PROCESSOR_SECONDS = 3 * 2**30, 240
NORMAL = "/distributions/normal"


def diagonal(size):
    return ";".join(" ".join("2" if i == j else "0" for j in range(size)) for i in range(size))


# The page, the field, its text for a given size, and the size that the manual allows.
SHARED = [
    (NORMAL, "mu", lambda size: "0." + "1" * (size - 2), 100),
    (NORMAL, "mu", lambda size: f"1e{size}", 308),
    (NORMAL, "at", lambda size: f"1:{size}", 1000),
    (NORMAL, "event", lambda size: " or ".join(["X=1"] * (size // 7)), 2000),
    (NORMAL, "event", lambda size: "(X>0, " * size + "X>1" + ")" * size, 20),
    ("/tables/customers", "q", lambda size: " or ".join(["id=1"] * (size // 8)), 2000),
    ("/lessons/newton-root", "f", lambda size: "x" + "+1" * (size - 1), 150),
    ("/matrix/inverse", "a", diagonal, 100),
]


def cases(app):
    """Each is a path, a query and the statuses that are right."""
    for path, field, text, limit in SHARED:
        yield path, {field: text(limit)}, {200}
        yield path, {field: text(limit * 5)}, {400}
    for lesson in {type(each): each for each in catalogue.lessons()}.values():
        query = as_query(lesson.examples[0].query)
        with app.test_request_context():
            fields = list(fields_of(lesson.form(query)))
        for field in fields:
            if isinstance(field, NumberField) and field.domain.whole and field.domain.high < 1e300:
                # With the example's other values, a greatest value may break a rule between fields.
                yield lesson.path, query | {field.name: f"{field.domain.high:.0f}"}, {200, 400}
                yield lesson.path, query | {field.name: f"{field.domain.high * 1000:.0f}"}, {400}


if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
    resource.setrlimit(resource.RLIMIT_CPU, (PROCESSOR_SECONDS, PROCESSOR_SECONDS))
    site, count = create_app(Path(sys.argv[1])), 0
    for path, query, right in cases(site):
        count += 1
        if (status := site.test_client().get(path, query_string=query).status_code) not in right:
            print(status, path, str(query)[:200])
    print(f"{count} tried")
