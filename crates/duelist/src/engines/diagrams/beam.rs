//! A beam search through the steps, ranked and pruned by the relaxation. If it is never too wide, it is a proof.

use std::cmp::Reverse;

use super::relaxation::Relaxation;
use super::unroll::Unrolled;
use crate::analysis::VariableFacts;
use crate::base::budget::{Budget, Stop};
use crate::states::interner::Interner;
use crate::states::memory::Meter;
use crate::states::packing::Layout;
use crate::states::store::Store;

/// A wider beam is there to lower the bound, and goes by that alone.
const WIDEST_VARIED: usize = 1 << 13;

pub(super) struct Beam<'a> {
    pub(super) unrolled: &'a Unrolled,
    pub(super) relaxation: &'a Relaxation,
    pub(super) facts: &'a [VariableFacts],
    pub(super) budget: &'a Budget,
    pub(super) width: usize,
    /// It looks only for plays that earn this much.
    pub(super) target: i64,
    /// In bytes.
    pub(super) memory: usize,
}

#[derive(Default)]
pub(super) struct Finding {
    /// The actions of the best play found, and what it earns.
    pub(super) play: Option<(Vec<usize>, i64)>,
    /// The most that a play dropped for want of width could earn.
    pub(super) dropped: Option<i64>,
    pub(super) states: u64,
}

#[derive(Clone, Copy)]
struct Link {
    parent: u32,
    label: u32,
}

#[derive(Clone, Copy)]
struct Child {
    link: Link,
    /// The number of its nodes in the tables.
    key: u32,
    earned: i64,
    bound: i64,
}

/// The states before one step, end to end.
#[derive(Default)]
struct Front {
    /// A node in each table.
    nodes: Vec<u32>,
    /// A node in each variable's own diagram.
    values: Vec<u32>,
    earned: Vec<i64>,
}

