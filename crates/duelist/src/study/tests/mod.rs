//! Each question against a plain loop of solves.

mod advise;
mod examples;
mod scan;

use std::time::Duration;

use crate::testing::fights::Sample;
use crate::testing::{chance, fights};
use crate::{Answer, Error, Fight, Options, Setup, Status, Worth};

/// Two in three have no chance.
fn any_fight(seed: u64) -> Sample {
    if seed % 3 == 2 { chance::fights::sample(seed / 3) } else { fights::sample(seed - seed / 3) }
}

fn options() -> Options {
    Options::default().threads(1).exact(true).brief(true)
}

/// `None` if the fight is faulty, or too slow to be worth a test.
fn quick(fight: &Fight, setup: &Setup) -> Option<Worth> {
    let hurried = options().time_limit(Some(Duration::from_millis(40)));
    let answer: Result<Answer, Error> = fight.solve_within(setup, &hurried, &hurried.budget(), false);
    answer.ok().filter(|answer| answer.status != Status::Stopped).map(|answer| Worth::from(&answer))
}
