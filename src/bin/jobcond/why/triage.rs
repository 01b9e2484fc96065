//! Many workloads as lines of text: by state, and then by first cause.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};
use std::time::Duration;

use jobcond::causes::Cause;
use jobcond::diagnosis::Basis;
use jobcond::text::short_duration;
use jobcond::{Diagnosis, Standing};

use super::folding::{Shape, grouped, merged};
use super::wording::{self, Wording, counted};
use crate::output::Line;
use crate::report::style_of;
use crate::table::Table;

/// Fewer workloads that are alike each keep their row.
const FEWEST_FOLDED: usize = 10;
/// Alike workloads get a row for each set of numbers and namespace, if there are no more than this.
const MOST_VARIANTS: usize = 2;
const MOST_NAMED: usize = 5;

/// As in `36 workloads: 5 failed, 3 stuck, 28 succeeded`.
pub(super) fn tally(diagnoses: &[Diagnosis]) -> String {
    let mut counts = BTreeMap::<Standing, usize>::new();
    for diagnosis in diagnoses {
        *counts.entry(diagnosis.standing).or_default() += 1;
    }
    let counts: Vec<_> = counts
        .iter()
        .map(|(standing, count)| format!("{count} {standing}"))
        .collect();
    let all = counted(diagnoses.len(), "workload");
    let mut tally = format!("{all}: {}", counts.join(", "));
    let count_of = |test: fn(&Diagnosis) -> bool| diagnoses.iter().filter(|it| test(it)).count();
    if let count @ 1.. = count_of(|it| it.recorded.is_some()) {
        tally += &format!("; {count} as recorded");
    }
    if let count @ 1.. = count_of(|it| it.basis == Basis::Convention) {
        tally += &format!("; {count} judged by convention");
    }
    if let count @ 1.. = count_of(wording::is_unexplained) {
        tally += &format!("; a cause may be missed for {count}");
    }
    tally
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Heading<'a> {
    standing: Standing,
    cause: Option<&'a str>,
    /// An error may have hidden the cause.
    is_unexplained: bool,
}

impl<'a> Heading<'a> {
    fn of(diagnosis: &'a Diagnosis) -> Self {
        Self {
            standing: diagnosis.standing,
            cause: diagnosis.causes.first().map(Cause::name),
            is_unexplained: wording::is_unexplained(diagnosis),
        }
    }

    fn is_trouble(self) -> bool {
        self.standing == Standing::Failed || self.cause.is_some() || self.is_unexplained
    }

    fn title(self) -> String {
        let title = match (self.standing, self.cause) {
            (Standing::Failed, Some(cause)) => format!("Failed: {cause}"),
            (Standing::Failed, None) if self.is_unexplained => "Failed, cause unknown".to_owned(),
            (Standing::Failed, None) => "Failed, no cause found".to_owned(),
            (Standing::Stuck, cause) => format!("Stuck: {}", cause.unwrap_or_default()),
            (Standing::Waiting, cause) => format!("Waiting: {}", cause.unwrap_or_default()),
            (Standing::Running, Some(cause)) => format!("Running, after {cause}"),
            (Standing::Running, None) => "Running".to_owned(),
            (Standing::Succeeded, _) => "Succeeded".to_owned(),
        };
        match self.standing {
            Standing::Running if self.is_unexplained => title + ", hold-up unknown",
            _ => title,
        }
    }
}

/// The workloads with nothing wrong are left to the tally, unless their state is `asked_for`.
pub(crate) fn lines(
    diagnoses: &[&Diagnosis],
    asked_for: &[Standing],
    wording: &Wording,
) -> Vec<Line> {
    let mut groups = BTreeMap::<Heading<'_>, Vec<&Diagnosis>>::new();
    for &diagnosis in diagnoses {
        let heading = Heading::of(diagnosis);
        if heading.is_trouble() || asked_for.contains(&heading.standing) {
            groups.entry(heading).or_default().push(diagnosis);
        }
    }
    let mut groups: Vec<_> = groups.into_iter().collect();
    groups.sort_by_key(|(it, group)| (it.standing, it.cause.is_none(), Reverse(group.len())));

    let mut lines = Vec::new();
    let mut has_folded = false;
    for (heading, mut group) in groups {
        group.sort_by_cached_key(|it| {
            let age = age(it, wording).unwrap_or(Duration::MAX);
            (it.recorded.map(|it| Reverse(it.time)), age)
        });
        // Who asks for those with nothing wrong wants their names.
        let rows = match heading.is_trouble() {
            true => fold(&group),
            false => group.iter().map(|&it| vec![it]).collect(),
        };
        has_folded |= rows.len() < group.len();

        let style = style_of(group[0].verdict.state());
        let title = Line::default().styled(style, heading.title());
        lines.push(Line::default());
        lines.push(title.plain(format_args!(" ({})", group.len())));
        lines.extend(lines_of_rows(&rows, wording));
    }
    if has_folded {
        lines.push(Line::default());
        lines.push(
            "Workloads that are alike share a line. `jobcond why -o wide` shows each.".into(),
        );
    }
    lines
}

