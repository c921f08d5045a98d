//! Putting a game on the board: a new one, a position, a loaded game or a saved one.

use std::sync::Arc;
use std::time::Instant;

use reedswitch_chess::{Color, Game, GameTree, Kind, Piece, Position, Setup, SetupError, Square};
use reedswitch_engine::{Level, Setting};

use crate::clocks::Clocks;
use crate::pgn::with_notes;
use crate::practice::Syllabus;
use crate::scorecard::Scorecard;
use crate::{Event, Mode, Preferences, Refusal, Session, Sides, State, Thinker};

/// A board set up by hand, on which a king and a rook on their home squares may castle.
pub fn edited_position(board: &[Option<Piece>; 64], turn: Color) -> Result<Position, SetupError> {
    let mut setup = Setup { board: *board, turn, ..Setup::default() };
    for color in Color::ALL {
        let home = |file| Square::new(file, 0).relative_to(color);
        if board[home(4)] == Some(Piece { color, kind: Kind::King }) {
            setup.castling_rooks |= home(0).bit() | home(7).bit();
        }
    }
    Position::from_setup(&setup)
}

impl<T: Thinker> Session<T> {
    pub(crate) fn open(&mut self, position: Position, now: Instant) -> Result<(), Refusal> {
        self.begin(Game::new(position), self.usual_sides, now);
        if self.options.level() == Level::Off {
            self.set(&Setting::level(Level::A1), now)?;
        }
        Ok(())
    }

    pub(crate) fn new_game(&mut self, person: Option<Color>, now: Instant) {
        let sides = match person {
            _ if self.mode == Mode::Analysing => self.sides,
            Some(person) => Sides::One(!person),
            None => self.usual_sides,
        };
        self.begin(Game::default(), sides, now);
        self.seat(sides, now);
    }

    pub(crate) fn reset(&mut self, now: Instant) -> Result<(), Refusal> {
        self.reset_options()?;
        self.open(Position::default(), now)?;
        self.seat(Sides::default(), now);
        self.preferences = Preferences::default();
        Ok(())
    }

    pub(crate) fn set_up(&mut self, position: Position, now: Instant) {
        if self.is_arbiter() {
            self.begin_with(Game::new(position), now);
        } else {
            self.replace(Game::new(position));
        }
    }

    pub(crate) fn load(&mut self, mut tree: GameTree, now: Instant) {
        // Moves that came without tags are still not a game between the person and the engine.
        if tree.main_line().next().is_some() {
            tree.complete_tags();
        }
        self.begin_with(tree.game(), now);
        self.loaded = Some(Arc::new(tree));
    }

    /// The game with the moves that wait to be replayed.
    pub(crate) fn whole_game(&self) -> Game {
        let mut game = self.game.clone();
        self.moves_ahead().for_each(|mv| game.play_or_pass(mv));
        game
    }

    /// The same among its notes.
    pub(crate) fn whole_tree(&self) -> GameTree {
        with_notes(&self.whole_game(), self.loaded.as_deref())
    }

    /// All that it takes to go on with this game, as it stands at `now`.
    pub fn state(&self, now: Instant) -> State {
        State {
            game: self.whole_game(),
            taken_back: self.undone.len(),
            loaded: self.loaded.clone(),
            declared: self.declared.or(self.declared_ahead),
            card: self.card.clone(),
            sides: self.sides,
            usual_sides: self.usual_sides,
            is_paused: self.mode == Mode::Paused,
            dials: Color::ALL.map(|color| self.dial(color, now)),
            level_time: self.clocks.level,
            person_time: self.person_time,
            clock: self.clock.clone(),
            schedules: self.clocks.schedules.clone(),
            persona: self.persona,
            opening: self.syllabus.as_ref().map(|syllabus| syllabus.name.clone()),
            settings: self.options.chosen().to_vec(),
            preferences: self.preferences.clone(),
        }
    }

    pub(crate) fn resume(&mut self, state: State, now: Instant) -> Result<(), Refusal> {
        self.reset_options()?;
        for setting in &state.settings {
            // A book may have gone, or memory, and the game is still worth having.
            if let Err(refusal) = self.set(setting, now) {
                self.events.push(Event::SettingLost(refusal.to_string()));
            }
        }
        self.begin(state.game, state.sides, now);
        (self.persona, self.person_time, self.clock) =
            (state.persona, state.person_time, state.clock);
        self.syllabus = state.opening.and_then(|name| Syllabus::new(name).ok());
        for _ in 0..state.taken_back {
            self.step_back();
        }
        (self.usual_sides, self.loaded) = (state.usual_sides, state.loaded);
        self.preferences = state.preferences;
        self.clocks = Clocks::new(state.dials, state.schedules, state.level_time);
        if !state.card.is_blank() {
            self.card = state.card;
        }
        self.set_mode(if state.is_paused { Mode::Paused } else { Mode::Playing });
        if self.undone.is_empty() {
            self.declared = state.declared;
        } else {
            self.declared_ahead = state.declared;
        }
        Ok(())
    }

    /// Begins from a position or a game that the person brought, who is then to move.
    fn begin_with(&mut self, game: Game, now: Instant) {
        let sides = match self.sides {
            Sides::Neither => Sides::Neither,
            Sides::One(_) | Sides::Both => Sides::One(!game.position().turn()),
        };
        self.begin(game, sides, now);
        self.turn_board();
    }

    /// Starts afresh from a game, with the clocks wound and nothing remembered.
    fn begin(&mut self, game: Game, sides: Sides, now: Instant) {
        self.card = Scorecard::new(game != Game::default());
        self.replace(game);
        self.follow_rating(now);
        self.set_sides(sides);
        self.end_pause();
        self.clocks = Clocks::default();
        self.wind_clocks(now);
        self.terms.restart();
        self.ask(|engine| {
            engine.new_game();
            engine.get_ready();
        });
    }

    /// Puts another game on the board, and leaves the clocks and the engine's memory alone.
    fn replace(&mut self, game: Game) {
        (self.game, self.loaded, self.is_held) = (game, None, false);
        self.undone.clear();
        self.declared_ahead = None;
        self.unsettle();
    }
}
