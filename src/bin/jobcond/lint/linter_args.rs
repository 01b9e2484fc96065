//! The options that `lint` and `lsp` share.

use std::path::PathBuf;

use jobcond::lint::{Linter, Schema};
use jobcond::{Error, Options, RuleSet};

use super::schemas;
use crate::judge::RuleFilesArgs;
use crate::output::Console;

#[derive(Debug, clap::Args)]
pub(crate) struct LinterArgs {
    #[command(flatten)]
    rules: RuleFilesArgs,

    /// A CRD or an OpenAPI v3 document to check fields against, or a folder of them; may be repeated
    #[arg(long, value_name = "PATH")]
    schema: Vec<PathBuf>,

    /// Turn a rule off; may be repeated, or list several with commas
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    allow: Vec<String>,
}

impl LinterArgs {
    /// The rules whose kinds the linter is to know.
    pub(crate) fn rules(&self, options: &Options) -> Result<RuleSet, Error> {
        self.rules.load(options, None)
    }

    /// A linter with the lint rules of `--allow` off, and the schemas, which it has yet to be given.
    pub(crate) fn load(
        &self,
        options: &Options,
        console: &mut Console,
    ) -> Result<(Linter, Vec<Schema>), Error> {
        let mut linter = Linter::new().options(options.clone());
        for name in &self.allow {
            linter = linter.allow(name)?;
        }
        let mut schemas = Vec::new();
        for path in &self.schema {
            schemas.extend(schemas::load(path, options.get_limits(), console)?);
        }
        Ok((linter, schemas))
    }
}
