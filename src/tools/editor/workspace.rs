//! What the files of a project tell about each other.

use std::collections::BTreeMap;

use super::open_file::OpenFile;
use crate::error::{Error, ErrorKind, Result};
use crate::tools::lint::memory::FindingMemory;
use crate::tools::lint::schema::FoundSchemas;
use crate::tools::lint::setting::Project;
use crate::tools::lint::stored_templates::StoredTemplates;
use crate::tools::lint::{Linter, Schema};

/// A parsed schema takes several times the memory of its text. docs/editor.md states this limit.
const MOST_SCHEMA_BYTES: usize = 64 << 20;

/// A linter, with the CRDs and the trial templates that a project's files hold. Needs the feature `yaml`.
///
/// ```
/// use jobcond::editor::Workspace;
/// use jobcond::lint::Linter;
///
/// let mut workspace = Workspace::new(Linter::new());
/// workspace.update("crd.yaml", &std::fs::read_to_string("tests/data/lint/render-crd.yaml")?)?;
///
/// let text = "version: 1\nrules:\n- group: example.com\n  kind: Render\n  success: status.state == \"Do";
/// let file = workspace.open(text);
/// assert_eq!(file.findings()?[0].rule(), "invalid-expression");
/// assert_eq!(file.complete(text.len()).candidates()[0].text(), "Done");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Workspace {
    linter: Linter,
    /// Only those that tell something.
    files: BTreeMap<String, FileFacts>,
}

#[derive(Clone, Debug)]
struct FileFacts {
    schema: Option<Schema>,
    schema_bytes: usize,
    templates: StoredTemplates,
}

impl Workspace {
    /// With no files yet. A schema of the linter's own comes before a file's, and implies no kind.
    pub fn new(mut linter: Linter) -> Self {
        linter.config.project = Some(Project::default());
        Self {
            linter,
            files: BTreeMap::new(),
        }
    }

    /// Takes in the CRDs and ConfigMaps of a file, in place of those that it had.
    /// Tells whether other files may now have other findings.
    ///
    /// A CRD counts only for its own kind. Of several for one kind, what any allows is allowed.
    ///
    /// # Errors
    /// If the text has a CRD but is malformed, or all the files with CRDs come to more than 64 MiB.
    /// What the file had before is then kept.
    pub fn update(&mut self, name: &str, text: &str) -> Result<bool> {
        let mut templates = StoredTemplates::default();
        templates.add(text, &self.linter.config.options.limits);
        let schema = self
            .schema_in(name, text)
            .map_err(|error| error.with_origin(name))?;

        let tells_something = schema.is_some() || !templates.kinds.is_empty();
        let told_something = self.files.remove(name).is_some();
        if tells_something {
            let facts = FileFacts {
                schema_bytes: if schema.is_some() { text.len() } else { 0 },
                schema,
                templates,
            };
            self.files.insert(name.to_owned(), facts);
        }
        if tells_something || told_something {
            self.gather();
        }
        Ok(tells_something || told_something)
    }

    /// Forgets the files whose names fail the test. Tells whether other files may now have other findings.
    pub fn retain(&mut self, mut is_kept: impl FnMut(&str) -> bool) -> bool {
        let count = self.files.len();
        self.files.retain(|name, _| is_kept(name));
        let has_changed = self.files.len() < count;
        if has_changed {
            self.gather();
        }
        has_changed
    }

    /// Reads a file's text, which may be half-typed, or of no concern to the linter.
    pub fn open<'a>(&'a self, text: &'a str) -> OpenFile<'a> {
        OpenFile::new(&self.linter, text)
    }

    fn schema_in(&self, name: &str, text: &str) -> Result<Option<Schema>> {
        if !text.contains("CustomResourceDefinition") || !text.contains("openAPIV3Schema") {
            return Ok(None);
        }
        let others = self.files.iter().filter(|(other, _)| *other != name);
        let held: usize = others.map(|(_, facts)| facts.schema_bytes).sum();
        if held + text.len() > MOST_SCHEMA_BYTES {
            let message = format!("the CRDs come to more than {} MiB", MOST_SCHEMA_BYTES >> 20);
            return Err(Error::new(ErrorKind::Limit, message));
        }
        Schema::from_yaml(text).map(Some)
    }

    fn gather(&mut self) {
        let config = &mut self.linter.config;
        let schemas = self.files.values().filter_map(|it| it.schema.as_ref());
        config.project = Some(Project {
            schemas: FoundSchemas::new(schemas),
            memory: FindingMemory::default(),
        });
        config.stored_templates = StoredTemplates::default();
        for facts in self.files.values() {
            for (address, kind) in &facts.templates.kinds {
                config
                    .stored_templates
                    .insert(address.clone(), kind.clone());
            }
        }
    }
}
