//! Makes up a cluster's workloads, each with 10 Pods and 50 Events.

use crate::objects::{self, Fate, Identity};

const PODS_PER_WORKLOAD: usize = 10;
const NAMESPACES: usize = 20;

/// Of every ten workloads, with whether each is a JobSet.
const MIX: [(Fate, bool); 10] = [
    (Fate::Healthy, false),
    (Fate::Healthy, false),
    (Fate::Healthy, false),
    (Fate::Healthy, true),
    (Fate::Unschedulable, false),
    (Fate::Unschedulable, true),
    (Fate::ImagePull, false),
    (Fate::OutOfMemory, false),
    (Fate::Crashed, false),
    (Fate::Crashed, false),
];

pub struct Workload {
    pub json: String,
    /// Its causes, each with its number of Pods.
    pub expected: Vec<(&'static str, usize)>,
}

#[derive(Default)]
pub struct Cluster {
    pub workloads: Vec<Workload>,
    /// The Jobs of the JobSets.
    owned_jobs: Vec<String>,
    pub pods: Vec<String>,
    pub events: Vec<String>,
    uids_given: u64,
}

impl Cluster {
    pub fn new(workloads: usize) -> Self {
        let mut cluster = Self::default();
        for (number, &(fate, is_job_set)) in MIX.iter().cycle().take(workloads).enumerate() {
            let namespace = format!("team-{}", number / MIX.len() % NAMESPACES);
            let name = format!("train-{number}");
            let json = if is_job_set {
                cluster.add_job_set(&namespace, name, fate)
            } else {
                let job = cluster.identity("batch/v1", "Job", &namespace, name);
                cluster.add_pods(&job, PODS_PER_WORKLOAD, fate);
                objects::job(&job, None, PODS_PER_WORKLOAD, fate)
            };
            let expected = fate.cause().map(|cause| (cause, PODS_PER_WORKLOAD));
            cluster.workloads.push(Workload {
                json,
                expected: expected.into_iter().collect(),
            });
        }
        cluster
    }

    pub fn objects(&self) -> impl Iterator<Item = &str> {
        let workloads = self.workloads.iter().map(|workload| &workload.json);
        let all = workloads.chain(&self.owned_jobs).chain(&self.pods);
        all.chain(&self.events).map(String::as_str)
    }

    fn add_job_set(&mut self, namespace: &str, name: String, fate: Fate) -> String {
        let job_set = self.identity("jobset.x-k8s.io/v1alpha2", "JobSet", namespace, name);
        let (jobs, pods) = (2, PODS_PER_WORKLOAD / 2);
        for replica in 0..jobs {
            let name = format!("{}-workers-{replica}", job_set.name);
            let job = self.identity("batch/v1", "Job", namespace, name);
            self.add_pods(&job, pods, fate);
            let json = objects::job(&job, Some(&job_set), pods, fate);
            self.owned_jobs.push(json);
        }
        objects::job_set(&job_set, jobs, pods)
    }

    /// Each Pod brings one Event about the Job, and four about itself.
    fn add_pods(&mut self, job: &Identity, count: usize, fate: Fate) {
        for number in 0..count {
            let name = format!("{}-{number}-x7k2p", job.name);
            let pod = self.identity("v1", "Pod", &job.namespace, name);
            self.pods.push(objects::pod(&pod, job, fate));
            self.add_event(
                job,
                "SuccessfulCreate",
                &format!("Created pod: {}", pod.name),
            );
            for (reason, message) in fate.events() {
                self.add_event(&pod, reason, message);
            }
        }
    }

    fn add_event(&mut self, about: &Identity, reason: &str, message: &str) {
        let name = format!("{}.{:016x}", about.name, self.uids_given);
        let event = self.identity("v1", "Event", &about.namespace, name);
        let json = objects::event(&event, about, reason, message);
        self.events.push(json);
    }

    fn identity(
        &mut self,
        api_version: &'static str,
        kind: &'static str,
        namespace: &str,
        name: String,
    ) -> Identity {
        self.uids_given += 1;
        Identity {
            api_version,
            kind,
            namespace: namespace.to_owned(),
            name,
            uid: format!("5e1f0c3a-7b42-4d19-9a60-{:012x}", self.uids_given),
        }
    }
}
