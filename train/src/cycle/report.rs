//! The loop's report, which is also its memory: a generation is finished once it has its row.
//!
//! The file is text: `RSLOOP` and the version, a line of headings, and a row of values between tabs
//! for each generation.

use std::fmt;
use std::io::ErrorKind;
use std::path::Path;

use anyhow::{Context, Result, ensure};

const FIRST_LINE: &str = "RSLOOP 1";
pub(super) const HEADINGS: &str =
    "generation\tpositions\tloss\tbest's loss\tElo\tmargin\tbest generation";

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Row {
    pub(super) generation: u32,
    /// Played in this generation and all before it.
    pub(super) positions: u64,
    /// On held-out games: the generation's network's, and that of the best before it.
    pub(super) losses: [f64; 2],
    /// The first's lead over the second, and half the width of its 95% interval.
    pub(super) elo: (f64, f64),
    /// The generation whose network is now the best; 0 for the one that the loop began with.
    pub(super) best: u32,
}

impl Row {
    fn read(line: &str) -> Option<Self> {
        let cells: Vec<&str> = line.split_whitespace().collect();
        let [generation, positions, loss, bests_loss, lead, margin, best] = cells[..] else {
            return None;
        };
        Some(Self {
            generation: generation.parse().ok()?,
            positions: positions.parse().ok()?,
            losses: [loss.parse().ok()?, bests_loss.parse().ok()?],
            elo: (lead.parse().ok()?, margin.parse().ok()?),
            best: best.parse().ok()?,
        })
    }
}

impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { generation, positions, losses: [loss, bests], elo: (lead, margin), best } = self;
        write!(
            f,
            "{generation}\t{positions}\t{loss:.6}\t{bests:.6}\t{lead:+.1}\t{margin:.1}\t{best}"
        )
    }
}

#[derive(Default)]
pub(super) struct Report(pub(super) Vec<Row>);

impl Report {
    /// Empty if there is no such file.
    pub(super) fn open(path: &Path) -> Result<Self> {
        let text = match std::fs::read_to_string(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Self::default()),
            text => text?,
        };
        let mut lines = text.lines().filter(|line| !line.trim().is_empty());
        let first_line = lines.next().map(str::trim);
        ensure!(first_line == Some(FIRST_LINE), "it does not begin with '{FIRST_LINE}'");
        let row = |(generation, line)| {
            Row::read(line)
                .filter(|row| row.generation == generation && row.best <= generation)
                .with_context(|| format!("the row of generation {generation} is damaged"))
        };
        (1..).zip(lines.skip(1)).map(row).collect::<Result<_>>().map(Self)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{FIRST_LINE}\n{HEADINGS}")?;
        self.0.iter().try_for_each(|row| writeln!(f, "{row}"))
    }
}
