//! Packs the built-in rule files as compressed JSON, for `src/kubernetes/pack.rs`.

use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

use serde_json::{Map, Value};

const FOLDER: &str = "src/kubernetes/builtin";

/// Neighbours compress far better together, but the first use of a text inflates its whole block.
const BLOCK_BYTES: usize = 48 << 10;

type Entry = Map<String, Value>;

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={FOLDER}");
    let mut paths = Vec::new();
    for file in fs::read_dir(FOLDER)? {
        paths.push(file?.path());
    }
    paths.retain(|path| path.extension().is_some_and(|it| it == "yaml"));
    paths.sort();

    let (mut rules, mut causes) = (Vec::new(), Vec::new());
    for path in paths {
        let file: Entry = serde_saphyr::from_str(&fs::read_to_string(&path)?)
            .map_err(|error| format!("{}: {error}", path.display()))?;
        rules.extend(entries(&file, "rules"));
        causes.extend(entries(&file, "causes"));
    }
    // Kubernetes' own groups come first.
    rules.sort_by_key(|rule| {
        let group = text(rule, "group");
        (group.contains('.'), group.to_owned())
    });

    let out = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(out.join("pack.rs"), pack(rules, causes, &out)?)?;
    Ok(())
}

/// The items of a list, each with the file's names beneath its own.
fn entries(file: &Entry, list: &str) -> Vec<Entry> {
    let names_in = |mapping: &Entry| mapping.get("let").and_then(Value::as_object).cloned();
    let items = file.get(list).and_then(Value::as_array).into_iter();
    let mut entries: Vec<_> = items
        .flatten()
        .flat_map(Value::as_object)
        .cloned()
        .collect();
    for entry in &mut entries {
        let mut names = names_in(file).unwrap_or_default();
        names.extend(names_in(entry).unwrap_or_default());
        if !names.is_empty() {
            entry.insert("let".into(), names.into());
        }
    }
    entries
}

fn text<'e>(entry: &'e Entry, key: &str) -> &'e str {
    entry.get(key).and_then(Value::as_str).unwrap_or_default()
}

/// Writes the blocks to `out`, and gives the source of their index.
fn pack(mut rules: Vec<Entry>, causes: Vec<Entry>, out: &Path) -> Result<String, Box<dyn Error>> {
    let mut blocks = Blocks::default();
    let causes = blocks.add(&causes.into());

    // Stages are most of the bytes, and only the tools read them.
    blocks.start_another();
    let mut stages = Vec::new();
    for rule in &mut rules {
        let own = rule.shift_remove("stages");
        stages.push(own.map_or("None".into(), |own| format!("Some({})", blocks.add(&own))));
    }

    blocks.start_another();
    let mut source = format!("const CAUSES: Packed = {causes};\n");
    source += "pub(crate) static RULES: &[PackedRule] = &[\n";
    for (rule, stages) in rules.iter().zip(stages) {
        writeln!(
            source,
            "PackedRule {{ group: {:?}, kind: {:?}, has_conditions: {}, entry: {}, stages: {stages} }},",
            text(rule, "group"),
            text(rule, "kind"),
            rule.contains_key("success") || rule.contains_key("failure"),
            blocks.add(&rule.clone().into()),
        )?;
    }

    writeln!(source, "];\nstatic BLOCKS: [&[u8]; {}] = [", blocks.0.len())?;
    for (number, block) in blocks.0.iter().enumerate() {
        let compressed = miniz_oxide::deflate::compress_to_vec(block.as_bytes(), 10);
        fs::write(out.join(format!("block-{number}")), compressed)?;
        writeln!(source, "include_bytes!(\"block-{number}\"),")?;
    }
    Ok(source + "];\n")
}

#[derive(Default)]
struct Blocks(Vec<String>);

impl Blocks {
    fn start_another(&mut self) {
        self.0.push(String::new());
    }

    /// Gives the source of the place where the value's JSON now stands.
    fn add(&mut self, value: &Value) -> String {
        if self.0.last().is_none_or(|last| last.len() >= BLOCK_BYTES) {
            self.start_another();
        }
        let block = self.0.len() - 1;
        let start = self.0[block].len();
        self.0[block] += &value.to_string();
        let end = self.0[block].len();
        format!("Packed {{ block: {block}, bytes: {start}..{end} }}")
    }
}
