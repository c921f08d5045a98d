//! Trying the mistakes again: the session's drill, as the page shows it.

use reedswitch_chess::Move;
use reedswitch_review::MoveReview;
use reedswitch_session::{Drill, words};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::board::job::Work;
use crate::board::{Answer, scene};

/// This many plies show why a move is good or bad.
const PROOF_PLIES: usize = 5;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(in crate::board) enum Request {
    /// In the position that the page saw as `fen`.
    Move {
        text: String,
        fen: String,
    },
    /// Takes the try back.
    Again,
    Hint,
    Reveal,
    Next,
    Done,
}

/// The person's latest try at the present mistake.
#[derive(Default)]
pub(super) struct Attempt {
    pub(super) mv: Option<Move>,
    pub(super) judging: Work,
    /// With whether it is good enough.
    judged: Option<(MoveReview, bool)>,
}

pub(super) struct Trial {
    pub(super) drill: Drill,
    pub(super) attempt: Attempt,
    has_clue: bool,
    /// The mistakes before the one at which the person began.
    passed_over: usize,
}

impl Trial {
    /// Begins at the mistake that has `ply` moves before it, if there is one, and else at the first.
    pub(super) fn new(first: Drill, ply: Option<usize>) -> Self {
        let is_wanted = |drill: &Drill| Some(drill.mistake().ply) == ply;
        let mut drill = first.clone();
        while !is_wanted(&drill) && drill.go_on() {}
        let drill = if is_wanted(&drill) { drill } else { first };
        let passed_over = drill.place().0 - 1;
        Self { drill, attempt: Attempt::default(), has_clue: false, passed_over }
    }

    /// Tells whether the drill goes on.
    pub(super) fn obey(&mut self, request: Request) -> Answer<bool> {
        let mut attempt = Attempt::default();
        match request {
            Request::Move { text, fen } => {
                let position = &self.drill.mistake().position;
                scene::require_unchanged(position, &fen)?;
                attempt.mv = Some(scene::read_move(position, &text)?);
                attempt.judging = Work::Wanted;
            }
            Request::Again => {}
            Request::Hint => self.has_clue = true,
            Request::Reveal => _ = self.drill.reveal(),
            Request::Next if self.drill.go_on() => self.has_clue = false,
            Request::Next | Request::Done => return Ok(false),
        }
        self.attempt = attempt;
        Ok(true)
    }

    pub(super) fn mark(&mut self, tried: MoveReview) {
        let is_good = self.drill.mark(&tried);
        (self.attempt.judged, self.attempt.judging) = (Some((tried, is_good)), Work::Idle);
    }

    /// Nothing if the person has not got through any mistake.
    pub(super) fn sum_up(&self) -> Option<String> {
        let (found, seen) = self.drill.score();
        let seen = seen - self.passed_over;
        (seen > 0).then(|| format!("You put right {found} of {}.", words::count(seen, "mistake")))
    }

    pub(super) fn show(&self, notation: &str) -> Value {
        let (mistake, Attempt { mv, judged, .. }) = (self.drill.mistake(), &self.attempt);
        let position = &mistake.position;
        let spell = |line: &[Move]| {
            words::spell_line(position, &line[..line.len().min(PROOF_PLIES)], notation)
        };
        let judgement = |(tried, is_good): &(MoveReview, bool)| {
            let line = &tried.played.line;
            json!({
                "isGood": is_good,
                "text": words::verdict(tried, notation),
                "line": (line.len() > 1).then(|| spell(line)),
                "refutation": line.get(1).filter(|_| !is_good).map(|&mv| scene::squares(mv)),
            })
        };
        let answer = mistake.best.mv().filter(|_| self.drill.is_answered()).map(
            |best| json!({ "squares": scene::squares(best), "line": spell(&mistake.best.line) }),
        );
        json!({
            "place": <[usize; 2]>::from(self.drill.place()),
            "turn": scene::color(position.turn()),
            "fault": words::verdict(mistake, notation),
            "before": scene::frame(position, self.move_before()),
            "mistake": scene::squares(mistake.mv),
            "legal": scene::legal_moves(position),
            "clue": self.drill.clue().filter(|_| self.has_clue).map(|square| square.to_string()),
            "answer": answer,
            "tried": mv.map(|mv| scene::frame(&position.play(mv), mv)),
            "judgement": judged.as_ref().map(judgement),
        })
    }

    fn move_before(&self) -> Move {
        let earlier = &self.drill.game().moves()[..self.drill.mistake().ply];
        earlier.last().copied().unwrap_or(Move::NONE)
    }
}
