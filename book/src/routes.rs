//! The ways through the built-in book to an opening that a person names.

use std::collections::HashMap;

use reedswitch_base::text::to_ascii;
use reedswitch_chess::{Game, Move, Position};

use crate::names::{self, short_key};
use crate::{Opening, builtin};

/// A move that the book never plays counts as played this often.
const RARE: f64 = 0.001;
/// A move is a usual way if it leads there at least this often, beside the most usual.
const USUAL: f64 = 0.2;
/// Each step from what was asked for leaves an opening this likely to be meant.
const REMOTE: f64 = 0.25;
/// These say nothing of which opening is meant.
const COMMON_WORDS: [&str; 7] =
    ["attack", "defense", "gambit", "game", "opening", "system", "variation"];
/// What players call some openings, and the book's name for each.
const NICKNAMES: [(&str, &str); 10] = [
    ("center counter", "Scandinavian"),
    ("centre counter", "Scandinavian"),
    ("KID", "King's Indian"),
    ("London", "Queen's Pawn Game: London System"),
    ("Petroff", "Petrov"),
    ("QGA", "Queen's Gambit Accepted"),
    ("QGD", "Queen's Gambit Declined"),
    ("Russian", "Petrov"),
    ("Spanish", "Ruy Lopez"),
    ("Volga", "Benko"),
];
/// Longer than any name.
const LONGEST_NAME: usize = 200;

/// Every move order in the built-in book that reaches one opening.
///
/// ```
/// use reedswitch_chess::Position;
///
/// let routes = reedswitch_book::Routes::to("caro kann").unwrap();
/// assert_eq!(routes.opening().name, "Caro-Kann Defense");
/// assert_eq!(Position::default().san(routes.main_line()[0]), "e4");
/// ```
#[derive(Clone, Debug)]
pub struct Routes {
    opening: Opening,
    /// By a position's key, the moves that lead on with how often they do, the most usual first.
    /// The opening's own positions have none.
    steps: HashMap<u64, Vec<(Move, f64)>>,
}

/// A position of the book.
struct Junction {
    position: Position,
    plies: usize,
    /// The share of the book's games that pass through it.
    traffic: f64,
    /// Each move with its share, and the junction that it leads to.
    exits: Vec<(Move, f64, usize)>,
}

/// The whole book, without its detours, so that every exit leads to a later junction.
fn junctions() -> Vec<Junction> {
    let start = Position::default();
    let mut all = vec![Junction { position: start, plies: 0, traffic: 1.0, exits: Vec::new() }];
    let (mut indices, mut next) = (HashMap::from([(start.key(), 0)]), 0);
    while let Some(&Junction { position, plies, traffic, .. }) = all.get(next) {
        let moves = builtin::moves(&position);
        let total = moves.iter().map(|known| f64::from(known.weight)).sum::<f64>().max(1.0);
        for known in moves {
            let (position, plies) = (position.play(known.mv), plies + 1);
            let index = *indices.entry(position.key()).or_insert_with(|| {
                all.push(Junction { position, plies, traffic: 0.0, exits: Vec::new() });
                all.len() - 1
            });
            if all[index].plies == plies {
                let share = (f64::from(known.weight) / total).max(RARE);
                all[index].traffic += traffic * share;
                all[next].exits.push((known.mv, share, index));
            }
        }
        next += 1;
    }
    all
}

/// The words of a name, spelt so that `Gruenfeld Defence` and `kings` find theirs.
fn words(name: &str) -> Vec<String> {
    let plain = to_ascii(name).to_lowercase().replace('\'', "");
    let plain = plain.replace("defence", "defense").replace("ue", "u");
    let words = plain.split(|c: char| !c.is_ascii_alphanumeric());
    let words = words.map(|word| word.trim_end_matches('s')).filter(|word| !word.is_empty());
    words.map(str::to_owned).collect()
}

/// The words of what was asked for or, if that is a nickname, of the book's name.
fn proper_words(name: &str) -> Vec<String> {
    let asked = words(name);
    let telling = asked.iter().filter(|word| !COMMON_WORDS.contains(&word.as_str()));
    let known = NICKNAMES.iter().find(|(nickname, _)| telling.clone().eq(&words(nickname)));
    known.map_or(asked.clone(), |(_, proper)| words(proper))
}

/// If an opening has every word that was asked for: how many more narrow it down at its end, plus the
/// number of others that it is a variation of.
fn remoteness(opening: &Opening, asked: &[String]) -> Option<usize> {
    let own = words(&opening.to_string());
    let ending = words(opening.name.rsplit([':', ',']).next()?);
    let is_more = |word: &&String| !asked.contains(word) && !COMMON_WORDS.contains(&word.as_str());
    let is_code = asked == &own[..1];
    let more = if is_code { 0 } else { ending.iter().filter(is_more).count() };
    let depth = opening.name.matches([':', ',']).count();
    asked.iter().all(|word| own.contains(word)).then_some(more + depth)
}

