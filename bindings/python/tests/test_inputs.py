import collections
import dataclasses
import decimal
import enum
import json
from datetime import date, datetime, timedelta, timezone
from pathlib import Path

import pytest
from helpers import FAILED, FAILED_JOB, JOB_RULE, REPOSITORY, error_of, lines

import jobcond


def test_each_form_of_text_and_mapping():
    job = json.loads(FAILED_JOB)
    long_text = FAILED_JOB + b" " * 2_000_000
    mappings = [collections.OrderedDict(job), collections.ChainMap(job), collections.defaultdict(dict, job)]
    for form in [bytearray(FAILED_JOB), memoryview(FAILED_JOB), long_text, *mappings]:
        assert jobcond.verdict(form) == FAILED


class Phase(enum.Enum):
    FAILED = "Failed"


@pytest.mark.parametrize(
    ("value", "want"),
    [
        (datetime(2026, 1, 1, 14, tzinfo=timezone(timedelta(hours=2))), "2026-01-01T12:00:00Z"),
        (datetime(2026, 1, 1, 12, 0, 0, 5), "2026-01-01T12:00:00.000005Z"),
        (date(2026, 1, 1), "2026-01-01"),
        (Phase.FAILED, "Failed"),
        (decimal.Decimal("1.5"), 1.5),
        ((1, True, None), [1, True, None]),
        (2**70, 2**70),
        (2**200, float(2**200)),
        ({1: "a", True + 1: "b", False: "c"}, {"1": "a", "2": "b", "false": "c"}),
        ("é\n\0", "é\n\0"),
    ],
)
def test_values_that_are_not_plain_json(value, want):
    assert jobcond.eval("a", {"a": value}) == want


def test_only_what_the_rule_reads_is_visited():
    job = json.loads(FAILED_JOB)
    job["spec"] = job["status"]["uncountedTerminatedPods"] = object()
    assert jobcond.verdict(job) == FAILED


@pytest.mark.parametrize("value", [object(), {1}, b"bytes", float("nan"), float("inf"), 10**400])
def test_a_value_with_no_json_is_an_error_with_its_place(value):
    error = error_of("Document", JOB_RULE.verdict, {"status": {"conditions": [{}, {"type": value}]}})
    assert error.origin == 'object["status"]["conditions"][1]["type"]'
    assert error.origin in str(error)


@dataclasses.dataclass
class Summary:
    status: str


@pytest.mark.parametrize(
    "value", [None, 7, [{}], Summary("Failed"), Path("job.json"), datetime(2026, 1, 1), iter([{}])]
)
def test_what_is_no_object_is_refused(value):
    for call in (jobcond.verdict, JOB_RULE.verdict):
        assert type(value).__name__ in error_of("Document", call, value).message


def test_an_exception_of_the_callers_own_passes_through():
    class Broken:
        def to_dict(self):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        JOB_RULE.verdict({"status": Broken()})
    assert jobcond.verdict(FAILED_JOB) == FAILED


def test_a_cycle_is_refused():
    cycle = {}
    cycle["status"] = [cycle]
    assert "contains itself" in error_of("Limit", jobcond.eval, "@this", cycle).message

    related = []
    related.append(related)
    error_of("Limit", jobcond.causes, FAILED_JOB, related)


def test_an_object_that_repeats_its_parts_is_bounded():
    laughs = ["lol"]
    for _ in range(60):
        laughs = [laughs, laughs]
    program = jobcond.Program("a", limits={"document_bytes": 1 << 20})
    assert "document_bytes" in error_of("Limit", program.eval, {"a": laughs}).message


def test_evidence_with_no_kind_is_refused():
    assert error_of("Document", jobcond.causes, FAILED_JOB, [{"metadata": {"name": "p"}}]).origin == "related[0]"
    assert error_of("Document", jobcond.indexes, FAILED_JOB, {"p": {"metadata": {"name": "p"}}}).origin == "pods[0]"


@pytest.mark.parametrize("case", lines(REPOSITORY / "bindings/common/not-one-object.jsonl"))
def test_what_holds_a_job_or_none_is_not_running(case):
    rule = jobcond.Rule(case["success"])
    for form in (case["object"], f" {json.dumps(case['object'])}\n"):
        if "error" in case:
            for judge in (rule, jobcond):
                assert case["error"] in str(error_of("Document", judge.verdict, form))
        else:
            assert rule.verdict(form).state == "Running"


@pytest.mark.parametrize("text", ["kind: Job", "job.json", FAILED_JOB.decode().encode("utf-16")])
def test_text_that_is_no_json_says_what_is_wanted(text):
    assert "JSON in UTF-8, not YAML" in str(error_of("Document", jobcond.verdict, text))
