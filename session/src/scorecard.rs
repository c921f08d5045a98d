//! What the record needs to know of the game in progress: who played whom, and with what help.

use std::hash::{BuildHasher, RandomState};
use std::time::Instant;

use reedswitch_base::dialogue::first_word;
use reedswitch_chess::{Color, GameResult};
use reedswitch_engine::Level;

use crate::record::Opponent;
use crate::{Ending, Entry, Record, Session, Sides, Thinker, read_color};

/// The engine takes a draw in any level position, so an earlier one says nothing of the person.
const SHORTEST_AGREED_DRAW: usize = 40;

#[derive(Clone, Debug, Default)]
pub(crate) struct Scorecard {
    /// Zero in a game that was saved without a card.
    id: u64,
    /// The first of each that was noted. A game in which either changes is listed apart.
    person: Option<Color>,
    opponent: Option<Opponent>,
    has_played: bool,
    is_apart: bool,
    /// A game counts once, at its first end.
    is_closed: bool,
}

impl Scorecard {
    pub(crate) fn new(is_apart: bool) -> Self {
        Self { id: RandomState::new().hash_one(()) | 1, is_apart, ..Self::default() }
    }

    pub(crate) fn is_blank(&self) -> bool {
        self.id == 0
    }

    /// The side that a person has moved for.
    #[cfg(feature = "review")]
    pub(crate) fn player(&self) -> Option<Color> {
        self.person.filter(|_| self.has_played)
    }

    pub(crate) fn is_closed(&self) -> bool {
        self.is_closed
    }

    pub(crate) fn note_help(&mut self) {
        self.is_apart = true;
    }

    /// The person has moved for this side, or resigned for it.
    pub(crate) fn note_play(&mut self, person: Color) {
        self.has_played = true;
        self.note_person(person);
    }

    pub(crate) fn note_person(&mut self, person: Color) {
        self.is_apart |= *self.person.get_or_insert(person) != person;
    }

    pub(crate) fn note_opponent(&mut self, opponent: &Opponent) {
        self.is_apart |= self.opponent.get_or_insert_with(|| opponent.clone()) != opponent;
    }

    /// Its lines in a saved game, each without the first word.
    pub(crate) fn lines(&self) -> impl Iterator<Item = String> {
        let flag = |is_set: bool, word: &str| is_set.then(|| word.to_owned());
        let lines = [
            (!self.is_blank()).then(|| format!("id {:016x}", self.id)),
            self.person.map(|person| format!("person {}", Sides::One(person))),
            self.opponent.as_ref().map(|opponent| format!("opponent {opponent}")),
            flag(self.has_played, "played"),
            flag(self.is_apart, "apart"),
            flag(self.is_closed, "closed"),
        ];
        lines.into_iter().flatten()
    }

    pub(crate) fn read_line(&mut self, line: &str) -> Option<()> {
        match first_word(line) {
            ("id", id) => self.id = u64::from_str_radix(id, 16).ok()?,
            ("person", person) => self.person = Some(read_color(person)?),
            ("opponent", opponent) => self.opponent = Some(Opponent::read(opponent)?),
            ("played", "") => self.has_played = true,
            ("apart", "") => self.is_apart = true,
            ("closed", "") => self.is_closed = true,
            _ => return None,
        }
        Some(())
    }
}

impl<T: Thinker> Session<T> {
    /// The person's record, as it was last [recalled](Self::recall).
    pub fn record(&self) -> &Record {
        &self.record
    }

    /// Takes in the record as it now stands. At level `auto` a game that has not begun follows it.
    pub fn recall(&mut self, record: Record, now: Instant) {
        self.record = record;
        if self.game.moves().is_empty() && self.undone.is_empty() {
            self.follow_rating(now);
        }
    }

    /// The games that have ended since it was last asked, for whoever keeps the record.
    pub fn take_results(&mut self) -> Vec<Entry> {
        std::mem::take(&mut self.results)
    }

    pub(crate) fn close_card(&mut self, ending: Ending) {
        let is_game = self.is_arbiter() && !matches!(self.options.level(), Level::B1 | Level::B6);
        let Some(person) = self.sides.person().filter(|_| is_game) else { return };
        if !self.card.has_played || std::mem::replace(&mut self.card.is_closed, true) {
            return;
        }
        let opponent = self.pairing().opponent();
        self.card.note_person(person);
        self.card.note_opponent(&opponent);
        let is_hasty = ending == Ending::Agreed && self.game.moves().len() < SHORTEST_AGREED_DRAW;
        let result = match ending.result() {
            GameResult::Win(winner) if winner == person => 0,
            GameResult::Win(_) => 2,
            _ => 1,
        };
        let (id, is_apart) = (self.card.id, self.card.is_apart || is_hasty);
        self.results.push(Entry { id, date: String::new(), person, result, is_apart, opponent });
        self.revision += 1;
    }
}
