"""The one error that bad input raises."""


class InputError(ValueError):
    """Input that cannot be used. `field` names the parameter; `message` gives cause and mend."""

    def __init__(self, field: str, message: str) -> None:
        super().__init__(field, message)
        self.field = field
        self.message = message

    def __str__(self) -> str:
        return f"{self.field}: {self.message}"


def quoted(text: str) -> str:
    """Someone's text, cut short enough to repeat in a message."""
    return f"“{text if len(text) <= 40 else text[:39] + '…'}”"
