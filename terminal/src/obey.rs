//! From what was typed to what is done, and the commands that only show or arrange things.

use std::time::Instant;

use reedswitch_base::dialogue::{first_word, suggestion};
use reedswitch_chess::{Color, Move, MoveError, excerpt};
use reedswitch_session::{Command, Mode, Refusal, Sides, read_color};

use crate::editor::looks_like_fen;
use crate::keyboard::Typed;
use crate::question::Reply;
use crate::{Answer, Terminal, commands};

pub(crate) fn explain(refusal: &Refusal) -> String {
    match refusal {
        Refusal::Over(ending) => format!("The game is over. {ending}. Try 'new' or 'undo'."),
        Refusal::Thinking => "The computer is thinking. Enter makes it move now.".to_owned(),
        Refusal::PassInCheck => "You cannot pass while in check.".to_owned(),
        Refusal::NothingToTakeBack => "There is no move to undo.".to_owned(),
        Refusal::NothingToReplay => "There is no move to redo.".to_owned(),
        Refusal::NotItsMove | Refusal::NoOtherMove => format!("There is no next move: {refusal}."),
        Refusal::NothingToReview => "There is no move to review.".to_owned(),
        Refusal::NoSuchMove => "The game has no such move.".to_owned(),
        Refusal::NoSuchOpening(name) => {
            format!("No opening is called '{name}'. Give words of its name, or a code such as B90.")
        }
        _ => refusal.to_string(),
    }
}

pub(crate) fn misuse(name: &str) -> String {
    format!("Type it as: {}", commands::usage(name))
}

impl Terminal {
    /// Passes a command on, and shows what comes of it.
    pub(crate) fn order(&mut self, command: Command) -> Answer {
        let events = self.session.obey(command, Instant::now()).map_err(|why| explain(&why))?;
        self.show(events);
        Ok(())
    }

    pub(crate) fn take(&mut self, typed: Typed) {
        let was_interrupted = std::mem::take(&mut self.was_interrupted);
        let answer = match typed {
            Typed::Line(text) if text.is_empty() && self.view.turn_page() => Ok(()),
            Typed::Line(text) if text.is_empty() && self.reviewing.is_some() => self.next_mistake(),
            Typed::Line(text) if text.is_empty() => self.order(Command::MoveNow),
            Typed::Line(text) => {
                self.view.echo(&text);
                self.answer(&text)
            }
            Typed::TooLong => Err("A line of over 1 MiB was ignored.".to_owned()),
            Typed::Interrupt if self.reviewing.is_some() => self.end_review(),
            Typed::Interrupt if self.is_searching() => self.order(Command::Interrupt),
            Typed::Interrupt if !was_interrupted && self.view.is_screen() => {
                self.was_interrupted = true;
                self.view.close_page();
                self.view.say("Another Ctrl-C leaves, as 'quit' does. The game is kept.");
                Ok(())
            }
            Typed::Interrupt | Typed::End => {
                self.is_leaving = true;
                Ok(())
            }
        };
        answer.unwrap_or_else(|refusal| self.view.refuse(&refusal));
    }

    fn answer(&mut self, text: &str) -> Answer {
        let (command, reply) = self.question.hear(text);
        if reply == Some(Reply::No) {
            self.view.say("Nothing was changed.");
            return Ok(());
        }
        self.obey(&command)
    }

