"""Fixtures for outside databases, and a site that is connected to them."""

import os
import secrets
from contextlib import ExitStack

import pytest
import sqlalchemy as sa

from tests.support import database_servers
from tests.support.commands import run_command
from webapp import create_app

TRINO = os.environ.get("WORKINGS_TEST_TRINO")  # `make test-trino` sets it
KINDS = ["sqlite", "duckdb", "postgresql", "mariadb", *(["trino"] if TRINO else [])]
SERVERS = KINDS[2:]


class Outside:
    """Someone else's database, and the means by which its owner changes it."""

    def __init__(self, kind, url):
        self.kind, self.url = kind, sa.make_url(url)
        self.text = self.url.render_as_string(hide_password=False)
        style = {"paramstyle": "named"} if kind == "sqlite" else {}
        self.engine = sa.create_engine(url, poolclass=sa.NullPool, **style)

    def execute(self, *statements):
        with self.engine.begin() as connection:
            for statement in statements:
                result = connection.execution_options(no_parameters=True).exec_driver_sql(statement)
            return result.all() if result.returns_rows else None

    def create(self, types, rows, key=None):
        """The name of a new table. `types` gives each column's type by its name."""
        keyed = key if self.kind != "trino" else None
        columns = [
            sa.Column(
                name, kind, key=f"c{n}", quote=True, primary_key=name == keyed, autoincrement=False
            )
            for n, (name, kind) in enumerate(types.items())
        ]
        table = sa.Table(fresh_name(), sa.MetaData(), *columns)
        with self.engine.begin() as connection:
            table.create(connection)
            if records := [dict(zip(table.c.keys(), row, strict=True)) for row in rows]:
                connection.execute(table.insert().values(records))
        return table.name


def fresh_name():
    return f"t{secrets.token_hex(4)}"


@pytest.fixture(scope="session")
def database_of(tmp_path_factory):
    """Each kind of database is started when it is first wanted."""
    folder, started = tmp_path_factory.mktemp("outside"), {}

    def start(kind):
        if kind in ("sqlite", "duckdb"):
            return f"{kind}:///{folder / kind}.db"
        try:
            return (
                TRINO if kind == "trino" else stack.enter_context(getattr(database_servers, kind)())
            )
        except database_servers.NotInstalledError as error:
            (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(str(error))

    def database_of(kind):
        if kind not in started:
            started[kind] = Outside(kind, start(kind))
        return started[kind]

    with ExitStack() as stack:
        yield database_of


@pytest.fixture(scope="module", params=KINDS)
def outside(request, database_of):
    return database_of(request.param)


class Site:
    def __init__(self, folder):
        self.folder, self.app = folder, create_app(folder)
        self.app.testing = True

    def run(self, *arguments, **options):
        return run_command(*arguments, instance=self.folder, **options)

    def publish(self, outside, table, *options):
        """The table's slug, which is also the name of its connection."""
        options = options or ("--deadline", 280)  # no answer depends on the machine's speed
        self.run("connect", outside.text, "--name", table, "--table", table, "--public", *options)
        return table

    def get(self, path, **query):
        return self.app.test_client().get(path, query_string=query)

    def json(self, path, **query):
        response = self.get(f"{path}.json", **query)
        assert response.status_code == 200, response.text
        return response.json

    def ask(self, table, view="", **query):
        return self.json(f"/tables/{table}/{view}".rstrip("/"), **query)["answer"]

    def counts(self, table, question):
        answer = self.ask(table, q=question)
        return answer["numerator"], answer["denominator"]


def near(value):
    if isinstance(value, dict):
        return {key: near(each) for key, each in value.items()}
    if isinstance(value, list):
        return list(map(near, value))
    return pytest.approx(value, rel=1e-9, abs=1e-12) if isinstance(value, float) else value
