//! Packs the built-in rule files and the linter's tables as compressed JSON, for `src/kubernetes/pack.rs`.

use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

use serde_json::{Map, Value};

const FOLDER: &str = "src/kubernetes/builtin";

/// The name of each table's static, and its file.
const TABLES: [(&str, &str); 4] = [
    ("LINT_CONVENTIONS", "src/tools/lint/conventions.yaml"),
    ("LINT_PAGES", "src/tools/lint/rules/pages.yaml"),
    ("LINT_REASONS", "src/tools/lint/subject/reasons.yaml"),
    ("LINT_SHAPES", "src/tools/lint/subject/shapes.yaml"),
];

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
        let file: Entry = serde_json::from_value(read(&path)?)?;
        rules.extend(entries(&file, "rules"));
        causes.extend(entries(&file, "causes"));
    }
    // Kubernetes' own groups come first.
    rules.sort_by_key(|rule| {
        let group = text(rule, "group");
        (group.contains('.'), group.to_owned())
    });
    // Of the causes that hold for an object, the first counts, and a kind's own says the most.
    causes.sort_by_key(|cause| !cause.contains_key("kind"));

    let out = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(out.join("pack.rs"), pack(rules, causes, &out)?)?;
    Ok(())
}

fn read(path: &Path) -> Result<Value, Box<dyn Error>> {
    let value = serde_saphyr::from_str(&fs::read_to_string(path)?);
    Ok(value.map_err(|error| format!("{}: {error}", path.display()))?)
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

/// The members of a mapping that are texts.
fn texts_in(mapping: Option<&Value>) -> Vec<(&str, &str)> {
    let members = mapping.and_then(Value::as_object).into_iter().flatten();
    let texts = members.filter_map(|(key, value)| Some((key.as_str(), value.as_str()?)));
    texts.collect()
}

/// Writes the blocks to `out`, and gives the source of their index.
fn pack(mut rules: Vec<Entry>, causes: Vec<Entry>, out: &Path) -> Result<String, Box<dyn Error>> {
    let mut blocks = Blocks::default();
    let mut source = pack_causes(&causes, &mut blocks)?;

    // Stages are most of the bytes, and only the tools read them.
    blocks.start_another();
    let mut stages = Vec::new();
    for rule in &mut rules {
        let own = rule.shift_remove("stages");
        stages.push(own.map_or("None".into(), |own| format!("Some({})", blocks.add(&own))));
    }

    blocks.start_another();
    source += "pub(crate) static RULES: &[PackedRule] = &[\n";
    for (rule, stages) in rules.iter().zip(stages) {
        writeln!(
            source,
            "PackedRule {{ group: {:?}, kind: {:?}, has_conditions: {}, reports: {:?}, \
             children: &{:?}, evidence_for: {:?}, entry: {}, stages: {stages} }},",
            text(rule, "group"),
            text(rule, "kind"),
            rule.contains_key("success") || rule.contains_key("failure"),
            rule.get("reports")
                .map(|it| it.as_str().map_or_else(|| it.to_string(), String::from)),
            texts_in(rule.get("children")),
            rule.get("evidenceFor").and_then(Value::as_str),
            blocks.add(&rule.clone().into()),
        )?;
    }

    source += "];\n";
    source += &pack_tables(&mut blocks)?;

    writeln!(source, "static BLOCKS: [&[u8]; {}] = [", blocks.0.len())?;
    for (number, block) in blocks.0.iter().enumerate() {
        let compressed = miniz_oxide::deflate::compress_to_vec(block.as_bytes(), 10);
        fs::write(out.join(format!("block-{number}")), compressed)?;
        writeln!(source, "include_bytes!(\"block-{number}\"),")?;
    }
    Ok(source + "];\n")
}

/// Gives the source of their index.
fn pack_causes(causes: &[Entry], blocks: &mut Blocks) -> Result<String, Box<dyn Error>> {
    let mut source = "pub(crate) static CAUSES: &[PackedCause] = &[\n".to_owned();
    for cause in causes {
        let kinds: Vec<_> = match cause.get("kind") {
            Some(Value::Array(names)) => names.iter().flat_map(Value::as_str).collect(),
            name => name.and_then(Value::as_str).into_iter().collect(),
        };
        writeln!(
            source,
            "PackedCause {{ name: {:?}, group: {:?}, kinds: &{kinds:?}, each: {:?}, entry: {} }},",
            text(cause, "cause"),
            cause.get("group").and_then(Value::as_str),
            text(cause, "each"),
            blocks.add(&cause.clone().into()),
        )?;
    }
    Ok(source + "];\n")
}

/// Gives the source of their statics. Each has a block of its own, as most runs read one or none.
fn pack_tables(blocks: &mut Blocks) -> Result<String, Box<dyn Error>> {
    let mut source = String::new();
    for (name, path) in TABLES {
        println!("cargo::rerun-if-changed={path}");
        blocks.start_another();
        writeln!(
            source,
            "pub(crate) static {name}: Table = Table {{ packed: {}, value: OnceLock::new() }};",
            blocks.add(&read(Path::new(path))?),
        )?;
    }
    Ok(source)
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
