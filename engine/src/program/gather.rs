//! A GATHER, ready to run.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use super::{Field, Handler, Message, RichContent};
use crate::expr::Condition;
use crate::understand::Reader;
use crate::value::Name;

#[derive(Debug)]
pub(crate) struct Gather {
    pub(crate) role: Role,
    /// In declaration order, which is also their order in the reader.
    pub(crate) fields: IndexMap<Name, Field>,
    pub(crate) reader: Reader,
    pub(crate) present: Option<Message>,
    /// The block's prompt.
    pub(crate) prompt: Option<Message>,
    pub(crate) controls: Option<Arc<RichContent>>,
    pub(crate) corrections: bool,
    pub(crate) complete_when: Option<Condition>,
    /// What runs when a field reaches `max_retries`.
    pub(crate) at_limit: Option<Handler>,
    /// Some field has `options_from`.
    pub(crate) has_menu: bool,
    /// What runs when such a field is to be asked, and its list is empty.
    pub(crate) without_options: Option<Handler>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Step,
    /// Of an agent with no FLOW. Routes and `COMPLETE` rules end it; running out of fields does not.
    TopLevel {
        inline: bool,
    },
    /// Fields asked on the side, for a constraint's `COLLECT` or a call's missing argument.
    Aside,
}

impl Gather {
    pub(crate) fn new(role: Role, fields: Vec<Field>) -> Self {
        let fields: IndexMap<_, _> = fields.into_iter().map(|field| (field.name().clone(), field)).collect();
        Self {
            role,
            reader: Reader::new(fields.values().map(|field| field.spec.clone()).collect()),
            has_menu: fields.values().any(|field| field.menu.is_some()),
            fields,
            present: None,
            prompt: None,
            controls: None,
            corrections: false,
            complete_when: None,
            at_limit: None,
            without_options: None,
        }
    }

    /// The same GATHER, with its fields replaced one for one.
    pub(crate) fn with_fields(&self, fields: Vec<Field>) -> Self {
        let Self { fields, reader, .. } = Self::new(self.role, fields);
        Self {
            fields,
            reader,
            present: self.present.clone(),
            prompt: self.prompt.clone(),
            controls: self.controls.clone(),
            complete_when: self.complete_when.clone(),
            at_limit: self.at_limit.clone(),
            without_options: self.without_options.clone(),
            ..*self
        }
    }

    /// These fields, and then all that depend on them through any chain.
    pub(crate) fn with_dependents<'a>(&'a self, names: &'a [Name]) -> IndexSet<&'a Name> {
        let mut dependents = IndexMap::<&Name, Vec<&Name>>::new();
        for (name, field) in &self.fields {
            field.depends_on.iter().for_each(|needed| dependents.entry(needed).or_default().push(name));
        }
        let mut all: IndexSet<&Name> = names.iter().collect();
        let mut next = 0;
        while let Some(&name) = all.get_index(next) {
            all.extend(dependents.get(name).into_iter().flatten().copied());
            next += 1;
        }
        all
    }

    pub(crate) fn field(&self, index: usize) -> Option<&Field> {
        self.fields.get_index(index).map(|(_, field)| field)
    }
}
