//! What play does between two nodes, for all lanes at once. Rows that agree on what it reads share one kernel.

use super::lanes::{Lanes, add_up};
use super::weight::Weight;

#[derive(Default)]
pub(super) struct Kernel {
    pub(super) lanes: Lanes,
    pub(super) edges: Box<[Edge]>,
    /// For each edge, the bits of the row that it keeps and then those that it sets.
    pub(super) masks: Box<[u64]>,
    pub(super) terms: Box<[Term]>,
    /// The expected rewards, and the payoffs of the endings times their chances.
    pub(super) gains: Box<[(Lanes, f64)]>,
    pub(super) ends: Box<[End]>,
    /// The most terms that any lane has.
    pub(super) depth: u32,
    /// The most that a term raises the lane.
    pub(super) rise: i32,
}

/// A way to another row.
#[derive(Clone, Copy)]
pub(super) struct Edge {
    /// The lanes that it leads to.
    pub(super) image: Lanes,
    pub(super) counts_turn: bool,
}

/// On these lanes, with this chance, play follows an edge.
#[derive(Clone, Copy, Debug)]
pub(super) struct Term {
    pub(super) lanes: Lanes,
    pub(super) weight: f64,
    pub(super) edge: u32,
    pub(super) step: Step,
}

/// What becomes of the lane.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Step {
    By(i32),
    To(i32),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct End {
    pub(super) lanes: Lanes,
    pub(super) weight: f64,
    pub(super) kind: EndKind,
    pub(super) counts_turn: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum EndKind {
    Qualifies,
    Fails,
    /// An ending holds already, so no play comes here.
    Unreachable,
    Fault,
}

/// The outcomes of a kernel, as they are found.
#[derive(Default)]
pub(super) struct Outcomes {
    pub(super) moves: Vec<((u32, Step), Lanes, Weight)>,
    pub(super) ends: Vec<((EndKind, bool), Lanes, Weight)>,
    pub(super) gains: Vec<((), Lanes, Weight)>,
}

impl Step {
    /// Where some lanes lead.
    #[inline]
    pub(super) fn image(self, lanes: Lanes) -> Lanes {
        match self {
            Step::By(shift) => lanes.shifted(shift),
            Step::To(lane) => Lanes::one(lane),
        }
    }
}

impl Term {
    pub(super) fn rise(&self) -> i32 {
        self.step.image(self.lanes).start - self.lanes.start
    }
}

impl Kernel {
    /// Each edge is given as whether it counts a turn.
    pub(super) fn new(
        lanes: Lanes,
        edges: impl Iterator<Item = bool>,
        masks: Box<[u64]>,
        outcomes: &mut Outcomes,
    ) -> Kernel {
        let mut edges: Box<[_]> = edges.map(|counts_turn| Edge { image: Lanes::default(), counts_turn }).collect();
        let terms = merged(&mut outcomes.moves, |(edge, step), lanes, weight| Term { lanes, weight, edge, step });
        for term in &terms {
            let image = &mut edges[term.edge as usize].image;
            *image = image.hull(term.step.image(term.lanes));
        }
        let ends =
            merged(&mut outcomes.ends, |(kind, counts_turn), lanes, weight| End { lanes, weight, kind, counts_turn });
        let gains = merged(&mut outcomes.gains, |(), lanes, weight| (lanes, weight));
        let rise = terms.iter().map(Term::rise).fold(0, i32::max);
        Kernel { lanes, edges, masks, depth: depth(&terms), rise, terms, gains, ends }
    }

    pub(super) fn bytes(&self) -> usize {
        let parts = size_of_val(&*self.edges) + size_of_val(&*self.masks) + size_of_val(&*self.terms);
        2 * size_of::<Kernel>() + parts + size_of_val(&*self.gains) + size_of_val(&*self.ends) + 80
    }
}

impl Outcomes {
    pub(super) fn clear(&mut self) {
        self.moves.clear();
        self.ends.clear();
        self.gains.clear();
    }

    pub(super) fn bytes(&self) -> usize {
        200 * self.moves.len() + 64 * (self.ends.len() + self.gains.len())
    }
}

/// Adds up the outcomes of each kind, lane by lane.
fn merged<K: Copy + Ord, T>(outcomes: &mut [(K, Lanes, Weight)], make: impl Fn(K, Lanes, f64) -> T) -> Box<[T]> {
    outcomes.sort_by_key(|outcome| outcome.0);
    let (mut items, mut sums, mut results) = (Vec::new(), Vec::new(), Vec::with_capacity(outcomes.len()));
    for alike in outcomes.chunk_by(|a, b| a.0 == b.0) {
        if let &[(kind, lanes, weight)] = alike {
            results.push(make(kind, lanes, weight.rounded()));
            continue;
        }
        items.clear();
        items.extend(alike.iter().map(|&(_, lanes, weight)| (lanes, weight)));
        add_up(&mut items, |a, b| a + b, Weight::is_close_to, &mut sums);
        results.extend(sums.iter().map(|&(lanes, weight)| make(alike[0].0, lanes, weight.rounded())));
    }
    results.into()
}

fn depth(terms: &[Term]) -> u32 {
    if terms.len() <= 32 {
        return terms.len() as u32;
    }
    let mut bounds: Vec<_> = terms.iter().flat_map(|term| [(term.lanes.start, 1), (term.lanes.end, -1)]).collect();
    bounds.sort_unstable();
    let depths = bounds.iter().scan(0, |depth, bound| {
        *depth += bound.1;
        Some(*depth)
    });
    depths.fold(0, i32::max) as u32
}
