"""Why a workload is stuck or has failed."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from jobcond._json import Result
from jobcond._objects import moment


@dataclass(frozen=True, kw_only=True)
class Cause(Result):
    """One reason why a workload is held up, or why attempts of it ended."""

    cause: str
    """The name of its rule, such as `OutOfMemory`."""
    outlook: str
    """`stuck` usually needs a person, `waiting` is by design or merely slow, and `ended` ended an attempt."""
    hopeless: bool
    """Whether no amount of waiting will clear it, as with a malformed image name."""
    message: str | None
    """The words of Kubernetes or the container."""
    count: int
    """How many Pods share it. A quota, say, is in none."""
    pods: tuple[str, ...]
    container: str | None
    exit_code: int | None
    since: datetime | None
    limit: str | None
    """The limit that was hit, such as `256Mi` or `600s`."""


def cause_of(fields: dict[str, Any]) -> Cause:
    return Cause(
        cause=fields["cause"],
        outlook=fields["outlook"],
        hopeless=fields["hopeless"],
        message=fields["message"],
        count=fields["count"],
        pods=tuple(fields["pods"]),
        container=fields["container"],
        exit_code=fields["exitCode"],
        since=moment(fields["since"]),
        limit=fields["limit"],
    )
