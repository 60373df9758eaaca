//! Jump threading: a jump goes past the tests whose result its own test has settled.

use super::program::{Address, Op};

/// A longer chain is left as it is, so that the work stays linear.
const LONGEST_CHAIN: usize = 16;

pub(super) fn thread_jumps(code: &mut [Op]) {
    for at in (0..code.len()).rev() {
        let mut jump = code[at];
        let Some(&mut first) = jump.target() else { continue };
        let chain = std::iter::successors(Some(first), |&target| after(code[at], code[target as usize]));
        let last = chain.take(LONGEST_CHAIN).last().unwrap_or(first);
        jump.target().into_iter().for_each(|target| *target = last);
        code[at] = match (jump, code[last as usize]) {
            (Op::Jump(_), exit @ Op::Exit(_)) => exit,
            _ => jump,
        };
    }
}

/// Where `next` surely jumps, if it is run right after `taken` has jumped.
fn after(taken: Op, next: Op) -> Option<Address> {
    match (taken, next) {
        (_, Op::Jump(target)) => Some(target),
        (Op::JumpIfLess(a, b, _), Op::JumpIfLess(c, d, target))
        | (Op::JumpIfLessOrEqual(a, b, _), Op::JumpIfLessOrEqual(c, d, target))
        | (Op::JumpIfEqual(a, b, _), Op::JumpIfEqual(c, d, target))
        | (Op::JumpIfUnequal(a, b, _), Op::JumpIfUnequal(c, d, target)) => ((a, b) == (c, d)).then_some(target),
        _ => None,
    }
}
