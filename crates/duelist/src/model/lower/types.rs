//! The types of values, and how messages name them.

use std::rc::Rc;
use std::sync::Arc;

use super::lowerer::Lowerer;
use crate::base::error::shortened;

/// An enum, by its position among the fight's enums.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct EnumId(pub(super) u32);

pub(super) struct Enum {
    pub(super) name: String,
    /// The first is held as 1.
    pub(super) members: Arc<[String]>,
}

/// A list's length is no part of its type, and neither is whether a number is whole: both depend on the parameters.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Type {
    Number,
    Truth,
    Named(EnumId),
    /// `None` for an empty list, which suits any list.
    List(Option<Rc<Type>>),
    /// In the order of the fields' names.
    Record(Rc<[(Rc<str>, Type)]>),
}

impl Type {
    /// The type that values of both have, if there is one.
    pub(super) fn unify(&self, other: &Type) -> Option<Type> {
        match (self, other) {
            (Type::List(None), list @ Type::List(_)) | (list @ Type::List(_), Type::List(None)) => Some(list.clone()),
            _ if self == other => Some(self.clone()),
            (Type::List(Some(a)), Type::List(Some(b))) => Some(Type::List(Some(Rc::new(a.unify(b)?)))),
            (Type::Record(a), Type::Record(b)) if a.len() == b.len() => {
                let pairs = a.iter().zip(b.iter());
                let fields = pairs.map(|(a, b)| Some((a.0.clone(), a.1.unify(&b.1).filter(|_| a.0 == b.0)?)));
                fields.collect::<Option<_>>().map(Type::Record)
            }
            _ => None,
        }
    }
}

impl Lowerer<'_> {
    pub(super) fn enumeration(&self, id: EnumId) -> &Enum {
        &self.enums[id.0 as usize]
    }

    /// "a number", "a list of conditions".
    pub(super) fn noun(&self, of: &Type) -> String {
        format!("a {}", self.nouns(of, ""))
    }

    fn nouns(&self, of: &Type, plural: &str) -> String {
        match of {
            Type::Number | Type::Truth => format!("{}{plural}", self.spelled(of)),
            Type::Named(_) => format!("value{plural} of `{}`", self.spelled(of)),
            Type::List(entry) => {
                format!("list{plural} of {}", self.nouns(entry.as_deref().unwrap_or(&Type::Number), "s"))
            }
            Type::Record(_) => format!("record{plural} `{}`", self.spelled(of)),
        }
    }

    fn spelled(&self, of: &Type) -> String {
        const MOST_FIELDS: usize = 12;
        match of {
            Type::Number => "number".into(),
            Type::Truth => "condition".into(),
            Type::Named(id) => shortened(&self.enumeration(*id).name),
            Type::List(entry) => format!("[{}]", entry.as_deref().map(|it| self.spelled(it)).unwrap_or_default()),
            Type::Record(fields) => {
                let field =
                    |(name, of): &(Rc<str>, Type)| format!("{}: {}", shortened(name), shortened(&self.spelled(of)));
                let mut shown: Vec<_> = fields.iter().take(MOST_FIELDS).map(field).collect();
                shown.extend((fields.len() > MOST_FIELDS).then(|| "...".into()));
                format!("{{{}}}", shown.join(", "))
            }
        }
    }
}
