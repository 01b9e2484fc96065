//! What is read of an object whose `status` has a list too many or too few: its rule also runs on it
//! as it was probably meant.

use std::sync::LazyLock;

use crate::compiler::Demand;
use crate::document::json::Key;
use crate::kubernetes::objects::Object;
use crate::kubernetes::objects::fields::{all_entries, members};

/// False of nearly every object.
pub(super) fn may_be_misshapen(object: &Object<'_>) -> bool {
    static KEYS: LazyLock<[[Key; 1]; 2]> =
        LazyLock::new(|| ["conditions", "status"].map(|name| [Key::new(name)]));
    let [conditions] = members(object.status(), &KEYS[0]);
    let are_in_shape =
        conditions.is_empty() || all_entries(conditions, &KEYS[1], |[it]| !it.is_empty());
    object.status().starts_with(b"[") || !are_in_shape
}

pub(super) fn widen(usual: &Demand) -> Demand {
    let condition = ["status", "conditions", "#"];
    let mut demand = usual.clone();
    demand.graft(&["status", "#"], usual, &["status"]);
    demand.graft(&["status", "conditions"], usual, &condition);
    demand.graft(&["status", "conditions", "#", "#"], usual, &condition);
    // Two entries with no key in common are one, which moves those after them.
    demand.graft(&condition, usual, &condition);
    demand.count(&condition);
    demand
}
