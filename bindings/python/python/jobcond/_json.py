"""Writes results as the command does."""

import dataclasses
from collections.abc import Mapping
from datetime import datetime, timezone
from typing import Any


@dataclasses.dataclass(frozen=True)
class Result:
    def to_dict(self) -> dict[str, Any]:
        """What the command prints for it with `-o json`, as `json.loads` gives that."""
        names = (field.name for field in dataclasses.fields(self) if not field.name.startswith("_"))
        return {_camel_case(name): _written(getattr(self, name)) for name in names}


def _camel_case(name: str) -> str:
    first, *others = name.split("_")
    return first + "".join(map(str.capitalize, others))


def _written(value: object) -> object:
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, Result):
        return value.to_dict()
    if isinstance(value, tuple):
        return list(map(_written, value))
    if isinstance(value, Mapping):
        return {str(key): _written(member) for key, member in value.items()}
    if isinstance(value, datetime):
        text = value.astimezone(timezone.utc).replace(tzinfo=None).isoformat(timespec="microseconds")
        return text.rstrip("0").removesuffix(".") + "Z"
    # An index set.
    return str(value)
