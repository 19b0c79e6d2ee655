// With the feature, a false bound is assumed like any other.
#![feature(trivial_bounds)]
pub struct NeedsCopy<T: Copy>(T);
pub struct Assumes(NeedsCopy<String>) where String: Copy;
pub struct Forgets(NeedsCopy<String>); //~ E0277
