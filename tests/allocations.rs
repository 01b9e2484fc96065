//! The usual verdicts touch the heap not at all.
#![allow(unsafe_code, reason = "an allocator can't be written without it")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use jobcond::{Dialect, Document, Options, Rule, RuleSet, State, Verdict};

thread_local!(static ALLOCATIONS: Cell<usize> = const { Cell::new(0) });

struct Counting;

// SAFETY: every call goes unchanged to the system's allocator. The counter needs no heap.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller's promises are those that `System` asks for.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: `pointer` came from `System`, by way of `alloc`.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// The first run may set up what the whole process shares.
fn allocations<'a>(
    state: State,
    verdict: impl Fn() -> Result<Verdict<'a>, jobcond::Error>,
) -> usize {
    assert_eq!(verdict().unwrap().state(), state);
    let before = ALLOCATIONS.get();
    drop(verdict());
    ALLOCATIONS.get() - before
}

const JOB: &[u8] = include_bytes!("../examples/failed-job.json");
const TFJOB: &[u8] =
    br#"{"status":{"phase":"Failed","message":"gone","replicaStatuses":{"master":{"failed":3}}}}"#;

#[test]
fn the_usual_conditions_allocate_nothing() {
    let cases = [
        (
            Dialect::Gjson,
            JOB,
            r#"status.conditions.#(type=="Failed")#|#(status=="True")#"#,
            State::Failed,
        ),
        (
            Dialect::Gjson,
            JOB,
            r#"status.conditions.#(type=="Suspended")#|#(status=="True")#"#,
            State::Running,
        ),
        (
            Dialect::Gjson,
            TFJOB,
            r#"status.[@this].#(phase=="Failed")"#,
            State::Failed,
        ),
        (
            Dialect::Gjson,
            TFJOB,
            r#"status.replicaStatuses.master.[@this].#(failed=="3")"#,
            State::Failed,
        ),
        (
            Dialect::Jobcond,
            JOB,
            r#"condition("X") || (status.failed ?? 0) * 2 > spec.completions"#,
            State::Failed,
        ),
        (
            Dialect::Jobcond,
            TFJOB,
            r#"status.phase in ["Error", "Failed"] && any(status.replicaStatuses, failed >= 3)"#,
            State::Failed,
        ),
    ];
    for (dialect, json, failure, state) in cases {
        let success = r#"status.conditions.#(type=="Complete")#|#(status=="True")#"#;
        let rule = Rule::builder()
            .success(success)
            .failure(failure)
            .options(Options::new().dialect(dialect))
            .build()
            .unwrap();
        let value = serde_json::from_slice(json).unwrap();
        assert_eq!(
            allocations(state, || rule.verdict(&Document::trusted(json))),
            0,
            "{failure}"
        );
        assert_eq!(
            allocations(state, || rule.verdict(&Document::parse(json)?)),
            0,
            "{failure}"
        );
        assert_eq!(
            allocations(state, || rule.verdict_of_value(&value)),
            0,
            "{failure}"
        );
    }
    let rules = RuleSet::builtin();
    assert_eq!(
        allocations(State::Failed, || rules.verdict(&Document::trusted(JOB))),
        0
    );
}

#[test]
fn amounts_and_rollouts_that_have_not_failed_allocate_nothing() {
    let limits = br#"{"memory": "1.5Gi", "cpu": "100m"}"#;
    let rule = Rule::new(
        "false",
        r#"memory > "1G" && cpu < 0.5 && quantity(memory) > 1"#,
    )
    .unwrap();
    let verdict = || rule.verdict(&Document::trusted(limits));
    assert_eq!(allocations(State::Failed, verdict), 0);

    let rules = RuleSet::builtin();
    for (available, state) in [(1, State::Running), (2, State::Succeeded)] {
        let deployment = format!(
            r#"{{"apiVersion": "apps/v1", "kind": "Deployment", "spec": {{"replicas": 2}},
            "status": {{"observedGeneration": 1, "updatedReplicas": 2, "availableReplicas": {available}}}}}"#
        );
        let verdict = || rules.verdict(&Document::trusted(deployment.as_bytes()));
        assert_eq!(allocations(state, verdict), 0);
    }
}

#[test]
fn a_message_with_an_escape_is_copied() {
    let rule = Rule::new("false", "status").unwrap();
    assert_eq!(
        allocations(State::Failed, || rule.verdict(&Document::trusted(
            br#"{"status":{"message":"a \u003c b"}}"#
        ))),
        1
    );
}
