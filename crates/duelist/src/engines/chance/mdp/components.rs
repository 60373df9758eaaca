//! Strongly connected components, by Tarjan's method with an explicit stack.

use crate::base::budget::{Budget, Stop};

const UNSEEN: u32 = u32::MAX;
const DONE: u32 = u32::MAX - 1;

/// Calls `found` with each component that the roots reach, after all those that it leads to.
/// The stack stays within the budget's memory.
pub(crate) fn visit<I: Iterator<Item = u32>, E: From<Stop>>(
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
