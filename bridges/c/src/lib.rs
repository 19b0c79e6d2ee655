//! The C interface of the lazuli trait solver.
