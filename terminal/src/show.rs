//! What happens in the game, in words, sound and pictures of the board.

use std::thread;
use std::time::{Duration, Instant};

use reedswitch_base::dialogue::Writer;
use reedswitch_chess::{Move, Position};
use reedswitch_engine::Decision;
use reedswitch_session::{Ending, Event, Sides, words};

use crate::Terminal;
use crate::thinking::Thoughts;

/// Self-play on a screen shows each move for at least this long.
const WATCHABLE: Duration = Duration::from_millis(400);
/// This many plies fit on a row.
pub(crate) const ROW_PLIES: usize = 8;

impl Terminal {
    pub(crate) fn show(&mut self, events: Vec<Event>) {
        let mut is_board_due = false;
        for event in events {
            is_board_due |= match &event {
                // The board can wait for the computer's answer.
                Event::Moved { mv, decision: None, .. } => {
                    let is_answered =
                        self.session.is_engine_to_move() && self.session.ending().is_none();
                    mv.is_some() && !is_answered
                }
                Event::Moved { .. } | Event::TookBack(_) | Event::Replayed(_) | Event::WentTo => {
                    true
                }
                _ => false,
            };
            self.tell(event);
        }
        if is_board_due {
            self.show_board_if_wanted();
        }
    }

    fn tell(&mut self, event: Event) {
        match event {
            Event::Moved { before, mv, decision: None } => self.report_move(&before, mv),
            Event::Moved { before, mv, decision: Some(decision) } => {
                self.report_decision(&before, mv, &decision);
            }
            Event::TookBack(moves) => {
                let line = self.spell_line(self.session.position(), &moves);
                self.report_retracing(moves.len(), &format!("Took back {line}"));
            }
            Event::Replayed(plies) => {
                self.report_retracing(plies, &format!("Replayed {}", self.spell_last(plies)));
            }
            Event::WentTo => self.report_place(),
            Event::Reopened => self.view.say("The game goes on."),
            Event::FlagRaised(side) => {
                self.view.say(&format!("{side}'s clock no longer counts down in this game."));
            }
            Event::Ended(ending) => self.announce(ending),

            Event::Thinking { line, ponder_move: None } => self.think_aloud(&line),
            Event::Examining { mv, number } => self.show_progress(mv, number),
            Event::NoOtherKey => {
                self.thoughts = Thoughts::default();
                self.view.say("There is no other key, so the last one stays.");
            }

            Event::Hint(Some(mv)) => self.view.say(&format!("Hint: {}", self.spell(mv))),
            Event::Hint(None) => self.view.refuse("The computer has no idea."),
            Event::Expected(moves) => {
                let line = self.spell_line(self.session.position(), &moves);
                self.view.say(&format!("It expects {line}"));
            }
            Event::DrawDeclined => self.view.say("Reedswitch declines the draw."),
            Event::Judged { score, depth } => {
                let score = words::score(score, self.prefers("score", "hex"));
                self.view.say(&format!("Score {score} for White, at depth {depth}."));
            }
            Event::DrawOffered => {
                self.view.stress("Reedswitch offers a draw: 'draw' accepts it, a move declines.");
                self.speak("Draw?", true);
            }
            Event::LeftBook { before, known } => self.warn_of_leaving("book", &before, &known),
            Event::LeftOpening { before, known } => {
                self.warn_of_leaving("opening", &before, &known);
            }
            Event::ReachedOpening(opening) => {
                self.view.say(&format!("This is {}.", self.opening_name(&opening)));
            }
            Event::EndOfBook => self.view.say("This is the end of the book."),

            // The move itself will say so, and the screen names the opening.
            Event::Notice(text) if text.starts_with("book move") => {}
            Event::Notice(text) => self.view.say(&text),
            Event::SettingLost(cause) => self.view.refuse(&cause),
            _ => {}
        }
    }

    pub(crate) fn spell(&self, mv: Move) -> String {
        words::spell(self.session.position(), mv, self.preference("notation"))
    }

    pub(crate) fn spell_line(&self, start: &Position, moves: &[Move]) -> String {
        words::spell_line(start, moves, self.preference("notation"))
    }

    /// The game's last plies, with their numbers.
    pub(crate) fn spell_last(&self, plies: usize) -> String {
        let game = self.session.game();
        let first = game.moves().len() - plies;
        self.spell_line(&game.positions()[first], &game.moves()[first..])
    }

    fn is_check(&self) -> bool {
        self.session.position().in_check() && self.session.ending().is_none()
    }

    fn report_move(&mut self, before: &Position, mv: Move) {
        if mv == Move::NONE {
            return self.view.say(&format!("{} passes.", before.turn()));
        }
        // On a screen the board and the list of moves say it.
        if !self.view.is_screen() {
            self.tell_move(&before.turn().to_string(), "");
        } else if self.is_check() {
            self.view.say("Check.");
        }
        self.speak_move(before, mv);
    }

    fn report_retracing(&mut self, plies: usize, text: &str) {
        let position = self.session.position();
        let number = format!("The game is now at move {}.", position.fullmove_number());
        let waits = self.session.sides().has(position.turn());
        self.view.say(if plies > ROW_PLIES { &number } else { text });
        if waits {
            self.view.say("Type 'go' for the computer's move, or make it yourself.");
        }
        self.thoughts = Thoughts::default();
    }

    /// Says who has made the last move. It is saved first, so that no move is seen and then lost.
    fn tell_move(&mut self, player: &str, remark: &str) {
        self.keep();
        let check = if self.is_check() { " Check." } else { "" };
        self.view.stress(&format!("{player} plays {}{remark}.{check}", self.spell_last(1)));
    }

    fn report_place(&mut self) {
        let position = self.session.position();
        let next = self.session.moves_ahead().next().map(|mv| self.spell_line(position, &[mv]));
        self.view.say(&match next {
            Some(next) => format!("The game went on with {next}. 'goto end' returns."),
            None => "This is where the game stands.".to_owned(),
        });
        self.thoughts = Thoughts::default();
    }

    fn report_decision(&mut self, before: &Position, mv: Move, decision: &Decision) {
        let (line, mate) = (&decision.line, self.session.announced_mate(decision));
        let remark = match mate {
            Some(moves) => format!(" and announces mate in {moves}"),
            None if decision.is_from_book => " from the book".to_owned(),
            None => String::new(),
        };
        self.tell_move("Reedswitch", &remark);
        self.thoughts = Thoughts::default();
        if !decision.is_from_book {
            self.sum_up(before, line);
        }
        self.ring();
        self.speak_move(before, mv);
        if let Some(moves) = mate {
            self.speak(&format!("Mate in {moves}"), true);
        }
        if self.view.is_screen() && self.session.sides() == Sides::Both {
            thread::sleep(WATCHABLE.saturating_sub(line.elapsed));
        }
    }

    fn announce(&mut self, ending: Ending) {
        let news = self.store.keep(&mut self.session, Instant::now());
        self.view.close_page();
        self.view.stress(&format!("{ending}. {}", ending.result()));
        self.relay(news);
        self.speak(&ending.to_string(), true);
    }

    pub(crate) fn ring(&self) {
        if self.prefers("bell", "on") {
            Writer::raw("\x07");
        }
    }

    pub(crate) fn speak(&mut self, sentence: &str, is_important: bool) {
        if self.prefers("voice", "on") || is_important && self.prefers("voice", "brief") {
            self.voice.say(sentence);
        }
    }

    fn speak_move(&mut self, before: &Position, mv: Move) {
        self.speak(&words::speak(before, mv), false);
        if self.is_check() {
            self.speak("Check", true);
        }
    }
}
