//! Strongly connected components, by Tarjan's method with an explicit stack, and plain ones by union-find.

use crate::base::budget::{Budget, Stop};

const UNSEEN: u32 = u32::MAX;
const DONE: u32 = u32::MAX - 1;

/// Calls `found` with each component that the roots reach, after all those that it leads to.
/// The stack stays within the budget's memory.
pub(crate) fn visit_components<I: Iterator<Item = u32>, E: From<Stop>>(
    nodes: u32,
    roots: impl IntoIterator<Item = u32>,
    successors: impl Fn(u32) -> I,
    budget: &Budget,
    mut found: impl FnMut(&[u32]) -> Result<(), E>,
) -> Result<(), E> {
    // The lowest place on `open` that each node is known to reach.
    let mut lowest = vec![UNSEEN; nodes as usize];
    let (mut open, mut path, mut steps) = (Vec::new(), Vec::new(), 0u32);
    for root in roots {
        let mut entering = (lowest[root as usize] == UNSEEN).then_some(root);
        loop {
            if let Some(node) = entering.take() {
                lowest[node as usize] = open.len() as u32;
                path.push((open.len(), successors(node)));
                open.push(node);
                steps = steps.wrapping_add(1);
                if steps.is_multiple_of(4096) {
                    budget.check()?;
                    if path.capacity() * size_of::<(usize, I)>() > budget.memory_limit {
                        return Err(Stop::Memory.into());
                    }
                }
            }
            let Some((place, rest)) = path.last_mut() else { break };
            let (place, node) = (*place, open[*place] as usize);
            match rest.next() {
                Some(next) if lowest[next as usize] == UNSEEN => entering = Some(next),
                Some(next) => lowest[node] = lowest[node].min(lowest[next as usize]),
                None => {
                    path.pop();
                    if lowest[node] as usize == place {
                        found(&open[place..])?;
                        open.drain(place..).for_each(|member| lowest[member as usize] = DONE);
                    } else if let Some((parent, _)) = path.last() {
                        let parent = open[*parent] as usize;
                        lowest[parent] = lowest[parent].min(lowest[node]);
                    }
                }
            }
        }
    }
    Ok(())
}

/// For each node, the least of those that it is linked to by a chain of these sets.
pub(crate) fn linked(nodes: usize, sets: &[Vec<usize>]) -> Vec<usize> {
    let mut parents: Vec<_> = (0..nodes).collect();
    for pair in sets.iter().flat_map(|set| set.windows(2)) {
        let [a, b] = [pair[0], pair[1]].map(|mut node| {
            while parents[node] != node {
                parents[node] = parents[parents[node]];
                node = parents[node];
            }
            node
        });
        parents[a.max(b)] = a.min(b);
    }
    (0..nodes).for_each(|node| parents[node] = parents[parents[node]]);
    parents
}

/// For each node, the member that stands for its component.
pub(crate) fn representatives<I: Iterator<Item = u32>>(
    nodes: u32,
    successors: impl Fn(u32) -> I,
    budget: &Budget,
) -> Result<Vec<u32>, Stop> {
    let mut representatives = vec![0; nodes as usize];
    visit_components(nodes, 0..nodes, successors, budget, |members| {
        members.iter().for_each(|&member| representatives[member as usize] = members[0]);
        Ok::<_, Stop>(())
    })?;
    Ok(representatives)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nodes_share_a_component_just_if_each_reaches_the_other() {
        for seed in 0..500 {
            let mut random = fastrand::Rng::with_seed(seed);
            let nodes = random.u32(1..12);
            let edges: Vec<_> = (0..random.u32(..2 * nodes)).map(|_| [0; 2].map(|_| random.u32(..nodes))).collect();
            let mut reached: Vec<u32> = (0..nodes).map(|node| 1 << node).collect();
            for &[from, to] in (0..nodes).flat_map(|_| &edges) {
                reached[from as usize] |= reached[to as usize];
            }
            let successors = |node| edges.iter().filter(move |edge| edge[0] == node).map(|edge| edge[1]);
            let found = representatives(nodes, successors, &Budget::ample()).unwrap();
            for (node, &own) in found.iter().enumerate() {
                let twins = reached.iter().map(|&it| it == reached[node]);
                assert!(twins.eq(found.iter().map(|&it| it == own)), "seed {seed}");
            }
        }
    }
}
