//! `level` and `clock`.

use reedswitch_session::{Command, LEVELS, LevelEntry, words};

use crate::{Answer, Terminal};

const ADVICE: &str = "Type 'level' and one of these:";

/// The eight A levels go two to a row, so that a small screen holds the list.
fn list() -> impl Iterator<Item = String> {
    let cell = |level: &LevelEntry| {
        let example = format!("{} {}", level.word, level.argument);
        format!("{:<18}{:<26}", example.trim(), level.meaning)
    };
    let is_short = |level: &LevelEntry| level.word.starts_with('A');
    let runs = LEVELS.chunk_by(move |one, next| is_short(one) && is_short(next));
    runs.flat_map(|run| run.chunks(2)).map(move |row| {
        let second = row.get(1).map(|level| format!("{}  {}", level.word, level.meaning));
        (cell(&row[0]) + &second.unwrap_or_default()).trim_end().to_owned()
    })
}

impl Terminal {
    pub(crate) fn level(&mut self, arguments: &str) -> Answer {
        if arguments.is_empty() {
            let now = format!("Now: {}. {ADVICE}", self.session.describe_level());
            self.view.list([now].into_iter().chain(list()).collect());
        } else {
            self.order(Command::Level(arguments.parse()?))?;
            self.view.say(&format!("{}.", self.session.describe_level()));
        }
        Ok(())
    }

    pub(crate) fn clock(&mut self, arguments: &str) -> Answer {
        if !arguments.is_empty() {
            self.order(Command::Clock(arguments.parse()?))?;
        }
        let controls = self.session.time_controls();
        self.view.say(&match controls.map(|both| both.each_ref().map(words::time_control)) {
            Some([yours, its]) if yours == its => format!("Clock: {yours}, for each side."),
            Some([yours, its]) => format!("Clock: {yours} for you, {its} for the computer."),
            None => "The clock is off. 'clock 10+5' gives 10 minutes and 5 s a move.".to_owned(),
        });
        Ok(())
    }
}
