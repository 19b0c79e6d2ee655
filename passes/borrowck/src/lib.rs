//! A borrow checker on the lazuli trait solver.
