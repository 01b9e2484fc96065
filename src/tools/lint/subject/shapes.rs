//! The fields of the subjects, as a schema. They are written in `causes/subject.rs`.

use std::sync::LazyLock;

use serde_json::{Map, Value, json};

use crate::kubernetes::causes::rules::rule::Each;
use crate::tools::lint::schema::FieldSchema;
use FieldType::{Any, Boolean, Integer, ListOf, OneOf, Shaped, Text, TextMap};

/// The key under which a container has its Pod.
pub(crate) const POD_OF_CONTAINER: &str = "pod";

#[derive(Clone, Copy)]
enum FieldType {
    Text,
    Integer,
    Boolean,
    TextMap,
    OneOf(&'static [&'static str]),
    Shaped(Shape),
    ListOf(Shape),
    /// Nothing is claimed about it.
    Any,
}

/// All the fields of an object: their types, each with its names.
type Shape = &'static [(FieldType, &'static str)];

const ADDED_TO_ALL: Shape = &[(Boolean, "deleted"), (ListOf(EVENT), "events")];

const ADDED_TO_CONTAINER: Shape = &[
    (Boolean, "init"),
    (Shaped(TERMINATED), "exit"),
    (Shaped(CONTAINER), "spec"),
    (Shaped(POD), POD_OF_CONTAINER),
];

const EVENT: Shape = &[
    (Text, "reason message container time since"),
    (OneOf(&["Warning", "Normal"]), "type"),
    (Integer, "count"),
];

const POD: Shape = &[
    (Text, "apiVersion kind"),
    (Any, "metadata"),
    (Shaped(POD_SPEC), "spec"),
    (Shaped(POD_STATUS), "status"),
];

const POD_SPEC: Shape = &[
    (ListOf(CONTAINER), "containers initContainers"),
    (OneOf(&["Always", "OnFailure", "Never"]), "restartPolicy"),
    (
        Text,
        "nodeName schedulerName serviceAccountName serviceAccount priorityClassName preemptionPolicy \
        runtimeClassName dnsPolicy hostname hostnameOverride subdomain",
    ),
    (
        Integer,
        "activeDeadlineSeconds terminationGracePeriodSeconds priority",
    ),
    (
        Boolean,
        "automountServiceAccountToken enableServiceLinks hostIPC hostNetwork hostPID hostUsers \
        setHostnameAsFQDN shareProcessNamespace",
    ),
    (TextMap, "nodeSelector overhead"),
    (Shaped(RESOURCES), "resources"),
    (
        Any,
        "affinity dnsConfig ephemeralContainers evictionResponders hostAliases imagePullSecrets os \
        readinessGates resourceClaims schedulingGates schedulingGroup securityContext tolerations \
        topologySpreadConstraints volumes workloadRef",
    ),
];

const POD_STATUS: Shape = &[
    (
        Text,
        "phase reason message startTime nominatedNodeName qosClass hostIP podIP resize",
    ),
    (ListOf(POD_CONDITION), "conditions"),
    (
        ListOf(CONTAINER_STATUS),
        "containerStatuses initContainerStatuses ephemeralContainerStatuses",
    ),
    (Integer, "observedGeneration"),
    (TextMap, "allocatedResources"),
    (Shaped(RESOURCES), "resources"),
    (
        Any,
        "extendedResourceClaimStatus hostIPs nodeAllocatableResourceClaimStatuses podIPs \
        resourceClaimStatuses volumeHealth",
    ),
];

const POD_CONDITION: Shape = &[
    (
        Text,
        "type status reason message lastProbeTime lastTransitionTime",
    ),
    (Integer, "observedGeneration"),
];

