//! From syntax trees to a [`Program`](crate::Program).

mod context;
mod fields;
