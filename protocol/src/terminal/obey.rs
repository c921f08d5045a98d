//! From what was typed to what is done, and the commands that only show or arrange things.

use reedswitch_book::Opening;
use reedswitch_chess::{Color, Game, MoveError, excerpt};

use super::keeping::Consent;
use super::keyboard::Typed;
use super::preferences::{Preference, Preferences};
use super::{Answer, Terminal, commands, words};
use crate::input::first_word;
use crate::session::{Mode, Sides};

pub(super) fn read_color(text: &str) -> Option<Color> {
    match text.to_ascii_lowercase().as_str() {
        "white" | "w" => Some(Color::White),
        "black" | "b" => Some(Color::Black),
        _ => None,
    }
}

pub(super) fn read_sides(text: &str) -> Option<Sides> {
    match text.to_ascii_lowercase().as_str() {
        "both" => Some(Sides::Both),
        "none" => Some(Sides::Neither),
        other => read_color(other).map(Sides::One),
    }
}

pub(super) fn misuse(name: &str) -> String {
    format!("Type it as: {}", commands::usage(name))
}

impl Terminal {
    pub(super) fn take(&mut self, typed: Typed) {
        let was_interrupted = std::mem::take(&mut self.was_interrupted);
        match typed {
            Typed::Line(text) if text.is_empty() => {
                if !self.view.turn_page() {
                    self.session.move_now();
                }
            }
            Typed::Line(text) => {
                self.view.echo(&text);
                if let Err(refusal) = self.answer(&text) {
                    self.view.refuse(&refusal);
                }
                self.keeper.note_change();
            }
            Typed::TooLong => self.view.refuse("A line of over 1 MiB was ignored."),
            Typed::Interrupt
                if self.session.sides() == Sides::Both && self.session.is_thinking() =>
            {
                self.pauses_after_move = true;
                self.session.move_now();
            }
            Typed::Interrupt if self.session.is_thinking() => self.session.move_now(),
            Typed::Interrupt if !was_interrupted => {
                self.was_interrupted = true;
                self.view.close_page();
                self.view.say("Another Ctrl-C leaves, as 'quit' does. The game is kept.");
            }
            Typed::Interrupt | Typed::End => self.is_leaving = true,
        }
    }

    fn answer(&mut self, text: &str) -> Answer {
        let (text, consent) = match (self.question.take(), text.to_ascii_lowercase().as_str()) {
            (Some(command), "yes" | "y") => (command, Consent::Given),
            (Some(_), "no" | "n") => {
                self.view.say("Nothing was changed.");
                return Ok(());
            }
            _ => (text.to_owned(), Consent::NotSought),
        };
        self.keeper.consent = consent;
        let answer = self.obey(&text);
        self.question =
            (std::mem::take(&mut self.keeper.consent) == Consent::Sought).then_some(text);
        answer
    }

    fn obey(&mut self, text: &str) -> Answer {
        let (word, arguments) = first_word(text);
        let name = commands::identify(word);
        if self.editor.is_some() && !matches!(name, Some("quit" | "board" | "flip")) {
            return self.edit(text);
        }
        let Some(name) = name else { return self.move_or_slip(text) };
        if !arguments.is_empty() && commands::find(name).is_some_and(|it| it.arguments.is_empty()) {
            return Err(misuse(name));
        }
        self.dispatch(name, arguments)
    }

    fn dispatch(&mut self, name: &str, arguments: &str) -> Answer {
        match name {
            "new" => self.new_game(arguments)?,
            "reset" => self.reset()?,
            "level" => self.level(arguments)?,
            "go" => self.go()?,
            "computer" => self.computer(arguments)?,
            "next" => self.next()?,
            "hint" => self.hint()?,
            "line" => self.line()?,
            "undo" | "redo" => self.retrace(name, arguments)?,
            "pass" => self.pass()?,
            "pause" => self.pause()?,
            "draw" => self.offer_draw()?,
            "resign" => self.resign()?,
            "book" => self.book(),
            "practice" => self.practice(arguments)?,
            "board" => self.show_board(),
            "flip" => self.flip(),
            "blindfold" => self.blindfold(arguments)?,
            "fen" => self.view.say(&self.session.position().fen()),
            "history" => self.history(),
            "setup" => self.setup(arguments)?,
            "save" => self.save(arguments)?,
            "load" => self.load(arguments)?,
            "resume" => self.resume().map(|()| self.show_board_if_wanted())?,
            "set" => self.set(arguments)?,
            "help" => self.help(arguments)?,
            _ => self.is_leaving = true,
        }
        Ok(())
    }

