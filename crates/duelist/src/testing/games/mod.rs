//! Random fights of two sides, with a naive solver of their own that shares no code with the lowering of a turn.

mod model;
mod naive;
mod properties;
mod ranks;
