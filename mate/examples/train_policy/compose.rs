//! Composing problems. A random position with a mate is mostly won by brute force, so it is changed
//! a man at a time towards what composers like: a longer mate with less material.

use fastrand::Rng;
use reedswitch_chess::memory::OutOfMemory;
use reedswitch_chess::{Color, Kind, Move, Piece, Position, Setup, Square};
use reedswitch_mate::{Goal, Query, Solver};

const LONGEST: u8 = 14;
const SHORTEST_KEPT: usize = 3;
/// For one search: a few milliseconds.
const NODES: u64 = 6000;
const CHANGES: usize = 24;
/// One more move of the mate is worth this much less material for the attacker, in centipawns.
const WORTH_OF_A_MOVE: i32 = 250;
/// Each kind as often as problems have it.
const KINDS: [Kind; 12] = {
    use Kind::{Bishop, Knight, Pawn, Queen, Rook};
    [Pawn, Pawn, Pawn, Pawn, Pawn, Knight, Knight, Bishop, Bishop, Rook, Rook, Queen]
};

type Problem = (Position, Vec<Move>);

pub(crate) struct Composer {
    solver: Solver,
    rng: Rng,
    /// Finished problems, and some of the stages on the way to them.
    ready: Vec<Problem>,
}

fn merit((position, line): &Problem) -> i32 {
    let material = |color| -> i32 {
        Kind::ALL.iter().map(|&kind| kind.value() * position.pieces(color, kind).len() as i32).sum()
    };
    WORTH_OF_A_MOVE * (line.len() / 2) as i32 - material(Color::White) + material(Color::Black) / 2
}

impl Composer {
    pub(crate) fn new(seed: u64) -> Result<Self, OutOfMemory> {
        Ok(Self { solver: Solver::new(4, 1)?, rng: Rng::with_seed(seed), ready: Vec::new() })
    }

    /// A position with White to mate, and its main line.
    pub(crate) fn compose(&mut self) -> Problem {
        loop {
            if let Some(problem) = self.ready.pop() {
                return problem;
            }
            let setup = self.scatter();
            if let Some(problem) = self.solve(&setup) {
                self.refine(problem);
            }
        }
    }

    fn refine(&mut self, mut best: Problem) {
        for change in 0..CHANGES {
            let setup = self.changed(best.0.to_setup());
            let Some(problem) = self.solve(&setup).filter(|problem| merit(problem) >= merit(&best))
            else {
                continue;
            };
            // A change that leaves the key alone teaches nothing new.
            if change >= CHANGES / 4
                && problem.1[0] != best.1[0]
                && problem.1.len().div_ceil(2) >= SHORTEST_KEPT
            {
                self.ready.push(problem.clone());
            }
            best = problem;
        }
        if best.1.len().div_ceil(2) >= SHORTEST_KEPT && self.ready.last() != Some(&best) {
            self.ready.push(best);
        }
    }

    /// The shortest mate that a few quick searches find.
    fn solve(&mut self, setup: &Setup) -> Option<Problem> {
        let position = Position::from_setup(setup).ok().filter(|position| !position.in_check())?;
        let (mut within, mut line) = (LONGEST, None);
        while within > 0 {
            let query = Query::new(&position, within, Goal::AnyMate);
            let report = self.solver.solve(&query, &|nodes| nodes >= NODES, &|_| {});
            let Some(mate) = report.mates.first() else { break };
            (within, line) = (mate.length() - 1, Some(mate.line().to_vec()));
        }
        Some((position, line?))
    }

    /// A square that is most often within a few steps of `centre`.
    fn near(&mut self, centre: Square) -> Square {
        let squares = [0; 2].map(|_| Square::from_index(self.rng.usize(..64)));
        squares.into_iter().min_by_key(|square| square.distance(centre)).unwrap_or(centre)
    }

    fn add(&mut self, setup: &mut Setup, color: Color, centre: Square) {
        let (kind, square) = (KINDS[self.rng.usize(..KINDS.len())], self.near(centre));
        if kind != Kind::Pawn || (1..7).contains(&square.rank()) {
            setup.board[square].get_or_insert(Piece { color, kind });
        }
    }

    fn scatter(&mut self) -> Setup {
        let (mut setup, corner) =
            (Setup::default(), Square::from_index([0, 7, 56, 63][self.rng.usize(..4)]));
        let prey = self.near(corner);
        setup.board[self.near(prey)] = Some(Piece { color: Color::White, kind: Kind::King });
        setup.board[prey] = Some(Piece { color: Color::Black, kind: Kind::King });
        for (color, count) in
            [(Color::White, self.rng.usize(3..10)), (Color::Black, self.rng.usize(1..12))]
        {
            (0..count).for_each(|_| self.add(&mut setup, color, prey));
        }
        setup
    }

    fn changed(&mut self, mut setup: Setup) -> Setup {
        let squares = || (0..64).map(Square::from_index);
        let prey = Some(Piece { color: Color::Black, kind: Kind::King });
        let prey =
            squares().find(|&square| setup.board[square] == prey).unwrap_or(Square::from_index(0));
        let men: Vec<Square> = squares().filter(|&square| setup.board[square].is_some()).collect();
        let man = men[self.rng.usize(..men.len())];
        match self.rng.u8(..3) {
            0 => self.add(&mut setup, Color::Black, prey),
            1 if setup.board[man]
                .is_some_and(|piece| piece.color == Color::White && piece.kind != Kind::King) =>
            {
                setup.board[man] = None;
            }
            _ => setup.board.swap(man.index(), self.near(man).index()),
        }
        setup
    }
}
