//! Adapters to the `kube` crate.
