//! What happens in the game, as news for the pages: words to show, arrows, sounds and speech.

use reedswitch_chess::{Move, Position};
use reedswitch_engine::Decision;
use reedswitch_session::{Event, Refusal, words};
use reedswitch_store::News;
use serde_json::json;

use super::Play;
use super::show::Thoughts;
use crate::board::pages::Pages;
use crate::board::scene;

pub(super) fn explain(refusal: &Refusal) -> String {
    match refusal {
        Refusal::PassInCheck => "You cannot pass while in check.".to_owned(),
        Refusal::NothingToTakeBack | Refusal::NothingToReplay => format!("There is {refusal}."),
        Refusal::Option(cause) => format!("{}.", cause.trim_end_matches('.')),
        _ => scene::sentence(refusal),
    }
}

/// What the store has to say.
pub(super) fn relay(news: impl IntoIterator<Item = News>, pages: &mut Pages) {
    for item in news {
        match item {
            News::Shelved(_) => pages.say("The last game is kept under Open."),
            News::Rated(rating) => pages.say(format!("Your rating is now {rating}.")),
            News::SetAside { cause, path } | News::RecordMended { cause, path, .. } => {
                pages.warn(format!("{cause}. That file is kept as {}.", path.display()));
            }
            News::NotResumable(cause) => {
                pages.warn(format!(
                    "This game will not come back by itself after a restart: {cause}."
                ));
            }
            News::NotSaved(cause) => pages.warn(format!("The game cannot be saved: {cause}.")),
            News::NoRecord(cause) => pages.warn(format!("Results are not recorded: {cause}.")),
            _ => {}
        }
    }
}

/// The session's advice on the position that is now on the board, with arrows for its moves.
fn advise(text: &str, moves: &[Move], pages: &mut Pages) {
    let arrows: Vec<_> = moves.iter().map(|&mv| scene::squares(mv)).collect();
    pages.tell(json!({ "advice": text, "arrows": arrows }));
}

impl Play {
    pub(super) fn tell(&mut self, events: Vec<Event>, pages: &mut Pages) {
        for event in events {
            self.tell_one(event, pages);
        }
    }

    fn tell_one(&mut self, event: Event, pages: &mut Pages) {
        let (position, notation) = (*self.session.position(), self.notation());
        let leaving = |what: &str, before: &Position, known: &[Move]| {
            let known: Vec<_> =
                known.iter().map(|&mv| words::spell(before, mv, notation)).collect();
            format!("That leaves the {what}, which has {}.", known.join(", "))
        };
        match event {
            Event::Moved { before, mv, decision } => self.tell_move(&before, mv, decision, pages),
            Event::TookBack(_) | Event::Replayed(_) | Event::WentTo => {
                self.thoughts = Thoughts::default();
            }
            Event::FlagRaised(side) => pages.say(format!("{side}'s clock no longer counts down.")),
            Event::Ended(ending) => {
                pages.tell(
                    json!({ "sound": "end", "speech": ending.to_string(), "isImportant": true }),
                );
            }
            Event::Thinking { line, ponder_move: None } => self.thoughts.note(&position, *line),
            Event::Examining { mv, number } => self.thoughts.note_trying(&position, mv, number),
            Event::NoOtherKey => {
                advise("There is no other key, so the last one stays.", &[], pages);
            }

            Event::Hint(Some(mv)) => {
                advise(&format!("Hint: {}", words::spell(&position, mv, notation)), &[mv], pages);
            }
            Event::Hint(None) => advise("The computer has no idea.", &[], pages),
            Event::Expected(moves) => {
                let line = words::spell_line(&position, &moves, notation);
                advise(&format!("It expects {line}"), &moves[..moves.len().min(2)], pages);
            }
            Event::Judged { score, depth } => {
                let score = words::score(score, self.session.preferences().get("score") == "hex");
                advise(&format!("The score is {score} for White, at depth {depth}."), &[], pages);
            }
            Event::DrawDeclined => advise("Reedswitch declines the draw.", &[], pages),
            Event::LeftBook { before, known } => pages.warn(leaving("book", &before, &known)),
            Event::LeftOpening { before, known } => pages.warn(leaving("opening", &before, &known)),
            Event::ReachedOpening(opening) => pages.say(format!("This is {opening}.")),
            Event::EndOfBook => pages.say("This is the end of the book."),

            // The page names the opening.
            Event::Notice(text) if text.starts_with("book move") => {}
            Event::Notice(text) => pages.say(text),
            Event::SettingLost(cause) => pages.warn(cause),
            _ => {}
        }
    }

    fn tell_move(
        &mut self,
        before: &Position,
        mv: Move,
        decision: Option<Box<Decision>>,
        pages: &mut Pages,
    ) {
        if mv == Move::NONE {
            return pages.tell(json!({ "speech": format!("{} passes", before.turn()) }));
        }
        let is_check = self.session.position().in_check() && self.session.ending().is_none();
        let sound = if mv.is_capture() { "capture" } else { "move" };
        // The page has made the sound of the person's own move.
        let sound = decision.is_some().then_some(if is_check { "check" } else { sound });
        let speech = format!("{} {}", before.turn(), words::speak(before, mv));
        pages.tell(json!({ "sound": sound, "speech": speech }));
        if is_check {
            pages.tell(json!({ "speech": "Check", "isImportant": true }));
        }
        let Some(decision) = decision else { return };
        if let Some(moves) = self.session.announced_mate(&decision) {
            advise(&format!("Reedswitch announces mate in {moves}."), &[], pages);
            pages.tell(json!({ "speech": format!("Mate in {moves}"), "isImportant": true }));
        }
        let Decision { line, is_from_book, .. } = *decision;
        self.rest_after_move(line.elapsed);
        self.thoughts =
            if is_from_book { Thoughts::default() } else { Thoughts::after_move(before, line) };
    }
}