/// How long it has been as it is.
fn age(diagnosis: &Diagnosis, wording: &Wording) -> Option<Duration> {
    match diagnosis.standing {
        Standing::Failed | Standing::Succeeded => wording.finished_for(diagnosis),
        Standing::Stuck | Standing::Waiting => wording.held_up_for(diagnosis),
        Standing::Running => diagnosis.times.duration(wording.now),
    }
}

/// A workload, and what its row would say of it.
struct Entry<'a> {
    diagnosis: &'a Diagnosis,
    /// Under its heading.
    position: usize,
    shape: Shape,
}

/// What the workloads of one row have in common, beside their heading.
#[derive(PartialEq, Eq, Hash)]
struct Likeness<'a> {
    group: Option<&'a str>,
    kind: Option<&'a str>,
    is_by_convention: bool,
    /// Of a record: how its workload stood later.
    later: Option<Option<Standing>>,
    exit_code: Option<i64>,
    limit: Option<&'a str>,
    words: &'a [String],
}

impl Entry<'_> {
    fn likeness(&self) -> Likeness<'_> {
        let cause = self.diagnosis.causes.first();
        Likeness {
            group: self.diagnosis.group.as_deref(),
            kind: self.diagnosis.kind.as_deref(),
            is_by_convention: self.diagnosis.basis == Basis::Convention,
            later: self.diagnosis.recorded.map(|it| Some(it.later?.standing)),
            exit_code: cause.and_then(Cause::exit_code),
            limit: cause.and_then(Cause::limit),
            words: &self.shape.bare,
        }
    }
}

/// The workloads of each row: one, or many that are alike.
fn fold<'a>(group: &[&'a Diagnosis]) -> Vec<Vec<&'a Diagnosis>> {
    let entries: Vec<_> = group
        .iter()
        .enumerate()
        .map(|(position, &diagnosis)| Entry {
            diagnosis,
            position,
            shape: Shape::of(
                &explanation(diagnosis, pods_of(diagnosis).min(1)),
                diagnosis,
            ),
        })
        .collect();
    let mut rows = Vec::new();
    for alike in grouped(&entries, |&it| it.likeness()) {
        // If there is room, the one 404 among many 429s gets a row of its own.
        let mut variants = grouped(alike.iter().copied(), |&it| {
            (&it.diagnosis.namespace, &it.shape.with_numbers)
        });
        if variants.len() > MOST_VARIANTS {
            variants = vec![alike];
        }
        for variant in variants {
            match variant.len() {
                FEWEST_FOLDED.. => rows.push(variant),
                _ => rows.extend(variant.into_iter().map(|it| vec![it])),
            }
        }
    }
    rows.sort_by_key(|row| row[0].position);
    let workloads = |row: Vec<&Entry<'a>>| row.iter().map(|it| it.diagnosis).collect();
    rows.into_iter().map(workloads).collect()
}

fn lines_of_rows(rows: &[Vec<&Diagnosis>], wording: &Wording) -> Vec<Line> {
    let mut table = Table::default();
    for row in rows {
        let pods = row.iter().map(|it| pods_of(it)).sum();
        let explanations: Vec<_> = row.iter().map(|it| explanation(it, pods)).collect();
        let explanation = merged(explanations.iter().map(String::as_str));
        table.add([subject(row), ages(row, wording), explanation]);
    }
    let mut lines = Vec::new();
    for (line, row) in table.take_lines().zip(rows) {
        lines.push(line);
        if row.len() > 1 {
            lines.push(format!("    {}", names(row)).into());
        }
    }
    lines
}

