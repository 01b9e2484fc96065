//! The fields of the subjects, from `shapes.yaml`.

use crate::kubernetes::causes::rules::rule::Each;
use crate::kubernetes::pack::LINT_SHAPES;
use crate::tools::lint::schema::FieldSchema;

/// The key under which a container has its Pod.
pub(crate) const POD_OF_CONTAINER: &str = "pod";

pub(crate) fn schema_of(each: Each) -> FieldSchema<'static> {
    FieldSchema::of_document(LINT_SHAPES.read()).member(match each {
        Each::Container => "container",
        Each::Pod => "pod",
        Each::Object => "object",
    })
}

#[cfg(test)]
mod tests {
    use std::fmt::Debug;

    use k8s_openapi::api::core::v1;

    use super::*;

    /// Those of the fields of `T` that `shape` doesn't have.
    fn lacked<T: Debug + Default>(shape: &str) -> Vec<String> {
        let known = FieldSchema::of_document(&LINT_SHAPES.read()["shapes"][shape]);
        let known: Vec<_> = known.fields().map(str::to_lowercase).collect();
        let printed = format!("{:#?}", T::default());
        let fields = printed.lines().filter_map(|line| line.split_once(':'));
        let mut names: Vec<_> = fields
            .map(|(name, _)| name.trim().replace('_', ""))
            .collect();
        assert!(!names.is_empty());
        names.retain(|name| !known.contains(name));
        names
    }

    #[test]
    fn the_shapes_have_every_field_of_the_latest_kubernetes() {
        let lacked = [
            lacked::<v1::PodSpec>("podSpec"),
            lacked::<v1::PodStatus>("podStatus"),
            lacked::<v1::PodCondition>("podCondition"),
            lacked::<v1::Container>("container"),
            lacked::<v1::ResourceRequirements>("resources"),
            lacked::<v1::ContainerStatus>("containerStatus"),
            lacked::<v1::ContainerState>("containerState"),
            lacked::<v1::ContainerStateTerminated>("terminated"),
        ];
        assert_eq!(lacked.concat(), [""; 0]);
    }

    /// One that leads nowhere would silently allow any field.
    #[test]
    fn every_reference_leads_to_a_shape() {
        let shapes = LINT_SHAPES.read();
        for rest in shapes.to_string().split("\"#").skip(1) {
            let (pointer, _) = rest.split_once('"').unwrap();
            assert!(shapes.pointer(pointer).is_some(), "{pointer}");
        }
    }
}
