//! Reading and writing the parts of a value.

use std::sync::Arc;

use super::text::decomposed;
use super::{MAX_DEPTH, Name, Object, REDACTED, Sensitive, Value, composed};

impl Value {
    /// One step along a path: a key, a position in a list, or `length`. Null if there is no such part.
    pub(crate) fn get(&self, key: &str) -> Value {
        match self {
            Self::Object(object) => entry(object, key).cloned().unwrap_or_default(),
            Self::List(items) if key == "length" => Self::count(items.len()),
            Self::Text(text) if key == "length" => Self::count(text.chars().count()),
            Self::List(items) => position(key, items).and_then(|at| items.get(at)).cloned().unwrap_or_default(),
            Self::Sensitive(secret) => self.masked_part(secret.value.get(key)),
            _ => Self::Null,
        }
    }

    pub(crate) fn has_key(&self, key: &str) -> bool {
        self.revealed().as_object().is_some_and(|object| entry(object, key).is_some())
    }

    /// `part`, which was taken from within this value, and is sensitive if the whole of this is.
    pub(crate) fn masked_part(&self, part: Value) -> Value {
        if self.is_hidden() && !part.is_null() {
            Self::Sensitive(Arc::new(Sensitive { value: part, shown: REDACTED.into() }))
        } else {
            part
        }
    }

    /// Whatever is on the way and cannot hold the next key becomes an object.
    ///
    /// The result may be past the limits: see [`Value::check_limits`].
    pub(crate) fn set_path(&mut self, path: &[Name], value: Value) {
        // One level past the limit is enough for the check to refuse it, and keeps the recursion shallow.
        let path = path.get(..=MAX_DEPTH).unwrap_or(path);
        let Some((key, rest)) = path.split_first() else {
            *self = value;
            return;
        };
        if self.is_hidden() {
            self.edit_hidden(|inner| inner.set_path(path, value));
        } else if let Some(part) = self.part_mut(key) {
            part.set_path(rest, value);
        } else {
            let mut part = Self::Null;
            part.set_path(rest, value);
            match self {
                Self::Object(object) => Arc::make_mut(object).extend([(key.clone(), part)]),
                _ => *self = Object::from([(key.clone(), part)]).into(),
            }
        }
    }

    /// An item of a list becomes null, so that the others keep their positions.
    pub(crate) fn remove_path(&mut self, path: &[Name]) {
        match (path, &mut *self) {
            ([], _) => *self = Self::Null,
            (_, Self::Sensitive(_)) => self.edit_hidden(|inner| inner.remove_path(path)),
            ([key], Self::Object(object)) => {
                Arc::make_mut(object).shift_remove(key);
            }
            ([key, rest @ ..], _) => {
                if let Some(part) = self.part_mut(key) {
                    part.remove_path(rest);
                }
            }
        }
    }

    fn part_mut(&mut self, key: &str) -> Option<&mut Value> {
        match self {
            Self::Object(object) => Arc::make_mut(object).get_mut(key),
            Self::List(items) => position(key, items).and_then(|at| Arc::make_mut(items).get_mut(at)),
            _ => None,
        }
    }

    fn edit_hidden(&mut self, edit: impl FnOnce(&mut Value)) {
        let mut inner = self.revealed().clone();
        edit(&mut inner);
        if inner != *self.revealed() {
            *self = inner.redacted();
        }
    }
}

/// The value under `key`, however its accents are written.
pub(super) fn entry<'o>(object: &'o Object, key: &str) -> Option<&'o Value> {
    object.get(key).or_else(|| {
        let wanted = (!key.is_ascii()).then(|| composed(key))?;
        object.get(&*wanted).or_else(|| object.get(&*decomposed(key)))
    })
}

fn position(key: &str, items: &[Value]) -> Option<usize> {
    key.parse().ok().filter(|&at| at < items.len())
}