/// The openings that may be meant, by their keys, each with how likely it is. A famous one has many
/// named lines, so `caro` is the Caro-Kann and not a gambit of the Ponziani.
fn candidates(asked: &[String]) -> HashMap<[u8; 5], (Opening, f64)> {
    let mut found = Vec::new();
    names::for_each(|key, opening| {
        let opening = opening();
        found.extend(remoteness(&opening, asked).map(|remoteness| (key, opening, remoteness)));
    });
    let rate = |(key, opening, remoteness): &([u8; 5], Opening, usize)| {
        let lines = found.iter().filter(|(_, other, _)| other.name.starts_with(&opening.name));
        (*key, (opening.clone(), lines.count() as f64 * REMOTE.powi(*remoteness as i32)))
    };
    found.iter().map(rate).collect()
}

impl Routes {
    /// The routes to the opening that an ECO code or some words of a name most likely mean.
    pub fn to(name: &str) -> Option<Self> {
        let asked =
            (name.len() <= LONGEST_NAME).then(|| proper_words(name)).filter(|it| !it.is_empty())?;
        let candidates = candidates(&asked);
        if candidates.is_empty() {
            return None;
        }
        let junctions = junctions();
        let named: Vec<_> =
            junctions.iter().map(|it| candidates.get(&short_key(&it.position))).collect();
        let ranked = junctions.iter().zip(&named).filter_map(|(junction, named)| {
            named.map(|(opening, likelihood)| (opening, *likelihood, junction.traffic))
        });
        let (opening, ..) = ranked.max_by(|a, b| a.1.total_cmp(&b.1).then(a.2.total_cmp(&b.2)))?;

        let (mut steps, mut chances) = (HashMap::new(), vec![0.0; junctions.len()]);
        for (index, junction) in junctions.iter().enumerate().rev() {
            let exits = junction.exits.iter().map(|&(mv, share, to)| (mv, share * chances[to]));
            let mut ways: Vec<_> = exits.filter(|&(_, chance)| chance > 0.0).collect();
            ways.sort_by(|a, b| b.1.total_cmp(&a.1));
            if named[index].is_some_and(|(named, _)| named.name == opening.name) {
                (chances[index], ways) = (1.0, Vec::new());
            } else {
                chances[index] = ways.iter().map(|&(_, chance)| chance).sum();
            }
            if chances[index] > 0.0 {
                steps.insert(junction.position.key(), ways);
            }
        }
        Some(Self { opening: opening.clone(), steps })
    }

    /// The opening that they lead to.
    pub fn opening(&self) -> &Opening {
        &self.opening
    }

    /// Whether a game has passed through the opening.
    pub fn is_reached_in(&self, game: &Game) -> bool {
        game.positions().iter().any(|it| self.steps.get(&it.key()).is_some_and(Vec::is_empty))
    }

    /// Whether a position is the opening's, or on a way there.
    pub fn has(&self, position: &Position) -> bool {
        self.steps.contains_key(&position.key())
    }

    /// The usual moves that lead on from a position, the most usual first.
    pub fn usual_moves(&self, position: &Position) -> Vec<Move> {
        let ways = self.steps.get(&position.key()).map_or(&[][..], Vec::as_slice);
        let usual = ways.iter().take_while(|&&(_, chance)| chance >= USUAL * ways[0].1);
        usual.map(|&(mv, _)| mv).collect()
    }

    /// The most usual way there from the start position.
    pub fn main_line(&self) -> Vec<Move> {
        let mut position = Position::default();
        std::iter::from_fn(|| {
            self.usual_moves(&position).first().copied().inspect(|&mv| position.make(mv))
        })
        .collect()
    }
}

#[test]
fn a_name_or_a_code_finds_the_opening_that_people_mean() {
    for (name, expected) in [
        ("najdorf", "Sicilian Defense: Najdorf Variation"),
        ("b90", "Sicilian Defense: Najdorf Variation"),
        ("Dragon", "Sicilian Defense: Dragon Variation"),
        ("Gruenfeld Defence", "Grünfeld Defense"),
        ("queen’s gambit", "Queen's Gambit"),
        ("kings indian", "King's Indian Defense"),
        ("Berlin", "Ruy Lopez: Berlin Defense"),
        ("benko", "Benko Gambit"),
        ("four knights", "Four Knights Game"),
        ("two knights", "Italian Game: Two Knights Defense"),
        ("smith morra", "Sicilian Defense: Smith-Morra Gambit"),
        ("Spanish Game", "Ruy Lopez"),
        ("caro", "Caro-Kann Defense"),
        ("nimzo", "Nimzo-Indian Defense"),
        ("grob", "Grob Opening"),
    ] {
        let (routes, mut game) = (Routes::to(name).unwrap(), Game::default());
        routes.main_line().into_iter().for_each(|mv| game.play(mv));
        assert_eq!([&routes.opening().name, &Opening::of(&game).unwrap().name], [expected; 2]);
    }
    assert_eq!(NICKNAMES.iter().find(|(nickname, _)| Routes::to(nickname).is_none()), None);
    assert!(["", "?", "Z99", "Sicilian Grob Berlin"].iter().all(|it| Routes::to(it).is_none()));
}
