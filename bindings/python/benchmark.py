"""Prints the Python tables of docs/performance.md."""

import json
import timeit
from collections.abc import Callable
from pathlib import Path

import jobcond

DATA = Path(__file__).parent / "../../benches/data"
DOCUMENTS = {"job, 5 KB": "job.json", "tfjob, 12 KB": "tfjob.json", "workflow, 243 KB": "workflow.json"}
ON_DICT, ON_BYTES, DUMPS = "`verdict` on a dict", "`verdict` on bytes", "`json.dumps` of the dict"


def best_microseconds(file: str) -> dict[str, float]:
    """The contestants take turns, and each one's best round counts."""
    body = (DATA / file).read_bytes()
    job = json.loads(body)
    assert jobcond.verdict(job) == jobcond.verdict(body) and jobcond.verdict(job).is_finished
    contestants: dict[str, Callable[[], object]] = {
        ON_DICT: lambda: jobcond.verdict(job),
        ON_BYTES: lambda: jobcond.verdict(body),
        DUMPS: lambda: json.dumps(job),
    }
    runs = 1_000_000 // len(body)
    rounds = [{name: timeit.timeit(work, number=runs) for name, work in contestants.items()} for _ in range(100)]
    return {name: min(times[name] for times in rounds) / runs * 1e6 for name in contestants}


def print_row(*cells: str) -> None:
    print("|", " | ".join(cells), "|")


def main() -> None:
    times = [best_microseconds(file) for file in DOCUMENTS.values()]
    print_row("One verdict in Python", *DOCUMENTS)
    print("|---|--:|--:|--:|")
    for name in (ON_DICT, ON_BYTES, DUMPS):
        print_row(name, *(f"{each[name]:.1f} µs" for each in times))
    print_row(
        "`json.dumps` ÷ `verdict` on a dict; the goal is 5", *(f"{each[DUMPS] / each[ON_DICT]:.1f}" for each in times)
    )


if __name__ == "__main__":
    main()
