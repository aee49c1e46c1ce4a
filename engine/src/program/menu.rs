//! `options_from`: a field whose options are the items of a list in a variable.

use crate::expr::{Expr, Template};
use crate::value::Name;

#[derive(Clone, Debug)]
pub(crate) struct MenuSource {
    pub(crate) list: Expr,
    /// Without it, an item is its own label.
    pub(crate) label: Option<Template>,
    /// The path within an item to what is stored. Empty for the whole item.
    pub(crate) value: Vec<Name>,
}
