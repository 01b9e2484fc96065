"""What rules, sets and programs have in common: each is its definition, from which it can be compiled again."""

import json
from collections.abc import Mapping
from typing import Any, Literal

from jobcond import _errors

Dialect = Literal["jobcond", "gjson", "argo"]
"""The default language, Katib's gjson, or the selectors of Argo Workflows."""

Limits = Mapping[str, int]

_PICKLE_VERSION = 1


class Defined:
    _definition: dict[str, Any]

    def _compile(self, definition: str) -> None:
        raise NotImplementedError

    def _define(self, definition: dict[str, Any]) -> None:
        self._compile(json.dumps(definition))
        self._definition = definition

    def __getstate__(self) -> dict[str, Any]:
        return {"version": _PICKLE_VERSION, "definition": self._definition}

    def __setstate__(self, state: dict[str, Any]) -> None:
        if state["version"] != _PICKLE_VERSION:
            raise _errors.new("Rules", "this was pickled by a later jobcond")
        self._define(state["definition"])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and self._definition == other._definition

    def __hash__(self) -> int:
        return hash(json.dumps(self._definition, sort_keys=True))


def decoded(text: str | bytes, what: str) -> str:
    if isinstance(text, str):
        return text
    try:
        return text.decode()
    except UnicodeDecodeError as error:
        raise _errors.new("Document", f"{what} is not UTF-8, at byte {error.start}") from None
