//! Regular expressions, with bounds on their memory and a price on their work.

use regex_automata::meta;
use regex_syntax::hir::{Hir, HirKind};

use crate::error::{Error, ErrorKind, Result};

#[derive(Debug)]
pub(crate) struct Regex {
    source: Box<str>,
    compiled: meta::Regex,
    cost_per_byte: usize,
}

impl Regex {
    /// What all the regexes of one program or rule may take together.
    pub(crate) const MEMORY: usize = 16 << 20;
    const CACHE: usize = 128 << 10;

    /// Compiles `source`, and takes its size from `memory`.
    pub(crate) fn new(source: &str, memory: &mut usize) -> Result<Self> {
        let too_large = || {
            let message = format!(
                "the regexes need more than {} MiB when compiled",
                Self::MEMORY >> 20
            );
            Error::new(ErrorKind::Limit, message)
                .with_help("use fewer or smaller repetitions such as `{1000}`")
        };
        // Parsing expands each Unicode class to some kilobytes, before any size limit applies.
        *memory = memory
            .checked_sub(Self::CACHE + source.matches('\\').count() * (8 << 10))
            .ok_or_else(too_large)?;
        // The regex compiler recurses, and this depth fits beside the expression's own.
        let hir = regex_syntax::ParserBuilder::new()
            .nest_limit(32)
            .build()
            .parse(source)
            .map_err(|error| {
                let cause = match &error {
                    regex_syntax::Error::Parse(error) => error.kind().to_string(),
                    regex_syntax::Error::Translate(error) => error.kind().to_string(),
                    other => other.to_string(),
                };
                Error::new(ErrorKind::Compile, format!("invalid regex: {cause}"))
            })?;
        let config = meta::Config::new()
            .nfa_size_limit(Some(*memory / 2))
            .hybrid_cache_capacity(Self::CACHE)
            .which_captures(regex_automata::nfa::thompson::WhichCaptures::Implicit);
        let compiled = meta::Builder::new()
            .configure(config)
            .build_from_hir(&hir)
            .map_err(|_| too_large())?;
        *memory = memory
            .checked_sub(compiled.memory_usage())
            .ok_or_else(too_large)?;
        Ok(Self {
            source: source.into(),
            compiled,
            cost_per_byte: positions(&hir),
        })
    }

    pub(crate) fn source(&self) -> &str {
        &self.source
    }

    /// Matching is linear in the text, but at worst each byte visits every position of the regex.
    pub(crate) fn cost(&self, len: usize) -> usize {
        len.saturating_add(1).saturating_mul(self.cost_per_byte)
    }

    pub(crate) fn matches(&self, text: &[u8]) -> bool {
        self.compiled.is_match(text)
    }
}

fn positions(hir: &Hir) -> usize {
    match hir.kind() {
        HirKind::Literal(literal) => literal.0.len(),
        HirKind::Repetition(repeat) => {
            positions(&repeat.sub).saturating_mul(repeat.max.unwrap_or(repeat.min).max(1) as usize)
        }
        kind => kind
            .subs()
            .iter()
            .map(positions)
            .fold(1, usize::saturating_add),
    }
}
