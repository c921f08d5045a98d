//! The course of a game: the person's moves, the computer's, take-backs, advice and the end.

use std::thread;
use std::time::Duration;

use reedswitch_chess::{Game, Move, MoveError, Position};
use reedswitch_engine::{Bound, Decision, Line, Score};

use super::obey::misuse;
use super::{Answer, Terminal, words};
use crate::output::Output;
use crate::session::{Ending, Mode, News, Report, Sides};

/// Self-play on a screen shows each move for at least this long.
const WATCHABLE: Duration = Duration::from_millis(400);
/// A screen has room for this many lines of `MultiPV`.
const MOST_THOUGHTS: usize = 4;
/// This many plies fit on a row.
const ROW_PLIES: usize = 8;

impl Terminal {
    pub(super) fn spell(&self, mv: Move) -> String {
        words::spell(self.session.position(), mv, self.preferences.get("notation"))
    }

    /// The game's moves from this ply on, with their numbers.
    fn spell_from(game: &Game, ply: usize, notation: &str) -> String {
        words::spell_line(&game.positions()[ply], &game.moves()[ply..], notation)
    }

    fn require_play(&self) -> Answer {
        match self.session.ending() {
            Some(ending) => Err(format!("The game is over. {ending}. Try 'new' or 'undo'.")),
            None => Ok(()),
        }
    }

    fn require_turn(&self) -> Answer {
        self.require_play()?;
        if self.session.is_thinking() {
            return Err("The computer is thinking. Enter makes it move now.".to_owned());
        }
        Ok(())
    }

    pub(super) fn play_move(&mut self, parsed: Result<Move, MoveError>) -> Answer {
        self.require_turn()?;
        let mv = parsed.map_err(|error| {
            self.ring();
            self.speak("Illegal move", true);
            format!("{error}.")
        })?;
        let (before, book) = (*self.session.position(), self.practice_moves());
        let is_book_move = book.contains(&mv);
        let known: Vec<String> = book.into_iter().map(|mv| self.spell(mv)).collect();
        self.session.play(mv);
        // On a screen the board and the list of moves say it.
        if !self.view.is_screen() {
            self.tell_move(&before.turn().to_string(), "");
        } else if self.session.position().in_check() && self.session.ending().is_none() {
            self.view.say("Check.");
        }
        self.speak_move(&before, mv);
        if is_book_move {
            self.warn_at_end_of_book();
        } else if !known.is_empty() {
            let known = known.join(", ");
            self.view
                .refuse(&format!("That leaves the book, which has {known}. 'undo' goes back."));
        }
        if !self.session.is_engine_to_move() || self.session.ending().is_some() {
            self.show_board_if_wanted();
        }
        Ok(())
    }

    /// The book's moves, if the person is practising.
    fn practice_moves(&mut self) -> Vec<Move> {
        let moves = self.session.is_on("BookPractice").then(|| self.session.book_moves());
        moves.into_iter().flatten().map(|(mv, _)| mv).collect()
    }

    fn warn_at_end_of_book(&mut self) {
        if self.session.is_on("BookPractice") && self.practice_moves().is_empty() {
            self.view.say("This is the end of the book.");
        }
    }

    /// Says who has made the last move. It is saved first, so that no move is seen and then lost.
    fn tell_move(&mut self, player: &str, remark: &str) {
        self.keeper.note_change();
        self.keep();
        let game = self.session.game();
        let mv = Self::spell_from(game, game.moves().len() - 1, self.preferences.get("notation"));
        let is_check = game.position().in_check() && game.outcome().is_none();
        let check = if is_check { " Check." } else { "" };
        self.view.stress(&format!("{player} plays {mv}{remark}.{check}"));
    }

