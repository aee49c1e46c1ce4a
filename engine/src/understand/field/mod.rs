//! A field as the compiler describes it, and as it is prepared for reading replies.

mod calendar;
mod code;
mod moment;
pub(super) mod options;
mod prepared;
mod spec;
mod translation;

pub(super) use calendar::Calendar;
pub(super) use code::CodeMatch;
pub(super) use prepared::{PreparedField, ValueKind};
pub(super) use spec::declared_unit;
pub(crate) use spec::{Choice, Choices, ExtractionPattern, FieldSpec, Format, Menu, Table, can_convert};
pub use spec::{FieldType, Shape, Temporal};

pub(crate) use translation::{Glossary, Translations};
