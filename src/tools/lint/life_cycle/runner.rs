//! Runs the tests of a condition on the samples and on variations of them.

use std::collections::{BTreeMap, HashMap};

use serde_json::Value;

use super::footing::{Certainty, Footing};
use super::formula::Formula;
use super::limit::{Limit, MOST_VARIATIONS};
use super::samples::Samples;
use super::variation::{self, Variable};
use crate::compiler::{Purpose, Unit};
use crate::document::json::Document;
use crate::error::{ErrorKind, Result};
use crate::tools::lint::walk::{Facts, LiteralTest};
use crate::vm::Vm;
use crate::vm::program::Program;

/// A variation counts once more for each so many bytes of the sample and the test.
const BYTES_OF_VARIATION: usize = 1024;

/// Each is a level of recursion, and one test may read thousands of fields. So many have far too many variations.
const MOST_CHOICES: usize = 64;

/// For some variables, each by its index, the index of the value that it has.
type Choices = BTreeMap<usize, usize>;

/// A test, with its footing at each stage.
pub(super) type FootedTest<'a> = (&'a Facts<'a>, Vec<Option<Footing<'a>>>);

pub(super) struct Runner<'a> {
    samples: &'a Samples,
    tests: Vec<Test<'a>>,
    variables: Vec<Variable<'a>>,
    results: HashMap<Run, Option<bool>>,
    variations_left: usize,
    /// The first that was reached.
    pub(super) limit: Option<Limit>,
}

struct Test<'a> {
    /// `None` if no stage needs it, or it doesn't compile.
    program: Option<Program>,
    /// Of its text.
    bytes: usize,
    /// For each stage.
    footings: Vec<Option<Footing<'a>>>,
    /// For each stage, the footing's open fields.
    fields: Vec<Vec<OpenField>>,
}

/// The indexes of two variables for one field.
#[derive(Clone, Copy)]
struct OpenField {
    /// With the values that tell all the condition's tests apart.
    shared: usize,
    /// With the few that one test needs.
    own: usize,
}

#[derive(Clone, Copy)]
struct Question {
    stage: usize,
    least: Certainty,
}

/// One test on one document.
#[derive(PartialEq, Eq, Hash)]
struct Run {
    test: usize,
    stage: usize,
    sample: Sample,
}

#[derive(PartialEq, Eq, Hash)]
enum Sample {
    AsItIs,
    Enlarged,
    Varied { choices: Choices, keeps_ones: bool },
}

