//! What `--option` says to the commands that start no engine.

use anyhow::Context;
use reedswitch_chess::Position;
use reedswitch_engine::Setting;

/// The last value given, unless it is empty.
pub(crate) fn value<'a>(options: &'a [Setting], name: &str) -> Option<&'a str> {
    let value = options.iter().rfind(|setting| setting.name() == name).map(Setting::value);
    value.filter(|value| !matches!(*value, "" | "<empty>"))
}

pub(crate) fn number(options: &[Setting], name: &str) -> Option<usize> {
    value(options, name)?.parse().ok()
}

pub(crate) fn is_chess960(options: &[Setting]) -> bool {
    value(options, "UCI_Chess960") == Some("true")
}

/// The position of `--fen`, or else the start. Castling rights that are dropped get a warning.
pub(crate) fn position(options: &[Setting], fen: Option<&str>) -> anyhow::Result<Position> {
    let Some(fen) = fen else { return Ok(Position::default()) };
    let (position, warning) = Position::read_fen(fen, is_chess960(options)).context("bad FEN")?;
    if let Some(warning) = warning {
        log::warn!("{warning}");
    }
    Ok(position)
}
