//! Finds conditions that never fire, or fire when they shouldn't.
