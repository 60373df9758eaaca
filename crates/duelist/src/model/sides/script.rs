//! The move of an enemy that follows a strategy or picks at random, as statements.

use super::{Enemy, Sides, guarded, is, set};
use crate::base::source::Span;
use crate::model::Owner;
use crate::model::code::{Draw, Expr, Statement};

impl Sides<'_> {
    /// Selects one of the enemy's moves and runs `code` for it, or else runs `passing`.
    pub(super) fn script(
        &mut self,
        has_free: bool,
        code: impl Fn(&Self, usize) -> Vec<Statement>,
        passing: Vec<Statement>,
    ) -> Vec<Statement> {
        let Enemy::Script(lines) = &self.enemy else { return self.at_random(has_free, code, passing) };
        let mut lines: Vec<_> = lines.iter().filter(|line| has_free || !self.is_free(line.0)).collect();
        let last = lines.pop_if(|_| passing.is_empty());
        let line = |(position, condition): &(usize, _), is_last: bool| {
            let body = code(self, *position).into_iter().chain((!is_last).then_some(Statement::Break));
            guarded(self.guards(*position).chain([condition]), body.collect())
        };
        let all = lines.iter().flat_map(|it| line(it, false)).chain(last.into_iter().flat_map(|it| line(it, true)));
        let all = all.chain(passing).collect();
        if lines.is_empty() { all } else { vec![Statement::Block(all)] }
    }

    fn at_random(
        &mut self,
        has_free: bool,
        code: impl Fn(&Self, usize) -> Vec<Statement>,
        passing: Vec<Statement>,
    ) -> Vec<Statement> {
        let moves: Vec<_> = self.of(Owner::Enemy).filter(|&it| has_free || !self.is_free(it)).collect();
        if moves.is_empty() {
            return passing;
        }
        let (mut statements, mut weights) = (Vec::new(), Vec::new());
        let (must_pass, drawn) = (self.new_local(), self.new_local());
        statements.push(set(must_pass, 1));
        for &position in &moves {
            let weight = self.new_local();
            let usable = [set(weight, 1)].into_iter().chain((!self.is_free(position)).then(|| set(must_pass, 0)));
            statements.push(set(weight, 0));
            statements.extend(guarded(self.guards(position), usable.collect()));
            weights.push(Expr::Slot(weight));
        }
        weights.push(Expr::Slot(must_pass));
        statements.push(Statement::Draw(drawn, Box::new(Draw::Weighted(weights)), Span::default()));
        let bodies = moves.iter().map(|&it| code(self, it)).chain([passing]);
        statements.extend((1..).zip(bodies).map(|(number, body)| Statement::If(is(drawn, number), body, Vec::new())));
        statements
    }
}
