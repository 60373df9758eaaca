use super::cycle::{self, Pace};
use super::graph::{Edge, Exit, Graph, START};
use super::*;
use crate::Setup;
use crate::base::interval::{FAR, WordInterval};
use crate::model::game::{Game, Plain};
use crate::model::lower::rules_of;
use crate::report::{argument, objection};
use crate::testing::fights::Dice;
use crate::testing::naive::{self, Merge, Worth};

/// The cost and the progress of every simple cycle that goes on from `path`.
fn simple_cycles(graph: &Graph, path: &mut Vec<usize>, (cost, progress): (i64, i64), found: &mut Vec<(i64, i64)>) {
    for edge in &graph.edges[graph.leaving(path[path.len() - 1])] {
        let sums = (cost + edge.cost, progress + edge.progress);
        if edge.to == path[0] {
            found.push(sums);
        } else if edge.to > path[0] && !path.contains(&edge.to) {
            path.push(edge.to);
            simple_cycles(graph, path, sums, found);
            path.pop();
        }
    }
}

#[test]
fn the_best_cycle_is_that_of_brute_force() {
    let mut kinds = [0; 3];
    for seed in 0..3000 {
        let dice = Dice::new(seed);
        let (nodes, cheapest, stretch) =
            (1 + dice.below(7), dice.pick(&[0, 0, -3]), WordInterval { low: -FAR, high: FAR });
        let edge = |action| {
            let (progress, cost) = (dice.roll(-2..=6), dice.roll(cheapest..=5));
            Edge { from: dice.below(nodes), to: dice.below(nodes), action, progress, cost, stretch }
        };
        let exits = (0..nodes).map(|from| Exit { from, action: None, cost: 0, stretch });
        let graph = Graph::new(nodes, (0..dice.below(16)).map(edge).collect(), exits.collect());
        let (graph, mut all) = (graph.trimmed(|_| true, |_| true), Vec::new());
        (START..nodes).for_each(|node| simple_cycles(&graph, &mut vec![node], (0, 0), &mut all));
        let best = all.iter().filter(|it| it.1 > 0).min_by(|a, b| (a.0 * b.1).cmp(&(b.0 * a.1)));
        let is_beaten = |best: &(i64, i64)| all.iter().any(|it| it.0 * best.1 < best.0 * it.1);
        match (cycle::best(&graph, &Budget::ample()), best) {
            (Ok(Pace::Limited(_)), None) => kinds[0] += 1,
            (Err(_), Some(best)) if is_beaten(best) => kinds[1] += 1,
            (Ok(Pace::Steady(found)), Some(best)) if !is_beaten(best) => {
                assert!(found.rate.progress > 0 && found.rate.weight(best.0.into(), best.1.into()).is_zero(), "{seed}");
                assert!(graph.edges.iter().all(|edge| !found.slack(edge).is_negative()), "{seed}");
                for cycle in &found.cycles {
                    assert!(cycle.iter().zip(cycle.iter().cycle().skip(1)).all(|(a, b)| a.to == b.from), "{seed}");
                    assert!(cycle.iter().all(|edge| found.slack(edge).is_zero()), "{seed}");
                }
                kinds[2] += 1;
            }
            _ => panic!("seed {seed}: the best of {all:?} is {best:?}"),
        }
    }
    assert!(kinds.iter().all(|&count| count > 100), "{kinds:?}");
}

fn attempt(rules: &Rules) -> Attempt {
    let (mut game, budget) = (Game::new(rules, Plain), Budget::ample());
    assert_eq!(game.start(), Ok(None));
    solve(rules, &mut Analysis::new(rules, &budget), &game.state(), &budget)
}

