//! `record`: the person's results and rating.

use reedswitch_session::{Tally, words};

use crate::Terminal;

const TITLES: [&str; 2] = ["Level", "Apart: hints, take-backs, set-ups"];

fn table(title: &str, tallies: &[Tally], width: usize) -> Vec<String> {
    let row = |Tally { level, results: [won, drawn, lost], .. }: &Tally| {
        format!("{level:<width$}  {won:>5} {drawn:>5} {lost:>5}")
    };
    let heading = format!("{title:<width$}    Won Drawn  Lost");
    [heading].into_iter().chain(tallies.iter().map(row)).collect()
}

impl Terminal {
    pub(crate) fn show_record(&mut self) {
        self.recall();
        let (record, rating) = (self.session.record(), self.session.record().rating());
        let tallies = [false, true].map(|apart| record.tallies(apart));
        let parts = TITLES.iter().zip(&tallies).filter(|(_, tallies)| !tallies.is_empty());
        let widths = parts.clone().flat_map(|(title, tallies)| {
            tallies.iter().map(|tally| tally.level.len().max(title.len()))
        });
        let width = widths.max().unwrap_or(0);
        let mut lines: Vec<_> = parts.flat_map(|(title, it)| table(title, it, width)).collect();
        if record.games() == 0 {
            lines.push("You have not finished a game against the computer yet.".to_owned());
        }
        lines.push(match rating.games {
            0 => "You have no rating yet: play a game without help at 'level auto'.".to_owned(),
            games => format!("Your rating is {rating}, from {}.", words::count(games, "game")),
        });
        self.view.list(lines);
    }
}
