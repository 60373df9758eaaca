//! Any bytes as a fight: read, check and solve it, and replay the plan from its printed text.

#![no_main]

use duelist::{Error, Fight, Setup};
use duelist_fuzz::{show, tiny_limits};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| exercise(bytes).unwrap_or_else(show));

fn exercise(bytes: &[u8]) -> Result<(), Error> {
    let (setup, options) = (Setup::default(), tiny_limits());
    let fight = Fight::from_bytes("fuzz.fight", bytes)?;
    fight.check(&setup, &options)?.warnings.iter().for_each(show);
    let answer = fight.solve(&setup, &options)?;
    show(&answer);
    if let Some(plan) = &answer.plan {
        let plan = fight.read_plan("plan", plan.to_string().as_bytes(), &setup).expect("a printed plan reads back");
        fight.replay(&plan, &setup, &options)?;
    }
    Ok(())
}
