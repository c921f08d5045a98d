//! Trying a game's mistakes again. The face runs a [`Reviewer`](reedswitch_review::Reviewer) as suits
//! it, and the game itself stays as it stands.

use std::sync::Arc;

use reedswitch_chess::{Color, Game, Move, Square};
use reedswitch_review::{MoveReview, Review, Verdict};

use crate::{Refusal, Session, Thinker};

/// The mistakes of a game, each of which asks for a better move.
#[derive(Clone, Debug)]
pub struct Drill {
    game: Game,
    /// Never empty.
    mistakes: Vec<MoveReview>,
    index: usize,
    /// The good move in the present mistake's place, once it has been found or shown.
    answer: Option<Move>,
    found: usize,
}

impl Drill {
    /// The mistakes and blunders of one side or of both, if there are any.
    pub fn new(game: Game, review: &Review, side: Option<Color>) -> Option<Self> {
        let is_wanted =
            |it: &&MoveReview| it.is_mistake() && side.is_none_or(|side| side == it.color());
        let mistakes: Vec<MoveReview> = review.moves.iter().filter(is_wanted).cloned().collect();
        (!mistakes.is_empty()).then_some(Self { game, mistakes, index: 0, answer: None, found: 0 })
    }

    /// The game that was judged.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// The present mistake.
    pub fn mistake(&self) -> &MoveReview {
        &self.mistakes[self.index]
    }

    /// Its number, counted from 1, and that of all the mistakes.
    pub fn place(&self) -> (usize, usize) {
        (self.index + 1, self.mistakes.len())
    }

    /// What a face is to draw: the game up to the mistake, and then the answer if there is one.
    pub fn board(&self) -> Game {
        let mut board = Game::new(self.game.positions()[0]);
        let moves = self.game.moves()[..self.mistake().ply].iter().chain(&self.answer);
        moves.for_each(|&mv| board.play_or_pass(mv));
        board
    }

    /// Whether a good move has been found or shown.
    pub fn is_answered(&self) -> bool {
        self.answer.is_some()
    }

    /// The square of the man that should move.
    pub fn clue(&self) -> Option<Square> {
        self.mistake().best.mv().map(Move::from)
    }

    /// Takes the reviewer's verdict on a second try, and tells whether that answers the mistake. Any
    /// move does that gives away less than an inaccuracy.
    pub fn mark(&mut self, tried: &MoveReview) -> bool {
        let is_good = tried.verdict < Some(Verdict::Inaccuracy);
        if is_good && self.answer.replace(tried.mv).is_none() {
            self.found += 1;
        }
        is_good
    }

    /// Gives up on the present mistake, and tells the line that was best.
    pub fn reveal(&mut self) -> &[Move] {
        self.answer = self.mistake().best.mv();
        self.mistake().better_line()
    }

    /// Goes on to the next mistake; false if there is none.
    pub fn go_on(&mut self) -> bool {
        let has_next = self.index + 1 < self.mistakes.len();
        if has_next {
            (self.index, self.answer) = (self.index + 1, None);
        }
        has_next
    }

    /// The mistakes that the person has put right, and all that have been gone through.
    pub fn score(&self) -> (usize, usize) {
        (self.found, self.index + usize::from(self.is_answered()))
    }
}

impl<T: Thinker> Session<T> {
    /// Gives the game that is to be judged, with the moves that wait to be replayed, and holds the
    /// clocks and the engine until [`Command::Hold`](crate::Command::Hold) lets them go.
    pub fn begin_review(&mut self) -> Result<Game, Refusal> {
        let game = self.whole_game();
        if game.moves().is_empty() {
            return Err(Refusal::NothingToReview);
        }
        self.abandon_search();
        self.is_held = true;
        self.card.note_help();
        self.revision += 1;
        Ok(game)
    }

    /// Takes in the review of that game, whose notes are saved with it from now on. The drill has the
    /// mistakes of `side`, or else the person's, or both sides' in a game that was only loaded.
    pub fn take_review(&mut self, review: &Review, side: Option<Color>) -> Option<Drill> {
        let mut tree = self.whole_tree();
        review.annotate(&mut tree);
        self.loaded = Some(Arc::new(tree));
        self.revision += 1;
        let person = self.sides.person().and(self.card.player());
        Drill::new(self.whole_game(), review, side.or(person))
    }
}