    pub(super) fn hear(&mut self, report: Report) {
        let before = *self.session.position();
        match self.session.hear(report) {
            Some(News::Line { line, ponder_move: None }) => self.think_aloud(&line),
            // The move itself will say so, and the screen names the opening.
            Some(News::Notice(text)) if text.starts_with("book move") => {}
            Some(News::Notice(text)) => self.view.say(&text),
            Some(News::Moved(decision)) => self.report_move(&before, &decision),
            Some(News::NoOtherKey) => {
                self.thoughts.clear();
                self.view.say("There is no other key, so the last one stays.");
            }
            _ => {}
        }
    }

    fn judgement(&self, position: &Position, line: &Line) -> String {
        let score = words::score(line.score, self.preferences.is("score", "hex"));
        let mut text = format!("depth {}  score {score}  ", line.depth);
        if self.session.options().show_wdl() {
            let [wins, draws, losses] = line.score.wdl(position);
            text = format!("{text}wdl {wins} {draws} {losses}  ");
        }
        text + words::stage(position)
    }

    fn think_aloud(&mut self, line: &Line) {
        if !self.preferences.is("thinking", "on") || line.depth == 0 {
            return;
        }
        let (position, notation) = (self.session.position(), self.preferences.get("notation"));
        let shown = &line.moves[..line.moves.len().min(ROW_PLIES)];
        let moves = words::spell_line(position, shown, notation);
        let text = format!("{}  {moves}", self.judgement(position, line));
        if !self.view.is_screen() {
            self.view.say(&text);
        } else if line.rank <= MOST_THOUGHTS {
            self.thoughts.resize(self.thoughts.len().max(line.rank), String::new());
            self.thoughts[line.rank - 1] = text;
        }
    }

    fn report_move(&mut self, before: &Position, decision: &Decision) {
        let line = &decision.line;
        let mate = match line.score {
            Score::Mate(moves @ 2..) if line.bound != Bound::Upper => Some(moves),
            _ => None,
        };
        let remark = match mate {
            Some(moves) => format!(" and announces mate in {moves}"),
            None if decision.is_from_book => " from the book".to_owned(),
            None => String::new(),
        };
        if std::mem::take(&mut self.pauses_after_move) {
            self.session.set_mode(Mode::Paused);
        }
        self.tell_move("Reedswitch", &remark);
        // The rest of its line would give its plan away; `line` shows that to those who ask.
        self.thoughts =
            (!decision.is_from_book).then(|| self.judgement(before, line)).into_iter().collect();
        self.ring();
        if let Some(mv) = decision.best_move() {
            self.speak_move(before, mv);
        }
        if let Some(moves) = mate {
            self.speak(&format!("Mate in {moves}"), true);
        }
        if decision.is_from_book {
            self.warn_at_end_of_book();
        }
        self.show_board_if_wanted();
        if self.view.is_screen() && self.session.sides() == Sides::Both {
            thread::sleep(WATCHABLE.saturating_sub(line.elapsed));
        }
    }

    pub(super) fn announce(&mut self, ending: Ending) {
        self.view.close_page();
        self.view.stress(&format!("{ending}. {}", ending.result()));
        self.speak(&ending.to_string(), true);
    }

    fn ring(&self) {
        if self.preferences.is("bell", "on") {
            Output::raw("\x07");
        }
    }

    fn speak(&mut self, sentence: &str, is_important: bool) {
        if self.preferences.is("voice", "on")
            || is_important && self.preferences.is("voice", "brief")
        {
            self.voice.say(sentence);
        }
    }

    fn speak_move(&mut self, before: &Position, mv: Move) {
        self.speak(&words::speak(before, mv), false);
        if self.session.position().in_check() && self.session.ending().is_none() {
            self.speak("Check", true);
        }
    }

    pub(super) fn go(&mut self) -> Answer {
        self.require_play()?;
        if self.session.is_thinking() {
            self.session.move_now();
        } else if self.session.sides() == Sides::Both {
            self.session.set_mode(Mode::Playing);
        } else {
            self.session.go();
            if *self.session.game() == Game::default() {
                self.face(self.session.sides());
                self.wind_clocks();
            }
        }
        Ok(())
    }

