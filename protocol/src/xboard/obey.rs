//! What each command does.

use reedswitch_chess::{Color, Game, MoveError, Position, excerpt};

use super::XBoard;
use super::edit::Editor;
use super::parse;
use super::write::Progress;
use crate::input::{Line, first_word};
use crate::session::{Mode, Sides};

/// These tell the engine things that it has no use for. `random` asks for weaker play, and xboard
/// sends it before every game.
const IGNORED: [&str; 11] = [
    "", "xboard", "accepted", "rejected", "computer", "name", "rating", "ics", "random", "otim",
    ".",
];
const PASSES: [&str; 3] = ["@@@@", "0000", "--"];

impl XBoard {
    pub(super) fn obey(&mut self, line: &Line) {
        let (command, arguments) = first_word(&line.text);
        let outcome = if line.is_too_long {
            Err("a line of over 1 MiB".to_owned())
        } else if self.editor.is_some() && !matches!(command, "ping" | "new" | "setboard") {
            self.edit(command)
        } else {
            self.dispatch(command, arguments)
        };
        if let Err(cause) = outcome {
            self.output.line(&format!("Error ({cause}): {}", excerpt(&line.text)));
        }
    }

    fn dispatch(&mut self, command: &str, arguments: &str) -> Result<(), String> {
        let (turn, ply) = (self.session.position().turn(), self.session.game().moves().len());
        let is_analysing = self.session.mode() == Mode::Analysing;
        match command {
            "protover" => self.announce_features(),
            "ping" => self.output.line(&format!("pong {arguments}")),

            "new" => self.new_game(),
            "variant" => self.choose_variant(arguments)?,
            "setboard" => self.set_board(arguments),
            "edit" => {
                self.session.abandon_search();
                self.editor = Some(Editor::new(self.session.position()));
            }
            "usermove" => self.take_move(arguments),
            "undo" => self.take_back(1)?,
            "remove" => self.take_back(2)?,

            "force" | "result" => self.session.set_sides(Sides::Neither),
            "go" if self.is_position_bad => return Err("the position was refused".to_owned()),
            "go" => {
                self.has_claimed = false;
                self.session.reopen();
                self.session.go();
            }
            "playother" => self.session.set_sides(Sides::One(!turn)),
            "white" => self.give_move_to(Color::White),
            "black" => self.give_move_to(Color::Black),
            "?" => self.session.move_now(),
            "draw" if self.session.wants_draw() => self.output.line("offer draw"),
            "draw" => {}

            "level" => self.session.terms.set_periods(parse::level(arguments)?, ply),
            "st" => self.session.terms.set_move_time(parse::seconds(arguments)?),
            "sd" => self.session.terms.depth = parse::count(arguments)?,
            "nps" => self.session.terms.node_rate = parse::count(arguments)?.map(u64::from),
            "time" => self.session.terms.time_left = Some(parse::centiseconds(arguments)?),

            "post" | "nopost" => self.posts = command == "post",
            "hint" => self.give_hint(),
            "bk" => self.show_book(),
            "analyze" => {
                self.session.set_sides(Sides::Neither);
                self.session.set_mode(Mode::Analysing);
                self.progress = Progress::default();
            }
            "exit" => self.session.set_mode(Mode::Playing),
            "." if is_analysing => self.show_progress(),
            "exclude" | "include" if !is_analysing => return Err("not analysing".to_owned()),
            "exclude" | "include" => self.filter(arguments, command == "exclude")?,

            "hard" | "easy" => self.set("Ponder", &(command == "hard").to_string())?,
            "memory" => self.set("Hash", arguments)?,
            "cores" => self.set("Threads", arguments)?,
            "egtpath" => self.set_tablebases(arguments),
            "option" => {
                let (name, value) = arguments.split_once('=').unwrap_or((arguments, ""));
                self.set(name, value)?;
            }

            _ if IGNORED.contains(&command) => {}
            _ if PASSES.contains(&command) => self.take_move(command),
            _ => match self.session.position().parse_move(command) {
                Err(MoveError::Unreadable(_)) => return Err("unknown command".to_owned()),
                _ => self.take_move(command),
            },
        }
        Ok(())
    }

