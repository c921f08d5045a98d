//! `record`: the person's results and rating.

use reedswitch_session::{Tally, words};

use crate::Terminal;

fn table(title: &str, tallies: &[Tally]) -> Vec<String> {
    let width = tallies.iter().map(|tally| tally.level.len()).fold(title.len(), usize::max);
    let row = |Tally { level, results: [won, drawn, lost], .. }: &Tally| {
        format!("{level:<width$}  {won:>5} {drawn:>5} {lost:>5}")
    };
    let heading = (!tallies.is_empty()).then(|| format!("{title:<width$}    Won Drawn  Lost"));
    heading.into_iter().chain(tallies.iter().map(row)).collect()
}

impl Terminal {
    pub(crate) fn show_record(&mut self) {
        self.recall();
        let (record, rating) = (self.session.record(), self.session.record().rating());
        let mut lines = table("Level", &record.tallies(false));
        lines.extend(table("Apart: hints, take-backs, set-ups", &record.tallies(true)));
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