impl<'a> Runner<'a> {
    pub(super) fn new(tests: Vec<FootedTest<'a>>, samples: &'a Samples) -> Self {
        let mut runner = Self {
            samples,
            tests: Vec::new(),
            variables: Vec::new(),
            results: HashMap::new(),
            variations_left: MOST_VARIATIONS,
            limit: None,
        };
        let all_literal_tests = by_field(tests.iter().flat_map(|&(facts, _)| &facts.tests));
        let mut shared = HashMap::new();
        for (facts, footings) in tests {
            let own_literal_tests = by_field(facts.tests.iter());
            let mut own = HashMap::new();
            let mut fields = vec![Vec::new(); footings.len()];
            for (stage, footing) in footings.iter().enumerate() {
                for (path, leeway) in footing.iter().flat_map(|it| &it.open_fields) {
                    let mut add = |tests: &ByField<'_>| {
                        let tests = tests.get(&path[..]).map_or(&[][..], |it| it);
                        runner.variables.push(Variable::new(path, *leeway, tests));
                        runner.variables.len() - 1
                    };
                    fields[stage].push(OpenField {
                        shared: *shared
                            .entry(path.clone())
                            .or_insert_with(|| add(&all_literal_tests)),
                        own: *own
                            .entry(path.clone())
                            .or_insert_with(|| add(&own_literal_tests)),
                    });
                }
            }
            let is_needed = footings.iter().any(Option::is_some);
            let program = is_needed.then(|| runner.within_limits(compile(facts)));
            runner.tests.push(Test {
                program: program.flatten(),
                bytes: facts.text(facts.expr.span).len(),
                footings,
                fields,
            });
        }
        runner
    }

    /// What a real job at this stage gives, and how certain that is. For a "yes", one such job is enough.
    pub(super) fn answer(&mut self, formula: &Formula, stage: usize) -> Option<(bool, Certainty)> {
        // Tests of one field are not independent: `x > 1 || x < 2` holds whatever `x` is.
        let mut readers = BTreeMap::new();
        for test in formula.tests() {
            for field in &self.tests[test].fields[stage] {
                *readers.entry(field.shared).or_insert(0) += 1;
            }
        }
        readers.retain(|&variable, tests| *tests > 1 && self.variables[variable].is_single());
        let shared: Vec<_> = readers.into_keys().collect();

        let mut ask = |least| {
            let question = Question { stage, least };
            self.of_formula(formula, question, &shared, &Choices::new())
        };
        if ask(Certainty::First)? {
            return Some((true, Certainty::First));
        }
        let higher = [Certainty::Example, Certainty::Sure, Certainty::Exhaustive].into_iter();
        let reached = higher.take_while(|&least| ask(least) == Some(false)).last();
        Some((false, reached.unwrap_or(Certainty::First)))
    }

    fn of_formula(
        &mut self,
        formula: &Formula,
        question: Question,
        shared: &[usize],
        choices: &Choices,
    ) -> Option<bool> {
        let answer = formula.answer(&mut |test| self.of_test(test, question, choices));
        match (answer, shared) {
            (None, [variable, rest @ ..]) => self.agreed(*variable, choices, |runner, choices| {
                runner.of_formula(formula, question, rest, choices)
            }),
            _ => answer,
        }
    }

    fn of_test(&mut self, test: usize, question: Question, choices: &Choices) -> Option<bool> {
        let Question { stage, least } = question;
        let footing = self.tests[test].footings[stage].as_ref()?;
        if footing.certainty < least {
            return None;
        }
        let run = |sample| Run {
            test,
            stage,
            sample,
        };
        if footing.relates_numbers {
            let answer = self.run(run(Sample::AsItIs))?;
            return (self.run(run(Sample::Enlarged))? == answer).then_some(answer);
        }
        let mut own_choices = Choices::new();
        for &OpenField { shared, own } in &self.tests[test].fields[stage] {
            let chosen = choices
                .get_key_value(&shared)
                .or(choices.get_key_value(&own));
            let Some((&variable, &value)) = chosen else {
                return self.agreed(own, choices, |runner, choices| {
                    runner.of_test(test, question, choices)
                });
            };
            own_choices.insert(variable, value);
        }
        let sample = match own_choices.is_empty() {
            true => Sample::AsItIs,
            false => Sample::Varied {
                choices: own_choices,
                keeps_ones: least == Certainty::First,
            },
        };
        self.run(run(sample))
    }

    /// The answer that `ask` gives for every value of a variable.
    fn agreed(
        &mut self,
        variable: usize,
        choices: &Choices,
        mut ask: impl FnMut(&mut Self, &Choices) -> Option<bool>,
    ) -> Option<bool> {
        if choices.len() == MOST_CHOICES {
            self.limit.get_or_insert(Limit::Variations);
            return None;
        }
        let mut choices = choices.clone();
        let mut agreed = None;
        for value in 0..self.variables[variable].values.len() {
            self.spend(1)?;
            choices.insert(variable, value);
            let answer = ask(self, &choices)?;
            if *agreed.get_or_insert(answer) != answer {
                return None;
            }
        }
        agreed
    }

    fn spend(&mut self, variations: usize) -> Option<()> {
        let left = self.variations_left.checked_sub(variations);
        if left.is_none() {
            self.limit.get_or_insert(Limit::Variations);
        }
        self.variations_left = left.unwrap_or(0);
        left.map(drop)
    }

    /// `None` for an error.
    fn run(&mut self, run: Run) -> Option<bool> {
        if let Some(&result) = self.results.get(&run) {
            return result;
        }
        let samples = self.samples;
        let as_it_is = samples.record().life_cycle()[run.stage].json();
        let varied = self.varied(&run).map(|object| object.to_string());
        if let Some(json) = &varied {
            self.spend((json.len() + self.tests[run.test].bytes) / BYTES_OF_VARIATION)?;
        }
        let document = Document::known_valid(varied.as_deref().unwrap_or(as_it_is).as_bytes());
        let program = self.tests[run.test].program.as_ref()?;
        let holds = Vm::with(&program.chunk, &document, |vm| vm.run(0)).map(|it| it.holds());
        let result = self.within_limits(holds);
        self.results.insert(run, result);
        result
    }

    fn varied(&self, run: &Run) -> Option<Value> {
        let mut object;
        match &run.sample {
            Sample::AsItIs => return None,
            Sample::Enlarged => {
                object = self.samples.object(run.stage).clone();
                variation::enlarge(&mut object);
            }
            Sample::Varied {
                choices,
                keeps_ones,
            } => {
                object = self.samples.object(run.stage).clone();
                for (&variable, &value) in choices {
                    self.variables[variable].set(&mut object, value, *keeps_ones);
                }
            }
        }
        Some(object)
    }

    /// Drops an error, and notes it if it is that of a limit.
    fn within_limits<T>(&mut self, result: Result<T>) -> Option<T> {
        if let Err(error) = &result
            && error.kind() == ErrorKind::Limit
        {
            let limit = Limit::Evaluation(error.message().to_owned());
            self.limit.get_or_insert(limit);
        }
        result.ok()
    }
}

type ByField<'a> = HashMap<&'a [&'a str], Vec<&'a LiteralTest<'a>>>;

fn by_field<'a>(tests: impl Iterator<Item = &'a LiteralTest<'a>>) -> ByField<'a> {
    let mut by_field = ByField::new();
    for test in tests {
        if let Some(path) = test.subject.path() {
            by_field.entry(path).or_default().push(test);
        }
    }
    by_field
}

fn compile(test: &Facts<'_>) -> Result<Program> {
    let mut options = test.cx.setting.config.options.clone();
    // A sample is tiny, and this keeps a costly test from spending a full budget at every stage.
    options.limits.work_per_byte = 1;
    let unit = Unit::new(test.cx.source, test.cx.read_as, Purpose::Condition);
    Program::from_ast(test.expr, unit, &options)
}
