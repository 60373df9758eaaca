//! A contestant's program for the dragon without buffs or debuffs. Its first argument plants a bug.

use std::hint::black_box;
use std::io::{self, Read};
use std::process::Command;
use std::{env, fs, thread};

fn main() {
    let arguments: Vec<_> = env::args().collect();
    let bug = arguments[1].as_str();
    misbehave(bug, &arguments);
    let mut input = String::new();
    io::stdin().read_to_string(&mut input).unwrap();
    let numbers: Vec<i64> = input.split_whitespace().map(|word| word.parse().unwrap()).collect();
    let mut was_hopeless = false;
    for (index, case) in numbers[1..].chunks(6).enumerate() {
        match turns(bug, case[0], case[1], case[2], case[3]).filter(|_| !(bug == "stale" && was_hopeless)) {
            Some(turns) if bug == "nan" && turns > 1000 => println!("Case #{}: nan", index + 1),
            Some(turns) => println!("Case #{}: {turns}", index + 1),
            None => {
                println!("Case #{}: IMPOSSIBLE", index + 1);
                was_hopeless = true;
            }
        }
    }
}

fn turns(bug: &str, health: i64, power: i64, foe: i64, hit: i64) -> Option<i64> {
    let attacks = match bug {
        "float" => (foe as f32 / power as f32).ceil() as i64,
        "multiple" if power > 100_000 && foe > power => foe / power + 1,
        "slow" => (0..).take_while(|&attacks| black_box(black_box(attacks) * 1000 / 1000 * power) < foe).count() as i64,
        _ => (foe + power - 1) / power,
    };
    let damage = if bug == "overflow" { i64::from(((attacks - 1) * hit) as i32) } else { (attacks - 1) * hit };
    let survived = (health - 1) / hit;
    match bug {
        "impossible" if health <= 2 * hit && attacks > 1 => None,
        _ if damage < health => Some(attacks),
        "crash" if survived > 0 => Some(attacks + (attacks - 3) / (survived - 1)),
        _ if survived < 2 => None,
        _ => Some(attacks + (attacks - 3) / (survived - 1)),
    }
}

fn misbehave(bug: &str, arguments: &[String]) {
    match bug {
        "deaf" => std::process::exit(0),
        "flood" => loop {
            println!("{}", "Case #1: 1 ".repeat(1000));
        },
        "chatty" => (0..100).for_each(|_| eprintln!("{}", "debug ".repeat(1000))),
        "hang" => loop {
            thread::park();
        },
        // The children keep our pipes open, and one leaves the process group.
        "fork" | "fork and hang" => {
            for leaves in [false, true] {
                let mut command = Command::new(&arguments[0]);
                #[cfg(unix)]
                if leaves {
                    std::os::unix::process::CommandExt::process_group(&mut command, 0);
                }
                let child = command.arg("hang").spawn().map(|child| child.id()).unwrap();
                fs::write(format!("child-{child}"), "").unwrap();
            }
            misbehave(bug.trim_start_matches("fork").trim_start_matches(" and "), arguments);
        }
        _ => {}
    }
}