    fn obey(&mut self, text: &str) -> Answer {
        let is_editing = self.editor.is_some();
        let old = self.chekmo.translate(text, self.session.sides()).filter(|_| !is_editing);
        let text = old.as_deref().unwrap_or(text);
        let (word, arguments) = first_word(text);
        let name = commands::identify(word);
        if is_editing && !matches!(name, Some("quit" | "board" | "flip")) {
            return self.edit(text);
        }
        if let Some(answer) = self.obey_in_review(name, text) {
            return answer;
        }
        let Some(name) = name else { return self.play_move(text) };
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
            "clock" => self.clock(arguments)?,
            "record" => self.show_record(),
            "go" => self.order(Command::Go)?,
            "computer" => self.computer(arguments)?,
            "next" => self.order(Command::Next)?,
            "hint" => self.order(Command::Hint)?,
            "line" => self.order(Command::Line)?,
            "undo" | "redo" => self.retrace(name, arguments)?,
            "eval" => self.order(Command::Judge)?,
            "review" => self.review(arguments)?,
            "goto" => self.go_to(arguments)?,
            "pass" => self.order(Command::Play(Move::NONE))?,
            "pause" => self.pause()?,
            "draw" => self.order(Command::OfferDraw)?,
            "resign" => self.order(Command::Resign)?,
            "book" => self.book(),
            "practice" => self.practice(arguments)?,
            "board" => self.show_board(),
            "flip" => self.flip()?,
            "blindfold" => self.blindfold(arguments)?,
            "fen" => self.view.say(&self.on_show().position().fen()),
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

    /// Reads a line that is no command as a move in the position on show.
    pub(crate) fn read_move(&mut self, text: &str) -> Result<Move, String> {
        // A move may be copied from a game with its number.
        let numbered = text.trim_start_matches(|c: char| c.is_ascii_digit()).strip_prefix('.');
        let bare = numbered.map_or(text, |rest| rest.trim_start_matches('.')).replace(' ', "");
        let parsed = self.on_show().position().parse_move(&bare);
        parsed.or_else(|error| match error {
            _ if looks_like_fen(text) => Err("That is a position. Type 'setup' before it.".into()),
            MoveError::Unreadable(_) => {
                let (word, _) = first_word(text);
                let guess = suggestion(word, commands::names());
                let advice = if guess.is_empty() { " 'help' lists the commands." } else { &guess };
                Err(format!("'{}' is not a move or a command.{advice}", excerpt(text)))
            }
            _ => {
                // That it is not the person's turn says more than that the move is illegal.
                if self.reviewing.is_none() {
                    self.session.may_move().map_err(|why| explain(&why))?;
                }
                self.ring();
                self.speak("Illegal move", true);
                Err(format!("{error}."))
            }
        })
    }

    fn play_move(&mut self, text: &str) -> Answer {
        let mv = self.read_move(text)?;
        self.order(Command::Play(mv))
    }

    /// `undo` and `redo`.
    fn retrace(&mut self, name: &str, count: &str) -> Answer {
        let moves = match count {
            "" if name == "undo" => return self.order(Command::Undo),
            "" => 1,
            "all" => usize::MAX,
            _ => count.parse().ok().filter(|&moves| moves > 0).ok_or_else(|| misuse(name))?,
        };
        self.order(if name == "undo" { Command::TakeBack(moves) } else { Command::Replay(moves) })
    }

    /// To the position in which a move was to be made: `12` is the person's, `12.` White's and
    /// `12...` Black's.
    fn go_to(&mut self, place: &str) -> Answer {
        let game = self.session.game();
        let end = game.moves().len() + self.session.moves_ahead().len();
        let place = place.to_ascii_lowercase();
        let (number, side) = place.split_at(place.bytes().take_while(u8::is_ascii_digit).count());
        let plies = match (number, side.trim()) {
            ("", "start") | ("0", "") => 0,
            ("", "end") => end,
            (_, side) => {
                let color = match side {
                    "" => self.session.sides().person().unwrap_or(Color::White),
                    "." => Color::White,
                    "..." => Color::Black,
                    _ => read_color(side).ok_or_else(|| misuse("goto"))?,
                };
                let number: u32 = number.parse().map_err(|_| misuse("goto"))?;
                let ply = (2 * u64::from(number) + color as u64).checked_sub(2);
                let plies = ply.and_then(|ply| ply.checked_sub(game.positions()[0].ply().into()));
                plies.and_then(|plies| plies.try_into().ok()).unwrap_or(usize::MAX)
            }
        };
        self.order(Command::GoTo(plies))
    }

    fn pause(&mut self) -> Answer {
        self.order(Command::Pause)?;
        self.view.say(match self.session.mode() {
            Mode::Paused => "The clocks are stopped. A move or another 'pause' starts them.",
            _ => "The game goes on.",
        });
        Ok(())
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
        let person = read_color(color);
        if person.is_none() && !color.is_empty() {
            return Err(misuse("new"));
        }
        self.replace_game(Command::NewGame(person))?;
        self.welcome();
        Ok(())
    }

    fn reset(&mut self) -> Answer {
        self.replace_game(Command::Reset)?;
        self.view.say("All settings are as at first.");
        self.welcome();
        Ok(())
    }

    fn welcome(&mut self) {
        self.view.say(&format!("New game. {}", self.sides_text()));
        self.show_board_if_wanted();
    }

    fn computer(&mut self, arguments: &str) -> Answer {
        self.order(Command::Seat(Sides::read(arguments).ok_or_else(|| misuse("computer"))?))?;
        self.view.say(&self.sides_text());
        Ok(())
    }

    pub(crate) fn sides_text(&self) -> String {
        match self.session.sides() {
            Sides::One(computer) => format!("You play {}.", !computer),
            Sides::Neither => "You play both sides, and the computer referees.".to_owned(),
            Sides::Both => "The computer plays both sides.".to_owned(),
        }
    }

    fn flip(&mut self) -> Answer {
        self.prefer("bottom", &(!self.session.preferences().bottom()).to_string())?;
        self.show_board();
        Ok(())
    }

    fn blindfold(&mut self, hidden: &str) -> Answer {
        if hidden.is_empty() {
            return Err(misuse("blindfold"));
        }
        self.prefer("blindfold", hidden)?;
        self.show_board_if_wanted();
        Ok(())
    }

    fn history(&mut self) {
        let mut text = match self.session.game().moves().len() {
            0 => "No move has been made yet.".to_owned(),
            plies => self.spell_last(plies),
        };
        text.extend(self.session.ending().map(|ending| format!(" {}", ending.result())));
        self.view.list(vec![text]);
    }
}
