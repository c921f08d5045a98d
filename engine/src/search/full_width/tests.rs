//! B4 and B5 against each other, and against the rules written out again as plain alpha-beta.

use reedswitch_chess::{Color, Game, Kind, Move, Position};

use super::rules::{MOST_GAINED, RECAPTURES_ONLY};
use super::{CheckExtension as Check, QuiescenceChecks, RecaptureExtension as Recapture, Rules};
use crate::eval::tests::random_positions;
use crate::eval::{Style, material};
use crate::value::Value;
use crate::{Engine, Limits, Options, Setting};

/// No table, no ordering beyond captures first, and the whole line at hand.
struct Plain {
    rules: Rules,
    style: Style,
    line: Game,
}

impl Plain {
    fn ply(&self) -> usize {
        self.line.moves().len()
    }

    fn back(&self, plies: usize) -> Option<&Position> {
        self.line.positions().iter().rev().nth(plies)
    }

    /// For the move just played.
    fn extension(&self) -> u8 {
        let (after, before) = (self.line.position(), self.back(1).unwrap());
        let mv = self.line.moves()[self.ply() - 1];
        let takes_checker = (before.checkers() & !after.side(after.turn())).any();
        let check = match self.rules.check {
            Check::All => u8::from(after.in_check()),
            Check::NonCapturingReply => u8::from(before.in_check() && !takes_checker),
            Check::Consecutive => {
                u8::from(after.in_check() && self.back(2).is_some_and(Position::in_check))
            }
            Check::SingleReply => {
                u8::from(after.in_check()) * (1 + u8::from(after.legal_moves().len() == 1))
            }
            Check::Off => 0,
        };
        let recapture = mv.is_capture()
            && match self.rules.recapture {
                Recapture::EqualValue => self.back(2).is_some_and(|earlier| {
                    let last = self.line.moves()[self.ply() - 2];
                    last.to() == mv.to()
                        && earlier.victim(last).map(Kind::value)
                            == before.victim(mv).map(Kind::value)
                }),
                Recapture::NearRootScore => {
                    material(after, Color::White)
                        == material(&self.line.positions()[0], Color::White)
                }
                Recapture::Off => false,
            };
        let seventh = if before.turn() == Color::White { 6 } else { 1 };
        let pawn = self.rules.pawn && before.mover(mv) == Kind::Pawn && mv.to().rank() == seventh;
        check.max(u8::from(recapture || pawn))
    }

    fn is_draw(&self) -> bool {
        let (positions, now) = (self.line.positions(), self.line.position());
        let repeats_in_checks = |first: usize| {
            let all_checks =
                |start: usize| positions[start..].iter().step_by(2).all(Position::in_check);
            positions[first].key() == now.key()
                && (first == 0 || all_checks(first) || (all_checks(first - 1) && first > 0))
        };
        (0..self.ply()).any(repeats_in_checks)
            || now.has_insufficient_material()
            || (now.halfmove_clock() >= 100 && !now.is_checkmate())
    }

    fn best_of(
        &mut self,
        mut moves: Vec<Move>,
        mut alpha: Value,
        beta: Value,
        below: &dyn Fn(&mut Self, Value, Value) -> Value,
    ) -> Value {
        moves.sort_by_key(|&mv| -self.line.position().material_gain(mv));
        for mv in moves {
            if alpha < beta {
                self.line.play(mv);
                alpha = alpha.max(-below(self, -beta, -alpha));
                self.line.undo();
            }
        }
        alpha
    }

    fn search(&mut self, depth: u8, gained: u8, alpha: Value, beta: Value) -> Value {
        let position = *self.line.position();
        if self.ply() > 0 && self.is_draw() {
            return Value::DRAW;
        } else if depth == 0 {
            return self.quiesce(0, alpha, beta);
        } else if position.count_moves() == 0 {
            return if position.in_check() { Value::mated_in(self.ply()) } else { Value::DRAW };
        }
        self.best_of(position.legal_moves().to_vec(), alpha, beta, &|plain, alpha, beta| {
            let gain = plain.extension().min(MOST_GAINED - gained);
            plain.search(depth - 1 + gain, gained + gain, alpha, beta)
        })
    }

    fn quiesce(&mut self, plies: usize, alpha: Value, beta: Value) -> Value {
        let position = *self.line.position();
        if position.has_insufficient_material() {
            return Value::DRAW;
        }
        let must_answer = position.in_check() && self.rules.quiescence != QuiescenceChecks::Off;
        let last = self.line.moves()[self.ply() - 1];
        let mut moves = position.legal_moves().to_vec();
        moves.retain(|&mv| {
            must_answer
                || if mv.is_noisy() {
                    position.exchange_wins(mv, 0)
                        && (plies < RECAPTURES_ONLY || mv.to() == last.to())
                } else {
                    plies < self.rules.quiescence.plies() && position.play(mv).in_check()
                }
        });
        let floor = if must_answer {
            Value::mated_in(self.ply())
        } else {
            self.style.evaluate(&crate::network::Network::built_in(), &position)
        };
        self.best_of(moves, alpha.max(floor), beta, &|plain, alpha, beta| {
            plain.quiesce(plies + 1, alpha, beta)
        })
    }
}

