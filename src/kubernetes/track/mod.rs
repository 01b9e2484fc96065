//! Tracks objects to their final verdicts.
