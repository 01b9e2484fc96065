"""Reads the models of Kubernetes clients as API JSON. No client is imported: each is known by its shape."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date, datetime, timezone
from decimal import Decimal
from enum import Enum
from functools import lru_cache
from typing import Any

_TEXT = (str, bytes, bytearray, memoryview)
_EPOCH = datetime.fromtimestamp(0, timezone.utc)

# The official client's classes name the version and the kind, but seldom the group. These are the
# workloads and their evidence.
_MODEL_NAME = re.compile(r"(Core|Events)?(V\d+(?:(?:alpha|beta)\d+)?)(\w+?)(List)?")
_GROUPS = {
    "Pod": "",
    "Event": "",
    "Job": "batch",
    "CronJob": "batch",
    "Deployment": "apps",
    "ReplicaSet": "apps",
    "StatefulSet": "apps",
    "DaemonSet": "apps",
    "ControllerRevision": "apps",
}


def plain(value: Any) -> object:
    """One level of a value as a built-in type, or NotImplemented. The native half asks for what a rule reads."""
    # Some clients answer for any attribute of an object, so its class is asked.
    model: Any = type(value)
    if isinstance(value, Mapping):
        return dict(value.items())
    if _is_api_response(model):
        return _body_of(value)
    if isinstance(getattr(model, "attribute_map", None), dict):
        return _official(value)
    if hasattr(model, "to_dict"):
        return _as_dict(value.to_dict())
    if hasattr(model, "model_dump"):
        return _as_dict(value.model_dump(mode="json", by_alias=True, exclude_none=True))
    if isinstance(value, Sequence) and not isinstance(value, _TEXT):
        return list(value)
    return _scalar(value)


def _is_api_response(model: type) -> bool:
    """What the official client's `..._with_http_info` methods give. A generic one is called `ApiResponse[V1Job]`."""
    return model.__name__.startswith("ApiResponse") and "raw_data" in getattr(model, "model_fields", ())


def _body_of(response: Any) -> object:
    """The object that was asked for, which the client may not have decoded."""
    if response.data is not None:
        return plain(response.data)
    try:
        return _as_dict(json.loads(response.raw_data))
    except (RecursionError, ValueError):
        return NotImplemented


def _as_dict(value: object) -> object:
    return dict(value.items()) if isinstance(value, Mapping) else NotImplemented


def _official(model: Any) -> dict[str, object]:
    """Its `to_dict` would give snake_case, so this goes by its own table of names."""
    members: dict[str, object] = dict(_type_of(type(model).__module__, type(model).__name__))
    for attribute, name in model.attribute_map.items():
        if (value := getattr(model, attribute, None)) is not None:
            members[name] = value
    return members


@lru_cache(maxsize=1024)
def _type_of(module: str, name: str) -> dict[str, str]:
    """The items of a List come with no `apiVersion` or `kind`."""
    match = _MODEL_NAME.fullmatch(name)
    if not match or module.partition(".")[0] not in ("kubernetes", "kubernetes_asyncio"):
        return {}
    prefix, version, kind, suffix = match.groups("")
    group = "events.k8s.io" if prefix == "Events" else _GROUPS.get(kind)
    if group is None:
        return {}
    return {"apiVersion": f"{group}/{version.lower()}".lstrip("/"), "kind": kind + suffix}


def _scalar(value: object) -> object:
    if isinstance(value, datetime):
        # A time with no zone is UTC, as in YAML. The API server writes `Z`.
        utc = value.astimezone(timezone.utc) if value.tzinfo else value
        return utc.replace(tzinfo=None).isoformat() + "Z"
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, Decimal):
        return float(value)
    if isinstance(value, Enum):
        return value.value
    return NotImplemented


def documents(related: object, depth: int = 0) -> Iterator[object]:
    """The objects, Lists and texts in any iterables, such as a client's generators."""
    is_object = isinstance(related, (*_TEXT, Mapping)) or any(
        hasattr(type(related), name) for name in ("attribute_map", "to_dict", "model_dump")
    )
    # Past this depth the native half refuses a list that contains itself.
    if is_object or not isinstance(related, Iterable) or depth == 3:
        yield related
        return
    for item in related:
        yield from documents(item, depth + 1)


def moment(text: str | None) -> datetime | None:
    """Reads a time of the library's. Python 3.10 takes neither `Z` nor nanoseconds."""
    if text is None:
        return None
    seconds, _, fraction = text.removesuffix("Z").partition(".")
    return datetime.fromisoformat(f"{seconds}.{fraction:0<6.6}+00:00")


def aware(now: datetime | None) -> datetime | None:
    """Takes a time with no zone for local, as `datetime.now()` gives it. The clock starts in 1970."""
    if now is None:
        return None
    if not isinstance(now, datetime):
        raise TypeError(f"`now` must be a datetime, not {type(now).__name__}")
    return max(now.astimezone(timezone.utc), _EPOCH)
