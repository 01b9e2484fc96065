"""Any expression, and its values."""

import json
from datetime import datetime
from typing import Any

from jobcond import _errors, _native
from jobcond._definition import Defined, Dialect, Limits
from jobcond._objects import aware


class Program(Defined):
    """An expression, compiled once. It can be pickled, and shared between threads."""

    def __init__(self, expression: str, *, dialect: Dialect = "jobcond", limits: Limits | None = None) -> None:
        self._define({"expression": expression, "dialect": dialect, "limits": dict(limits or {})})

    def _compile(self, definition: str) -> None:
        self._compiled = _native.Program(definition)

    def eval(self, document: object, default: object = None, *, now: datetime | None = None) -> Any:
        """The value as `json.loads` gives it, or `default` if the expression found nothing."""
        return self._compiled.eval(document, default, aware(now))

    @property
    def uses_clock(self) -> bool:
        """Whether it calls `now()` or `age()`, so that its value on an unchanged document may change."""
        return self._compiled.uses_clock()

    def __repr__(self) -> str:
        return f"<jobcond.Program {self._definition['expression']!r}>"


def loaded(value: str) -> Any:
    """The native half calls this, on a stack that has room for a deep value."""
    try:
        return json.loads(value)
    except (RecursionError, ValueError) as error:
        raise _errors.new("Limit", f"the value is past a limit of Python's: {error}") from None


def eval(
    expression: str,
    document: object,
    default: object = None,
    *,
    dialect: Dialect = "jobcond",
    now: datetime | None = None,
) -> Any:
    """Compiles an expression and evaluates it once, as `Program.eval` does."""
    return Program(expression, dialect=dialect).eval(document, default, now=now)
