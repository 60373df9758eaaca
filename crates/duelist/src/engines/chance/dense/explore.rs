//! Explores the graph breadth first.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::Refusal;
use super::builder::Builder;
use super::draws::Draws;
use super::graph::{Branch, Graph, Node};
use super::kernel::{EndKind, Kernel, Outcomes};
use super::lanes::Lanes;
use super::layout::{Layout, Misfit, Row, place_of};
use super::machine::Machine;
use super::program::{Op, Program};
use super::runs::{Run, Runs};
use super::values::FLOOR;
use super::weight::Weight;
use crate::base::budget::{Budget, Stop};
use crate::model::code::TURNS;
use crate::states::interner::Interner;

/// The lanes may grow to so many times the usual ones, and this many more.
const WIDEST_GROWTH: usize = 12;
const SPARE_LANES: usize = 200;

/// What may be done on some lanes of a choice.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Item {
    Offer(usize),
    Stuck,
    /// An ending holds, so no play comes here.
    Unreachable,
    Fault,
}

pub(super) struct Explorer<'e> {
    pub(super) graph: Graph,
    builder: Builder<'e>,
    layout: &'e Layout,
    budget: &'e Budget,
    /// Each is what a kernel or a menu depends on: part of a row, and the lanes.
    keys: Interner<u64>,
    /// For each key, its kernel or its items.
    cached: Vec<Range<u32>>,
    items: Vec<(Item, Lanes)>,
    /// The place of each offer, and then that of being stuck.
    entries: Vec<usize>,
    /// The nodes below this have been explored, unless their lanes have grown since.
    next: u32,
    grown: Vec<u32>,
    /// For each place, all the lanes that its nodes have had.
    hulls: Vec<Lanes>,
    /// With a guide, only what it chooses is explored, and noted in the runs.
    pub(super) guide: Option<(Guide<'e>, Runs)>,
}

/// Adds a policy's choices for some lanes of a row.
pub(super) type Guide<'g> = &'g dyn Fn(&[u64], Lanes, &mut Vec<Run>);

