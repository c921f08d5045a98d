//! `level`: listing and describing the levels.

use reedswitch_session::Command;

use crate::{Answer, Terminal};

const LIST: [&str; 16] = [
    "easy              for beginners",
    "elo 1500          like a person with this rating, from 600 to 2800, or 'off'",
    "A1 A2 A3 A4       60 moves in 5, 15, 30 or 60 minutes",
    "A5                30 moves in an hour",
    "A6 A7             40 moves in 2 or 2.5 hours",
    "A8                30 moves in 3 hours",
    "average 3         3 seconds a move on average",
    "match             as fast as you play",
    "B1                analysis: it thinks until you press Enter",
    "B2 5:00 3:00      blitz: your time for the game, then its time",
    "B3 40/7200:1800   tournament: up to three periods of moves/seconds+increment",
    "B4 6              full width, deepening to 6 plies",
    "B5 6              full width, one pass of 6 plies",
    "B6 4              solves mates in up to 4 moves",
    "B7 5              5 seconds for each move",
    "Type 'level' and one of these, as in 'level A3' or 'level B4 6'.",
];

impl Terminal {
    pub(crate) fn level(&mut self, arguments: &str) -> Answer {
        if arguments.is_empty() {
            let now = format!("Now: {}.", self.session.describe_level());
            self.view.list([now].into_iter().chain(LIST.map(str::to_owned)).collect());
        } else {
            self.order(Command::Level(arguments.parse()?))?;
            self.view.say(&format!("{}.", self.session.describe_level()));
        }
        Ok(())
    }
}
