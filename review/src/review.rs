//! From a finding for each position to a verdict for each move.

use reedswitch_book::{Books, Opening};
use reedswitch_chess::{Color, Game, GameResult, Move};

use crate::verdict::PLAYABLE;
use crate::{Finding, MoveReview, Stage, Summary, Verdict};

/// A game, judged.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Review {
    /// One for each move, in order.
    pub moves: Vec<MoveReview>,
    /// The last named position that the game passed through.
    pub opening: Option<Opening>,
}

impl Review {
    /// `findings` has one for each of the game's positions, the last included: the best line there,
    /// or the best that does not begin with the move played. The second kind spends no nodes on a
    /// move that the rest of the game explores anyway, and shows which moves were the only good ones.
    ///
    /// # Panics
    /// If the number of findings is not that of the positions.
    pub fn new(game: &Game, findings: &[Finding]) -> Self {
        Self::judge(game, findings, &[])
    }

    /// Minimax along the game, from its end: a position is worth the better of the move played, as
    /// the sequel shows it, and the best of the others. `first_thoughts` are the moves that a glance
    /// at each position suggests, for which nobody is praised.
    pub(crate) fn judge(game: &Game, findings: &[Finding], first_thoughts: &[Move]) -> Self {
        assert_eq!(findings.len(), game.positions().len(), "one finding for each position");
        let (course, mut so_far) = (course(game), game.clone());
        let last_in_book = course.iter().rposition(|&(is_book, _)| is_book);
        let mut sequel = Finding::by_rule(game).unwrap_or_else(|| findings[course.len()].clone());
        let mut moves = Vec::with_capacity(course.len());
        while let Some(mv) = so_far.undo() {
            let (ply, position) = (so_far.moves().len(), *so_far.position());
            let (found, played) = (&findings[ply], sequel.preceded_by(mv));
            let is_forced = mv.is_some() && position.count_moves() == 1;
            let rival = Some(found).filter(|it| it.mv().is_some_and(|other| other != mv));
            let better = rival.filter(|it| !mv.is_some() || it.worth() > played.worth());
            let best = better.unwrap_or(&played).clone();
            // A search that preferred the move played may know of others that are nearly as good.
            sequel = if rival.is_some() || is_forced { best.clone() } else { found.clone() };

            let ((is_book, stage), verdict, reason) = (course[ply], None, None);
            let mut judged =
                MoveReview { ply, position, mv, played, best, verdict, reason, is_book, stage };
            judged.find_fault(&mut so_far, last_in_book.is_some_and(|last| ply == last + 1));
            if first_thoughts.get(ply) != Some(&mv)
                && rival.is_some_and(|it| judged.is_a_find(it, so_far.moves().last().copied()))
            {
                judged.verdict = Some(Verdict::OnlyMove);
            }
            moves.push(judged);
        }
        moves.reverse();
        Self { moves, opening: Opening::of(game) }
    }

    /// The moves of one side.
    pub fn moves_of(&self, color: Color) -> impl Iterator<Item = &MoveReview> {
        self.moves.iter().filter(move |judged| judged.color() == color)
    }

    /// How one side played.
    pub fn summary(&self, color: Color) -> Summary {
        self.moves_of(color).collect()
    }

    /// The move that lost the game: the loser's last slip in a position that could be held. There is
    /// none if the game was not lost on the board.
    pub fn losing_move(&self, result: GameResult) -> Option<&MoveReview> {
        let GameResult::Win(winner) = result else { return None };
        let last_chance = self.moves_of(!winner).filter(|it| it.best.points() >= PLAYABLE).last();
        last_chance.filter(|it| it.played.points() < PLAYABLE && it.verdict.is_some())
    }

    /// The few moves that changed the game most, the losing one among them, in order. In a game with
    /// hardly a mistake, they are its worst inaccuracies.
    pub fn turning_points(&self, result: GameResult) -> Vec<&MoveReview> {
        const LEAST: usize = 3;
        const MOST: usize = 5;
        let losing = self.losing_move(result).map(|it| it.ply);
        let weight = |it: &MoveReview| if Some(it.ply) == losing { f64::MAX } else { it.loss() };
        let mut slips: Vec<_> =
            self.moves.iter().filter(|it| it.verdict >= Some(Verdict::Inaccuracy)).collect();
        slips.sort_by(|a, b| weight(b).total_cmp(&weight(a)));
        let grave = slips.iter().filter(|it| it.is_mistake() || Some(it.ply) == losing).count();
        slips.truncate(grave.clamp(LEAST, MOST));
        slips.sort_by_key(|it| it.ply);
        slips
    }
}

/// For each move, whether the book knows it, and its stage.
fn course(game: &Game) -> Vec<(bool, Stage)> {
    let (books, mut stage) = (Books::default(), Stage::Opening);
    let moves = game.positions().iter().zip(game.moves()).map(|(position, &mv)| {
        let is_book = books.moves(position).iter().any(|known| known.mv == mv);
        stage = stage.max(Stage::of(position, is_book));
        (is_book, stage)
    });
    moves.collect()
}
