//! `--state`

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use jobcond::{Diagnosis, Standing, State};

#[derive(Debug, Default, clap::Args)]
#[group(skip)]
pub(crate) struct StateArgs {
    /// Only the workloads in these states
    #[arg(long, value_parser = standings(), value_delimiter = ',', ignore_case = true)]
    pub(super) state: Vec<Standing>,
}

impl StateArgs {
    pub(crate) fn shows(&self, diagnosis: &Diagnosis) -> bool {
        let standing = diagnosis.standing;
        let is_running = diagnosis.verdict.state() == State::Running;
        self.state.is_empty()
            || self.state.contains(&standing)
            || (is_running && self.state.contains(&Standing::Running))
    }
}

fn standings() -> impl TypedValueParser<Value = Standing> {
    const STANDINGS: [(Standing, Option<&str>); 5] = [
        (Standing::Failed, None),
        (
            Standing::Stuck,
            Some("Running, and held up by something that needs a person"),
        ),
        (
            Standing::Waiting,
            Some("Running, and held up by design or by a slow step"),
        ),
        (Standing::Running, Some("Running, whether held up or not")),
        (Standing::Succeeded, None),
    ];
    let values = STANDINGS.map(|(standing, help)| match help {
        Some(help) => PossibleValue::new(standing.name()).help(help),
        None => PossibleValue::new(standing.name()),
    });
    PossibleValuesParser::new(values).map(|name| {
        let mut standings = STANDINGS.into_iter().map(|(standing, _)| standing);
        let named = standings.find(|it| it.name().eq_ignore_ascii_case(&name));
        named.expect("clap lets only these names through")
    })
}
