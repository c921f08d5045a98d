//! One person's games, summed up in memory that does not grow with their number.

use std::cmp::Reverse;
use std::collections::HashMap;

use reedswitch_chess::{Color, GameResult, GameTree};

use crate::{Review, Stage, Summary};

/// How some games went for one player.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[allow(missing_docs)]
#[non_exhaustive]
pub struct Results {
    /// Unfinished ones too.
    pub games: u32,
    pub wins: u32,
    pub draws: u32,
    pub losses: u32,
    /// All of the player's moves in them.
    pub play: Summary,
}

impl Results {
    fn add(&mut self, review: &Review, result: GameResult, color: Color) {
        self.games += 1;
        self.wins += u32::from(result == GameResult::Win(color));
        self.draws += u32::from(result == GameResult::Draw);
        self.losses += u32::from(result == GameResult::Win(!color));
        self.play.extend(review.moves_of(color));
    }
}

/// A player's openings, and the stages in which their points go.
#[derive(Clone, Debug)]
pub struct Season {
    name: String,
    /// The name in the games, for as long as they agree on it.
    spelling: Option<String>,
    results: Results,
    stages: [Summary; Stage::ALL.len()],
    openings: HashMap<(Color, String), Results>,
}

impl Season {
    /// No games yet.
    pub fn new(name: &str) -> Self {
        let (results, stages, openings) = Default::default();
        Self { name: name.trim().to_owned(), spelling: None, results, stages, openings }
    }

    /// As the games have it or, if they differ, as it was given.
    pub fn name(&self) -> &str {
        self.spelling.as_ref().unwrap_or(&self.name)
    }

    /// The side whose name has all the words of the player's, in any order and letter case. If both
    /// have, it is the one with fewer words beside them.
    pub fn side_in(&self, tree: &GameTree) -> Option<Color> {
        let wanted = words(&self.name);
        let closeness = |color: Color| {
            let name = tree.tag(&color.to_string())?;
            let has = words(name);
            let is_match = !wanted.is_empty() && wanted.iter().all(|word| has.contains(word));
            (is_match || name == self.name).then_some((has.len(), color))
        };
        let matches = [Color::White, Color::Black].into_iter().filter_map(closeness);
        matches.min_by_key(|&(words, _)| words).map(|(_, color)| color)
    }

    /// Counts a game, if it is the player's.
    pub fn add(&mut self, tree: &GameTree, review: &Review) {
        let Some(color) = self.side_in(tree) else { return };
        let spelling = tree.tag(&color.to_string()).map(str::to_owned);
        self.spelling =
            spelling.filter(|it| self.results.games == 0 || Some(it) == self.spelling.as_ref());
        self.results.add(review, tree.result, color);
        for judged in review.moves_of(color) {
            self.stages[judged.stage as usize].extend([judged]);
        }
        if let Some(opening) = &review.opening {
            let family = opening.name.split([':', ',']).next().unwrap_or_default().to_owned();
            self.openings.entry((color, family)).or_default().add(review, tree.result, color);
        }
    }

    /// Of all the player's games.
    pub fn results(&self) -> &Results {
        &self.results
    }

    /// The player's moves in one stage.
    pub fn stage(&self, stage: Stage) -> &Summary {
        &self.stages[stage as usize]
    }

    /// Where a move loses most, among the stages that have enough moves to tell.
    pub fn weakest_stage(&self) -> Option<Stage> {
        const LEAST_SHARE: u32 = 20;
        let loss = |stage: &Stage| self.stage(*stage).average_loss().unwrap_or_default();
        let tells = |stage: &Stage| {
            loss(stage) > 0.0
                && self.stage(*stage).moves() * LEAST_SHARE >= self.results.play.moves()
        };
        Stage::ALL.into_iter().filter(tells).max_by(|a, b| loss(a).total_cmp(&loss(b)))
    }

    /// The families of openings that the player had with a side, the most frequent first.
    pub fn openings(&self, color: Color) -> Vec<(&str, &Results)> {
        let own = self.openings.iter().filter(|((side, _), _)| *side == color);
        let mut openings: Vec<_> = own.map(|((_, name), results)| (&**name, results)).collect();
        openings.sort_by_key(|&(name, results)| (Reverse(results.games), name));
        openings
    }
}

fn words(name: &str) -> Vec<String> {
    let words = name.split(|c: char| c.is_whitespace() || c == ',' || c == '.');
    words.filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}
