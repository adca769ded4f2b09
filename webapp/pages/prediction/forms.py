"""Fields that the prediction lessons share."""

from collections.abc import Sequence

from mathcore.errors import InputError
from webapp.stored.dataset import Dataset


def columns_for(table: Dataset, chosen: dict[str, str | None]) -> list[str]:
    """A different column for each field. Those left open take the spare ones from the left."""
    spare = (name for name in table.names() if name not in chosen.values())
    names: list[str] = []
    for field, choice in chosen.items():
        name = choice or next(spare, None)
        if name is None or name in names:
            need = f"This needs a different column for each of: {', '.join(chosen)}."
            raise InputError(field, f"{need} Choose others, or another layout.")
        names.append(name)
    return names


def split_names(text: str | None) -> Sequence[str] | None:
    return [name.strip() for name in text.split(",") if name.strip()] if text else None