const CONTAINER: Shape = &[
    (
        Text,
        "name image imagePullPolicy restartPolicy terminationMessagePath terminationMessagePolicy workingDir",
    ),
    (Boolean, "stdin stdinOnce tty"),
    (Shaped(RESOURCES), "resources"),
    (
        Any,
        "args command env envFrom lifecycle livenessProbe ports readinessProbe resizePolicy \
        restartPolicyRules securityContext startupProbe volumeDevices volumeMounts",
    ),
];

const RESOURCES: Shape = &[(TextMap, "limits requests"), (Any, "claims")];

const CONTAINER_STATUS: Shape = &[
    (Text, "name image imageID containerID stopSignal"),
    (Boolean, "ready started"),
    (Integer, "restartCount"),
    (Shaped(CONTAINER_STATE), "state lastState"),
    (TextMap, "allocatedResources"),
    (Shaped(RESOURCES), "resources"),
    (Any, "allocatedResourcesStatus user volumeMounts"),
];

const CONTAINER_STATE: Shape = &[
    (Shaped(&[(Text, "reason message")]), "waiting"),
    (Shaped(&[(Text, "startedAt")]), "running"),
    (Shaped(TERMINATED), "terminated"),
];

const TERMINATED: Shape = &[
    (Integer, "exitCode signal"),
    (Text, "reason message startedAt finishedAt containerID"),
];

pub(crate) fn schema_of(each: Each) -> FieldSchema<'static> {
    static OF_CONTAINER: LazyLock<Value> =
        LazyLock::new(|| object(&[CONTAINER_STATUS, ADDED_TO_CONTAINER, ADDED_TO_ALL]));
    static OF_POD: LazyLock<Value> = LazyLock::new(|| object(&[POD, ADDED_TO_ALL]));
    // It may be of any kind.
    static OF_OBJECT: LazyLock<Value> = LazyLock::new(|| {
        let mut schema = object(&[ADDED_TO_ALL]);
        schema["additionalProperties"] = true.into();
        schema
    });

    FieldSchema::of_document(match each {
        Each::Container => &OF_CONTAINER,
        Each::Pod => &OF_POD,
        Each::Object => &OF_OBJECT,
    })
}

/// An object with the fields of all these shapes.
fn object(shapes: &[Shape]) -> Value {
    let mut properties = Map::new();
    for &(field_type, names) in shapes.iter().copied().flatten() {
        for name in names.split(' ') {
            properties.insert(name.to_owned(), definition(field_type));
        }
    }
    json!({"type": "object", "properties": properties})
}

fn definition(field_type: FieldType) -> Value {
    match field_type {
        Text => json!({"type": "string"}),
        Integer => json!({"type": "integer"}),
        Boolean => json!({"type": "boolean"}),
        TextMap => json!({"type": "object", "additionalProperties": {"type": "string"}}),
        OneOf(values) => json!({"type": "string", "enum": values}),
        Shaped(shape) => object(&[shape]),
        ListOf(shape) => json!({"type": "array", "items": object(&[shape])}),
        Any => json!({}),
    }
}

#[cfg(test)]
mod tests {
    use std::fmt::Debug;

    use k8s_openapi::api::core::v1;

    use super::*;

    /// Those of the fields of `T` that `shape` doesn't have.
    fn lacked<T: Debug + Default>(shape: Shape) -> Vec<String> {
        let known = shape.iter().flat_map(|(_, names)| names.split(' '));
        let known: Vec<_> = known.map(str::to_lowercase).collect();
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
            lacked::<v1::PodSpec>(POD_SPEC),
            lacked::<v1::PodStatus>(POD_STATUS),
            lacked::<v1::PodCondition>(POD_CONDITION),
            lacked::<v1::Container>(CONTAINER),
            lacked::<v1::ResourceRequirements>(RESOURCES),
            lacked::<v1::ContainerStatus>(CONTAINER_STATUS),
            lacked::<v1::ContainerState>(CONTAINER_STATE),
            lacked::<v1::ContainerStateTerminated>(TERMINATED),
        ];
        assert_eq!(lacked.concat(), [""; 0]);
    }
}
