//! Pushes the chance of being in each state forwards, turn by turn, over the live part of each node.

use std::collections::BTreeMap;

use super::graph::{Graph, START};
use super::kernel::{EndKind, Step};
use super::lanes::Lanes;
use super::layout::place_of;
use super::runs::Runs;
use super::values::Instructions;
use crate::base::budget::Budget;
use crate::engines::chance::Course;

/// Less than this at the edge of a node's live part is given up, and counted in the rest.
const NEGLIGIBLE: f64 = 1e-19;
/// The pass ends when less than this is still playing.
const OVER: f64 = 1e-13;
/// With what is given up, what is not explored, and the rounding.
const MOST_REST: f64 = 1e-10;
/// What handling a term costs, in simple steps, and how many of its lanes make one.
const TERM_WORK: u64 = 8;
const LANES_IN_A_STEP: u64 = 4;

/// The chances of being at some nodes, all in the same turn.
#[derive(Default)]
struct Front {
    /// For each node, its place in `parts` counted from 1, or 0.
    places: Vec<u32>,
    /// The lanes that may have a chance, and the chances on all the node's lanes.
    parts: Vec<(Lanes, Vec<f64>)>,
    unused: Vec<u32>,
    /// The nodes by their address, so that all that flows into one comes before it flows on.
    queue: BTreeMap<usize, Vec<u32>>,
    bytes: usize,
}

impl Front {
    #[inline(always)]
    fn chances(&mut self, graph: &Graph, node: u32, lanes: Lanes) -> &mut [f64] {
        if self.places[node as usize] == 0 {
            self.open(graph, node);
        }
        let (live, chances) = &mut self.parts[self.places[node as usize] as usize - 1];
        *live = live.hull(lanes);
        &mut chances[lanes.from(graph.lanes(node).start)]
    }

    fn open(&mut self, graph: &Graph, node: u32) {
        let place = self.unused.pop().unwrap_or_else(|| {
            self.parts.push(Default::default());
            self.parts.len() as u32
        });
        let chances = &mut self.parts[place as usize - 1].1;
        let more = graph.lanes(node).len().saturating_sub(chances.len());
        chances.resize(chances.len() + more, 0.0);
        (self.places[node as usize], self.bytes) = (place, self.bytes + 8 * more + if more > 0 { 64 } else { 0 });
        self.queue.entry(graph.addresses[place_of(graph.rows.get(node))]).or_default().push(node);
    }

    /// Moves a node's chances to `chances`, and gives their lanes.
    fn take(&mut self, graph: &Graph, node: u32, chances: &mut Vec<f64>) -> Lanes {
        let place = std::mem::take(&mut self.places[node as usize]);
        self.unused.push(place);
        let (live, own) = &mut self.parts[place as usize - 1];
        let own = &mut own[live.from(graph.lanes(node).start)];
        let first = own.iter().position(|&chance| chance > NEGLIGIBLE).unwrap_or(0);
        let end = own.iter().rposition(|&chance| chance > NEGLIGIBLE).map_or(0, |last| last + 1);
        chances.clear();
        chances.extend_from_slice(&own[first..end]);
        own.fill(0.0);
        Lanes { start: first as i32, end: end as i32 }.shifted(std::mem::take(live).start)
    }
}

/// Takes the chances of some lanes of a node that has no branches, in some turn. It adds to the course if that node is
/// an ending.
pub(super) type Sink<'s> = &'s mut dyn FnMut(&mut Course, usize, u32, Lanes, &[f64]);

