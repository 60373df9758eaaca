//! Which way each variable is better.
//!
//! The proof is a simulation. Two states differ by one stride of one variable and take the same action: the better
//! one must keep up, and their next states may differ only in ways that are better in turn. The directions are the
//! largest set that supports itself so. Any larger difference is a chain of such strides inside the ranges.

use std::rc::Rc;

use super::execute::Transition;
use super::logic::{Claim, Context, Shape, Term};
use super::symbolic::Symbolic;
use super::{Better, VariableFacts};
use crate::base::integer::Int;
use crate::base::interval::Interval;
use crate::model::code::{Slot, TURNS};

/// A longer period would split the states too finely for a direction to help.
const LONGEST_STRIDE: i64 = 100_000;

/// What one direction of one variable rests on.
struct Need {
    slot: Slot,
    is_more: bool,
    /// The difference is a multiple of this.
    divisor: Int,
}

/// One state, and another with a stride more of one variable.
struct Pair {
    slot: Slot,
    stride: i128,
    /// The steps from the lower state, and from the higher.
    steps: [Rc<[Transition]>; 2],
    /// Both states are in range.
    fits: Claim,
    /// For less and for more: what it rests on, or `None` if it fails.
    needs: [Option<Vec<Need>>; 2],
}

/// Fills in everything but the ranges.
pub(super) fn derive(model: &mut Symbolic, ranges: &[Interval], variable_facts: &mut [VariableFacts]) {
    let mut pairs: Vec<_> = (0..ranges.len()).map(|slot| Pair::new(model, ranges, slot, 1)).collect();
    let mut holds = supported(&pairs);
    for slot in (0..ranges.len()).filter(|&slot| holds[slot] == [false; 2]) {
        model.logic.spend(model.steps.len() * ranges.len() / 4);
        if !model.logic.is_spent()
            && let Some(period) = period_of(model, slot)
        {
            pairs[slot] = Pair::new(model, ranges, slot, period);
        }
    }
    holds = supported(&pairs);
    for ((pair, holds), found) in pairs.iter().zip(holds).zip(variable_facts) {
        found.better = match holds {
            [true, true] => Better::Either,
            [true, false] => Better::Less,
            [false, true] => Better::More,
            [false, false] => continue,
        };
        found.stride = pair.stride;
        if found.better != Better::Either {
            let is_more = found.better == Better::More;
            found.never_improves = never_moves(model, pair.slot, is_more);
            found.is_lasting = pair.is_lasting(model, is_more);
            found.is_cost = found.is_lasting && pair.only_adds_up(model);
        }
    }
}

/// Whether the higher of two steps, or else the lower, does at least as well as the other by the proved directions.
pub(super) fn is_no_worse(
    model: &mut Symbolic,
    variable_facts: &[VariableFacts],
    steps: [Transition; 2],
    is_higher: bool,
) -> bool {
    let pair =
        Pair { slot: TURNS, stride: 1, steps: steps.map(|step| [step].into()), fits: Claim::TRUE, needs: [None, None] };
    let is_met = |need: &Need| {
        let VariableFacts { better, stride, .. } = variable_facts[need.slot];
        [Better::Either, if need.is_more { Better::More } else { Better::Less }].contains(&better)
            && need.divisor.div_mod(&stride.into()).1.is_zero()
    };
    pair.needs_of(model, is_higher).is_some_and(|needs| needs.iter().all(is_met))
}

/// Whether no step that continues moves the variable up, or down.
pub(super) fn never_moves(model: &mut Symbolic, slot: Slot, is_upward: bool) -> bool {
    let Symbolic { logic, steps, state, .. } = model;
    steps.iter().all(|step| {
        let change = &step.next[slot] - &state[slot];
        let stays = logic.not_negative(if is_upward { change.negated() } else { change });
        logic.refutes([!stays, step.continues])
    })
}

fn supported(pairs: &[Pair]) -> Vec<[bool; 2]> {
    let mut holds: Vec<_> = pairs.iter().map(|pair| [0, 1].map(|side| pair.needs[side].is_some())).collect();
    loop {
        let is_met = |need: &Need| {
            let stride = Int::from(pairs[need.slot].stride);
            holds[need.slot][usize::from(need.is_more)] && need.divisor.div_mod(&stride).1.is_zero()
        };
        let still = |pair: &Pair| [0, 1].map(|side| pair.needs[side].as_ref().is_some_and(|it| it.iter().all(is_met)));
        let narrowed: Vec<_> = pairs.iter().map(still).collect();
        if narrowed == holds {
            return holds;
        }
        holds = narrowed;
    }
}

/// The least common multiple of the constants that the variable is divided by, if there are any.
fn period_of(model: &Symbolic, slot: Slot) -> Option<i128> {
    let unknown = model.state[slot].parts.first()?.0;
    let claims: Vec<_> = model.steps.iter().flat_map(|step| [step.continues, step.qualifies]).collect();
    let terms = model.steps.iter().flat_map(|step| step.next.iter().chain([&step.end.score]));
    let mut period = Int::ONE;
    for atom in model.logic.atoms_in(terms, &claims) {
        if let Shape::Quotient(dividend, divisor) = &*model.logic.shape(atom)
            && dividend.factor_of(unknown).is_some()
        {
            period = period.lcm(divisor);
        }
    }
    period.to_i64().filter(|period| (2..=LONGEST_STRIDE).contains(period)).map(i128::from)
}

