//! `book` and `practice`.

use reedswitch_base::text::to_ascii;
use reedswitch_book::Opening;
use reedswitch_chess::{Move, Position};
use reedswitch_session::{Command, read_switch, words};

use crate::obey::misuse;
use crate::{Answer, Terminal};

impl Terminal {
    pub(crate) fn opening_name(&self, opening: &Opening) -> String {
        if self.view.is_screen() { opening.to_string() } else { to_ascii(&opening.to_string()) }
    }

    pub(crate) fn book(&mut self) {
        if let Some(opening) = Opening::of(self.session.game()) {
            self.view.say(&self.opening_name(&opening));
        }
        let moves = self.session.book_moves();
        let total = moves.iter().map(|&(_, weight)| f64::from(weight)).sum::<f64>().max(1.0);
        let (chosen, known): (Vec<_>, Vec<_>) = moves.iter().partition(|(_, weight)| *weight > 0);
        let share = |&(mv, weight): &(_, u32)| {
            format!("{} {:.0}%", self.spell(mv), (100.0 * f64::from(weight) / total).max(1.0))
        };
        let chosen: Vec<String> = chosen.iter().map(share).collect();
        let known: Vec<String> = known.iter().map(|&(mv, _)| self.spell(mv)).collect();
        for (title, moves) in [("Book moves", chosen), ("Known but never chosen", known)] {
            if !moves.is_empty() {
                self.view.say(&format!("{title}: {}", moves.join(", ")));
            }
        }
        if moves.is_empty() {
            self.view.say("The book has no move here.");
        }
    }

    pub(crate) fn practice(&mut self, what: &str) -> Answer {
        let Some(is_on) = read_switch(what) else { return self.practise_opening(what) };
        self.order(Command::Practice(is_on))?;
        if is_on {
            self.view.say("Practice is on: it plays any book move, and warns if you do not.");
        } else {
            self.view.say("Practice is off.");
        }
        Ok(())
    }

    fn practise_opening(&mut self, name: &str) -> Answer {
        if name.is_empty() {
            return Err(misuse("practice"));
        }
        self.order(Command::PracticeOpening(name.to_owned()))?;
        let Some(routes) = self.session.practised() else { return Ok(()) };
        let (name, line) = (self.opening_name(routes.opening()), routes.main_line());
        let line = self.spell_line(&Position::default(), &line);
        let is_near =
            routes.has(self.session.position()) || routes.is_reached_in(self.session.game());
        self.view.say(&format!("Practising {name}: {line}"));
        if !is_near {
            self.view.say("This game cannot get there any more: 'new' starts one that can.");
        }
        Ok(())
    }

    /// Says that the last move leaves `what`, which has these moves in its place.
    pub(crate) fn warn_of_leaving(&mut self, what: &str, before: &Position, known: &[Move]) {
        let spell = |&mv| words::spell(before, mv, self.preference("notation"));
        let known = known.iter().map(spell).collect::<Vec<_>>().join(", ");
        self.view.refuse(&format!("That leaves the {what}, which has {known}. 'undo' goes back."));
    }
}
