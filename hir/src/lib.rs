//! What lazuli's front end hands to its checks: sources, diagnostics, items and bodies.
