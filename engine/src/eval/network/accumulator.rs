//! NNUE accumulators: the first layer's sums along the line being searched. Updates are lazy: a
//! move only leaves a note, and the sums catch up when an evaluation needs them.

use bytemuck::Zeroable;
use reedswitch_chess::cpu::Isa;
use reedswitch_chess::{Color, Kind, Move, Position};

use super::perspective::Perspective;
use super::refresh::RefreshCache;
use super::simd::{Block, Simd, with_simd};
use super::{Input, MAX_BLOCKS, Motifs, Network, bucket, known_value, motif_table};
use crate::eval::fortress;
use crate::value::{MAX_PLY, Value};

/// How a position differs from the one before.
#[derive(Clone, Copy, PartialEq, Eq, Zeroable)]
#[repr(u8)]
enum Change {
    Pass = 0,
    Move,
    Capture,
    Castling,
}

#[derive(Clone, Copy, Zeroable)]
struct Step {
    change: Change,
    /// The man that moves, then a victim or a castling rook.
    left: [Input; 2],
    arrived: [Input; 2],
    /// For each side, the perspective in which its sums are up to date, or [`STALE`].
    computed: [u8; 2],
}

const STALE: u8 = u8::MAX;

/// One thread's sums.
#[derive(Zeroable)]
pub(crate) struct Accumulators {
    steps: [Step; MAX_PLY + 1],
    /// White's row and Black's for each ply, packed to the width of the network in use.
    sums: [Block; (MAX_PLY + 1) * 2 * MAX_BLOCKS],
    cache: RefreshCache,
}

impl Accumulators {
    /// Begins a search, which must keep to one network.
    pub(crate) fn start<I: Isa>(&mut self, isa: I, network: &Network, root: &Position) {
        self.cache.dedicate(network);
        for side in Color::ALL {
            self.refresh(isa, Perspective::new(network, side, root.king(side)), root, side, 0);
        }
    }

    /// Notes that a move from `position` leads to `ply`.
    #[inline(always)]
    pub(crate) fn record(&mut self, position: &Position, mv: Move, ply: usize) {
        let (us, kind, from, to) = (position.turn(), position.mover(mv), mv.from(), mv.to());
        let man = |kind, square| Input::new(us, kind, square);
        let (change, other, arrived) = if let Some(wing) = mv.castling() {
            let rook = man(Kind::Rook, wing.rook_target(from));
            (Change::Castling, man(Kind::Rook, to), [man(kind, wing.king_target(from)), rook])
        } else {
            let victim = position.kind_on(to).unwrap_or(Kind::Pawn);
            (
                if mv.is_capture() { Change::Capture } else { Change::Move },
                Input::new(!us, victim, if mv.is_en_passant() { to.forward(!us) } else { to }),
                [man(mv.promotion().unwrap_or(kind), to); 2],
            )
        };
        let left = [man(kind, from), other];
        self.steps[ply] = Step { change, left, arrived, computed: [STALE; 2] };
    }

    /// Notes that a pass leads to `ply`.
    #[inline(always)]
    pub(crate) fn record_pass(&mut self, ply: usize) {
        let step = &mut self.steps[ply];
        (step.change, step.computed) = (Change::Pass, [STALE; 2]);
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
        let mut motifs = Motifs::NONE;
        if network.shape.has_motifs() {
            motifs = with_simd!(isa, |simd| Motifs::find(simd, position));
        }
        self.evaluate_given(isa, network, position, motifs, ply)
    }

    /// The same for a caller that already has the motifs.
    #[inline(always)]
    pub(crate) fn evaluate_given<I: Isa>(
        &mut self,
        isa: I,
        network: &Network,
        position: &Position,
        motifs: Motifs,
        ply: usize,
    ) -> Value {
        if let Some(value) = known_value(position) {
            return value;
        }
        let bucket = bucket(position.occupied().len());
        with_simd!(isa, |simd| {
            let (us, [mut ours, mut theirs]) = (position.turn(), [simd.zero(); 2]);
            // All is looked up before any sum is stored, or the network's sizes would be read again.
            let own = Perspective::new(network, us, position.king(us));
            let other = Perspective::new(network, !us, position.king(!us));
            let weights = [network.output_weights(bucket, 0), network.output_weights(bucket, 1)];
            let table = &network.motif_table[..own.blocks];
            self.visit_sums(
                isa,
                simd,
                other,
                (position, !us, ply),
                #[inline(always)]
                |block, sum| theirs = simd.weigh(theirs, sum, weights[1][block]),
            );
            // Motifs change with nearly every move, so they are not kept in the sums.
            self.visit_sums(
                isa,
                simd,
                own,
                (position, us, ply),
                #[inline(always)]
                |block, sum| {
                    let sum = motif_table::add(simd, sum, &table[block], motifs);
                    ours = simd.weigh(ours, sum, weights[0][block]);
                },
            );
            fortress::discount(position, network.finish(simd, bucket, [ours, theirs]))
        })
    }

