//! The lazuli trait solver behind chalk's interface.
