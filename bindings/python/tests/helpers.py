import json
import os
from pathlib import Path

import pytest

import jobcond

REPOSITORY = Path(__file__).resolve().parents[3]
FAILED_JOB = (REPOSITORY / "examples/failed-job.json").read_bytes()
FAILED = jobcond.Verdict("Failed", "FailedIndexes", "Job has failed indexes")
JOB_RULE = jobcond.RuleSet().rule("batch", "Job")


def shared(path):
    """A file among the cases that can't be committed."""
    if not os.environ.get("JOBCOND_SHARED"):
        pytest.skip("JOBCOND_SHARED names no folder of cases")
    return Path(os.environ["JOBCOND_SHARED"], path)


def lines(path):
    cases = [json.loads(line) for line in path.read_bytes().splitlines()]
    assert cases
    return cases


def error_of(kind, call, *arguments, **keywords):
    with pytest.raises(jobcond.Error) as caught:
        call(*arguments, **keywords)
    assert caught.value.kind == kind, caught.value
    return caught.value
