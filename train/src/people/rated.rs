//! People's rated games, and which of them are held out.

use std::collections::HashSet;
use std::ops::RangeInclusive;
use std::path::Path;

use anyhow::{Result, bail, ensure};
use reedswitch_base::Input;
use reedswitch_chess::{Game, Move, Pgn, PgnReader};

/// The moves on which play is compared with people's: after the opening and before the scramble.
pub(super) const COMPARED_MOVES: RangeInclusive<u32> = 6..=35;
/// Lichess gives this rating to everyone who is new, so it says nothing.
const PROVISIONAL: u32 = 1500;
const PLAUSIBLE: RangeInclusive<u32> = 100..=3500;

pub(super) struct RatedGame {
    pub(super) game: Game,
    /// White's and Black's.
    ratings: [Option<u32>; 2],
}

#[derive(Default)]
pub(super) struct RatedGames {
    pub(super) training: Vec<RatedGame>,
    pub(super) held_out: Vec<RatedGame>,
}

/// A move that a rated person chose from several.
#[derive(Clone, Copy)]
pub(super) struct Choice<'a> {
    game: &'a Game,
    ply: usize,
    pub(super) elo: u32,
}

impl Choice<'_> {
    pub(super) fn played(&self) -> Move {
        self.game.moves()[self.ply]
    }

    pub(super) fn is_compared(&self) -> bool {
        COMPARED_MOVES.contains(&self.game.positions()[self.ply].fullmove_number())
    }

    /// The game as it stood.
    pub(super) fn before(&self) -> Game {
        let mut game = self.game.clone();
        while game.moves().len() > self.ply {
            game.undo();
        }
        game
    }
}

impl RatedGame {
    fn new(pgn: Pgn) -> Self {
        let rating = |tag| {
            let elo = pgn.tag(tag)?.trim().parse().ok();
            elo.filter(|elo| *elo != PROVISIONAL && PLAUSIBLE.contains(elo))
        };
        Self { ratings: ["WhiteElo", "BlackElo"].map(rating), game: pgn.game }
    }

    pub(super) fn choices(&self) -> impl Iterator<Item = Choice<'_>> {
        let game = &self.game;
        game.moves().iter().zip(game.positions()).enumerate().filter_map(|(ply, (mv, position))| {
            let elo = self.ratings[position.turn()]?;
            (mv.is_some() && position.count_moves() > 1).then_some(Choice { game, ply, elo })
        })
    }
}

/// A game is held out if the CRC-32 of its moves, in UCI notation with spaces between, is a multiple
/// of ten. So it is on the same side in any file, and in any order. A repeated game counts once.
pub(super) fn read(path: &Path) -> Result<RatedGames> {
    let (mut games, mut seen) = (RatedGames::default(), HashSet::new());
    for pgn in PgnReader::new(Input::open(path, &["pgn"])?) {
        let rated = match pgn {
            Ok(pgn) => RatedGame::new(pgn),
            Err(fault) if fault.cause.is_fatal() => bail!("{}: {fault}", path.display()),
            Err(fault) => {
                log::warn!("{}: {fault}; the game is skipped", path.display());
                continue;
            }
        };
        let moves: Vec<_> = rated.game.moves().iter().map(|mv| mv.uci(false)).collect();
        let moves = moves.join(" ");
        let is_held_out = crc32fast::hash(moves.as_bytes()).is_multiple_of(10);
        if rated.choices().next().is_some() && seen.insert((moves, rated.ratings)) {
            if is_held_out { &mut games.held_out } else { &mut games.training }.push(rated);
        }
    }
    ensure!(
        !games.training.is_empty(),
        "{} has no games to learn from: they need a WhiteElo or BlackElo tag",
        path.display()
    );
    Ok(games)
}