    fn move_or_slip(&mut self, text: &str) -> Answer {
        // A move may be copied from a game with its number.
        let numbered = text.trim_start_matches(|c: char| c.is_ascii_digit()).strip_prefix('.');
        let bare = numbered.map_or(text, |rest| rest.trim_start_matches('.')).replace(' ', "");
        match self.session.position().parse_move(&bare) {
            Err(MoveError::Unreadable(_)) => {
                let (word, _) = first_word(text);
                let guess = commands::suggestion(word, commands::names());
                let advice = if guess.is_empty() { " 'help' lists the commands." } else { &guess };
                Err(format!("'{}' is not a move or a command.{advice}", excerpt(text)))
            }
            parsed => self.play_move(parsed),
        }
    }

    fn help(&mut self, topic: &str) -> Answer {
        match commands::identify(topic).map(|name| (name, commands::find(name))) {
            Some(("level", _)) => self.level("")?,
            Some(("set", _)) => self.set("")?,
            Some((name, Some(command))) => {
                self.view.say(&format!("{}: {}.", commands::usage(name), command.summary));
            }
            _ => self.view.list(commands::help()),
        }
        Ok(())
    }

    fn new_game(&mut self, color: &str) -> Answer {
        let sides = match read_color(color) {
            Some(person) => Sides::One(!person),
            None if color.is_empty() => self.usual_sides,
            None => return Err(misuse("new")),
        };
        self.shelve_game()?;
        self.begin(Game::default(), sides);
        self.seat(sides);
        self.view.say(&format!("New game. {}", self.sides_text()));
        self.show_board_if_wanted();
        Ok(())
    }

    fn reset(&mut self) -> Answer {
        self.shelve_game()?;
        self.session.begin(Game::default());
        self.session.reset_options()?;
        self.change_one("Level", "A1")?;
        (self.preferences, self.person_time) = (Preferences::new(self.view.is_screen()), None);
        self.view.say("All settings are as at first.");
        self.new_game("white")
    }

    /// Puts a game on the board in place of one that has been shelved.
    pub(super) fn begin(&mut self, game: Game, sides: Sides) {
        self.session.begin(game);
        self.session.set_sides(sides);
        self.session.set_mode(Mode::Playing);
        (self.tags, self.thoughts, self.announced) = (Vec::new(), Vec::new(), None);
        self.wind_clocks();
    }

    /// Begins from a position or a game that the person brought, who is then to move.
    pub(super) fn begin_with(&mut self, game: Game) {
        let sides = match self.session.sides() {
            Sides::Neither => Sides::Neither,
            Sides::One(_) | Sides::Both => Sides::One(!game.position().turn()),
        };
        self.begin(game, sides);
        self.face(sides);
    }

    fn computer(&mut self, arguments: &str) -> Answer {
        self.seat(read_sides(arguments).ok_or_else(|| misuse("computer"))?);
        self.view.say(&self.sides_text());
        Ok(())
    }

    /// Gives the computer these sides, in this game and the next.
    pub(super) fn seat(&mut self, sides: Sides) {
        self.usual_sides = sides;
        self.session.set_sides(sides);
        self.session.set_mode(Mode::Playing);
        self.face(sides);
        if self.session.game().moves().is_empty() {
            self.wind_clocks();
        }
    }

    /// Turns the board to the person's side.
    pub(super) fn face(&mut self, sides: Sides) {
        if let Sides::One(computer) = sides {
            self.preferences.set("bottom", ["black", "white"][computer]);
        }
    }

    pub(super) fn sides_text(&self) -> String {
        match self.session.sides() {
            Sides::One(computer) => format!("You play {}.", !computer),
            Sides::Neither => "You play both sides, and the computer referees.".to_owned(),
            Sides::Both => "The computer plays both sides.".to_owned(),
        }
    }

    fn flip(&mut self) {
        self.face(Sides::One(self.bottom()));
        self.show_board();
    }

    fn blindfold(&mut self, hidden: &str) -> Answer {
        let preference = Preference::named("blindfold").filter(|_| !hidden.is_empty());
        self.prefer(preference.ok_or_else(|| misuse("blindfold"))?, hidden)?;
        self.show_board_if_wanted();
        Ok(())
    }

    fn history(&mut self) {
        let (game, notation) = (self.session.game(), self.preferences.get("notation"));
        let mut text = match game.moves() {
            [] => "No move has been made yet.".to_owned(),
            moves => words::spell_line(&game.positions()[0], moves, notation),
        };
        text.extend(self.session.ending().map(|ending| format!(" {}", ending.result())));
        self.view.list(vec![text]);
    }

    fn book(&mut self) {
        let opening = Opening::of(self.session.game()).map(|opening| opening.to_string());
        if let Some(name) = opening {
            self.view.say(&if self.view.is_screen() { name } else { words::plain_ascii(&name) });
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

    fn practice(&mut self, state: &str) -> Answer {
        self.change_one("BookPractice", state).map_err(|_| misuse("practice"))?;
        if self.session.is_on("BookPractice") {
            self.change_one("OwnBook", "true")?;
            self.view.say("Practice is on: it plays any book move, and warns if you do not.");
        } else {
            self.view.say("Practice is off.");
        }
        Ok(())
    }
}
