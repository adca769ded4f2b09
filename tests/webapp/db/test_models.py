import sqlalchemy as sa

from webapp.db.models.tables import TABLES


def test_each_model_has_the_columns_that_the_migrations_made(site):
    made = sa.inspect(site.extensions["database"])
    assert len(TABLES.metadata.tables) >= 8
    for name, table in TABLES.metadata.tables.items():
        expected = {each["name"]: each["type"].python_type for each in made.get_columns(name)}
        assert {column.name: column.type.python_type for column in table.c} == expected
