//! The text of `/metrics`. docs/metrics.md describes each metric.

use std::fmt;
use std::time::SystemTime;

use prometheus_client::collector::Collector;
use prometheus_client::encoding::{DescriptorEncoder, NoLabelSet, prometheus_text};
use prometheus_client::metrics::MetricType;
use prometheus_client::registry::Registry;

use super::labels::{CAUSE, GROUP, KIND, NAMESPACE, STANDING};
use super::state::Types;
use super::tally::Row;

/// A metric that has at most one series for each row.
struct Metric {
    name: &'static str,
    help: &'static str,
    type_: MetricType,
    has_standing: bool,
    value: fn(&Row, SystemTime) -> Option<u64>,
}

const METRICS: [Metric; 5] = [
    Metric {
        name: "jobcond_workloads",
        help: "Workloads, by their standing and their first cause.",
        type_: MetricType::Gauge,
        has_standing: true,
        value: |row, _| {
            (row.class.standing.is_some() && row.workloads > 0).then_some(row.workloads)
        },
    },
    Metric {
        name: "jobcond_oldest_stuck_age_seconds",
        help: "How long the workload that has been stuck the longest has been so.",
        type_: MetricType::Gauge,
        has_standing: false,
        value: |row, now| Some(age(row.stuck_since?, now)),
    },
    Metric {
        // The encoder adds `_total`.
        name: "jobcond_endings",
        help: "Workloads that were seen to fail or succeed.",
        type_: MetricType::Counter,
        has_standing: true,
        value: |row, _| row.endings,
    },
    Metric {
        name: "jobcond_last_failure_age_seconds",
        help: "How long ago a workload last failed.",
        type_: MetricType::Gauge,
        has_standing: false,
        value: |row, now| Some(age(row.last_failure?, now)),
    },
    Metric {
        name: "jobcond_unjudged_objects",
        help: "Objects that have no standing, as their rule gives no verdict on them.",
        type_: MetricType::Gauge,
        has_standing: false,
        value: |row, _| {
            (row.class.standing.is_none() && row.workloads > 0).then_some(row.workloads)
        },
    },
];

fn age(time: SystemTime, now: SystemTime) -> u64 {
    now.duration_since(time).unwrap_or_default().as_secs()
}

#[derive(Debug)]
pub(super) struct Snapshot {
    pub(super) now: SystemTime,
    pub(super) is_ready: bool,
    pub(super) types: Types,
    pub(super) label_names: Vec<String>,
    /// `None` until the first Lists are in.
    pub(super) rows: Option<Vec<Row>>,
}

impl Snapshot {
    pub(super) fn into_page(mut self) -> String {
        if let Some(rows) = &mut self.rows {
            rows.sort_unstable_by(|a, b| (&a.cohort, &a.class).cmp(&(&b.cohort, &b.class)));
        }
        let mut registry = Registry::default();
        registry.register_collector(Box::new(self));
        let mut page = String::new();
        prometheus_text::encode(&mut page, &registry).expect("a string takes any text");
        page
    }

    fn encode_health(&self, encoder: &mut DescriptorEncoder<'_>) -> fmt::Result {
        let help = "1 if the first Lists have been diagnosed, and the main loop is alive.";
        encoder
            .encode_descriptor("jobcond_ready", help, None, MetricType::Gauge)?
            .encode_gauge(&u64::from(self.is_ready))?;

        let help = "1 if the objects of this type are up to date.";
        let mut family =
            encoder.encode_descriptor("jobcond_type_current", help, None, MetricType::Gauge)?;
        for ((group, kind), is_current) in &self.types {
            family
                .encode_family(&[(GROUP, group), (KIND, kind)])?
                .encode_gauge(&u64::from(*is_current))?;
        }
        Ok(())
    }

    fn encode_metric(
        &self,
        metric: &Metric,
        rows: &[Row],
        encoder: &mut DescriptorEncoder<'_>,
    ) -> fmt::Result {
        let mut family = encoder.encode_descriptor(metric.name, metric.help, None, metric.type_)?;
        for row in rows {
            let Some(value) = (metric.value)(row, self.now) else {
                continue;
            };
            let labels = self.labels(row, metric);
            let mut series = family.encode_family(&labels)?;
            match metric.type_ {
                MetricType::Counter => series.encode_counter::<NoLabelSet, _, u64>(&value, None)?,
                _ => series.encode_gauge(&value)?,
            }
        }
        Ok(())
    }

    fn labels<'a>(&'a self, row: &'a Row, metric: &Metric) -> Vec<(&'a str, &'a str)> {
        let cohort = &*row.cohort;
        let mut labels = vec![
            (GROUP, &*cohort.group),
            (KIND, &*cohort.kind),
            (NAMESPACE, &*cohort.namespace),
        ];
        if let Some(standing) = row.class.standing {
            labels.extend(metric.has_standing.then_some((STANDING, standing.name())));
            labels.push((CAUSE, &row.class.cause));
            let chosen = self.label_names.iter().zip(&cohort.chosen);
            labels.extend(chosen.map(|(name, value)| (name.as_str(), value.as_str())));
        }
        labels
    }
}

impl Collector for Snapshot {
    fn encode(&self, mut encoder: DescriptorEncoder<'_>) -> fmt::Result {
        self.encode_health(&mut encoder)?;
        let Some(rows) = &self.rows else {
            return Ok(());
        };
        (METRICS.iter()).try_for_each(|metric| self.encode_metric(metric, rows, &mut encoder))
    }
}
