//! What the proof rests on, in the fight's own terms.

use dashu_ratio::RBig;

use super::explore::Rotation;
use super::optimum::{Finding, Optimum};
use super::remainders::Measure;
use crate::base::interval::FAR;
use crate::engines::leap::probe::COUNTER;
use crate::engines::reasons::{self, Cap, RotationPart};
use crate::model::Rules;

pub(super) fn of(rules: &Rules, rotation: &Rotation, optimum: &Optimum) -> reasons::Rotation {
    let part = |finding: &Finding| match finding {
        Finding::Cycle { actions, rate, measure, classes } => RotationPart::Cycle {
            actions: actions.clone(),
            progress: rate.progress,
            change: rules.goal.objective.cost(RBig::from_parts_signed(rate.cost.into(), rotation.denominator.into())),
            is_remainder_of_cost: *measure == Measure::Cost,
            classes: *classes,
        },
        Finding::FallsShort => RotationPart::FallsShort,
        Finding::Table { entries } => RotationPart::Table { entries: *entries },
    };
    let cap = rotation.cap.map(|(resource, kept)| {
        let is_upper = kept.high < FAR;
        Cap { resource, is_upper, value: if is_upper { kept.high } else { kept.low } }
    });
    reasons::Rotation {
        counter: rotation.symbols[COUNTER].slot,
        counts_down: rotation.counts_down,
        states: rotation.graph.nodes,
        remainders: rotation.symbols.iter().filter(|it| it.modulus > 1).map(|it| (it.slot, it.modulus)).collect(),
        cap,
        costs_turns: rules.goal_is_turns(),
        parts: optimum.findings.iter().map(part).collect(),
    }
}
