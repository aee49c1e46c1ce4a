//! From syntax trees to a [`Program`](crate::Program).

mod catalogues;
mod content;
mod context;
mod fields;
#[cfg(test)]
pub(crate) mod fragment;
mod json;
mod messages;
mod rich;
mod secure;
pub(crate) mod tools;
mod voice;
