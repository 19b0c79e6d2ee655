//! Types, predicates and declarations for the lazuli trait solver.
