//! The objects in a document.
