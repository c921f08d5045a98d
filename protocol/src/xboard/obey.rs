//! What each command does.

use reedswitch_base::dialogue::{Line, first_word};
use reedswitch_chess::{Color, Move, MoveError, Position, excerpt};
use reedswitch_engine::Setting;
use reedswitch_session::{Command, Mode, Sides, Term};

use super::XBoard;
use super::edit::Editor;
use super::parse;
use super::write::Progress;

/// These tell the engine things that it has no use for. `random` asks for weaker play, and xboard
/// sends it before every game.
const IGNORED: [&str; 10] =
    ["", "xboard", "accepted", "rejected", "computer", "rating", "ics", "random", "otim", "."];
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
        let turn = self.session.position().turn();
        match command {
            "protover" => self.announce_features(),
            "ping" => self.output.line(&format!("pong {arguments}")),

            "new" => {
                (self.is_fischerandom, self.is_position_bad, self.editor) = (false, false, None);
                self.change(Command::NewGame(Some(Color::White)))?;
            }
            "variant" => self.choose_variant(arguments)?,
            "setboard" => self.set_board(arguments)?,
            "edit" => {
                self.order(Command::Hold(true))?;
                self.editor = Some(Editor::new(self.session.position()));
            }
            "usermove" => self.take_move(arguments),
            "undo" => self.change(Command::TakeBackPlies(1))?,
            "remove" => self.change(Command::TakeBackPlies(2))?,

            "force" | "result" => self.order(Command::Seat(Sides::Neither))?,
            "go" if self.is_position_bad => return Err("the position was refused".to_owned()),
            "go" => self.order(Command::Go)?,
            "playother" => self.order(Command::Seat(Sides::One(!turn)))?,
            "white" => self.give_move_to(Color::White)?,
            "black" => self.give_move_to(Color::Black)?,
            "?" => self.order(Command::MoveNow)?,
            "draw" => self.order(Command::OfferDraw)?,

            "level" => self.limit(Term::Periods(parse::level(arguments)?))?,
            "st" => self.limit(Term::MoveTime(parse::seconds(arguments)?))?,
            "sd" => self.limit(Term::Depth(parse::count(arguments)?))?,
            "nps" => self.limit(Term::NodeRate(parse::count(arguments)?.map(u64::from)))?,
            "time" => self.limit(Term::TimeLeft(parse::centiseconds(arguments)?))?,

            "post" | "nopost" => self.posts = command == "post",
            "hint" if self.is_position_bad => {}
            "hint" => self.order(Command::Hint)?,
            "bk" => self.show_book(),
            "analyze" => self.change(Command::Analyse(true))?,
            "exit" => self.order(Command::Analyse(false))?,
            "." if self.session.mode() == Mode::Analysing => self.show_progress(),
            // python-chess sends these before `analyze`.
            "exclude" => self.change(Command::Exclude(self.named_moves(arguments)?))?,
            "include" => self.change(Command::Include(self.named_moves(arguments)?))?,

            "hard" | "easy" => self.order(Command::Set(Setting::ponder(command == "hard")))?,
            "name" => self.set("UCI_Opponent", arguments)?,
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

    /// A command after which any analysis starts afresh.
    fn change(&mut self, command: Command) -> Result<(), String> {
        self.order(command)?;
        self.progress = Progress::default();
        Ok(())
    }

    fn limit(&mut self, term: Term) -> Result<(), String> {
        self.order(Command::Limit(term))
    }

    fn set(&mut self, name: &str, value: &str) -> Result<(), String> {
        self.order(Command::Set(Setting::new(name, value).map_err(|error| error.to_string())?))
    }

    /// xboard sends a path whether or not it exists, so a bad one is no error.
    fn set_tablebases(&mut self, arguments: &str) {
        if let ("syzygy", path) = first_word(arguments)
            && let Err(cause) = self.set("SyzygyPath", path)
        {
            self.comment(&cause);
        }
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

    fn set_board(&mut self, fen: &str) -> Result<(), String> {
        let read = Position::read_fen(fen, self.is_chess960()).map_err(|error| error.to_string());
        if let Ok((_, Some(warning))) = &read {
            self.comment(warning);
        }
        self.set_position(read.map(|(position, _)| position))
    }

    fn edit(&mut self, command: &str) -> Result<(), String> {
        if let Some(editor) = self.editor.take_if(|_| command == ".") {
            return self.set_position(editor.finish().map_err(|error| error.to_string()));
        }
        let obeyed = self.editor.as_mut().and_then(|editor| editor.obey(command));
        obeyed.ok_or_else(|| "not a command of edit mode, which '.' ends".to_owned())
    }

    fn set_position(&mut self, position: Result<Position, String>) -> Result<(), String> {
        (self.is_position_bad, self.editor) = (position.is_err(), None);
        if let Err(cause) = &position {
            self.output.line(&format!("tellusererror Illegal position: {cause}"));
        }
        self.set_up(position.unwrap_or(*self.session.position()))
    }

    fn set_up(&mut self, position: Position) -> Result<(), String> {
        self.change(Command::SetUp(position))?;
        self.order(Command::Hold(self.is_position_bad))
    }

    /// Version 1's `white` and `black`: that side is to move, and the engine has the other.
    fn give_move_to(&mut self, color: Color) -> Result<(), String> {
        let position = *self.session.position();
        if let Some(turned) = position.pass().filter(|_| position.turn() != color) {
            self.set_up(turned)?;
        }
        self.order(Command::Seat(Sides::One(!color)))
    }

    fn take_move(&mut self, text: &str) {
        let position = self.session.position();
        let mv = match position.parse_uci(text).or_else(|_| position.parse_move(text)) {
            _ if self.is_position_bad => Err("the position was refused".to_owned()),
            _ if PASSES.contains(&text) => Ok(Move::NONE),
            Ok(mv) => Ok(mv),
            Err(MoveError::Illegal { reason, .. }) => Err(reason),
            Err(MoveError::Ambiguous { .. }) => Err("ambiguous".to_owned()),
            Err(MoveError::ForeignPiece { .. }) => Err("not in English notation".to_owned()),
            Err(_) => Err("not a move".to_owned()),
        };
        if let Err(cause) = mv.and_then(|mv| self.change(Command::Play(mv))) {
            self.output.line(&format!("Illegal move ({cause}): {}", excerpt(text)));
        }
    }

    /// A move, or `all`.
    fn named_moves(&self, text: &str) -> Result<Vec<Move>, String> {
        let position = self.session.position();
        Ok(match text {
            "all" => position.legal_moves().to_vec(),
            _ => vec![position.parse_move(text).map_err(|error| error.to_string())?],
        })
    }
}
