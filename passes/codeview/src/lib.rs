//! Puts compile-time strings into CodeView debug info.
