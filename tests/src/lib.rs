//! The regression corpus of lazuli.
