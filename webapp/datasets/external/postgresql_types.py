"""A PostgreSQL table's columns, from its catalogue.

SQLAlchemy's reflection cuts a domain's base type off at its bracket, and so loses the zone of a
`timestamp(3) with time zone`.
"""

from typing import Any

import sqlalchemy as sa

_BUILT_IN = {
    "text": "text varchar",
    "other": "char uuid time timetz interval inet cidr macaddr macaddr8",
    "boolean": "bool",
    "whole": "int2 int4 int8",
    "decimal": "numeric",
    "money": "money",
    "single": "float4",
    "double": "float8",
    "day": "date",
    "moment": "timestamp",
    "zoned": "timestamptz",
}
_FORMS = {name: form for form, names in _BUILT_IN.items() for name in names.split()}
_TEXTUAL = ("E", "S")  # the categories of enums and strings, such as `char(4)` and `citext`
_MOST_DIGITS = 300  # of a decimal that is sure to be within a float's range

# Each domain is followed down to its base type. Nothing enforces a foreign table's NOT NULL.
_COLUMNS = sa.text("""
    WITH RECURSIVE typed AS (
        SELECT attnum, attname, relkind = 'f' OR NOT attnotnull AS nullable, atttypid, atttypmod
        FROM pg_catalog.pg_attribute JOIN pg_catalog.pg_class c ON c.oid = attrelid
        WHERE c.oid = to_regclass(:table) AND attnum > 0 AND NOT attisdropped
        UNION ALL
        SELECT attnum, attname, nullable, typbasetype, typtypmod
        FROM typed JOIN pg_catalog.pg_type t ON t.oid = atttypid WHERE typtype = 'd'
    )
    SELECT attname, nullable, typname, typcategory, atttypmod,
        typnamespace = 'pg_catalog'::regnamespace AS built_in
    FROM typed JOIN pg_catalog.pg_type t ON t.oid = atttypid WHERE typtype <> 'd' ORDER BY attnum
""")


def columns(
    connection: sa.Connection, table: str, schema: str | None
) -> list[tuple[str, str, bool]]:
    """Each column's name, its form, and whether it can hold NULL."""
    path = ".".join('"' + name.replace('"', '""') + '"' for name in (schema, table) if name)
    if not (rows := connection.execute(_COLUMNS, {"table": path}).all()):
        raise sa.exc.NoSuchTableError(table)
    return [(row.attname, _form(row), row.nullable) for row in rows]


def _form(row: Any) -> str:
    form = _FORMS.get(row.typname) if row.built_in else None
    # A decimal's modifier has its precision in the upper half, and is -1 if it has none.
    if form == "decimal" and not 0 < row.atttypmod >> 16 <= _MOST_DIGITS:
        return "boundless"
    return form or ("other" if row.typcategory in _TEXTUAL else "")
