//! The values that an input can have.

use std::sync::Arc;

use gatherflow_engine::inspect::{ParameterType, Temporal};
use serde_json::Value as Json;

use crate::formula::Name;

#[derive(Clone)]
pub(crate) enum Domain {
    /// No type is declared, so it is what the flow takes it for.
    Unknown,
    Scalar(Scalar),
    /// With no members, it has whatever the flow reads from it.
    Object(Vec<DomainMember>),
    List {
        item: Box<Domain>,
        is_distinct: bool,
    },
}

#[derive(Clone)]
pub(crate) struct DomainMember {
    pub(crate) name: Name,
    pub(crate) domain: Domain,
    pub(crate) promise: Promise,
}

/// Whether a value may be missing.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Promise {
    Certain,
    /// Its type says that it is there.
    Required,
    Optional,
    /// It is optional, and more often left out than not.
    Rare,
    /// No type speaks of it. The flow's author expects what the flow reads.
    Unknown,
}

/// Gives what is stored when a user means this value, if any reply can mean it.
pub(crate) type ReadAsStored = Arc<dyn Fn(&Json) -> Option<Json> + Send + Sync>;

#[derive(Clone)]
pub(crate) struct Scalar {
    pub(crate) values: DomainValues,
    /// Ordinary values, which are tried first.
    pub(crate) plain: Vec<Json>,
    /// None if a tool or the caller gives the value, and so can give any.
    pub(crate) reader: Option<ReadAsStored>,
}

#[derive(Clone, PartialEq)]
pub(crate) enum DomainValues {
    /// Just the plain ones.
    Listed,
    Numbers {
        is_whole: bool,
    },
    Days(Temporal),
    Times,
    DateTimes(Temporal),
    /// The time at which a conversation takes place.
    Clock,
    /// Those that match each of these regexes.
    Texts(Vec<String>),
}

impl Scalar {
    pub(crate) fn of(values: DomainValues) -> Self {
        Self { values, plain: Vec::new(), reader: None }
    }

    pub(crate) fn listed(plain: Vec<Json>) -> Self {
        Self { plain, ..Self::of(DomainValues::Listed) }
    }
}

impl Domain {
    pub(crate) fn of(values: DomainValues) -> Self {
        Self::Scalar(Scalar::of(values))
    }

    pub(crate) fn text() -> Self {
        Self::of(DomainValues::Texts(Vec::new()))
    }

    pub(crate) fn declared(kind: &ParameterType) -> Self {
        match kind {
            ParameterType::Any => Self::Unknown,
            ParameterType::Text => Self::text(),
            ParameterType::Number => Self::of(DomainValues::Numbers { is_whole: false }),
            ParameterType::Integer => Self::of(DomainValues::Numbers { is_whole: true }),
            ParameterType::Boolean => Self::Scalar(Scalar::listed(vec![true.into(), false.into()])),
            ParameterType::Date => Self::of(DomainValues::Days(Temporal::Any)),
            ParameterType::List(item) => Self::List { item: Self::declared(item).into(), is_distinct: false },
            ParameterType::Object(members) => {
                let members = members.iter().map(|member| DomainMember {
                    name: member.name.clone(),
                    domain: Self::declared(&member.kind),
                    promise: if member.required { Promise::Required } else { Promise::Optional },
                });
                Self::Object(members.collect())
            }
        }
    }

    pub(super) fn at(&self, path: &[Name]) -> Self {
        let Some((key, rest)) = path.split_first() else { return self.clone() };
        match self {
            Self::Object(members) if let Some(member) = members.iter().find(|it| it.name == *key) => {
                member.domain.at(rest)
            }
            _ if &**key == "length" => Self::of(DomainValues::Numbers { is_whole: true }),
            Self::List { item, .. } => item.at(rest),
            _ => Self::Unknown,
        }
    }
}
