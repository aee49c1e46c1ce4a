//! Tests of the engine and of the checks built on it, a module a subject.

#![cfg(test)]

mod format_1;
mod random;
mod search;