const RULES: [&str; 12] = [
    "Style=Classic",
    "Style=Modern",
    "CheckExtension=NonCapturingReply",
    "CheckExtension=Consecutive",
    "CheckExtension=SingleReply",
    "CheckExtension=Off",
    "RecaptureExtension=NearRootScore",
    "RecaptureExtension=Off",
    "QuiescenceChecks=TwoPlies",
    "QuiescenceChecks=CapturesOnly",
    "QuiescenceChecks=Off",
    "PawnExtension=false",
];

fn engine(level: &str, rule: &str) -> Engine {
    let settings = ["Hash=1", "Style=Classic", "B4_Depth=32", "B5_Depth=32", level, rule];
    Engine::new(&settings.map(|text| text.parse::<Setting>().unwrap())).unwrap()
}

fn playable(positions: Vec<Position>, men: std::ops::RangeInclusive<usize>) -> Vec<Position> {
    let is_wanted = |position: &Position| {
        men.contains(&position.occupied().len()) && position.count_moves() > 0
    };
    positions.into_iter().filter(is_wanted).collect()
}

#[test]
fn both_levels_give_the_plain_minimax_value_under_every_rule() {
    let mut rng = fastrand::Rng::with_seed(7);
    let groups = [(16..=32, 2), (7..=15, 3), (4..=6, 4)]
        .map(|(men, depth)| (playable(random_positions(30), men), depth));
    for rule in RULES {
        let options = Options::with(&["Style=Classic", rule]);
        let mut engines = [engine("Level=B4", rule), engine("Level=B5", rule)];
        for (positions, depth) in groups.iter().cycle().take(18) {
            let game = Game::new(*rng.choice(positions).unwrap());
            let mut plain =
                Plain { rules: options.rules, style: options.style, line: game.clone() };
            let expected = plain.search(*depth, 0, -Value::INFINITE, Value::INFINITE);
            for engine in &mut engines {
                let value = engine.search(&game, &Limits::depth((*depth).into())).value;
                assert_eq!(
                    Value(value.into()),
                    expected,
                    "{rule}, depth {depth}, {:?}",
                    game.position()
                );
            }
        }
    }
}

/// Deep endings are full of transpositions, repetitions and perpetual checks.
#[test]
fn the_two_levels_agree_where_the_hash_table_does_most() {
    let (mut rng, endings) = (fastrand::Rng::with_seed(8), playable(random_positions(60), 4..=5));
    for rule in RULES {
        let mut engines = [engine("Level=B4", rule), engine("Level=B5", rule)];
        for halfmove_clock in [0, 20, 95] {
            let setup = reedswitch_chess::Setup {
                halfmove_clock,
                ..rng.choice(&endings).unwrap().to_setup()
            };
            let game = Game::new(Position::from_setup(&setup).unwrap());
            let [b4, b5] =
                engines.each_mut().map(|engine| engine.search(&game, &Limits::depth(6)).value);
            assert_eq!(b4, b5, "{rule}, {:?}", game.position());
        }
    }
}

#[test]
fn several_threads_give_the_value_of_one() {
    let mut rng = fastrand::Rng::with_seed(9);
    for (men, depth) in [(20..=32, 4), (4..=8, 6)] {
        let positions = playable(random_positions(30), men);
        let mut engines =
            [("Level=B4", "Threads=1"), ("Level=B4", "Threads=3"), ("Level=B5", "Threads=2")]
                .map(|(level, threads)| engine(level, threads));
        for _ in 0..5 {
            let game = Game::new(*rng.choice(&positions).unwrap());
            let values = engines.each_mut().map(|it| it.search(&game, &Limits::depth(depth)).value);
            assert_eq!(values, [values[0]; 3], "{:?}", game.position());
        }
    }
}

#[test]
fn a_broken_off_iteration_claims_no_mate_against_itself() {
    let fen = "3qkb1r/1p2np2/1p1p1r2/P2NN1pp/3PP1n1/P1P2P1b/6BR/3RK3 b - - 3 30";
    let game = Game::new(Position::from_fen(fen).unwrap());
    for nodes in [1, 100, 300, 1000, 3000] {
        let value = engine("Level=B4", "Threads=1").search(&game, &Limits::nodes(nodes)).value;
        assert!(!Value(value.into()).is_loss(), "{nodes}");
    }
}

#[test]
fn a_perpetual_check_is_a_draw() {
    let game = Game::new(Position::from_fen("6k1/6p1/8/7Q/8/7K/rr6/q7 w").unwrap());
    let decision = engine("Level=B4", "CheckExtension=All").search(&game, &Limits::depth(4));
    assert_eq!(
        (decision.value, game.position().san(decision.line.moves[0])),
        (0, "Qe8+".to_owned())
    );
}

#[test]
fn neither_endless_checks_nor_many_queens_explode() {
    for (fen, depth) in
        [("6k1/8/8/3q4/8/2Q5/8/K7 w", 4), ("k7/pp1qqqqq/2qqqq2/8/8/2QQQQ2/PP1QQQQQ/K7 w", 1)]
    {
        let game = Game::new(Position::from_fen(fen).unwrap());
        let mut engine = engine("Level=B4", "CheckExtension=SingleReply");
        let line =
            engine.search(&game, &Limits { nodes: Some(20_000_000), ..Limits::depth(depth) }).line;
        assert!(line.nodes < 20_000_000 && line.depth == depth, "{fen}: {line:?}");
    }
}
