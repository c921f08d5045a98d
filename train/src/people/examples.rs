//! Every choice in the games, described once and kept in memory.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::fmt::Write;

use anyhow::{Context, Result};
use rayon::prelude::*;
use reedswitch_chess::Game;
use reedswitch_engine::people::{Candidate, Model, Scene, softmax};

use super::rated::{COMPARED_MOVES, Choice, RatedGame, RatedGames};
use crate::progress::Progress;

/// An opening position is known by name if this many games reached it.
const POPULAR: u32 = 6;
/// One training position in this many is shown without the moves before it, as from a bare FEN.
const FORGETFUL: u64 = 25;
/// The test reports the ratings within 100 of each of these.
const TESTED_RATINGS: [u32; 3] = [1100, 1500, 1900];

pub(super) struct Example {
    pub(super) scene: Scene,
    /// The index of the person's move.
    pub(super) played: usize,
    pub(super) elo: u32,
    is_compared: bool,
}

pub(super) struct Examples {
    pub(super) training: Vec<Example>,
    held_out: Vec<Example>,
    /// The popular opening positions' names, in rising order.
    pub(super) openings: Vec<u32>,
}

impl Example {
    fn new(choice: Choice, may_forget: bool) -> Result<Self> {
        let mut game = choice.before();
        if may_forget && game.position().key().is_multiple_of(FORGETFUL) {
            game = Game::new(*game.position());
        }
        let scene = Scene::of(&game);
        let played = scene.candidates.iter().position(|it| it.mv == choice.played());
        let played = played.context("a game has an illegal move")?;
        Ok(Self { scene, played, elo: choice.elo, is_compared: choice.is_compared() })
    }
}

fn popular_openings(games: &[RatedGame]) -> Vec<u32> {
    let mut counts = HashMap::<u32, u32>::new();
    for position in games.iter().flat_map(|rated| rated.game.positions()) {
        *counts.entry(Candidate::opening_of(position)).or_default() += 1;
    }
    let is_popular = |name: &u32| *name != 0 && counts[name] >= POPULAR;
    let mut names: Vec<u32> = counts.keys().copied().filter(is_popular).collect();
    names.sort_unstable_by_key(|name| (Reverse(counts[name]), *name));
    names.truncate(u16::MAX.into());
    names.sort_unstable();
    names
}

impl Examples {
    pub(super) fn of(games: &RatedGames) -> Result<Self> {
        let count = games.training.len() + games.held_out.len();
        let progress = Progress::new("games", 0, Some(count as u64));
        let describe = |games: &[RatedGame], may_forget| -> Result<Vec<Example>> {
            let by_game = games.par_iter().map(|rated| -> Result<Vec<Example>> {
                progress.advance(1, "describing the moves".to_owned());
                rated.choices().map(|choice| Example::new(choice, may_forget)).collect()
            });
            Ok(by_game.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
        };
        Ok(Self {
            training: describe(&games.training, true)?,
            held_out: describe(&games.held_out, false)?,
            openings: popular_openings(&games.training),
        })
    }

    /// How well a model foresees the held-out games, as a table.
    pub(super) fn test(&self, model: &Model) -> String {
        let mut table = format!(
            "Held-out games, moves {} to {}\nrating  positions  first choice  surprise",
            COMPARED_MOVES.start(),
            COMPARED_MOVES.end()
        );
        for rating in TESTED_RATINGS.map(Some).into_iter().chain([None]) {
            let is_wanted = |it: &&Example| {
                it.is_compared && rating.is_none_or(|elo| (elo - 100..elo + 100).contains(&it.elo))
            };
            let (mut count, mut hits, mut surprise) = (0_u32, 0_u32, 0.0);
            for example in self.held_out.iter().filter(is_wanted) {
                let impressions = model.impressions(&example.scene, example.elo);
                let mut chances: Vec<f32> = impressions.iter().map(|it| it.appeal).collect();
                softmax(&mut chances);
                let chance = chances[example.played];
                count += 1;
                hits += u32::from(chances.iter().filter(|&&it| it >= chance).count() == 1);
                surprise -= f64::from(chance).ln();
            }
            let name = rating.map_or("all".to_owned(), |elo| elo.to_string());
            let [hits, surprise] =
                [100.0 * f64::from(hits), surprise].map(|sum| sum / f64::from(count.max(1)));
            let _ = write!(table, "\n{name:>6}  {count:>9}  {hits:>11.1}%  {surprise:>8.3}");
        }
        table
    }
}
