//! Strategies. A line whose index depends on the state becomes one line for each member of its family.

use super::actions::{Member, member_name};
use super::lowerer::{Lowerer, Reach};
use super::report::{Checked, Stop};
use super::term::Term;
use crate::base::error::Error;
use crate::base::integer::Int;
use crate::language::syntax::{Declaration, File, StrategyLine};
use crate::model::Strategy;
use crate::model::code::{Formula, Mistake, Operator, Statement};

impl Lowerer<'_> {
    /// Compiles the strategy that was asked for, and checks the types of the others.
    pub(super) fn strategy(&mut self, file: &File, wanted: Option<&str>, members: &[Member]) -> Option<Strategy> {
        let (mut chosen, mut names) = (None, Vec::new());
        for (position, declaration) in file.declarations.iter().enumerate() {
            let Declaration::Strategy(strategy) = declaration else { continue };
            names.push(strategy.name.text.as_str());
            self.enter(position);
            let mut lines = Vec::new();
            for line in &strategy.lines {
                let first_local = self.next_local;
                if wanted == Some(&strategy.name.text) {
                    lines.extend(self.line(line, members).unwrap_or_default());
                } else {
                    line.when.iter().for_each(|when| _ = self.unreached(|lowerer| lowerer.condition(when)));
                    line.indices
                        .iter()
                        .for_each(|index| _ = self.unreached(|lowerer| lowerer.whole(index, "an index")));
                }
                self.next_local = first_local;
            }
            if wanted == Some(&strategy.name.text) {
                chosen = Some(Strategy { name: strategy.name.text.clone(), lines });
            }
        }
        if let (Some(wanted), None) = (wanted, &chosen) {
            self.reject(Error::unknown("strategy", wanted, names));
        }
        chosen
    }

    /// The condition is evaluated before the indices, so that it can keep them in range.
    fn line(&mut self, line: &StrategyLine, members: &[Member]) -> Checked<Vec<(usize, Formula)>> {
        let (span, code_size) = (line.span, self.code_size);
        self.spend(members.len() / 16, span)?;
        let family: Vec<_> =
            members.iter().enumerate().filter(|(_, it)| it.declaration.name.text == line.action.text).collect();
        let mut holds = self.formula(line.when.as_ref().map_or(span, |when| when.span), |lowerer| match &line.when {
            Some(when) => lowerer.under(Reach::Guarded, |lowerer| lowerer.condition(when)),
            None => Ok(Term::ONE),
        });
        if holds.value == Term::ZERO.expr && holds.prelude.is_empty() {
            return Ok(Vec::new());
        }
        let (mut finding, indices) = self.apart(|lowerer| {
            let held = line.indices.iter().map(|index| {
                let value = lowerer.under(Reach::Guarded, |lowerer| lowerer.whole(index, "an index"))?;
                Ok(lowerer.hold(value, index.span))
            });
            held.collect::<Checked<Vec<Term>>>()
        });
        let indices = match indices {
            Err(Stop::Left) => Vec::new(),
            indices => indices?,
        };
        let constants: Option<Vec<Int>> = indices.iter().map(|index| index.as_constant().cloned()).collect();
        if let Some(constants) = constants.filter(|_| finding.is_empty()) {
            let Some((action, _)) = family.iter().find(|(_, member)| member.indices == constants) else {
                let message = format!("there is no action `{}`", member_name(&line.action.text, &constants));
                return Err(self.refuse(span, message, None));
            };
            return Ok(vec![(*action, holds)]);
        }
        for (position, (index, written)) in indices.iter().zip(&line.indices).enumerate() {
            let known = || family.iter().map(|(_, member)| member.indices[position].clone());
            let Some((least, greatest)) = known().min().zip(known().max()) else { continue };
            let words = format!("this index of `{}` is outside {least}..{greatest}", line.action.text);
            let is_below = index.clone().apply(Operator::Less, Term::constant(least), span);
            let is_outside =
                is_below.choose(Term::ONE, Term::constant(greatest).apply(Operator::Less, index.clone(), span));
            let fail = Statement::Fail(Mistake::BadDraw(words), written.span);
            finding.push(Statement::If(self.finish(is_outside), vec![fail], Vec::new()));
        }
        let (size, applies) = (self.code_size - code_size, self.new_local());
        let mut lines = Vec::new();
        let condition = std::mem::replace(&mut holds.value, Term::slot(applies).expr);
        for (action, member) in family {
            self.code_size += size;
            self.spend(1, span)?;
            let is_meant = indices.iter().zip(&member.indices).fold(Term::ONE, |so_far, (index, own)| {
                so_far.choose(index.clone().apply(Operator::Equal, Term::constant(own.clone()), span), Term::ZERO)
            });
            let mut then = finding.clone();
            then.push(Statement::Set(applies, self.finish(is_meant), span));
            let mut holds = holds.clone();
            holds.prelude.push(Statement::If(
                condition.clone(),
                then,
                vec![Statement::Set(applies, Term::ZERO.expr, span)],
            ));
            lines.push((action, holds));
        }
        Ok(lines)
    }
}
