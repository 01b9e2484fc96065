//! Finds the kinds of the trial templates that ConfigMaps hold.

use super::objects::{objects, pieces};
use crate::document::yaml::{self, Node};
use crate::options::Limits;
use crate::tools::lint::katib::{KatibTemplate, kind_of};
use crate::tools::lint::kind_name::OwnedKindName;
use crate::tools::lint::stored_templates::{StoredTemplates, TemplateAddress};

const PLACEHOLDER_START: &str = "${trialParameters.";

/// Whether `text` may have an Experiment whose template is in a ConfigMap, so that
/// [`Linter::add_config_maps`](crate::lint::Linter::add_config_maps) is worth its time.
pub fn mentions_config_map(text: &str) -> bool {
    text.contains("templatePath")
}

impl StoredTemplates {
    /// The templates in `text`, if something there refers to one.
    pub(super) fn used_in(text: &str, limits: &Limits) -> Self {
        let mut templates = Self::default();
        if mentions_config_map(text) {
            templates.add(text, limits);
        }
        templates
    }

    /// Takes in the ConfigMaps of `text`, as far as it is well-formed.
    pub(crate) fn add(&mut self, text: &str, limits: &Limits) {
        if !text.contains("ConfigMap") {
            return;
        }
        for piece in pieces(text) {
            for tree in yaml::documents(&text[piece], limits).flatten() {
                for object in objects(tree.root()) {
                    self.add_object(object, limits);
                }
            }
        }
    }

    fn add_object(&mut self, object: Node<'_>, limits: &Limits) {
        if object.string_of("kind") != Some("ConfigMap") {
            return;
        }
        let (Some(metadata), Some(data)) = (object.get("metadata"), object.get("data")) else {
            return;
        };
        let Some(name) = metadata.string_of("name") else {
            return;
        };
        let namespace = metadata.string_of("namespace");
        // No API server takes a longer one, and each template keeps a copy.
        if name.len() > 253 || namespace.is_some_and(|namespace| namespace.len() > 63) {
            return;
        }
        for (key, template) in data.members() {
            let Some(kind) = template.string().and_then(|text| kind_in(text, limits)) else {
                continue;
            };
            let address = TemplateAddress {
                namespace: namespace.map(str::to_owned),
                config_map: name.to_owned(),
                key: key.text().unwrap_or_default().to_owned(),
            };
            self.insert(address, Some(kind));
        }
    }

    /// The template of `object`, with the kind of its job. These come before `others`.
    pub(super) fn katib_template<'y>(
        &self,
        object: Node<'y>,
        others: &Self,
    ) -> Option<KatibTemplate<'y>> {
        let mut template = KatibTemplate::of(object)?;
        template.stored_kind = self
            .kind_for(&template)
            .or_else(|| others.kind_for(&template));
        Some(template)
    }

    /// The kind of the job, for an Experiment that names one of these templates.
    fn kind_for(&self, template: &KatibTemplate<'_>) -> Option<OwnedKindName> {
        let reference = template.config_map()?;
        let mut address = TemplateAddress {
            namespace: reference.string_of("configMapNamespace").map(str::to_owned),
            config_map: reference.string_of("configMapName")?.to_owned(),
            key: reference.string_of("templatePath")?.to_owned(),
        };
        if !self.kinds.contains_key(&address) {
            address.namespace = None;
        }
        self.kinds.get(&address)?.clone()
    }
}

fn kind_in(template: &str, limits: &Limits) -> Option<OwnedKindName> {
    if !template.contains("apiVersion") {
        return None;
    }
    // Within `[..]` the braces of a placeholder would be YAML's own.
    let mut parts = template.split(PLACEHOLDER_START);
    let mut text = parts.next()?.to_owned();
    for part in parts {
        text += "$";
        text += &part.replacen('}', "", 1);
    }
    let tree = yaml::documents(&text, limits).next()?.ok()?;
    let kind = kind_of(tree.root())?;
    let is_fixed = !kind.borrowed().to_string().contains('$');
    is_fixed.then_some(kind)
}
