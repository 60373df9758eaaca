//! Shortens a list of actions by folding its repeats.
//!
//! Each step gets a symbol, and a block that repeats becomes one new symbol, shortest blocks first. A repeat of period
//! p matches itself at p positions in a row, so one probe in every p finds it, and all periods together take
//! O(n log n) probes. Comparisons are capped in proportion to n: past the cap a plan is only longer than it could be.

use rustc_hash::FxHashMap;

use super::{Plan, Step};

/// Plans up to this many symbols look for shorter repeats again after every fold.
const SHORT: usize = 2048;
const WORK_PER_SYMBOL: usize = 100;
const LEAST_WORK: usize = 4_000_000;

type Symbol = usize;

/// The symbols below `action_count` are actions, and the rest are repeats.
struct Folder {
    action_count: usize,
    repeats: Vec<(Vec<Symbol>, usize)>,
    symbols: FxHashMap<(Vec<Symbol>, usize), Symbol>,
    work: usize,
}

impl Plan {
    /// The plan that plays these actions, which index `action_names`.
    pub(crate) fn folded(action_names: Vec<String>, actions: &[usize]) -> Plan {
        let action_count = action_names.len();
        let mut folder = Folder { action_count, repeats: Vec::new(), symbols: FxHashMap::default(), work: 0 };
        let mut word: Vec<_> = actions.chunk_by(|a, b| a == b).map(|run| folder.repeat(&run[..1], run.len())).collect();
        let most_work = LEAST_WORK.saturating_add(word.len().saturating_mul(WORK_PER_SYMBOL));
        let (mut period, mut length_at_start) = (1, word.len());
        while folder.work < most_work {
            if period <= word.len() / 2 {
                folder.fold(&mut word, period);
                period += 1;
            } else if word.len() == length_at_start {
                break;
            }
            // A fold may make a shorter block repeat. A long word waits until looking again is worth its cost.
            let saved = length_at_start - word.len();
            if saved > 0 && (word.len() < SHORT || saved > word.len() / 8 || period > word.len() / 2) {
                (period, length_at_start) = (1, word.len());
            }
        }
        Plan { steps: folder.steps(&word), ..Plan::over(action_names) }
    }
}

impl Folder {
    fn repeat(&mut self, block: &[Symbol], count: usize) -> Symbol {
        if let (&[only], 1) = (block, count) {
            return only;
        }
        *self.symbols.entry((block.to_vec(), count)).or_insert_with(|| {
            self.repeats.push((block.to_vec(), count));
            self.action_count + self.repeats.len() - 1
        })
    }

    /// Folds every repeat of this period, from the left, in place.
    fn fold(&mut self, word: &mut Vec<Symbol>, period: usize) {
        let (mut read, mut written, mut probe) = (0, 0, period - 1);
        while probe + period < word.len() {
            let matches = |&at: &usize| word[at] == word[at + period];
            let ahead = (probe..word.len() - period).take_while(matches).count();
            let behind = if ahead == 0 { 0 } else { (read..probe).rev().take_while(matches).count() };
            self.work += 1 + ahead + behind;
            if ahead + behind < period {
                probe += ahead + period;
                continue;
            }
            let (start, count) = (probe - behind, 1 + (ahead + behind) / period);
            let symbol = self.repeat(&word[start..start + period], count);
            word.copy_within(read..start, written);
            written += start - read;
            word[written] = symbol;
            (read, written) = (start + count * period, written + 1);
            probe = read + period - 1;
        }
        if read > 0 {
            self.work += word.len() / 8;
            word.drain(written..read);
        }
    }

    fn steps(&self, word: &[Symbol]) -> Vec<Step> {
        let mut steps = Vec::new();
        for &symbol in word {
            let step = match symbol.checked_sub(self.action_count).map(|repeat| &self.repeats[repeat]) {
                Some((block, count)) => Step::group(self.steps(block), *count as u128),
                None => Step::action(symbol, 1),
            };
            step.append_to(&mut steps);
        }
        steps
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn folded(actions: &[usize]) -> Plan {
        Plan::folded(["a", "b", "c"].map(String::from).to_vec(), actions)
    }

    fn text(word: &str) -> String {
        folded(&word.bytes().map(|letter| usize::from(letter - b'a')).collect::<Vec<_>>()).to_string()
    }

    fn words() -> impl Strategy<Value = Vec<usize>> {
        prop::collection::vec(0..3usize, 0..12).prop_recursive(4, 40, 4, |inner| {
            prop::collection::vec((inner, 1..5usize), 1..4)
                .prop_map(|blocks| blocks.into_iter().flat_map(|(block, count)| block.repeat(count)).collect())
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), cases: 500, ..ProptestConfig::default() })]

        #[test]
        fn a_folded_plan_plays_the_same_actions(actions in words()) {
            prop_assert_eq!(folded(&actions).action_indices().collect::<Vec<_>>(), actions);
        }
    }

    #[test]
    fn runs_blocks_and_nested_blocks_fold() {
        assert_eq!(text(""), "");
        assert_eq!(text("aabaa"), "a*2 b a*2");
        assert_eq!(text("caabaabaabc"), "c (a*2 b)*3 c");
        assert_eq!(text(&("aab".repeat(3) + "c").repeat(100_000)), "((a*2 b)*3 c)*100000");
    }

    #[test]
    fn a_long_irregular_block_folds() {
        // The first differences of the Thue-Morse word have no repeat.
        let parity = |n: usize| n.count_ones() as usize % 2;
        let block: Vec<_> = (0..50_000).map(|n| 1 + parity(n + 1) - parity(n)).collect();
        let actions = block.repeat(40);
        let plan = folded(&actions);
        assert!(plan.to_string().len() < 8 * block.len());
        assert!(plan.action_indices().eq(actions));
    }
}
