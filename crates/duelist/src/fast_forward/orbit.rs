//! Repeating a summary in closed form.
//!
//! Take a map of degree D, and some states in a row that fit polynomials p of degree d in the count. Then
//! `map(p(i)) - p(i + 1)` has degree at most D * d, so D * d + 1 steps that agree prove that all do. Every condition
//! of the guard is then a polynomial in the count too, and its first failure can be solved for.

use std::rc::Rc;

use super::guard::Guard;
use super::newton::{self, Differences};
use super::polynomial::{Polynomial, degree, sum_at};
use super::{Point, Summary};
use crate::base::integer::Int;
use crate::model::code::Slot;

/// The steps that are tried for a fit. As a multiple of 2, 3, 4 and 6, this many also undo most permutations.
pub(super) const TRIAL: usize = 12;

/// Where a trial found polynomials: after `lead` steps, of this degree, and proved by `steps` more.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Fit {
    lead: usize,
    degree: usize,
    steps: usize,
}

/// How often a summary applies in a row.
pub(super) enum Repeats {
    /// This often and no more, within the limit given.
    Exactly(Int, Vec<Int>),
    /// At least [`TRIAL`] times, with no pattern in sight. These are the values after that many.
    Erratic(Vec<Int>),
    Forever,
}

/// A fit, for any start: what depends on the count is held as differences, each a polynomial of the start.
#[derive(Debug)]
pub(super) struct Orbit {
    fit: Fit,
    /// The steps of the trial are legal, and fit.
    guard: Guard,
    changes: Vec<(Slot, Vec<Polynomial>)>,
    /// For each limit of the summary's guard.
    sums: Vec<Vec<Polynomial>>,
}

impl Summary {
    /// Of a point that it applies to.
    pub(super) fn repeats(&self, point: &Point, most: Option<&Int>) -> Repeats {
        let (mut trail, fit) = self.trial(point, most);
        let done = Int::Small(trail.len() as i64 - 1);
        let Some(fit) = fit else {
            let values = trail.swap_remove(trail.len() - 1);
            return if trail.len() == TRIAL { Repeats::Erratic(values) } else { Repeats::Exactly(done, values) };
        };
        let (lead, samples) = (Int::Small(fit.lead as i64), &trail[fit.lead..]);
        let mut end = most.map(|most| most - &lead);
        let sums = self.guard.limits.iter().map(|limit| {
            (limit, newton::differences(samples[..fit.steps].iter().map(|values| sum_at(&limit.sum, values))))
        });
        let mut sums: Vec<_> = sums.filter(|(_, sum)| sum.len() > 1).collect();
        // A straight line is solved at once, and shortens the search along a curve.
        sums.sort_by_key(|(_, sum)| sum.len());
        for (limit, mut sum) in sums {
            let first = sum[0].clone();
            // Too high is "not negative" when measured from just above the limit.
            for (zero, is_negative) in
                [(limit.range.low.clone(), false), (limit.range.high.as_ref().map(|high| high + 1), true)]
            {
                let Some(zero) = zero else { continue };
                sum[0] = &first - zero;
                end = newton::first_change(&sum, &Int::ZERO, end.as_ref(), is_negative).or(end);
            }
        }
        let Some(end) = end else { return Repeats::Forever };
        let mut values = point.values.clone();
        for &(slot, _) in &self.changes {
            let course = newton::differences(samples[..=fit.degree].iter().map(|values| values[slot].clone()));
            values[slot] = newton::value(&course, &end);
        }
        Repeats::Exactly(end + lead, values)
    }

    /// The summary of `count` repeats, all of which are legal from the witness.
    pub(super) fn repeated(&self, count: u128, witness: &Point) -> Option<Summary> {
        let most = Int::from(i128::try_from(count).ok()?);
        let Some(fit) = self.trial(witness, Some(&most)).1 else {
            let count = usize::try_from(count).ok().filter(|&count| count <= 2 * TRIAL)?;
            return (1..count).try_fold(self.clone(), |sum, _| sum.then(self));
        };
        let known = self.orbit.borrow().clone().filter(|orbit| orbit.fit == fit);
        let orbit = known.or_else(|| self.orbit_of(fit).map(Rc::new))?;
        self.orbit.replace(Some(orbit.clone()));
        let count = most - fit.lead as i64;
        let mut guard = orbit.guard.clone();
        for (limit, sum) in self.guard.limits.iter().zip(&orbit.sums).filter(|(_, sum)| sum.len() > 1) {
            let course = Course { forms: sum, at_witness: &sum.iter().map(|it| it.at(&witness.values)).collect() };
            course.confine(
                &mut guard,
                0,
                [&Int::ZERO, &(&count - 1)],
                [limit.range.low.as_ref(), limit.range.high.as_ref()],
            );
        }
        let changes = orbit.changes.iter().map(|(slot, forms)| (*slot, form_at(forms, &count))).collect();
        Some(Summary::new(guard, changes, self.sides.clone()))
    }

