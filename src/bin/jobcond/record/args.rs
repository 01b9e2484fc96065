//! The options of `--record`.

use std::path::PathBuf;

use jobcond::{Document, Program};

const SMALLEST_FOLDER: u64 = 64 << 10;

#[derive(Clone, Debug, Default, clap::Args)]
#[group(skip)]
pub(crate) struct RecordArgs {
    /// Keep the evidence of what fails or is stuck in this folder, for `jobcond why FOLDER`
    #[arg(long, value_name = "FOLDER")]
    pub(super) record: Option<PathBuf>,

    /// The most that the records may take together, as in `1Gi`; the oldest go first [default: 256Mi]
    #[arg(long, value_name = "SIZE", requires = "record", value_parser = size)]
    record_size: Option<u64>,
}

impl RecordArgs {
    pub(crate) fn is_given(&self) -> bool {
        self.record.is_some()
    }

    pub(super) fn most_bytes(&self) -> u64 {
        self.record_size.unwrap_or(256 << 20)
    }
}

fn size(text: &str) -> Result<u64, &'static str> {
    let json = serde_json::Value::from(text).to_string();
    let bytes = || {
        let program = Program::compile("quantity(@this)").ok()?;
        let document = Document::parse(json.as_bytes()).ok()?;
        program.eval(&document).ok()?.as_f64()
    };
    match bytes() {
        Some(bytes) if bytes >= SMALLEST_FOLDER as f64 => Ok(bytes as u64),
        Some(_) => Err("it must be at least 64Ki"),
        None => Err("expected a size as Kubernetes writes it, such as 500Mi or 2G"),
    }
}