    pub(super) fn next(&mut self) -> Answer {
        self.session.try_another().map_err(|cause| format!("There is no next move: {cause}."))
    }

    pub(super) fn hint(&mut self) -> Answer {
        self.require_turn()?;
        let mv = *self.session.expected_line().first().ok_or("The computer has no idea.")?;
        self.view.say(&format!("Hint: {}", self.spell(mv)));
        Ok(())
    }

    pub(super) fn line(&mut self) -> Answer {
        self.require_play()?;
        let moves = self.session.expected_line().to_vec();
        let line =
            words::spell_line(self.session.position(), &moves, self.preferences.get("notation"));
        self.view.say(&format!("It expects {line}"));
        Ok(())
    }

    /// `undo` and `redo`. Against the computer each step ends with the person to move.
    pub(super) fn retrace(&mut self, name: &str, count: &str) -> Answer {
        let steps = match count {
            "" => 1,
            "all" => usize::MAX,
            _ => count.parse().ok().filter(|&steps| steps > 0).ok_or_else(|| misuse(name))?,
        };
        let is_undo = name == "undo";
        if is_undo && count.is_empty() && self.session.reopen() {
            self.view.say("The game goes on.");
            return Ok(());
        }
        let before = self.session.game().clone();
        let mut steps_left = steps;
        while steps_left > 0 && if is_undo { self.session.undo() } else { self.session.redo() } {
            let turn = self.session.position().turn();
            steps_left -= usize::from(self.session.sides() != Sides::One(turn));
        }
        let (game, notation) = (self.session.game(), self.preferences.get("notation"));
        let text = match (before.moves().len(), game.moves().len()) {
            (was, now) if was == now => return Err(format!("There is no move to {name}.")),
            (was, now) if was.abs_diff(now) > ROW_PLIES => {
                format!("The game is now at move {}.", game.position().fullmove_number())
            }
            (_, now) if is_undo => {
                format!("Took back {}", Self::spell_from(&before, now, notation))
            }
            (was, _) => format!("Replayed {}", Self::spell_from(game, was, notation)),
        };
        self.view.say(&text);
        self.thoughts.clear();
        // Otherwise the computer would at once replay what was taken back.
        if self.session.sides().has(self.session.position().turn()) {
            self.session.set_mode(Mode::Paused);
            self.view.say("Type 'go' for the computer's move, or make it yourself.");
        }
        self.show_board_if_wanted();
        Ok(())
    }

    pub(super) fn pass(&mut self) -> Answer {
        self.require_turn()?;
        let turn = self.session.position().turn();
        if !self.session.pass() {
            return Err("You cannot pass while in check.".to_owned());
        }
        self.view.say(&format!("{turn} passes."));
        Ok(())
    }

    pub(super) fn pause(&mut self) -> Answer {
        self.require_play()?;
        let (mode, text) = match self.session.mode() {
            Mode::Paused => (Mode::Playing, "The game goes on."),
            _ => (Mode::Paused, "The clocks are stopped. A move or another 'pause' starts them."),
        };
        self.session.set_mode(mode);
        self.view.say(text);
        Ok(())
    }

    pub(super) fn offer_draw(&mut self) -> Answer {
        self.require_play()?;
        let has_opponent = matches!(self.session.sides(), Sides::One(_));
        if has_opponent {
            self.session.glance();
        }
        if !has_opponent || self.session.wants_draw() {
            self.session.declare(Ending::Agreed);
        } else {
            self.view.say("Reedswitch declines the draw.");
        }
        Ok(())
    }

    pub(super) fn resign(&mut self) -> Answer {
        self.require_play()?;
        let loser = match self.session.sides() {
            Sides::One(computer) => !computer,
            Sides::Neither | Sides::Both => self.session.position().turn(),
        };
        self.session.declare(Ending::Resigned(loser));
        Ok(())
    }
}
