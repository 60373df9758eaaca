//! A limit may strike at any moment.

use std::sync::atomic::{AtomicI32, Ordering};

use duelist::{Cancel, Fight, Options, Setup};

#[test]
fn a_stopped_replay_has_played_every_row_of_its_table() {
    static POLLS_LEFT: AtomicI32 = AtomicI32::new(0);
    let fight = Fight::parse("f", "var boss = 1e9; action hit { boss -= 1 }; win boss <= 0; minimize turns").unwrap();
    let setup = Setup::default();
    let plan = fight.read_plan("plan", "hit*1000".as_bytes(), &setup).unwrap();
    let options = Options::default().cancel(Cancel::when(|| POLLS_LEFT.fetch_sub(1, Ordering::Relaxed) <= 0));
    let mut cut_short = 0;
    for polls in 0..400 {
        POLLS_LEFT.store(polls, Ordering::Relaxed);
        let Ok(replay) = fight.replay(&plan, &setup, &options) else { continue };
        assert!(replay.table.left_out <= 1000, "after {polls} polls");
        cut_short += u32::from(replay.table.left_out + replay.table.rows.len() as u128 <= 1000);
    }
    assert!(cut_short > 0);
}
