//! What a field's name says of whether it holds a quantity, such as `512Mi`, in an object of any kind.

/// Resources, and other fields that are one quantity.
const AMOUNTS: &[&str] = &[
    "averageValue",
    "borrowingLimit",
    "cpu",
    "ephemeral-storage",
    "lendingLimit",
    "memory",
    "nominalQuota",
    "sizeLimit",
    "storage",
];

/// Objects whose every member is one.
const MAPS_OF_AMOUNTS: &[&str] = &[
    "allocatable",
    "allocatedResources",
    "capacity",
    "hard",
    "overhead",
    "used",
];

/// How the names of counters and times end, in lower case.
const OTHER_ENDINGS: &[&str] = &[
    "active",
    "attempts",
    "backofflimit",
    "completions",
    "count",
    "failed",
    "generation",
    "parallelism",
    "ready",
    "replicas",
    "succeeded",
    "time",
    "timestamp",
];

/// Whether the field at the end of `keys` is a quantity. They may start anywhere in an object.
pub(crate) fn is_amount(keys: &[&str]) -> bool {
    match keys {
        // Alone, these two are also the names of plain counters.
        [.., "resources", "limits" | "requests", _] | ["limits" | "requests", _] => true,
        [.., map, _] if MAPS_OF_AMOUNTS.contains(map) => true,
        [.., last] => AMOUNTS.contains(last),
        [] => false,
    }
}

/// Whether the field is a counter or a time. Most fields are known to be neither this nor that.
pub(crate) fn is_no_amount(keys: &[&str]) -> bool {
    let name = keys.last().map(|it| it.to_lowercase()).unwrap_or_default();
    !is_amount(keys) && OTHER_ENDINGS.iter().any(|ending| name.ends_with(ending))
}