impl Pair {
    fn new(model: &mut Symbolic, ranges: &[Interval], slot: Slot, stride: i128) -> Pair {
        let mut pair = Pair { slot, stride, steps: Default::default(), fits: Claim::TRUE, needs: [None, None] };
        if model.state[slot].as_constant().is_some() {
            pair.needs = [Some(Vec::new()), Some(Vec::new())];
            return pair;
        } else if model.logic.is_spent() {
            return pair;
        }
        let mut higher = model.state.clone();
        higher[slot].constant += stride.into();
        if let Some(high) = &ranges[slot].high {
            pair.fits = model.logic.at_least(&high.clone().into(), &higher[slot]);
        }
        let Some(steps) = model.steps_from(&higher) else { return pair };
        pair.steps = [model.steps.clone(), steps.into()];
        pair.needs = [false, true].map(|is_more| pair.needs_of(model, is_more));
        // A state that may go on must not be dominated by its own past, or a search would never reach the end.
        if slot == TURNS && model.going_on_is_safe {
            pair.needs[0] = None;
        }
        pair
    }

    /// Each step from the better state, with the same step from the worse.
    fn sides(&self, is_more: bool) -> impl Iterator<Item = (&Transition, &Transition)> {
        self.steps[usize::from(is_more)].iter().zip(self.steps[usize::from(!is_more)].iter())
    }

    fn needs_of(&self, model: &mut Symbolic, is_more: bool) -> Option<Vec<Need>> {
        if !self.keeps_up(model, is_more, 0) {
            return None;
        }
        let mut needs: Vec<Need> = Vec::new();
        for (better, worse) in self.sides(is_more) {
            for (slot, (a, b)) in better.next.iter().zip(&worse.next).enumerate().filter(|(_, (a, b))| a != b) {
                model.logic.spend(a.parts.len() + b.parts.len());
                (!model.logic.is_spent()).then_some(())?;
                let difference = a - b;
                let divisor = difference.content().gcd(&difference.constant);
                for (is_more, bounded) in [(false, difference.clone()), (true, difference.negated())] {
                    let is_known = |need: &Need| (need.slot, need.is_more, &need.divisor) == (slot, is_more, &divisor);
                    if !needs.iter().any(is_known) && !self.is_never_negative(model, bounded, better, worse) {
                        needs.push(Need { slot, is_more, divisor: divisor.clone() });
                    }
                }
            }
        }
        Some(needs)
    }

    fn keeps_up(&self, model: &mut Symbolic, is_more: bool, margin: i128) -> bool {
        let actions = model.rules.actions.len();
        self.sides(is_more).enumerate().all(|(action, (better, worse))| {
            if action == actions && model.going_on_is_safe {
                // Where the worse state is stuck, the better one may have moves; none of them can hurt it.
                return model.keeps_up(
                    &Transition { qualifies: Claim::TRUE, ..better.clone() },
                    worse,
                    self.fits,
                    margin,
                );
            }
            model.keeps_up(better, worse, self.fits, margin)
        })
    }

    fn is_never_negative(&self, model: &mut Symbolic, term: Term, a: &Transition, b: &Transition) -> bool {
        let holds = model.logic.not_negative(term);
        model.logic.refutes([!holds, self.fits, a.continues, b.continues])
    }

    fn is_lasting(&self, model: &mut Symbolic, is_more: bool) -> bool {
        let state = model.state.clone();
        model.scoring(&state).denominator.as_constant().is_some()
            && self.sides(true).all(|(higher, lower)| {
                let lead = (&higher.next[self.slot] - &lower.next[self.slot]).shifted(-1);
                self.is_never_negative(model, lead, higher, lower)
            })
            && self.keeps_up(model, is_more, 1)
    }

    fn only_adds_up(&self, model: &mut Symbolic) -> bool {
        let logic = &mut model.logic;
        let mut gain: Option<Interval> = None;
        for (higher, lower) in self.sides(true) {
            let mut expected = lower.next.clone();
            expected[self.slot].constant += self.stride.into();
            let mut mismatches = Vec::new();
            for (a, b) in higher.next.iter().zip(&expected) {
                mismatches.push([!logic.equal(a, b), lower.continues]);
            }
            for (a, b) in [(higher.continues, lower.continues), (higher.qualifies, lower.qualifies)] {
                mismatches.extend([[a, !b], [!a, b]]);
            }
            if !mismatches.into_iter().all(|[a, b]| logic.refutes([a, b, self.fits])) {
                return false;
            }
            let given = logic.all([self.fits, lower.qualifies]);
            if let Some(range) = logic.extent(&Context::default(), &(&higher.end.score - &lower.end.score), given) {
                gain = Some(gain.map_or_else(|| range.clone(), |gain| gain.hull(&range)));
            }
        }
        gain.is_none_or(|gain| gain.as_point().is_some())
    }
}