    fn set(&mut self, name: &str, value: &str) -> Result<(), String> {
        self.session.set_named(name, value)?.iter().for_each(|notice| self.comment(notice));
        Ok(())
    }

    /// xboard sends a path whether or not it exists, so a bad one is no error.
    fn set_tablebases(&mut self, arguments: &str) {
        if let ("syzygy", path) = first_word(arguments)
            && let Err(cause) = self.set("SyzygyPath", path)
        {
            self.comment(&cause);
        }
    }

    fn new_game(&mut self) {
        self.session.begin(Game::default());
        if self.session.mode() != Mode::Analysing {
            self.session.set_sides(Sides::One(Color::Black));
        }
        (self.is_fischerandom, self.is_position_bad, self.editor) = (false, false, None);
        self.note_change();
    }

    fn note_change(&mut self) {
        (self.has_claimed, self.progress) = (false, Progress::default());
    }

    fn choose_variant(&mut self, name: &str) -> Result<(), String> {
        self.is_fischerandom = match name {
            "normal" => false,
            "fischerandom" => true,
            _ => return Err("unsupported variant".to_owned()),
        };
        Ok(())
    }

    pub(super) fn is_chess960(&self) -> bool {
        self.is_fischerandom || self.session.options().chess960()
    }

    fn set_board(&mut self, fen: &str) {
        let read = if self.is_chess960() { Position::from_fen_960 } else { Position::from_fen };
        self.set_position(read(fen).map_err(|error| error.to_string()));
    }

    fn edit(&mut self, command: &str) -> Result<(), String> {
        if let Some(editor) = self.editor.take_if(|_| command == ".") {
            self.set_position(editor.finish().map_err(|error| error.to_string()));
            return Ok(());
        }
        let obeyed = self.editor.as_mut().and_then(|editor| editor.obey(command));
        obeyed.ok_or_else(|| "not a command of edit mode, which '.' ends".to_owned())
    }

    fn set_position(&mut self, position: Result<Position, String>) {
        (self.is_position_bad, self.editor) = (position.is_err(), None);
        if let Err(cause) = &position {
            self.output.line(&format!("tellusererror Illegal position: {cause}"));
        }
        self.session.replace(Game::new(position.unwrap_or(*self.session.position())));
        self.note_change();
    }

    /// Version 1's `white` and `black`: that side is to move, and the engine has the other.
    fn give_move_to(&mut self, color: Color) {
        let position = *self.session.position();
        if let Some(turned) = position.pass().filter(|_| position.turn() != color) {
            self.session.replace(Game::new(turned));
        }
        self.session.set_sides(Sides::One(!color));
    }

    fn take_move(&mut self, text: &str) {
        let position = self.session.position();
        let outcome = match position.parse_uci(text).or_else(|_| position.parse_move(text)) {
            _ if self.is_position_bad => Err("the position was refused".to_owned()),
            _ if PASSES.contains(&text) => {
                self.session.pass().then_some(()).ok_or("in check".to_owned())
            }
            Ok(mv) => {
                self.session.play(mv);
                Ok(())
            }
            Err(MoveError::Illegal { reason, .. }) => Err(reason),
            Err(MoveError::Ambiguous { .. }) => Err("ambiguous".to_owned()),
            Err(_) => Err("not a move".to_owned()),
        };
        match outcome {
            Ok(()) => self.note_change(),
            Err(cause) => self.output.line(&format!("Illegal move ({cause}): {}", excerpt(text))),
        }
    }

    fn take_back(&mut self, plies: usize) -> Result<(), String> {
        if self.session.game().moves().len() < plies {
            return Err("no move to take back".to_owned());
        }
        for _ in 0..plies {
            self.session.undo();
        }
        self.note_change();
        Ok(())
    }

    /// Takes a move or `all` out of the analysis, or brings it back.
    fn filter(&mut self, text: &str, excludes: bool) -> Result<(), String> {
        let position = self.session.position();
        let named = match text {
            "all" => position.legal_moves().to_vec(),
            _ => vec![position.parse_move(text).map_err(|error| error.to_string())?],
        };
        let mut excluded = self.session.excluded().to_vec();
        excluded.retain(|mv| !named.contains(mv));
        if excludes {
            excluded.extend(named);
        }
        self.session.exclude(excluded);
        self.note_change();
        Ok(())
    }
}
