//! Practice: keeping to the book, and steering into a named opening.

use std::time::Instant;

use reedswitch_book::Routes;
use reedswitch_chess::{Game, Move, Position, excerpt};
use reedswitch_engine::Setting;

use crate::{Event, Refusal, Session, Thinker};

/// The opening that a person practises.
#[derive(Clone, Debug)]
pub(crate) struct Syllabus {
    /// As it was asked for, which is how a saved game keeps it.
    pub(crate) name: String,
    routes: Routes,
}

/// The moves that practice expects in a position.
pub(crate) enum Lesson {
    Opening(Vec<Move>),
    Book(Vec<Move>),
}

impl<T: Thinker> Session<T> {
    /// The routes to the opening that is being practised, if one is.
    pub fn practised(&self) -> Option<&Routes> {
        self.syllabus.as_ref().map(|it| &it.routes).filter(|_| self.options.book_practice())
    }

    pub(crate) fn practise(&mut self, is_on: bool, now: Instant) -> Result<(), Refusal> {
        self.syllabus = None;
        self.set(&Setting::book_practice(is_on), now)?;
        if is_on { self.set(&Setting::own_book(true), now) } else { Ok(()) }
    }

    pub(crate) fn practise_opening(&mut self, name: String, now: Instant) -> Result<(), Refusal> {
        let syllabus = Syllabus::new(name)?;
        self.practise(true, now)?;
        self.syllabus = Some(syllabus);
        Ok(())
    }

    /// The usual moves towards the opening; none once a game has reached it or has strayed.
    pub(crate) fn steering(&self, game: &Game) -> Vec<Move> {
        let routes = self.practised().filter(|routes| !routes.is_reached_in(game));
        routes.map(|routes| routes.usual_moves(game.position())).unwrap_or_default()
    }

    /// What practice expects here, if a person is practising.
    pub(crate) fn lesson(&mut self) -> Option<Lesson> {
        (self.is_arbiter() && self.options.book_practice()).then(|| {
            match self.steering(&self.game) {
                moves if moves.is_empty() => {
                    Lesson::Book(self.book_moves().into_iter().map(|(mv, _)| mv).collect())
                }
                moves => Lesson::Opening(moves),
            }
        })
    }

    /// Tells how a move that has been made, by either side, stands to the lesson before it.
    pub(crate) fn mark(&mut self, lesson: Lesson, before: Box<Position>, mv: Move) {
        match lesson {
            Lesson::Opening(known) => {
                self.card.note_help();
                let Some(routes) = self.practised() else { return };
                if routes.is_reached_in(&self.game) {
                    self.events.push(Event::ReachedOpening(routes.opening().clone()));
                } else if !routes.has(self.position()) {
                    self.events.push(Event::LeftOpening { before, known });
                }
            }
            Lesson::Book(known) if known.contains(&mv) => self.warn_at_end_of_book(),
            Lesson::Book(known) if known.is_empty() => {}
            Lesson::Book(known) => {
                self.card.note_help();
                self.events.push(Event::LeftBook { before, known });
            }
        }
    }

    pub(crate) fn warn_at_end_of_book(&mut self) {
        if matches!(self.lesson(), Some(Lesson::Book(moves)) if moves.is_empty()) {
            self.events.push(Event::EndOfBook);
        }
    }
}

impl Syllabus {
    pub(crate) fn new(name: String) -> Result<Self, Refusal> {
        let routes = Routes::to(&name).ok_or_else(|| Refusal::NoSuchOpening(excerpt(&name)))?;
        Ok(Self { name, routes })
    }
}
