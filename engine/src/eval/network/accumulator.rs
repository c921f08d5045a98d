//! The first layer's sums along the line being searched. A move only leaves a note; the sums are
//! brought up to date when an evaluation needs them, which a position in check does not.

use bytemuck::Zeroable;
use reedswitch_chess::cpu::Isa;
use reedswitch_chess::{Color, Kind, Move, Position};

use super::simd::{Block, Simd, with_simd};
use super::{Input, MAX_BLOCKS, Network, View, known_value};
use crate::value::{MAX_PLY, Value};

/// What it takes to get a ply's sums.
#[derive(Clone, Copy, PartialEq, Eq, Zeroable)]
#[repr(u8)]
enum Work {
    /// Start from nothing: at the root, after castling, and when a king's view is mirrored.
    Refresh = 0,
    Done,
    Pass,
    Move,
    Capture,
}

#[derive(Clone, Copy, Zeroable)]
struct Step {
    work: Work,
    left: Input,
    arrived: Input,
    taken: Input,
}

/// One thread's sums.
#[derive(Zeroable)]
pub(crate) struct Accumulators {
    steps: [Step; MAX_PLY + 1],
    /// White's row and Black's for each ply, packed to the width of the network in use.
    sums: [Block; (MAX_PLY + 1) * 2 * MAX_BLOCKS],
}

impl Accumulators {
    /// Begins a search, which must keep to one network.
    pub(crate) fn start<I: Isa>(&mut self, isa: I, network: &Network, root: &Position) {
        let sums = &mut self.sums[..2 * network.blocks];
        isa.run(
            #[inline(always)]
            move || with_simd!(isa, |simd| network.refresh(simd, root, sums)),
        );
        self.steps[0].work = Work::Done;
    }

    /// Notes that a move from `position` leads to `ply`.
    #[inline(always)]
    pub(crate) fn record(&mut self, position: &Position, mv: Move, ply: usize) {
        let (us, kind, from, to) = (position.turn(), position.mover(mv), mv.from(), mv.to());
        let turns_view = View::new(us, from) != View::new(us, to);
        let work = if kind == Kind::King && (turns_view || mv.castling().is_some()) {
            Work::Refresh
        } else if mv.is_capture() {
            Work::Capture
        } else {
            Work::Move
        };
        let victim = position.kind_on(to).unwrap_or(Kind::Pawn);
        self.steps[ply] = Step {
            work,
            left: Input::new(us, kind, from),
            arrived: Input::new(us, mv.promotion().unwrap_or(kind), to),
            taken: Input::new(!us, victim, if mv.is_en_passant() { to.forward(!us) } else { to }),
        };
    }

    /// Notes that a pass leads to `ply`.
    #[inline(always)]
    pub(crate) fn record_pass(&mut self, ply: usize) {
        self.steps[ply].work = Work::Pass;
    }

    /// The value of the position at `ply` for the side to move. Call it inside `Isa::run`.
    #[inline(always)]
    pub(crate) fn evaluate<I: Isa>(
        &mut self,
        isa: I,
        network: &Network,
        position: &Position,
        ply: usize,
    ) -> Value {
        if let Some(value) = known_value(position) {
            return value;
        }
        with_simd!(isa, |simd| {
            self.catch_up(simd, network, position, ply);
            let sums = &self.sums[2 * network.blocks * ply..][..2 * network.blocks];
            Value::evaluation(network.finish(simd, position, sums))
        })
    }

    #[inline(always)]
    fn catch_up(&mut self, simd: impl Simd, network: &Network, position: &Position, ply: usize) {
        let (blocks, mut base) = (network.blocks, ply);
        while !matches!(self.steps[base].work, Work::Done | Work::Refresh) {
            base -= 1;
        }
        if self.steps[base].work == Work::Refresh {
            network.refresh(simd, position, &mut self.sums[2 * blocks * ply..][..2 * blocks]);
            self.steps[ply].work = Work::Done;
            return;
        }
        // No king has turned its view since `base`, so the present views hold all the way.
        let views = [View::of(position, Color::White), View::of(position, Color::Black)];
        for parent in base..ply {
            let (before, after) =
                self.sums[2 * blocks * parent..][..4 * blocks].split_at_mut(2 * blocks);
            let step = self.steps[parent + 1];
            for (side, view) in views.into_iter().enumerate() {
                let before = &before[side * blocks..][..blocks];
                step.apply(simd, network, view, before, &mut after[side * blocks..][..blocks]);
            }
            self.steps[parent + 1].work = Work::Done;
        }
    }
}

impl Step {
    #[inline(always)]
    fn apply(
        self,
        simd: impl Simd,
        network: &Network,
        view: View,
        before: &[Block],
        after: &mut [Block],
    ) {
        if self.work == Work::Pass {
            return after.copy_from_slice(before);
        }
        let (left, arrived) =
            (network.row(view.row(self.left)), network.row(view.row(self.arrived)));
        if self.work == Work::Capture {
            let taken = network.row(view.row(self.taken));
            for block in 0..network.blocks {
                let gone = simd.add(left[block], taken[block]);
                after[block] = simd.sub(simd.add(before[block], arrived[block]), gone);
            }
        } else {
            for block in 0..network.blocks {
                after[block] = simd.sub(simd.add(before[block], arrived[block]), left[block]);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;
    use reedswitch_chess::cpu::{Baseline, Cpu};
    use reedswitch_chess::dispatch;

    use super::super::BUCKETS;
    use super::*;

    /// Wanders down and up random lines, and evaluates only now and then.
    fn wander<I: Isa>(isa: I, network: &Network, rng: &mut Rng) {
        let mut accumulators = bytemuck::zeroed_box::<Accumulators>();
        let mut line = vec![Position::chess960(rng.usize(..960), rng.usize(..960))];
        accumulators.start(isa, network, &line[0]);
        for _ in 0..1500 {
            let (position, ply) = (line[line.len() - 1], line.len());
            match (rng.choice(position.legal_moves().to_vec()), position.pass(), rng.u8(..20)) {
                (_, Some(next), 0) if ply < MAX_PLY => {
                    accumulators.record_pass(ply);
                    line.push(next);
                }
                (Some(mv), _, 4..) if ply < MAX_PLY => {
                    accumulators.record(&position, mv, ply);
                    line.push(position.play(mv));
                }
                _ => line.truncate(ply.saturating_sub(rng.usize(..5)).max(1)),
            }
            let (position, ply) = (&line[line.len() - 1], line.len() - 1);
            if rng.bool() && known_value(position).is_none() {
                let value = isa.run(|| accumulators.evaluate(isa, network, position, ply));
                assert_eq!(value.0, network.output_with(Baseline, position), "{position:?}");
            }
        }
    }

    #[test]
    fn updates_on_every_instruction_set_equal_the_portable_sum_from_nothing() {
        let mut rng = Rng::with_seed(1983);
        // Large weights, so that both ends of the clipping are reached.
        let weights = (0..Network::ROWS * 192 + BUCKETS).map(|_| 2.0 * rng.f32() - 1.0);
        let random = Network::from_floats(&weights.collect::<Vec<_>>());
        for cpu in Cpu::available() {
            for network in [&random, &*Network::built_in()].repeat(5) {
                dispatch!(cpu, |isa| wander(isa, network, &mut rng));
            }
        }
    }
}