/// `None` if it takes too much, or play goes where the graph does not.
pub(super) fn of(
    graph: &Graph,
    runs: &Runs,
    mut sink: Option<Sink>,
    most_work: u64,
    budget: &Budget,
) -> Option<Course> {
    let instructions = Instructions::best();
    // Play that can end does so within as many turns as there are states, and a turn within as many rounds.
    let (mut idle_turns, mut endless, states) = (0, 0.0, graph.size());
    let [mut now, mut next] = [(); 2].map(|()| Front { places: vec![0; graph.nodes.len()], ..Front::default() });
    let (mut course, mut chances, mut work, mut address) = (Course::default(), Vec::new(), 0, 0);
    now.chances(graph, START, Lanes::one(0))[0] = 1.0;
    for turn in 0.. {
        let (mut idle_rounds, mut ended, mut has_left) = (0, 0.0, false);
        idle_turns += 1;
        [&mut course.wins, &mut course.losses].into_iter().for_each(|chances| chances.resize(turn + 2, 0.0));
        // Free actions go back to the choice, so the addresses are passed again and again.
        while let Some(&first) = now.queue.range(address..).chain(&now.queue).next().map(|entry| entry.0) {
            idle_rounds += u64::from(first < address || address == 0);
            address = first + 1;
            for node in now.queue.remove(&first)? {
                let live = now.take(graph, node, &mut chances);
                work += 4 * TERM_WORK;
                if live.is_empty() {
                    continue;
                } else if let Some(sink) = sink.as_mut().filter(|_| graph.branches(node).is_empty()) {
                    ended += chances.iter().sum::<f64>();
                    sink(&mut course, turn, node, live, &chances);
                    continue;
                }
                instructions.run(
                    #[inline(always)]
                    || {
                        runs.follow(
                            graph,
                            node,
                            live,
                            #[inline(always)]
                            |branch, lanes, picked| {
                                let of = |some: Lanes| {
                                    Some(some.meet(lanes))
                                        .filter(|it| !it.is_empty())
                                        .map(|it| (it, &chances[it.from(live.start)]))
                                };
                                for (term, target) in graph.terms(branch) {
                                    let Some((lanes, chances)) = of(term.lanes) else { continue };
                                    let front = if graph.kernel(branch).edges[term.edge as usize].counts_turn {
                                        has_left = true;
                                        &mut next
                                    } else {
                                        &mut now
                                    };
                                    let sums = front.chances(graph, target, term.step.image(lanes));
                                    let weight = picked * term.weight;
                                    match term.step {
                                        Step::By(_) => sums
                                            .iter_mut()
                                            .zip(chances)
                                            .for_each(|(sum, chance)| *sum += weight * chance),
                                        Step::To(_) => sums[0] += weight * chances.iter().sum::<f64>(),
                                    }
                                    work += TERM_WORK + lanes.len() as u64 / LANES_IN_A_STEP;
                                }
                                for end in &graph.kernel(branch).ends {
                                    let Some((_, chances)) = of(end.lanes) else { continue };
                                    let by_turn = if end.kind == EndKind::Qualifies {
                                        &mut course.wins
                                    } else {
                                        &mut course.losses
                                    };
                                    let chance = picked * end.weight * chances.iter().sum::<f64>();
                                    by_turn[turn + usize::from(end.counts_turn)] += chance;
                                    ended += chance;
                                }
                            },
                        )
                    },
                );
            }
            if std::mem::take(&mut ended) > 0.0 {
                (idle_turns, idle_rounds) = (0, 0);
            } else if std::mem::take(&mut has_left) {
                idle_rounds = 0;
            } else if idle_rounds > states {
                for node in std::mem::take(&mut now.queue).into_values().flatten() {
                    now.take(graph, node, &mut chances);
                    endless += chances.iter().sum::<f64>();
                }
            }
            if work > most_work || now.bytes + next.bytes + 16 * turn > budget.memory_limit || budget.check().is_err() {
                return None;
            }
        }
        (now, next, address) = (next, now, 0);
        let playing = now.queue.values().flatten().map(|&node| {
            let (live, chances) = &now.parts[now.places[node as usize] as usize - 1];
            chances[live.from(graph.lanes(node).start)].iter().sum::<f64>()
        });
        let mut sums = playing.scan(0.0, |sum, more| Some(std::mem::replace(sum, *sum + more) + more));
        if idle_turns > states || !sums.any(|sum| sum >= OVER) {
            break;
        }
    }
    course.rest = (1.0 - course.ended()).clamp(0.0, 1.0);
    endless += [now, next].iter().flat_map(|front| &front.parts).flat_map(|part| &part.1).sum::<f64>();
    (course.rest - endless < MOST_REST).then_some(course)
}
