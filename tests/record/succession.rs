//! Which of a workload's recordings is kept.

use super::*;

/// What is kept when the first objects were recorded at 600, and the second are seen at 900.
/// Its evidence gives its answer.
#[track_caller]
fn after(earlier: &[Value], present: &[Value]) -> Option<Diagnosis> {
    after_recording(&read(&text(&recording(earlier, 600))), present)
}

#[track_caller]
fn after_recording(earlier: &Recording, present: &[Value]) -> Option<Diagnosis> {
    let kept = recording(present, 900).after(earlier, &watched(present), &judge())?;
    let kept = read(&text(&kept));
    let again = kept.judge_again(&judge(), None);
    assert_eq!(all_said(&again), all_said(&kept.answer()));
    Some(again)
}

fn causes_after(earlier: &[Value], present: &[Value]) -> Option<String> {
    after(earlier, present).map(|it| outline(&it.causes))
}

#[test]
fn a_failure_is_not_replaced_when_its_evidence_fades() {
    let rich = job_out_of_memory(3);
    for present in 1..=rich.len() {
        assert_eq!(causes_after(&rich, &rich[..present]), None);
    }
}

#[test]
fn what_is_new_of_a_failure_is_joined_with_what_is_gone() {
    let earlier = job_out_of_memory(2);
    let present = [earlier[0].clone(), failed_pod("late", "Error", 1, 450)];
    assert_eq!(
        causes_after(&earlier, &present).unwrap(),
        "OutOfMemory x2 main 137; ContainerFailed x1 main 1"
    );
    assert_eq!(
        causes_after(&earlier[..1], &earlier).unwrap(),
        "OutOfMemory x2 main 137"
    );
}

#[test]
fn a_later_word_on_the_same_pod_corrects_a_failure() {
    let (job, pod) = (
        failed_job("BackoffLimitExceeded"),
        failed_pod("p", "Error", 137, 400),
    );
    let evicted = json!({"reason": "Evicted", "message": "The node was low on memory"});
    let present = [job.clone(), pod.clone().status(evicted)];
    assert_eq!(causes_after(&[job, pod], &present).unwrap(), "Evicted x1");
}

#[test]
fn a_correction_may_leave_fewer_pods() {
    let job = failed_job("BackoffLimitExceeded");
    let earlier = [job.clone(), unschedulable_pod("p"), unschedulable_pod("q")];
    let present = [
        job,
        failed_pod("p", "Error", 1, 400),
        pod_with("q", "Succeeded", &[]),
    ];
    assert_eq!(
        outline(&recording(&earlier, 600).answer().causes),
        "Unschedulable x2"
    );
    assert_eq!(
        causes_after(&earlier, &present).unwrap(),
        "ContainerFailed x1 main 1"
    );
}

#[test]
fn another_failure_of_the_same_object_replaces_the_first() {
    let again = condition("Failed", "True", "BackoffLimitExceeded", "", 800);
    let present = [job().status(json!({"conditions": [again]}))];
    assert_eq!(causes_after(&job_out_of_memory(1), &present).unwrap(), "");
}

#[test]
fn what_was_stuck_until_its_deadline_keeps_the_schedulers_words() {
    let failed = after(&stuck_job(), &[failed_job("DeadlineExceeded")]).unwrap();
    assert_eq!(failed.standing, Standing::Failed);
    assert_eq!(outline(&failed.causes), "Unschedulable x1");
    assert_eq!(failed.causes[0].message(), Some("no room"));
    assert!(failed.warnings[0].to_string().contains(&at(600)));
}

#[test]
fn so_does_one_whose_evidence_had_no_room() {
    let pods = (0..100).map(|it| unschedulable_pod(&format!("p{it}")));
    let stuck = recording(&Vec::from_iter([job()].into_iter().chain(pods)), 600);
    let stuck = read(&stuck.to_json(4000).unwrap());
    let present = [failed_job("DeadlineExceeded")];
    let kept = recording(&present, 900).after(&stuck, &watched(&present), &judge());
    let failed = kept.unwrap().answer();
    assert_eq!(failed.standing, Standing::Failed);
    assert_eq!(outline(&failed.causes), "Unschedulable x100");
}

#[test]
fn a_hold_up_that_cleared_is_not_blamed_for_the_failure() {
    let failed = failed_job("DeadlineExceeded");
    let scheduled = event(&pod("p"), "Scheduled", "assigned", 700);
    for sign in [scheduled, pod_with("p", "Succeeded", &[])] {
        let causes = causes_after(&stuck_job(), &[failed.clone(), sign]);
        assert_eq!(causes.unwrap(), "");
    }
    let mut recovered = recording(&stuck_job(), 600);
    assert!(recovered.note_later(Standing::Running, time(700)));
    assert_eq!(after_recording(&recovered, &[failed]).unwrap().causes, []);
}

#[test]
fn a_hold_up_is_recorded_again_only_for_news() {
    let saying = |words: &str| {
        let no_node = condition("PodScheduled", "False", "Unschedulable", words, 1);
        unschedulable_pod("p").status(json!({"conditions": [no_node]}))
    };
    let earlier = [job(), saying("no room"), unschedulable_pod("q")];
    assert_eq!(causes_after(&earlier, &earlier), None);
    assert_eq!(causes_after(&earlier, &earlier[..2]), None);
    let more = [&earlier[..], &[unschedulable_pod("r")]].concat();
    assert_eq!(causes_after(&earlier, &more).unwrap(), "Unschedulable x3");
    let reworded = after(&earlier[..2], &[job(), saying("taint")]).unwrap();
    assert_eq!(reworded.causes[0].message(), Some("taint"));
    let again = [condition(
        "PodScheduled",
        "False",
        "Unschedulable",
        "taint",
        700,
    )];
    let another = [
        job(),
        unschedulable_pod("z").status(json!({"conditions": again})),
    ];
    assert_eq!(
        causes_after(&earlier, &another).unwrap(),
        "Unschedulable x1"
    );
    let pulling = pod_with("p", "Pending", &[waiting("ErrImagePull", "no")]);
    let causes = causes_after(&earlier, &[job(), pulling]);
    assert_eq!(causes.unwrap(), "ImagePull x1 main");
}

#[test]
fn a_writer_that_lags_does_not_undo_a_failure() {
    let rich = job_out_of_memory(1);
    let mut earlier = recording(&rich, 600);
    assert!(earlier.note_later(Standing::Stuck, time(601)));
    let kept = after_recording(&earlier, &rich[..1]).unwrap();
    assert_eq!(outline(&kept.causes), "OutOfMemory x1 main 137");
    assert_eq!(kept.recorded.unwrap().later, None);
}

#[test]
fn to_lose_its_pods_is_no_progress() {
    let shows_progress = |items: &[Value]| {
        let evidence = watched(items);
        let diagnosis = diagnose_first(&judge(), &evidence, 60);
        Recording::shows_progress(&diagnosis, &evidence, judge().rules())
    };
    assert!(!shows_progress(&[job()]));
    assert!(!shows_progress(&[job(), gone(unschedulable_pod("p"))]));
    let runs = pod_with("p", "Running", &[running("main", 2)]);
    assert!(shows_progress(&[job(), runs]));
}
