//! Strategies. A line whose index depends on the state becomes one line for each member of its family.

use super::actions::Member;
use super::lowerer::{Lowerer, Reach};
use super::report::{Checked, Stop};
use super::term::Term;
use super::value::{Scalar, Value};
use crate::base::error::Error;
use crate::language::syntax::{Declaration, File, StrategyLine};
use crate::model::code::{Formula, Mistake, Operator, Statement};
use crate::model::{Owner, Strategy};

impl Lowerer<'_> {
    /// Compiles the strategy that was asked for, and checks the types of that side's others.
    pub(super) fn strategy(
        &mut self,
        file: &File,
        wanted: Option<&str>,
        is_enemy: bool,
        members: &[Member],
    ) -> Option<Strategy> {
        let (mut chosen, mut names) = (None, Vec::new());
        for (position, declaration) in file.declarations.iter().enumerate() {
            let Declaration::Strategy(strategy) = declaration else { continue };
            if strategy.is_enemy != is_enemy {
                continue;
            }
            names.push(strategy.name.text.as_str());
            self.enter(position);
            let mut lines = Vec::new();
            for line in &strategy.lines {
                let first_local = self.next_local;
                if wanted == Some(&strategy.name.text) {
                    lines.extend(self.line(line, members).unwrap_or_default());
                } else {
                    line.when.iter().for_each(|when| _ = self.unreached(|lowerer| lowerer.condition(when)));
                    let example = line
                        .indices
                        .first()
                        .and_then(|_| members.iter().find(|it| it.declaration.name.text == line.action.text));
                    (0..line.indices.len()).for_each(|at| _ = self.unreached(|it| it.line_index(line, at, example)));
                }
                self.next_local = first_local;
            }
            if wanted == Some(&strategy.name.text) {
                let (name, spans) = (strategy.name.text.clone(), strategy.lines.iter().map(|line| line.span).collect());
                chosen =
                    Some(Strategy { name, lines, owner: if is_enemy { Owner::Enemy } else { Owner::Player }, spans });
            }
        }
        if let (Some(wanted), None) = (wanted, &chosen) {
            self.reject(Error::unknown("strategy", wanted, names));
        }
        chosen
    }

    /// One index of a line, which has the type that it has in a member of the family.
    fn line_index(&mut self, line: &StrategyLine, position: usize, member: Option<&Member>) -> Checked<Scalar> {
        let (written, wanted) = (&line.indices[position], member.map(|it| it.indices[position].kind));
        let index = self.under(Reach::Guarded, |lowerer| lowerer.whole_or_named(written))?;
        match wanted.filter(|&wanted| wanted != index.kind) {
            Some(wanted) => Err(self.mismatch(written.span, &self.noun(&wanted.of_type()), &Value::One(index))),
            None => Ok(self.hold_scalar(index, written.span)),
        }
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
            let example = family.first().map(|(_, member)| *member);
            (0..line.indices.len())
                .map(|position| lowerer.line_index(line, position, example))
                .collect::<Checked<Vec<_>>>()
        });
        let indices = match indices {
            Err(Stop::Left) => Vec::new(),
            indices => indices?,
        };
        if finding.is_empty() && indices.iter().all(Scalar::is_constant) {
            let is_meant = |member: &Member| {
                member.indices.iter().map(Scalar::as_constant).eq(indices.iter().map(Scalar::as_constant))
            };
            let Some((action, _)) = family.iter().find(|(_, member)| is_meant(member)) else {
                let message = format!("there is no action `{}`", self.member_name(&line.action.text, &indices));
                return Err(self.refuse(span, message, None));
            };
            return Ok(vec![(*action, holds)]);
        }
        for (position, (index, written)) in indices.iter().zip(&line.indices).enumerate() {
            let (is_number, index) = (index.kind.is_number(), &index.numerator);
            let known =
                || family.iter().filter_map(|(_, member)| member.indices[position].numerator.as_constant().cloned());
            let Some((least, greatest)) = known().min().zip(known().max()).filter(|_| is_number) else { continue };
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
                so_far.choose(index.numerator.clone().apply(Operator::Equal, own.numerator.clone(), span), Term::ZERO)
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
