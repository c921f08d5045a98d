//! Popeye's `Option` command.

use std::num::NonZero;
use std::time::Duration;

use reedswitch_chess::{Bitboard, Square, excerpt};

use super::vocabulary::Setting;
use super::words::Words;
use crate::problem::Phases;

/// `MaxSolutions` may ask for this many.
const MOST_SOLUTIONS: usize = 100_000;

#[derive(Default)]
pub(super) struct Options {
    pub(super) phases: Phases,
    pub(super) white_to_play: bool,
    /// For which sides the stipulation is solved.
    pub(super) sides: Sides,
    /// The square that a pawn has just skipped.
    pub(super) en_passant: Option<Square>,
    /// The kings and rooks that have moved.
    pub(super) no_castling: Bitboard,
    pub(super) most_solutions: Option<usize>,
    pub(super) time: Option<Duration>,
    pub(super) shortest_only: bool,
}

#[derive(Clone, Copy, Default)]
pub(super) enum Sides {
    #[default]
    Usual,
    Both,
    Reversed,
}

fn number(word: &str) -> Option<usize> {
    word.parse().ok().map(NonZero::get)
}

impl Options {
    /// Reads options up to the next command.
    pub(super) fn read(&mut self, words: &mut Words) -> Result<(), String> {
        loop {
            let language = words.language;
            let setting = language.setting(words.peek());
            // In French, `fin` begins both a command and an option.
            let is_command =
                words.peek_command().is_some() && (setting.is_none() || words.at_line_start());
            if is_command || words.peek().is_empty() {
                return Ok(());
            }
            let word = words.take();
            let unsupported =
                |rest| format!("the option '{}{rest}' is not supported", excerpt(&word));
            match setting.unwrap_or(Setting::Unsupported) {
                Setting::Tries => self.phases.tries = true,
                Setting::Defences => match words.expect("a number", number)? {
                    1 => self.phases.tries = true,
                    more => return Err(unsupported(format!(" {more}"))),
                },
                Setting::SetPlay => self.phases.set_play = true,
                Setting::Variations => self.phases.variations = true,
                Setting::WhiteToPlay => self.white_to_play = true,
                Setting::Duplex => self.sides = Sides::Both,
                Setting::HalfDuplex => self.sides = Sides::Reversed,
                Setting::EnPassant => self.en_passant = Some(skipped(&words.squares()?)?),
                Setting::NoCastling => {
                    words.squares()?.into_iter().for_each(|it| self.no_castling |= it.bit());
                }
                Setting::MaxSolutions => {
                    self.most_solutions =
                        Some(words.expect("a number", number)?.min(MOST_SOLUTIONS));
                }
                Setting::MaxTime => {
                    self.time = Some(Duration::from_secs(words.expect("a number", number)? as u64));
                }
                Setting::StopOnShortSolutions => self.shortest_only = true,
                Setting::Beep => drop(words.take_if(number)),
                // With a number, `Intelligent` leaves solutions out.
                Setting::Harmless => {
                    words.take_if(number).map_or(Ok(()), |n| Err(unsupported(format!(" {n}"))))?;
                }
                Setting::Unsupported => return Err(unsupported(String::new())),
            }
        }
    }
}

/// The squares are a double step's three, or in old files the middle one alone.
fn skipped(squares: &[Square]) -> Result<Square, String> {
    match *squares {
        [over] => Ok(over),
        [from, over, to]
            if from.file() == to.file() && from.index() + to.index() == 2 * over.index() =>
        {
            Ok(over)
        }
        _ => Err("EnPassant needs the three squares of a double step, such as e2e3e4".to_owned()),
    }
}