    /// Brings one side's sums at a ply up to date, and hands over each block. Nearly always that
    /// takes one step, and a block is handed over while it is still in registers.
    #[inline(always)]
    fn visit_sums<I: Isa>(
        &mut self,
        isa: I,
        simd: impl Simd,
        perspective: Perspective,
        (position, side, ply): (&Position, Color, usize),
        mut visit: impl FnMut(usize, Block),
    ) {
        let has_parent = ply > 0 && self.steps[ply - 1].computed[side] == perspective.index();
        if has_parent || self.catch_up(isa, perspective, (position, side, ply)) {
            self.advance(simd, perspective, side, ply, visit);
        } else {
            let blocks = perspective.blocks;
            let sums = &self.sums[(2 * ply + side as usize) * blocks..][..blocks];
            for (block, &sum) in sums.iter().enumerate() {
                visit(block, sum);
            }
        }
    }

    /// Computes the parent's sums from an ancestor's. Failing that, it computes those of `ply`
    /// itself and returns false.
    #[inline(always)]
    fn catch_up<I: Isa>(
        &mut self,
        isa: I,
        perspective: Perspective,
        (position, side, ply): (&Position, Color, usize),
    ) -> bool {
        let base = self.steps[..ply].iter().rposition(|step| step.computed[side] != STALE);
        // Sums are linear, so it does not matter which perspectives the king has passed through.
        let fits = |&base: &usize| self.steps[base].computed[side] == perspective.index();
        let Some(base) = base.filter(fits) else {
            self.refresh(isa, perspective, position, side, ply);
            return false;
        };
        isa.run(
            #[inline(always)]
            move || {
                for ply in base + 1..ply {
                    with_simd!(isa, |simd| self.advance(simd, perspective, side, ply, |_, _| {}));
                }
            },
        );
        true
    }

    #[inline(always)]
    fn refresh<I: Isa>(
        &mut self,
        isa: I,
        perspective: Perspective,
        position: &Position,
        side: Color,
        ply: usize,
    ) {
        let blocks = perspective.blocks;
        let (cache, sums) =
            (&mut self.cache, &mut self.sums[(2 * ply + side as usize) * blocks..][..blocks]);
        isa.run(
            #[inline(always)]
            move || with_simd!(isa, |simd| cache.refresh(simd, perspective, position, side, sums)),
        );
        self.steps[ply].computed[side] = perspective.index();
    }

    /// The incremental update: one side's sums at `ply` from its parent's.
    #[inline(always)]
    fn advance(
        &mut self,
        simd: impl Simd,
        perspective: Perspective,
        side: Color,
        ply: usize,
        mut visit: impl FnMut(usize, Block),
    ) {
        let (blocks, step) = (perspective.blocks, &mut self.steps[ply]);
        step.computed[side] = perspective.index();
        let (before, after) =
            self.sums[(2 * ply - 2 + side as usize) * blocks..].split_at_mut(2 * blocks);
        let (before, after) = (&before[..blocks], &mut after[..blocks]);
        macro_rules! update {
            ($(+ $arrived:ident)* $(- $left:ident)*) => {
                for block in 0..blocks {
                    let sum = before[block];
                    $(let sum = simd.add(sum, $arrived[block]);)*
                    $(let sum = simd.sub(sum, $left[block]);)*
                    after[block] = sum;
                    visit(block, sum);
                }
            };
        }
        if step.change == Change::Pass {
            return update!();
        }
        let (arrived, left) = (perspective.row(step.arrived[0]), perspective.row(step.left[0]));
        if step.change == Change::Move {
            return update!(+ arrived - left);
        }
        let also_left = perspective.row(step.left[1]);
        if step.change == Change::Capture {
            return update!(+ arrived - left - also_left);
        }
        let also_arrived = perspective.row(step.arrived[1]);
        update!(+ arrived + also_arrived - left - also_left);
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;
    use reedswitch_chess::cpu::{Baseline, Cpu};
    use reedswitch_chess::dispatch;

    use super::super::{BUCKETS, Shape};
    use super::*;

    /// Wanders down and up random lines, and evaluates only now and then.
    fn wander<I: Isa>(isa: I, accumulators: &mut Accumulators, network: &Network, rng: &mut Rng) {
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
        let shapes = [Shape::new(192, 1).unwrap().with_motifs(true), Shape::new(64, 8).unwrap()];
        let [one_bucket, eight] = shapes.map(|shape| {
            let count = shape.rows() * shape.width() + BUCKETS;
            // Large weights, so that both ends of the clipping are reached.
            let weights: Vec<f32> = (0..count).map(|_| 2.0 * rng.f32() - 1.0).collect();
            Network::quantise(shape, &weights)
        });
        let mut accumulators = bytemuck::zeroed_box::<Accumulators>();
        for cpu in Cpu::available() {
            for network in [&one_bucket, &eight, &eight, &*Network::built_in()].repeat(4) {
                dispatch!(cpu, |isa| wander(isa, &mut accumulators, network, &mut rng));
            }
        }
    }
}