/// As in `Job prod/train` or `500 x Job in prod`.
fn subject(row: &[&Diagnosis]) -> String {
    let first = row[0];
    let mut subject = format!("  {first}");
    if row.len() > 1 {
        let kind = wording::name(first.kind.as_deref().unwrap_or("workload"));
        subject = format!("  {} x {kind}", row.len());
        match (namespaces(row), &first.namespace) {
            (1, None) => {}
            (1, Some(namespace)) => subject += &format!(" in {}", wording::name(namespace)),
            (count, _) => subject += &format!(" in {count} namespaces"),
        }
    }
    match first.basis {
        Basis::Convention => subject + " (by convention)",
        _ => subject,
    }
}

fn namespaces(row: &[&Diagnosis]) -> usize {
    let namespaces: HashSet<_> = row.iter().map(|it| &it.namespace).collect();
    namespaces.len()
}

/// As in `at 2026-01-01T12:00:00Z, later succeeded`. An age would be that at the time of each record.
fn recorded_times(row: &[&Diagnosis]) -> Option<String> {
    let times = row.iter().filter_map(|it| Some(it.recorded?.time));
    let (first, last) = times.clone().min().zip(times.max())?;
    let mut text = match first.as_second() == last.as_second() {
        true => format!("at {first:.0}"),
        false => format!("{first:.0} to {last:.0}"),
    };
    if let Some(later) = row[0].recorded?.later {
        text += &format!(", later {}", later.standing);
    }
    Some(text)
}

/// As in `for 14m` or `2m to 14m ago`.
fn ages(row: &[&Diagnosis], wording: &Wording) -> String {
    if let Some(times) = recorded_times(row) {
        return times;
    }
    let ages = row.iter().filter_map(|it| age(it, wording));
    let Some((least, most)) = ages.clone().min().zip(ages.max()) else {
        return "-".to_owned();
    };
    let span = match (short_duration(least), short_duration(most)) {
        (least, most) if least == most => least,
        (least, most) => format!("{least} to {most}"),
    };
    match row[0].verdict.is_finished() {
        true => format!("{span} ago"),
        false => format!("for {span}"),
    }
}

/// As in `sweep-499, migrate, sweep-498 and 497 more`. A name that starts unlike those before it goes first.
fn names(row: &[&Diagnosis]) -> String {
    let has_one_namespace = namespaces(row) == 1;
    let mut stems = HashSet::new();
    let (unlike, rest): (Vec<&Diagnosis>, Vec<_>) = row.iter().partition(|it| {
        let name = it.name.as_deref().unwrap_or_default();
        stems.insert(name.split(|c: char| !c.is_alphabetic()).next())
    });
    let named = unlike.iter().chain(&rest).take(MOST_NAMED).map(|it| {
        let name = wording::name(it.name.as_deref().unwrap_or("-"));
        match it.namespace.as_deref().filter(|_| !has_one_namespace) {
            Some(namespace) => format!("{}/{name}", wording::name(namespace)),
            None => name,
        }
    });
    let named: Vec<_> = named.collect();
    format!("{} and {} more", named.join(", "), row.len() - named.len())
}

fn pods_of(diagnosis: &Diagnosis) -> usize {
    diagnosis.causes.first().map_or(0, Cause::count)
}

/// `pods` is the number of Pods to give for the first cause.
fn explanation(diagnosis: &Diagnosis, pods: usize) -> String {
    let Some((first, others)) = diagnosis.causes.split_first() else {
        if diagnosis.standing == Standing::Succeeded {
            return String::new();
        }
        if diagnosis.standing == Standing::Running
            && let Some(reason) = wording::what_hid_causes(diagnosis)
        {
            return reason;
        }
        let said = [diagnosis.verdict.reason(), diagnosis.verdict.message()];
        let said: Vec<_> = said.into_iter().flatten().collect();
        return wording::one_line(&said.join(": "));
    };
    let mut names: Vec<_> = others.iter().map(Cause::name).collect();
    names.sort_unstable();
    names.dedup();
    let summary = wording::summary_of_pods(first, pods);
    if names.is_empty() {
        summary
    } else {
        format!("{summary}  (also {})", names.join(", "))
    }
}