fn random_rotation(dice: &Dice) -> String {
    let hit = |most| format!("spent += {}; left -= {}", dice.roll(0..=5), dice.roll(1..=most));
    let mut lines = vec![format!("action jab {{ {} }}", hit(9))];
    let mut features = [0, 1, 2, 3, 4, 5, 6, 7, 8];
    dice.shuffle(&mut features);
    for feature in &features[..dice.pick(&[1, 2, 2])] {
        let (small, free) = (dice.roll(1..=3), dice.pick(&["", "", "free "]));
        lines.push(match feature {
            0 => format!("{free}action smash cooldown {small} {{ {} }}", hit(30)),
            1 => format!("action bomb charges {small} {{ {} }}", hit(200)),
            2 => format!("action cast {{ {}; left += {small} }}", hit(25).replace("left -=", "left -= 3 +")),
            3 => format!("action timed when {} % 3 == 1 {{ {} }}", dice.pick(&["turns", "left"]), hit(30)),
            4 => format!(
                "var fuel = 0\nafter {{ fuel = min(4, fuel + 1) }}\n\
                 action burn when fuel > {small} {{ fuel -= {small}; {} }}",
                hit(30)
            ),
            5 => format!(
                "var pact = false\naction sign {{ spent += {}; pact = true }}\n\
                 action hex when pact {{ {} }}",
                dice.roll(0..=900),
                hit(20)
            ),
            6 => format!(
                "var armed = true\naction swing when armed {{ {} }}\n\
                 action throw when armed {{ armed = false; {} }}",
                hit(20),
                hit(90)
            ),
            7 => format!("action finish when left < {} {{ {} }}", 20 * small, hit(30)),
            _ => format!("action rest {{ spent += {} }}", small - 1),
        });
    }
    let (size, limit) = (dice.pick(&[30, 300, 2000]) + dice.roll(0..=99), dice.roll(5..=150));
    let goal = match dice.below(10) {
        0 | 1 => "win left <= 0\nminimize spent".into(),
        2 => "win left < 1\nminimize spent / 2 + turns / 3".into(),
        3 => "win left == 0\nlose left < 0\nminimize spent + turns".into(),
        4 => format!("minimize left within {limit} turns"),
        5 => format!("maximize -left - 2 * spent within {limit} turns"),
        6 => format!("win left <= 0\n{} within {limit} turns", dice.pick(&["minimize turns", "maximize chance"])),
        _ => "win left <= 0\nminimize turns".into(),
    };
    format!("var left = {size}\nvar spent = 0\n{}\n{goal}\n", lines.join("\n"))
}

/// Sometimes a guard breaks the one floor that reordering needs.
fn random_resource(dice: &Dice) -> String {
    let [more, less, enough] = dice.pick(&[["+=", "-=", ">= "], ["-=", "+=", "<= -"]]);
    let mut lines = vec![format!("var left = {}\nvar spent = 0\nvar mana = {}", dice.roll(20..=90), dice.roll(0..=2))];
    for index in 0..dice.roll(2..=4) {
        let (amount, hit) = (dice.roll(1..=5), format!("spent += {}; left -= {}", dice.roll(1..=3), dice.roll(1..=9)));
        let guard = amount + dice.pick(&[0, 0, 0, 0, 0, 0, 3]);
        lines.push(match index % 2 {
            0 => format!("action build{index} {{ mana {more} {amount}; {hit} }}"),
            _ => format!("action spend{index} when mana {enough}{guard} {{ mana {less} {amount}; {hit}; left -= 5 }}"),
        });
    }
    let goals = ["win left <= 0\nminimize turns", "win left <= 0\nminimize spent", "minimize left within 23 turns"];
    format!("{}\n{}\n", lines.join("\n"), dice.pick(&goals))
}

