//! Parsing, macro expansion and name resolution for lazuli.
