//! Any bytes as a plan: read it, print it, read it again and replay it.

#![no_main]

use std::sync::LazyLock;

use duelist::{Error, Fight, Setup};
use duelist_fuzz::{show, tiny_limits};

/// It has a family, a free action, charges, a cooldown, an endless loop and a value that outgrows every integer.
const RULES: &str = "
    var hp = 20
    var foe = [1e18, 9]
    action hit[i in 1..2] when foe[i] > 0 { foe[i] -= 3; hp -= 1 }
    free action heal charges 3 { hp += 5 }
    action grow cooldown 1 { hp *= 2 }
    action wait { }
    win max(foe) <= 0
    lose hp <= 0
    minimize turns
";

static FIGHT: LazyLock<Fight> = LazyLock::new(|| {
    let fight = Fight::parse("fuzz.fight", RULES).unwrap();
    fight.read_plan("plan", &b"wait"[..], &Setup::default()).expect("the rules bind");
    fight
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| exercise(bytes).unwrap_or_else(show));

fn exercise(bytes: &[u8]) -> Result<(), Error> {
    let setup = Setup::default();
    let plan = FIGHT.read_plan("plan", bytes, &setup)?;
    let reread = FIGHT.read_plan("plan", plan.to_string().as_bytes(), &setup).expect("a printed plan reads back");
    assert_eq!(reread, plan);
    FIGHT.replay(&plan, &setup, &tiny_limits())?;
    Ok(())
}