/// The clauses of each fight that is settled, and on which the naive search finishes and agrees.
fn agreed_arguments(count: u64, fight: fn(&Dice) -> String) -> Vec<String> {
    let check = |seed| {
        let text = fight(&Dice::new(seed));
        let rules = rules_of(&text, &Setup::default()).unwrap_or_else(|error| panic!("{error}"));
        let Claim { outcome, argument, .. } = attempt(&rules).ok()?;
        let clauses: Vec<_> = argument.iter().flat_map(|it| argument::clauses(&rules, it, &outcome)).collect();
        let claim = match outcome {
            Outcome::Solved(play) => Worth::of_value(&rules, &play.value),
            Outcome::Unwinnable(_) => Worth::Nothing,
            _ => return None,
        };
        let verdict = naive::Graph::of(&rules, Merge::Counters, 60_000).1;
        assert!(claim <= verdict.best && verdict.allows(&claim), "seed {seed}: {claim:?} against {verdict:?}\n{text}");
        verdict.is_exact.then(|| clauses.join("; "))
    };
    let arguments: Vec<_> = (0..count).filter_map(check).collect();
    println!("{} of {count} agree", arguments.len());
    arguments
}

fn having(arguments: &[String], words: &str) -> usize {
    arguments.iter().filter(|argument| argument.contains(words)).count()
}

#[test]
fn random_rotations_agree_with_the_naive_search() {
    let arguments = agreed_arguments(200, random_rotation);
    let counts = ["no cycle has a better rate", "away from that cycle", "pairs"].map(|words| having(&arguments, words));
    assert!(arguments.len() >= 150 && counts[0] >= 120 && counts[1] >= 5 && counts[2] >= 5, "{counts:?}");
}

#[test]
fn a_derived_cap_agrees_with_the_naive_search() {
    let capped = having(&agreed_arguments(120, random_resource), "reordered");
    assert!(capped >= 70, "{capped}");
}

#[test]
fn huge_fights_have_the_values_of_their_formulas() {
    let moves = "action jab { left -= 2 }\naction smash cooldown 2 { left -= 11 }";
    let spelt = "action smash cooldown 2 { left = left - 11 }\naction jab { left = max(left - 2, -50) }";
    let chain = "free action shoot cooldown 199999 { left -= 1 }\naction wait { }";
    let mana = "var mana = 0\naction rest { mana += 2 }\naction cast when mana >= 3 { mana -= 3; left -= 10 }";
    for (actions, goal, value) in [
        (moves, "win left <= 0\nminimize turns", 3 * 10i128.pow(16)),
        (spelt, "win not (left > 0)\nminimize turns", 3 * 10i128.pow(16)),
        (moves, "win left <= 0\nmaximize turns", 75 * 10i128.pow(15)),
        (moves, "maximize 15e16 - left within 1e15 turns", 5 * 10i128.pow(15) + 6),
        (mana, "maximize 15e16 - left within 1e15 turns", 4 * 10i128.pow(15)),
        (mana, "win left <= 0\nminimize turns", 375 * 10i128.pow(14)),
        (chain, "win left <= 0\nminimize turns", (15 * 10i128.pow(16) - 1) * 200_000 + 1),
        ("action jab when left >= 7 { left -= 7 }", "minimize left", 15 * 10i128.pow(16) % 7),
    ] {
        let text = format!("var left = 15e16\n{actions}\n{goal}\n");
        let attempt = attempt(&rules_of(&text, &Setup::default()).unwrap());
        assert_eq!(attempt.map(|claim| claim.outcome.value()), Ok(Some(value.into())), "{text}");
    }
}

#[test]
fn what_is_no_steady_rotation_is_declined() {
    for (actions, words) in [
        ("var power = 1\naction buff { power += 1 }\naction hit { left -= power }", "power takes too many values"),
        ("action hit { left -= if left < 1e17 then 9 else 4 }", "changes with the value of left"),
        ("action hit { left -= left // 9 + 1 }", "left does more than move by fixed steps"),
    ] {
        let text = format!("var left = 1e18\n{actions}\nwin left <= 0\nminimize turns\n");
        let rules = &rules_of(&text, &Setup::default()).unwrap();
        assert!(attempt(rules).is_err_and(|it| objection::clause(rules, &it).contains(words)), "{text}");
    }
}
