//! Values for the search's parameters, and their file.
//!
//! The file is text: `RSPARAMS` and the version, then a name and a value on each line. `spsa` keeps
//! the number of games that it has played there too, under the name `games`.

use std::fmt;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use reedswitch_base::text::TextLines;
use reedswitch_chess::excerpt;
use reedswitch_engine::tuning::{self, SEARCH_PARAMETERS};

const MAGIC: &str = "RSPARAMS";
const VERSION: &str = "1";
const GAMES: &str = "games";

/// Those that are not named keep their built-in values.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Parameters {
    /// Each with its place in `SEARCH_PARAMETERS`.
    pub(crate) values: Vec<(usize, f64)>,
    /// The games of tuning behind them.
    pub(crate) games: u64,
}

/// The place of a parameter in `SEARCH_PARAMETERS`.
pub(crate) fn place_of(name: &str) -> Result<usize> {
    ensure!(
        !SEARCH_PARAMETERS.is_empty(),
        "the search's parameters are constants in this build; make one with `--features tune`"
    );
    let place = SEARCH_PARAMETERS.iter().position(|known| known.0.eq_ignore_ascii_case(name));
    place.with_context(|| format!("the search has no parameter '{}'", excerpt(name)))
}

/// The values that a parameter may take. Some are divisors, so none is 0.
pub(crate) fn range(place: usize) -> std::ops::RangeInclusive<f64> {
    1.0..=4.0 * f64::from(SEARCH_PARAMETERS[place].1)
}

impl Parameters {
    pub(crate) fn open_or_default(path: Option<&Path>) -> Result<Self> {
        let open = |path: &Path| {
            let file = std::fs::File::open(path).map_err(anyhow::Error::new);
            file.and_then(Self::read).with_context(|| format!("cannot read {}", path.display()))
        };
        path.map_or(Ok(Self::default()), open)
    }

    fn read(source: impl std::io::Read) -> Result<Self> {
        let (mut lines, mut parameters) = (TextLines::new(source), None::<Self>);
        while let Some(line) = lines.next_line() {
            let line = line?;
            let words: Vec<&str> = line.text.split_whitespace().collect();
            match (&words[..], &mut parameters) {
                ([], _) => {}
                ([magic, version], None) if magic.eq_ignore_ascii_case(MAGIC) => {
                    ensure!(
                        *version == VERSION,
                        "its format is version {}, and this program reads version {VERSION}",
                        excerpt(version)
                    );
                    parameters = Some(Self::default());
                }
                (_, None) => break,
                (words, Some(parameters)) => {
                    parameters.take(words).with_context(|| format!("line {}", line.number))?;
                }
            }
        }
        parameters.with_context(|| format!("it does not begin with '{MAGIC} {VERSION}'"))
    }

    fn take(&mut self, words: &[&str]) -> Result<()> {
        let &[name, value] = words else { bail!("a name and a value are wanted") };
        if name.eq_ignore_ascii_case(GAMES) {
            self.games = value.parse().context("games needs a whole number")?;
            return Ok(());
        }
        let place = place_of(name)?;
        ensure!(self.values.iter().all(|known| known.0 != place), "{name} is given twice");
        let range = range(place);
        let value = value.parse().ok().filter(|value| range.contains(value));
        let value = value.with_context(|| format!("{name} runs from 1 to {}", range.end()))?;
        self.values.push((place, value));
        Ok(())
    }

    /// Has this thread's searches use them from now on.
    pub(crate) fn take_effect(&self) {
        let rounded = self.values.iter().map(|&(place, value)| (place, value.round() as i32));
        tuning::use_on_this_thread(rounded);
    }
}

impl fmt::Display for Parameters {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{MAGIC} {VERSION}\n{GAMES} {}", self.games)?;
        let mut values = self.values.iter();
        values.try_for_each(|&(place, value)| {
            write!(f, "\n{} {value:.3}", SEARCH_PARAMETERS[place].0)
        })
    }
}