impl<'e> Explorer<'e> {
    pub(super) fn new(
        program: &'e Program,
        layout: &'e Layout,
        start: &[i64],
        draws: &'e mut Draws,
        budget: &'e Budget,
    ) -> Result<Explorer<'e>, Refusal> {
        let mut builder = Builder::new(Machine::new(program), layout, draws, budget);
        let mut graph =
            Graph { choice: builder.entry(program.choice)?, owners: program.owners.clone(), ..Graph::default() };
        let addresses = program.offers.iter().map(|offer| offer.body).chain([program.stuck]);
        let entries = addresses.map(|address| builder.entry(address)).collect::<Result<_, _>>()?;
        let (place, mut row) = (builder.entry(Program::START)?, layout.empty_row());
        row[0] = place as u64;
        for &slot in &builder.places.get(place).variables {
            layout.write(&mut row, slot, if slot == TURNS { program.period.fold(start[slot]) } else { start[slot] })?;
        }
        graph.rows.intern(&row);
        graph.nodes.push(Node { lanes: Lanes::one(0), branches: 0..0 });
        let (keys, cached, items, grown, hulls) = Default::default();
        Ok(Explorer {
            graph,
            builder,
            layout,
            budget,
            keys,
            cached,
            items,
            entries,
            next: 0,
            grown,
            hulls,
            guide: None,
        })
    }

    pub(super) fn finish(mut self) -> Graph {
        self.note_addresses();
        self.graph
    }

    pub(super) fn note_addresses(&mut self) {
        self.graph.addresses = self.builder.places.addresses();
    }

    pub(super) fn explored(&self) -> u32 {
        self.next
    }

    pub(super) fn is_complete(&self) -> bool {
        self.next == self.graph.len() && self.grown.is_empty()
    }

    pub(super) fn bytes(&self) -> usize {
        self.guide.as_ref().map_or(0, |it| it.1.bytes())
            + self.graph.bytes()
            + self.builder.bytes()
            + 16 * (self.keys.units() + self.keys.len())
            + 48 * self.items.len()
    }

    /// Goes on until so many nodes are explored, or all. After a stop, the graph is still sound.
    pub(super) fn explore(&mut self, count: u32, budget: &Budget) -> Result<(), Refusal> {
        for round in 0u32.. {
            if round % 64 == 0 {
                budget.check()?;
                if self.bytes() > budget.memory_limit || self.graph.targets.len() > 1 << 31 {
                    return Err(Stop::Memory.into());
                }
            }
            if let Some(node) = self.grown.pop() {
                self.expand(node).inspect_err(|_| self.grown.push(node))?;
            } else if self.next < self.graph.len().min(count) {
                self.next += 1;
                self.expand(self.next - 1).inspect_err(|_| self.grown.push(self.next - 1))?;
            } else {
                break;
            }
        }
        Ok(())
    }

    fn expand(&mut self, node: u32) -> Result<(), Refusal> {
        let (mut row, lanes) = (Row::from_slice(self.graph.rows.get(node)), self.graph.lanes(node));
        let first = self.graph.branches.len() as u32;
        let program = self.builder.machine.program;
        if place_of(&row) == self.graph.choice {
            if let Some((guide, runs)) = &mut self.guide {
                runs.set(node, |runs| guide(&row, lanes, runs));
            }
            for item in self.menu(&row, lanes)? {
                let (item, lanes) = self.items[item as usize];
                if let (Item::Offer(offer), Some((_, runs))) = (item, &self.guide)
                    && !runs.of(node).iter().any(|run| run.action as usize == program.offers[offer].action + 1)
                {
                    continue;
                }
                let (entry, action) = match item {
                    Item::Offer(offer) => (offer, program.offers[offer].action as u32 + 1),
                    Item::Stuck => (self.entries.len() - 1, 0),
                    Item::Unreachable | Item::Fault => {
                        self.add_dead_end(item, lanes);
                        continue;
                    }
                };
                row[0] = row[0] - place_of(&row) as u64 + self.entries[entry] as u64;
                self.add_branch(&row, lanes, action)?;
            }
        } else if !(program.keeps_ends
            && matches!(program.ops[self.builder.places.get(place_of(&row)).address], Op::End(_)))
        {
            self.add_branch(&row, lanes, 0)?;
        }
        if self.graph.lanes(node) == lanes {
            self.graph.nodes[node as usize].branches = first..self.graph.branches.len() as u32;
        } else {
            self.grown.push(node);
        }
        Ok(())
    }

    fn key(&self, row: &[u64], lanes: Lanes) -> Row {
        let reads = &self.builder.places.reads[place_of(row)].0;
        row.iter().zip(reads).map(|(word, read)| word & read).chain([lanes.word()]).collect()
    }

    /// A key made when the place had read less stays true, since its kernel read no more than that.
    fn cached(
        &mut self,
        row: &[u64],
        lanes: Lanes,
        make: impl FnOnce(&mut Self) -> Result<Range<u32>, Refusal>,
    ) -> Result<Range<u32>, Refusal> {
        if let Some(known) = self.keys.find(&self.key(row, lanes)) {
            return Ok(self.cached[known as usize].clone());
        }
        let made = make(self)?;
        if self.keys.intern(&self.key(row, lanes)).1 {
            self.cached.push(made.clone());
        }
        Ok(made)
    }

    fn menu(&mut self, row: &[u64], lanes: Lanes) -> Result<Range<u32>, Refusal> {
        self.cached(row, lanes, |it| {
            let (first, builder) = (it.items.len(), &mut it.builder);
            builder.places.get(it.graph.choice).load(row, it.layout, &mut builder.machine);
            let (machine, mut rest, mut latest) = (&mut builder.machine, lanes, FxHashMap::default());
            while !rest.is_empty() {
                it.budget.check()?;
                machine.lanes = rest;
                for item in open_items(machine) {
                    match latest.get(&item).filter(|&&at: &&usize| it.items[at].1.end == rest.start) {
                        Some(&at) => it.items[at].1.end = machine.lanes.end,
                        None => {
                            latest.insert(item, it.items.len());
                            it.items.push((item, machine.lanes));
                        }
                    }
                }
                rest.start = machine.lanes.end;
            }
            it.items[first..].sort_by_key(|item| if let Item::Offer(offer) = item.0 { offer } else { usize::MAX });
            builder.note_reads(it.graph.choice);
            Ok(first as u32..it.items.len() as u32)
        })
    }

    fn add_kernel(&mut self, kernel: Kernel) -> u32 {
        self.graph.kernel_bytes += kernel.bytes();
        self.graph.kernels.push(kernel);
        self.graph.kernels.len() as u32 - 1
    }

    fn add_dead_end(&mut self, item: Item, lanes: Lanes) {
        let mut key = Row::from_elem(u64::MAX, self.layout.words + 1);
        (key[0], key[self.layout.words]) = (u64::MAX << u32::from(item == Item::Fault), lanes.word());
        let (index, is_new) = self.keys.intern(&key);
        if is_new {
            let kind = if item == Item::Fault { EndKind::Fault } else { EndKind::Unreachable };
            let (ends, gains) = (vec![((kind, false), lanes, Weight::ONE)], vec![((), lanes, FLOOR.into())]);
            let mut outcomes = Outcomes { moves: Vec::new(), ends, gains };
            let kernel = self.add_kernel(Kernel::new(lanes, [].into_iter(), Box::default(), &mut outcomes));
            self.cached.push(kernel..kernel + 1);
        }
        let (kernel, first_target) = (self.cached[index as usize].start, self.graph.targets.len() as u32);
        self.graph.branches.push(Branch { kernel, first_target, action: 0 });
    }

    fn add_branch(&mut self, row: &[u64], lanes: Lanes, action: u32) -> Result<(), Refusal> {
        let kernel = self.cached(row, lanes, |it| {
            let kernel = it.builder.build(place_of(row), row, lanes)?;
            let kernel = it.add_kernel(kernel);
            Ok(kernel..kernel + 1)
        });
        let (kernel, words) = (kernel?.start, row.len());
        self.graph.branches.push(Branch { kernel, first_target: self.graph.targets.len() as u32, action });
        let usual = self.layout.axis.map_or(Lanes::one(0), |axis| axis.usual);
        let mut target = Row::from_slice(row);
        for edge in 0..self.graph.kernels[kernel as usize].edges.len() {
            let Graph { kernels, rows, nodes, targets, .. } = &mut self.graph;
            let kernel = &kernels[kernel as usize];
            let (image, (kept, set)) = (kernel.edges[edge].image, kernel.masks[2 * words * edge..].split_at(words));
            target.iter_mut().enumerate().for_each(|(word, bits)| *bits = row[word] & kept[word] | set[word]);
            let (node, is_new) = rows.intern(&target);
            targets.push(node);
            if is_new {
                let has_lane = self.builder.places.get(place_of(&target)).has_lane;
                nodes.push(Node { lanes: if has_lane { usual.hull(image) } else { image }, branches: 0..0 });
            } else if (node == 0 || !usual.covers(image)) && !nodes[node as usize].lanes.covers(image) {
                self.grow(node, place_of(&target), image)?;
            }
        }
        Ok(())
    }

    fn grow(&mut self, node: u32, place: usize, image: Lanes) -> Result<(), Misfit> {
        self.hulls.resize(self.hulls.len().max(place + 1), Lanes::default());
        let (Node { lanes, branches }, hull) = (&mut self.graph.nodes[node as usize], &mut self.hulls[place]);
        *hull = hull.hull(image);
        // Going at once as far as any other node has gone saves most of the repeats.
        let start = if image.start < lanes.start { hull.start } else { lanes.start };
        *lanes = Lanes { start, end: if image.end > lanes.end { hull.end } else { lanes.end } };
        if !std::mem::take(branches).is_empty() {
            self.grown.push(node);
        }
        let usual = self.layout.axis.map_or(0, |axis| axis.usual.len());
        let is_far = lanes.start <= -Lanes::FURTHEST || lanes.end >= Lanes::FURTHEST;
        if is_far || lanes.len() > WIDEST_GROWTH * usual + SPARE_LANES { Err(Misfit::Lane) } else { Ok(()) }
    }
}

/// For the lanes that the machine keeps.
fn open_items(machine: &mut Machine) -> Vec<Item> {
    let (program, mut items) = (machine.program, Vec::new());
    if machine.yielded(program.is_over).is_ok_and(|it| it.base != 0) {
        return vec![Item::Unreachable];
    }
    for (position, offer) in program.offers.iter().enumerate() {
        match machine.yielded(offer.guard) {
            Err(_) => return vec![Item::Fault],
            Ok(open) if open.base == 0 => {}
            Ok(_) if offer.binds => return vec![Item::Offer(position)],
            Ok(_) => items.push(Item::Offer(position)),
        }
    }
    if items.is_empty() { vec![Item::Stuck] } else { items }
}
