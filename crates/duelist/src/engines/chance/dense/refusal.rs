//! Why work on a fight ends early.

use crate::base::budget::Stop;
use crate::engines::reasons::NotDense;

use super::layout::Misfit;

#[derive(Debug)]
pub(super) enum Refusal {
    Declined(NotDense),
    Stopped(Stop),
    Misfit(Misfit),
}

impl From<NotDense> for Refusal {
    fn from(reason: NotDense) -> Refusal {
        Refusal::Declined(reason)
    }
}

impl From<Stop> for Refusal {
    fn from(stop: Stop) -> Refusal {
        Refusal::Stopped(stop)
    }
}

impl From<Misfit> for Refusal {
    fn from(misfit: Misfit) -> Refusal {
        Refusal::Misfit(misfit)
    }
}