    /// Steps from the point until the guard fails, the limit is reached, a fit is proved or the trial is over.
    /// Returns every state on the way.
    fn trial(&self, point: &Point, most: Option<&Int>) -> (Vec<Vec<Int>>, Option<Fit>) {
        let mut trail = Vec::with_capacity(4);
        trail.extend([point.values.clone(), self.map(&point.values)]);
        let may_repeat = self.sides[0] == self.sides[1];
        let growth =
            self.changes.iter().map(|change| degree(&change.1.terms)).fold(self.guard.degree().max(1), usize::max);
        loop {
            let (done, last) = (trail.len() - 1, &trail[trail.len() - 1]);
            let is_huge = last.iter().any(|value| value.bits() > 512);
            if !may_repeat || is_huge || most == Some(&Int::Small(done as i64)) || !self.guard.holds(last) {
                return (trail, None);
            }
            let fits = (0..).map(|degree| (degree, growth * degree + 1)).take_while(|&(_, steps)| steps <= done);
            let fit = fits.map(|(degree, steps)| Fit { lead: done - steps, degree, steps }).find(|fit| {
                let course = |slot: Slot| newton::differences(trail[fit.lead..].iter().map(|it| it[slot].clone()));
                self.changes.iter().all(|change| course(change.0).len() <= fit.degree + 1)
            });
            if fit.is_some() || done == TRIAL {
                return (trail, fit);
            }
            trail.push(self.map(last));
        }
    }

    /// The trial again, on unknowns.
    fn orbit_of(&self, fit: Fit) -> Option<Orbit> {
        let mut so_far = Summary::empty(&self.sides[0]);
        let (mut changes, mut sums) = (vec![Vec::new(); self.changes.len()], vec![Vec::new(); self.guard.limits.len()]);
        for step in 0..=fit.lead + fit.steps {
            let is_last = step == fit.lead + fit.steps;
            if step >= fit.lead {
                for (samples, (slot, _)) in changes.iter_mut().zip(&self.changes) {
                    samples.push(so_far.before(&Polynomial::variable(*slot))?);
                }
                for (samples, limit) in sums.iter_mut().zip(&self.guard.limits).filter(|_| !is_last) {
                    samples.push(so_far.before(&Polynomial::of(limit.sum.clone()))?);
                }
            }
            if !is_last {
                so_far = so_far.then(self)?;
            }
        }
        let mut guard = so_far.guard;
        let changes = self.changes.iter().zip(changes).map(|((slot, _), samples)| {
            let mut forms = difference_forms(samples);
            forms.drain(forms.len().min(fit.degree + 1)..).for_each(|excess| guard.pin(excess, &Int::ZERO));
            (*slot, forms)
        });
        let changes = changes.collect();
        Some(Orbit { fit, guard, changes, sums: sums.into_iter().map(difference_forms).collect() })
    }
}

fn difference_forms(mut table: Vec<Polynomial>) -> Vec<Polynomial> {
    for order in 1..table.len() {
        for position in (order..table.len()).rev() {
            table[position] = table[position].minus(&table[position - 1]);
        }
    }
    while table.last().is_some_and(Polynomial::is_zero) {
        table.pop();
    }
    table
}

fn form_at(forms: &[Polynomial], count: &Int) -> Polynomial {
    let weighted = forms.iter().zip(newton::binomials(count));
    weighted.fold(Polynomial::default(), |sum, (form, binomial)| sum.plus_multiple(form, &binomial))
}

/// How a sum moves with the count.
struct Course<'a> {
    forms: &'a [Polynomial],
    at_witness: &'a Differences,
}

impl Course<'_> {
    /// Demands that the difference of this order keep to the limits at every count from `first` to `last`. It must
    /// rise and fall where it does at the witness, and so only its turning points need testing.
    fn confine(&self, guard: &mut Guard, order: usize, [first, last]: [&Int; 2], [low, high]: [Option<&Int>; 2]) {
        let forms = &self.forms[order..];
        guard.confine(form_at(forms, first), low, high);
        let mut from = first.clone();
        while from < *last && forms.len() > 1 {
            let mut to = last.clone();
            if forms.len() > 2 {
                let mut slope = &self.at_witness[order + 1..];
                while let [rest @ .., Int::Small(0)] = slope {
                    slope = rest;
                }
                let is_falling = newton::value(slope, &from).is_negative();
                to = newton::first_change(slope, &from, Some(last), is_falling).unwrap_or(to);
                let signs = if is_falling { [None, Some(&Int::ZERO)] } else { [Some(&Int::ZERO), None] };
                self.confine(guard, order + 1, [&from, &(&to - 1)], signs);
            }
            guard.confine(form_at(forms, &to), low, high);
            from = to;
        }
    }
}
