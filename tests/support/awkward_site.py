"""The `workings` command, for a site with some pages that misbehave.

Each leaves a file in the data folder's `marks` as it begins, and another as it ends.
"""

import itertools
import os
import sys
import threading
import time
import warnings
from contextlib import contextmanager
from pathlib import Path

from flask import current_app, request

from webapp import create_app
from webapp.accounts.permissions import Permission, needs
from webapp.cli import main, serve
from webapp.datasets.parquet import duckdb_engine
from webapp.server.limits import extend_deadline

PROGRAM = (sys.executable, __file__)


def _mark(what):
    return Path(current_app.instance_path, "marks", f"{request.args['name']}.{what}")


@contextmanager
def _marked():
    _mark("began").parent.mkdir(exist_ok=True)
    _mark("began").write_text(str(os.getpid()))
    try:
        yield
    finally:
        _mark("ended").touch()


def _until(path):
    while not path.exists():
        time.sleep(0.01)


def held():
    """Answers once its `go` mark is there."""
    extend_deadline(float(request.args.get("more", 0)))
    with _marked():
        _until(_mark("go"))
    return f"done {request.args['name']} {len(request.get_data())}"


def background():
    threading.Thread(target=_until, args=[_mark("go")], daemon=True).start()
    return str(os.getpid())


def stuck():
    """One call that never returns to the interpreter."""
    with _marked():
        return str(sum(itertools.repeat(1)))


def query():
    with _marked(), duckdb_engine._engine(None).connect() as rows:
        return str(rows.exec_driver_sql("SELECT sum(range) FROM range(1e15::BIGINT)").all())


def greedy():
    extend_deadline(100)
    with _marked():
        kept = [b"x" * 10**7 for _ in range(150)]
        _until(_mark("go"))
    return str(len(kept))


def faults():
    text = request.args["text"]
    warnings.warn(text, stacklevel=1)
    (thread := threading.Thread(target=int, args=[text])).start()
    thread.join()
    return (str(int(each)) for each in ("1", text))


def _create_app(instance=None):
    app = create_app(instance)
    for view in (held, background, stuck, query, greedy, faults):
        for rule in (f"/test/{view.__name__}", f"/test/{view.__name__}.json"):
            app.add_url_rule(rule, view_func=needs(Permission.READ)(view), methods=["GET", "POST"])
    return app


if __name__ == "__main__":
    serve.create_app = _create_app
    main()