impl Beam<'_> {
    pub(super) fn run(&self) -> Result<Finding, Stop> {
        let (tables, variables) = (self.relaxation.tables.len(), self.unrolled.variables.len());
        let mut front = Front { nodes: vec![0; tables], values: vec![0; variables], earned: vec![0] };
        let (mut finding, mut history) = (Finding::default(), Vec::<Vec<Link>>::new());
        let (residuals, mut keys) = (self.relaxation.residuals_ahead(), Interner::default());
        for at in 0..self.unrolled.steps.len() {
            let room = self.memory.saturating_sub(finding.states as usize * size_of::<Link>());
            let mut children = self.children(&front, at, residuals[at + 1], &mut keys, room / 2)?;
            if children.len() > self.width {
                finding.dropped = finding.dropped.max(self.narrow(&front, at, &mut children)?);
            }
            let (next, links) = self.admit(&front, at, children, &keys, room / 2)?;
            finding.states += links.len() as u64;
            if links.is_empty() {
                return Ok(finding);
            }
            history.push(links);
            front = next;
        }
        let (mut actions, mut state) = (Vec::new(), 0);
        for (links, labels) in history.iter().zip(&self.unrolled.steps).rev() {
            let Link { parent, label } = links[state];
            actions.extend(labels[label as usize].action);
            state = parent as usize;
        }
        actions.reverse();
        Ok(Finding { play: Some((actions, front.earned[0])), ..finding })
    }

    /// Those that may reach the target. Of two with the same nodes, the one that has earned more stays.
    fn children(
        &self,
        front: &Front,
        at: usize,
        residuals: i64,
        keys: &mut Interner<u32>,
        room: usize,
    ) -> Result<Vec<Child>, Stop> {
        let Relaxation { tables, rewards, open } = self.relaxation;
        let lead = &tables[0].diagram.layers[at];
        let mut labels_of = vec![Vec::new(); lead.classes];
        open[at].iter().for_each(|&label| labels_of[lead.class_of[label as usize] as usize].push(label));
        let others: Vec<_> = tables[1..].iter().map(|it| (&it.diagram.layers[at], &it.ahead[at + 1])).collect();
        // With the room that lists take while they double, and the next front.
        let child_bytes = 3 * (size_of::<Child>() + 4 * tables.len() + 8) + 8 * self.unrolled.variables.len();
        let (mut children, mut key) = (Vec::<Child>::new(), vec![0; tables.len()]);
        keys.clear();
        for (parent, (nodes, earned)) in (0..).zip(front.nodes.chunks(tables.len()).zip(&front.earned)) {
            if parent % 256 == 0 {
                self.budget.check()?;
            }
            for edge in lead.edges_from(nodes[0]) {
                key[0] = edge.to;
                'labels: for &label in &labels_of[edge.class as usize] {
                    let earned = earned + rewards[at][label as usize];
                    let mut bound = earned + residuals + tables[0].ahead[at + 1][edge.to as usize];
                    for (((layer, ahead), &node), next) in others.iter().zip(&nodes[1..]).zip(&mut key[1..]) {
                        let Some(to) = layer.follow(node, label) else { continue 'labels };
                        (*next, bound) = (to, bound + ahead[to as usize]);
                    }
                    if bound < self.target {
                        continue;
                    }
                    let (key, is_new) = keys.intern(&key);
                    let child = Child { link: Link { parent, label }, key, earned, bound };
                    if is_new {
                        children.push(child);
                    } else if earned > children[key as usize].earned {
                        children[key as usize] = child;
                    }
                }
            }
            if children.len() * child_bytes > room {
                return Err(Stop::Memory);
            }
        }
        Ok(children)
    }

    /// Keeps as many children as the beam is wide, and returns the best bound of the others.
    ///
    /// Prices can flatter a whole kind of state, such as those that have not yet drunk a potion. So beside those with
    /// the best bounds, a few stay for each value of each variable.
    fn narrow(&self, front: &Front, at: usize, children: &mut Vec<Child>) -> Result<Option<i64>, Stop> {
        let rank = |child: &Child| (Reverse(child.bound), child.key);
        if self.width > WIDEST_VARIED {
            children.select_nth_unstable_by_key(self.width, rank);
            return Ok(children.drain(self.width..).next().map(|child| child.bound));
        }
        children.sort_unstable_by_key(rank);
        let counts = self.unrolled.variables.iter().map(|variable| variable.diagram.nodes(at + 1));
        let mut quotas: Vec<_> = counts.map(|nodes| vec![self.width / 4 / nodes + 1; nodes]).collect();
        let (mut kept, mut others) = (Vec::new(), Vec::new());
        for (count, child) in children.drain(..).enumerate() {
            if count % 1024 == 0 {
                self.budget.check()?;
            }
            let mut is_wanted = count < self.width / 2;
            for (quotas, node) in quotas.iter_mut().zip(self.values_after(front, at, child.link)) {
                is_wanted |= quotas[node as usize] > 0;
                quotas[node as usize] = quotas[node as usize].saturating_sub(1);
            }
            if is_wanted && kept.len() < self.width { kept.push(child) } else { others.push(child) }
        }
        let mut others = others.into_iter();
        kept.extend(others.by_ref().take(self.width - kept.len()));
        *children = kept;
        Ok(others.next().map(|child| child.bound))
    }

    fn values_after(&self, front: &Front, at: usize, Link { parent, label }: Link) -> impl Iterator<Item = u32> {
        let variables = &self.unrolled.variables;
        variables.iter().zip(&front.values[parent as usize * variables.len()..]).map(move |(variable, &node)| {
            variable.diagram.layers[at].follow(node, label).expect("a table has only paths that its variables have")
        })
    }

    /// The next front. Where a turn begins, it leaves out the children that another dominates.
    fn admit(
        &self,
        front: &Front,
        at: usize,
        mut children: Vec<Child>,
        keys: &Interner<u32>,
        room: usize,
    ) -> Result<(Front, Vec<Link>), Stop> {
        let variables = &self.unrolled.variables;
        let values: Option<Vec<_>> = variables.iter().map(|it| it.values.get(at + 1)?.as_ref()).collect();
        if values.is_some() {
            children.sort_unstable_by_key(|child| (Reverse(child.earned), Reverse(child.bound), child.key));
        }
        let (layout, meter) = (Layout::<i64>::new(self.facts, 0, None, false), Meter::new(room));
        let (mut store, mut place, mut state) = (Store::new(), layout.blank_place(), self.unrolled.start.clone());
        let (mut next, mut links, mut nodes) = (Front::default(), Vec::new(), Vec::new());
        for (count, child) in children.iter().enumerate() {
            if count % 256 == 0 {
                self.budget.check()?;
            }
            nodes.clear();
            nodes.extend(self.values_after(front, at, child.link));
            if let Some(values) = &values {
                let mut cells = variables.iter().zip(values).zip(&nodes);
                let is_going_on = cells
                    .all(|((it, values), &node)| values[node as usize].map(|cell| state[it.slot] = cell).is_some());
                layout.locate(&state, 0, false, &mut place);
                if is_going_on && !store.admit(&layout, &place, &meter)? {
                    continue;
                }
            }
            next.nodes.extend_from_slice(keys.get(child.key));
            next.values.extend_from_slice(&nodes);
            next.earned.push(child.earned);
            links.push(child.link);
        }
        links.shrink_to_fit();
        Ok((next, links))
    }
}
