"""The tables of the site's own database. Their keys and constraints are in the migrations."""

from datetime import date, datetime
from typing import Any, get_args

import sqlalchemy as sa

_METADATA = sa.MetaData()
_TYPES: dict[type, Any] = {str: sa.String, bool: sa.Boolean, int: sa.BigInteger, float: sa.Float}
_TYPES |= {date: sa.Date, datetime: sa.DateTime}


def sql_table(name: str, /, **hints: Any) -> sa.Table:
    """With a column for each Python type, which may allow None. Any other type is kept as JSON."""
    table = sa.Table(name, _METADATA)
    for column, hint in hints.items():
        held = get_args(hint)[0] if type(None) in get_args(hint) else hint
        table.append_column(sa.Column(column, _TYPES.get(held, sa.JSON(none_as_null=True))))
    return table
