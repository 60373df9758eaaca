//! Finds the fields of records that nothing assigns. They are constants, and take no place in the state.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::language::syntax::{Block, Declaration, File, Selector, SelectorKind, StatementKind};

/// For each variable's name, the fields that lead to each part that is assigned. Indices are left out.
#[derive(Default)]
pub(super) struct Assigned(FxHashMap<String, FxHashSet<Vec<String>>>);

impl Assigned {
    pub(super) fn in_file(file: &File) -> Assigned {
        let mut assigned = Assigned::default();
        for declaration in &file.declarations {
            match declaration {
                Declaration::Start(body, _)
                | Declaration::Before(body, _)
                | Declaration::After(body, _)
                | Declaration::Rule { body, .. } => assigned.block(body),
                Declaration::Action(action) => assigned.block(&action.body),
                Declaration::Var { name, is_timer: true, .. } => assigned.add(&name.text, &[]),
                _ => {}
            }
        }
        assigned
    }

    pub(super) fn add(&mut self, variable: &str, path: &[Selector]) {
        let fields = path.iter().filter_map(|selector| match &selector.kind {
            SelectorKind::Field(name) => Some(name.text.clone()),
            SelectorKind::Index(_) => None,
        });
        self.0.entry(variable.to_owned()).or_default().insert(fields.collect());
    }

    /// Whether the leaves at the end of these fields need slots. A leaf in no record always has one.
    pub(super) fn needs_slot(&self, variable: &str, fields: &[String]) -> bool {
        let is_assigned =
            |paths: &FxHashSet<Vec<String>>| (0..=fields.len()).any(|length| paths.contains(&fields[..length]));
        fields.is_empty() || self.0.get(variable).is_some_and(is_assigned)
    }

    fn block(&mut self, block: &Block) {
        for statement in block {
            match &statement.kind {
                StatementKind::Assign { target, path, .. } => self.add(&target.text, path),
                StatementKind::If { arms, otherwise } => {
                    arms.iter().map(|(_, body)| body).chain([otherwise]).for_each(|body| self.block(body));
                }
                StatementKind::For { body, .. } | StatementKind::Together(body) => self.block(body),
                StatementKind::Let { .. }
                | StatementKind::Var { .. }
                | StatementKind::Break
                | StatementKind::Do { .. } => {}
            }
        }
    }
}
