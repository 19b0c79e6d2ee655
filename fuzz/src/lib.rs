//! Hunts for ambiguity and unsoundness in lazuli.
