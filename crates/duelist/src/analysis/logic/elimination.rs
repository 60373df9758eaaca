//! The range of a sum under linear assumptions, by Fourier-Motzkin elimination with rounding to whole numbers.

use super::context::{Context, Simplifier};
use super::store::{Logic, Shape};
use super::term::{Atom, Term};
use crate::base::integer::Int;
use crate::base::interval::Interval;

/// Stands for the sum that is asked about. It sorts last.
const TARGET: Atom = Atom::MAX;

/// Rows past this are dropped, which only widens the result.
const MOST_ROWS: usize = 120;

/// Terms that are not negative.
#[derive(Default)]
struct Rows {
    rows: Vec<Term>,
    is_contradictory: bool,
}

impl Logic {
    /// A range for the term in this context, or `None` if the context has no solution. Gates count by their ranges.
    pub(super) fn project(&mut self, context: &Context, term: &Term) -> Option<Interval> {
        let sums: Vec<_> = context
            .known
            .iter()
            .map(|(parts, range)| (Term { parts: parts.clone(), ..Term::default() }, range))
            .collect();
        let is_unknown =
            |sum: &Term| matches!(sum.parts[..], [(atom, _)] if matches!(*self.shape(atom), Shape::Unknown(_)));
        let mut rows = Rows::default();
        let mut involved = vec![term];
        for (sum, range) in sums.iter().filter(|(sum, _)| !is_unknown(sum)) {
            rows.confine(sum, range);
            involved.push(sum);
        }
        let atoms = self.atoms_in(involved, &[]);
        let mut simplifier = Simplifier::new(self, context);
        for (position, &atom) in atoms.iter().enumerate() {
            rows.confine(&Term::atom(atom), &simplifier.atom_span(atom));
            rows.define(&mut simplifier, atom, &atoms[..position]);
        }
        rows.confine(&(term - &Term::atom(TARGET)), &Interval::point(Int::ZERO));
        while let Some(atom) = rows.cheapest(&atoms).filter(|_| !rows.is_contradictory) {
            self.spend(rows.eliminate(atom) + atoms.len());
            if self.is_spent() {
                return Some(Interval::ALL);
            }
        }
        let mut range = Interval::ALL;
        for row in &rows.rows {
            match row.parts[..] {
                [(TARGET, Int::Small(1))] => range.low = Some(-&row.constant),
                [(TARGET, Int::Small(-1))] => range.high = Some(row.constant.clone()),
                _ => {}
            }
        }
        (!rows.is_contradictory && !range.is_empty()).then_some(range)
    }
}

impl Rows {
    fn add(&mut self, row: Term) {
        let row = row.tightened();
        if let Some(constant) = row.as_constant() {
            self.is_contradictory |= constant.is_negative();
        } else if let Some(twin) = self.rows.iter_mut().find(|twin| twin.parts == row.parts) {
            twin.constant = row.constant.min(twin.constant.clone());
        } else if self.rows.len() < MOST_ROWS {
            self.rows.push(row);
        }
    }

    fn confine(&mut self, term: &Term, range: &Interval) {
        if let Some(low) = &range.low {
            self.add(term.clone().shifted(-low));
        }
        if let Some(high) = &range.high {
            self.add(term.negated().shifted(high.clone()));
        }
    }

    /// Linear facts that tie a non-linear atom to its operands, and to earlier atoms of its kind.
    fn define(&mut self, simplifier: &mut Simplifier, atom: Atom, earlier: &[Atom]) {
        let own = Term::atom(atom);
        match &*simplifier.logic.shape(atom) {
            Shape::Unknown(_) | Shape::Gate(..) => {}
            Shape::Quotient(dividend, divisor) => {
                let remainders = Interval { low: Some(Int::ZERO), high: Some(divisor - 1) };
                self.confine(&dividend.plus_multiple(&own, &-divisor), &remainders);
            }
            // (a - p)(b - q) has a known sign for each pair of ends p and q.
            Shape::Product(a, b) => {
                let ends =
                    |span: Interval| [(span.low, 1), (span.high, -1)].into_iter().filter_map(|(e, s)| Some((e?, s)));
                for (p, p_sign) in ends(simplifier.atom_span(*a)) {
                    for (q, q_sign) in ends(simplifier.atom_span(*b)) {
                        let row = own.plus_multiple(&Term::atom(*a), &-&q).plus_multiple(&Term::atom(*b), &-&p);
                        self.add(row.shifted(&p * q).scaled(&Int::Small(p_sign * q_sign)));
                    }
                }
            }
            Shape::Ratio(dividend, divisor) => {
                for &other in earlier {
                    let Shape::Ratio(other_dividend, other_divisor) = &*simplifier.logic.shape(other) else { continue };
                    let pair = [(atom, dividend, divisor), (other, other_dividend, other_divisor)];
                    for [(more, top, under), (less, other_top, other_under)] in [pair, [pair[1], pair[0]]] {
                        let orders =
                            [other_top.clone(), top - other_top, under.clone().shifted(-1), other_under - under];
                        if orders.iter().all(|term| simplifier.span(term).is_at_least(0)) {
                            self.add(&Term::atom(more) - &Term::atom(less));
                        }
                    }
                }
            }
        }
    }

    /// The atom whose elimination makes the fewest rows. Unit factors go first, as they lose nothing to rounding.
    fn cheapest(&self, atoms: &[Atom]) -> Option<Atom> {
        let mut counts = vec![[(0, false); 2]; atoms.len()];
        for (atom, factor) in self.rows.iter().flat_map(|row| &row.parts) {
            if let Ok(position) = atoms.binary_search(atom) {
                let (count, is_scaled) = &mut counts[position][usize::from(factor.is_negative())];
                *count += 1;
                *is_scaled |= !factor.abs().is_one();
            }
        }
        let present = atoms.iter().zip(counts).filter(|(_, [up, down])| up.0 + down.0 > 0);
        present.min_by_key(|(_, [up, down])| (up.1 && down.1, up.0 * down.0)).map(|(&atom, _)| atom)
    }

    /// Returns the work done.
    fn eliminate(&mut self, atom: Atom) -> usize {
        let (with, without): (Vec<_>, _) = self.rows.drain(..).partition(|row| row.factor_of(atom).is_some());
        self.rows = without;
        let factors = || with.iter().filter_map(|row| Some((row, row.factor_of(atom)?)));
        for (lower, up) in factors().filter(|(_, factor)| factor.is_positive()) {
            for (upper, down) in factors().filter(|(_, factor)| factor.is_negative()) {
                self.add(lower.scaled(&-down).plus_multiple(upper, up));
            }
        }
        with.len() * with.len() / 2
    }
}
