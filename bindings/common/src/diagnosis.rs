//! A set's answers that rest on evidence, as JSON.

use jobcond::causes::Evidence;
use jobcond::diagnosis::{Diagnoses, Warning};
use jobcond::indexes::{PodListing, Report};
use jobcond::objects::Object;
use jobcond::{Diagnosis, Error, ErrorKind};
use serde::Serialize;

use crate::{CompiledRuleSet, Given, Shown, clock, document, mistaken, to_json};

#[derive(Serialize)]
struct Answer<'d> {
    workloads: &'d [Diagnosis],
    errors: Vec<Shown<&'d Error>>,
    gaps: Vec<String>,
}

impl CompiledRuleSet {
    /// The `workloads` that could be judged, the `errors` of the others, and the `gaps` in the evidence.
    ///
    /// # Errors
    /// If a document is malformed, or an object has no kind.
    pub fn diagnose(&self, objects: Given<'_>) -> Result<String, Error> {
        let evidence = objects.evidence("objects", None, &self.limits)?;
        let mut diagnoses = self.rules.diagnose(&evidence, clock::now());
        self.refuse_mistaken(&mut diagnoses, &evidence);
        diagnoses.errors.extend(objects.errors_of_lists(&evidence));
        Ok(to_json(&Answer {
            workloads: &diagnoses.workloads,
            errors: diagnoses.errors.iter().map(Shown::error).collect(),
            gaps: diagnoses.gaps.iter().map(ToString::to_string).collect(),
        }))
    }

    /// The diagnosis of one workload.
    ///
    /// # Errors
    /// As [`CompiledRuleSet::diagnose`], or as its verdict, or if a cause fails and no other is found.
    pub fn diagnose_one(&self, workload: &[u8], related: Given<'_>) -> Result<String, Error> {
        let document = document::parse(workload, &self.limits)?;
        // For its check that this is one whole object.
        self.rule_or_set().verdict(&document)?;
        let evidence = related.evidence("related", None, &self.limits)?;
        let workload = Object::new(document);
        let diagnosis = self
            .rules
            .diagnose_workload(&workload, &evidence, clock::now())?;
        // A host may ask for just the causes, and must not take an error for the absence of any.
        if diagnosis.causes.is_empty()
            && let Some(Warning::CauseFailed(reason)) =
                diagnosis.warnings.iter().find(|it| it.is_about_causes())
        {
            let kind = self
                .rules
                .causes_of(&workload, &diagnosis.verdict, &evidence);
            let kind = kind.err().map_or(ErrorKind::Document, |error| error.kind());
            return Err(Error::new(kind, format!("{diagnosis}: {reason}")));
        }
        Ok(to_json(&diagnosis))
    }

    /// The report on an Indexed Job. Any document, even an empty List, says that those are all its Pods.
    ///
    /// # Errors
    /// As [`CompiledRuleSet::diagnose`] and [`Report::from_evidence`].
    pub fn indexes(&self, job: &[u8], pods: Given<'_>) -> Result<String, Error> {
        let job = Object::new(document::parse(job, &self.limits)?);
        let listing = match pods {
            Given::Kept(_) | Given::Documents([]) => PodListing::IfAny,
            Given::Documents(_) => PodListing::Complete,
        };
        let evidence = pods.evidence("pods", Some(("v1", "Pod")), &self.limits)?;
        if let Some(error) = pods.errors_of_lists(&evidence).into_iter().next() {
            return Err(error);
        }
        let report = Report::from_evidence(&job, &evidence, listing, &self.rules, clock::now())?;
        Ok(to_json(&report))
    }

    /// Makes the check of a single verdict, which turns a workload that is only metadata into an error.
    fn refuse_mistaken(&self, diagnoses: &mut Diagnoses, evidence: &Evidence) {
        let mistake_in = |diagnosis: &Diagnosis| {
            if diagnosis.verdict.is_finished() {
                return None;
            }
            let object = evidence.get(diagnosis.id?)?;
            let rule = self.rules.get(object.group()?, object.kind()?)?;
            let error = mistaken::check(object.document(), Some(rule)).err()?;
            Some(error.with_context(&diagnosis.to_string()))
        };
        diagnoses.workloads.retain(|diagnosis| {
            let Some(error) = mistake_in(diagnosis) else {
                return true;
            };
            diagnoses.errors.push(error);
            false
        });
    }
}

#[cfg(test)]
mod tests {
    use crate::{Given, RuleSetDefinition, from_json};

    #[test]
    fn a_page_that_is_not_the_last_is_an_error_beside_its_diagnoses() {
        let definition: RuleSetDefinition = from_json(br#"{"builtin": true}"#).unwrap();
        let rules = definition.compile().unwrap();
        let first = br#"{"apiVersion": "batch/v1", "kind": "JobList",
            "metadata": {"continue": "next"}, "items": [{"metadata": {"name": "a"}, "spec": {}}]}"#;
        let last = br#"{"kind": "JobList", "metadata": {}, "items": []}"#;
        for (pages, errors) in [(&[&first[..]][..], 1), (&[first, last], 0)] {
            let answer = rules.diagnose(Given::Documents(pages)).unwrap();
            let answer: serde_json::Value = answer.parse().unwrap();
            assert_eq!(answer["workloads"][0]["name"], "a");
            assert_eq!(answer["errors"].as_array().unwrap().len(), errors);
        }
    }
}
