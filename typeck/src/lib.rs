//! Item checks, body inference and monomorphization on the lazuli trait solver.
