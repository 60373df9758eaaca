//! Gathers the names from what the parser can read of a text.

use std::ops::Range;

use super::{Symbol, SymbolKind};
use crate::base::source::{FileId, SourceMap, Span};
use crate::language::import::library;
use crate::language::parse::Parser;
use crate::language::report::Report;
use crate::language::syntax::{Block, Declaration, Expr, ExprKind, Name, StatementKind};

/// In characters, of a form or a comment.
const LONGEST: usize = 400;
const END: usize = usize::MAX;

pub(super) fn symbols(text: &str) -> Vec<Symbol> {
    let sources = SourceMap::new("", text);
    let mut gatherer = Gatherer { text, symbols: Vec::new(), imported: Vec::new() };
    for (declaration, span) in Parser::new(Report::new(&sources, FileId::MAIN)).declarations() {
        gatherer.declaration(&declaration, span);
    }
    gatherer.symbols
}

struct Gatherer<'a> {
    text: &'a str,
    symbols: Vec<Symbol>,
    imported: Vec<&'static str>,
}

impl Gatherer<'_> {
    fn declaration(&mut self, declaration: &Declaration, span: Span) {
        use SymbolKind::*;
        let (onward, inside) = (span.end as usize..END, span.start as usize..span.end as usize + 1);
        match declaration {
            Declaration::Param { name, default: value, .. } | Declaration::Var { name, start: value, .. } => {
                let is_parameter = matches!(declaration, Declaration::Param { .. });
                self.add(name, if is_parameter { Parameter } else { Variable }, span, onward);
                self.fields(name, value);
            }
            Declaration::Enum { name, members } => {
                self.add(name, Enum, span, onward.clone());
                members.iter().for_each(|member| self.add(member, Member, name.span, onward.clone()));
            }
            Declaration::Def { name, arguments, value } => {
                self.add(name, Function, span, onward);
                self.fields(name, value);
                arguments.iter().for_each(|it| self.add(it, Constant, it.span, inside.clone()));
            }
            Declaration::Rule { name, arguments, body } => {
                self.add(name, Rule, span, onward);
                arguments.iter().for_each(|it| self.add(it, Constant, it.span, inside.clone()));
                self.block(body, inside.end);
            }
            Declaration::Action(action) => {
                // `chose` may name a later action.
                self.add(&action.name, if action.is_enemy { EnemyAction } else { Action }, span, 0..END);
                for it in &action.indices {
                    self.add(&it.index, Constant, it.index.span.to(it.over.span), inside.clone());
                }
                self.block(&action.body, inside.end);
            }
            Declaration::Strategy(it) => {
                self.add(&it.name, if it.is_enemy { EnemyStrategy } else { Strategy }, span, onward)
            }
            Declaration::Start(body, _) | Declaration::Before(body, _) | Declaration::After(body, _) => {
                self.block(body, inside.end)
            }
            Declaration::Import { path, .. } => self.import(path, onward),
            _ => {}
        }
    }

    fn import(&mut self, path: &str, scope: Range<usize>) {
        let Some(text) = library(path).filter(|text| !self.imported.contains(text)) else { return };
        self.imported.push(text);
        let outermost = symbols(text).into_iter().filter(|it| it.scope.end == END);
        self.symbols.extend(outermost.map(|it| Symbol { scope: scope.clone(), ..it }));
    }

    fn block(&mut self, block: &Block, end: usize) {
        for statement in block {
            let (span, own_end) = (statement.span, statement.span.end as usize);
            match &statement.kind {
                StatementKind::Let { name, .. } => self.add(name, SymbolKind::Constant, span, own_end..end),
                StatementKind::Var { name, .. } => self.add(name, SymbolKind::Variable, span, own_end..end),
                StatementKind::For { iteration, body } => {
                    let head = iteration.index.span.to(iteration.over.span);
                    self.add(&iteration.index, SymbolKind::Constant, head, head.end as usize..own_end);
                    self.block(body, own_end);
                }
                StatementKind::If { arms, otherwise } => {
                    let later = arms.iter().skip(1).map(|arm| arm.0.span).chain(otherwise.first().map(|it| it.span));
                    let ends = later.map(|next| next.start as usize).chain([own_end]);
                    arms.iter().zip(ends).for_each(|((_, body), end)| self.block(body, end));
                    self.block(otherwise, own_end);
                }
                StatementKind::Together(body) => self.block(body, own_end),
                _ => {}
            }
        }
    }

    /// Those of the records that are spelt out in a value.
    fn fields(&mut self, owner: &Name, value: &Expr) {
        match &value.kind {
            ExprKind::Record(fields) => {
                for (name, value) in fields {
                    self.add(name, SymbolKind::Field, owner.span, 0..END);
                    self.fields(owner, value);
                }
            }
            // The entries have one type.
            ExprKind::List(entries) => entries.iter().take(1).for_each(|entry| self.fields(owner, entry)),
            ExprKind::Comprehension(list) => self.fields(owner, &list.value),
            ExprKind::Call(_, arguments) => arguments.iter().for_each(|argument| self.fields(owner, argument)),
            _ => {}
        }
    }

    fn add(&mut self, name: &Name, kind: SymbolKind, form: Span, scope: Range<usize>) {
        let (start, end) = (form.start as usize, form.end as usize);
        let has_own_line = !matches!(kind, SymbolKind::Member | SymbolKind::Field);
        let help = if has_own_line { comment(&self.text[..start], &self.text[end..]) } else { String::new() };
        let form = shortened(&self.text[start..end]);
        self.symbols.push(Symbol { name: name.text.clone(), kind, form, help: shortened(&help), scope });
    }
}

/// The comment beside a declaration, or else those just above it. The first line is about the whole fight.
fn comment(before: &str, after: &str) -> String {
    const BLANKS: [char; 2] = [' ', '\t'];
    if let Some(beside) = after.trim_start_matches(BLANKS).strip_prefix('#') {
        return beside.lines().next().unwrap_or_default().trim().into();
    }
    let above = before.trim_end_matches(BLANKS).strip_suffix('\n').and_then(|it| it.split_once('\n'));
    let lines = above.into_iter().flat_map(|(_, rest)| rest.rsplit('\n'));
    let mut lines: Vec<_> = lines.map_while(|line| Some(line.trim().strip_prefix('#')?.trim())).collect();
    lines.reverse();
    lines.join(" ")
}

fn shortened(text: &str) -> String {
    text.char_indices().nth(LONGEST).map_or_else(|| text.into(), |(cut, _)| format!("{}…", &text[..cut]))
}
