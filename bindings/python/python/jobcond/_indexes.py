"""Indexed Jobs, index by index."""

from collections.abc import Iterable, Iterator, Mapping
from collections.abc import Set as AbstractSet
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, TypeVar

from jobcond._json import Result
from jobcond._objects import moment

_Item = TypeVar("_Item")


class IndexSet(AbstractSet[int]):
    """A set of indexes that takes the room of its text, such as `0-3,5`, which `str` gives."""

    def __init__(self, _text: str) -> None:
        self._text = _text
        ends = [part.split("-") for part in _text.split(",") if part]
        self._ranges = [range(int(pair[0]), int(pair[-1]) + 1) for pair in ends]

    @classmethod
    def _from_iterable(cls, items: Iterable[_Item]) -> frozenset[_Item]:
        return frozenset(items)

    def __contains__(self, index: object) -> bool:
        return isinstance(index, int) and any(index in each for each in self._ranges)

    def __iter__(self) -> Iterator[int]:
        return (index for each in self._ranges for index in each)

    def __len__(self) -> int:
        return sum(map(len, self._ranges))

    def __eq__(self, other: object) -> bool:
        return self._text == other._text if isinstance(other, IndexSet) else super().__eq__(other)

    def __hash__(self) -> int:
        return self._hash()

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"<jobcond.IndexSet {self._text!r}>"


@dataclass(frozen=True, kw_only=True)
class PodFailure(Result):
    """How an index's latest failed Pod ended."""

    pod: str
    container: str | None
    exit_code: int | None
    reason: str | None
    rule_position: int | None
    """That of the rule of the Job's `podFailurePolicy` which matched, from 0."""
    rule_action: str | None

    def to_dict(self) -> dict[str, Any]:
        """As in `IndexReport.to_dict`."""
        fields = super().to_dict()
        rule = {"position": fields.pop("rulePosition"), "action": fields.pop("ruleAction")}
        return {**fields, "rule": None if self.rule_position is None else rule}


@dataclass(frozen=True, kw_only=True)
class Index(Result):
    """An index that has a Pod."""

    index: int
    state: str
    failures: int
    ignored_failures: int
    restarts: int
    retries_left: int | None
    retry_at: datetime | None
    retry_in_seconds: int | None = field(default=None, compare=False)
    """From the time of the report."""
    pod: str
    """The name of its latest Pod."""
    last_failure: PodFailure | None


@dataclass(frozen=True, kw_only=True)
class IndexCause(Result):
    """Why some indexes failed, or what holds them up."""

    cause: str | None
    """None if no rule explains the failure, or its Pod is gone."""
    effect: str
    exit_code: int | None
    indexes: IndexSet
    message: str | None


@dataclass(frozen=True, kw_only=True)
class IndexReport(Result):
    """Where every index of an Indexed Job stands, as in `jobcond indexes -o json`."""

    namespace: str | None
    name: str | None
    completions: int
    completed: IndexSet
    failed: IndexSet
    """`completed` and `failed` are the Job's own, which may lag behind its Pods."""
    states: Mapping[str, IndexSet]
    """The indexes in each state, by the Job and its Pods together."""
    failures: Mapping[int, int] | None
    """How often each index has failed, or None without the Pods."""
    backoff_limit_per_index: int | None
    max_failed_indexes: int | None
    bound_to_fail: str | None
    """If the Job has failed or can no longer succeed, the reason that it gave or would give."""
    indexes: tuple[Index, ...]
    causes: tuple[IndexCause, ...]
    notes: tuple[str, ...]
    """Sentences on what the input can't show, and where it disagrees with itself."""


def report_of(report: dict[str, Any]) -> IndexReport:
    failures = report["failures"]
    return IndexReport(
        namespace=report["namespace"],
        name=report["name"],
        completions=report["completions"],
        completed=IndexSet(report["completed"]),
        failed=IndexSet(report["failed"]),
        states={state: IndexSet(text) for state, text in report["states"].items()},
        failures=None if failures is None else {int(index): count for index, count in failures.items()},
        backoff_limit_per_index=report["backoffLimitPerIndex"],
        max_failed_indexes=report["maxFailedIndexes"],
        bound_to_fail=report["boundToFail"],
        indexes=tuple(map(_index, report["indexes"])),
        causes=tuple(map(_cause, report["causes"])),
        notes=tuple(report["notes"]),
    )


def _index(fields: dict[str, Any]) -> Index:
    return Index(
        index=fields["index"],
        state=fields["state"],
        failures=fields["failures"],
        ignored_failures=fields["ignoredFailures"],
        restarts=fields["restarts"],
        retries_left=fields["retriesLeft"],
        retry_at=moment(fields["retryAt"]),
        retry_in_seconds=fields["retryInSeconds"],
        pod=fields["pod"],
        last_failure=fields["lastFailure"] and _failure(fields["lastFailure"]),
    )


def _failure(fields: dict[str, Any]) -> PodFailure:
    rule = fields["rule"] or {}
    return PodFailure(
        pod=fields["pod"],
        container=fields["container"],
        exit_code=fields["exitCode"],
        reason=fields["reason"],
        rule_position=rule.get("position"),
        rule_action=rule.get("action"),
    )


def _cause(fields: dict[str, Any]) -> IndexCause:
    return IndexCause(
        cause=fields["cause"],
        effect=fields["effect"],
        exit_code=fields["exitCode"],
        indexes=IndexSet(fields["indexes"]),
        message=fields["message"],
    )
