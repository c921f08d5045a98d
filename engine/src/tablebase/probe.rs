//! Reading the tables. Only this file and `files` know `shakmaty`.

use std::io;
use std::path::Path;
use std::sync::Arc;

use reedswitch_chess::{Color, Kind, Position};
use shakmaty::{Board, ByColor, ByRole, CastlingMode, Chess, PositionError, Setup};
use shakmaty_syzygy::{Dtz, MaybeRounded, SyzygyError};

use super::files::Files;

/// What best play gives the side to move, if the fifty-move count starts now.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Verdict {
    Loss = -2,
    /// A loss but for the fifty-move rule.
    SavedLoss = -1,
    Draw = 0,
    /// A win but for the fifty-move rule.
    SpoiltWin = 1,
    Win = 2,
}

impl Verdict {
    /// The same for the other side.
    pub(super) fn reversed(self) -> Self {
        Self::from_number(-(self as i32))
    }

    /// The same if the fifty-move rule comes first.
    pub(super) fn spoilt(self) -> Self {
        Self::from_number((self as i32).signum())
    }

    fn from_number(number: i32) -> Self {
        [Self::Loss, Self::SavedLoss, Self::Draw, Self::SpoiltWin, Self::Win][(number + 2) as usize]
    }
}

/// `SyzygyProbeLimit`, `SyzygyProbeDepth` and `Syzygy50MoveRule`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Probing {
    pub(crate) most_men: usize,
    pub(crate) least_depth: i32,
    pub(crate) heeds_fifty_moves: bool,
}

impl Probing {
    pub(crate) const USUAL: Self = Self { most_men: 7, least_depth: 1, heeds_fifty_moves: true };
}

/// Syzygy endgame tablebases (EGTB): WDL for the search, and DTZ for the root.
pub(crate) struct Tablebase {
    tables: shakmaty_syzygy::Tablebase<Chess>,
    files: Arc<Files>,
    complaint: String,
    pub(crate) probing: Probing,
}

impl Tablebase {
    pub(super) fn new() -> Self {
        let files = Arc::new(Files::new());
        let tables = shakmaty_syzygy::Tablebase::with_filesystem(files.clone());
        Self { tables, files, complaint: String::new(), probing: Probing::USUAL }
    }

    pub(super) fn add(&mut self, path: &Path) -> io::Result<()> {
        self.tables.add_file(path).map_err(|error| match error.kind() {
            io::ErrorKind::InvalidInput => io::Error::other("its name is not that of a table"),
            _ => error,
        })
    }

    /// The men in the largest table.
    #[inline(always)]
    pub(super) fn men(&self) -> usize {
        self.tables.max_pieces()
    }

    /// The men in the largest table that may be used.
    #[inline(always)]
    fn reach(&self) -> usize {
        self.men().min(self.probing.most_men)
    }

    /// Whether a position could be in the tables.
    #[inline(always)]
    pub(crate) fn covers(&self, position: &Position) -> bool {
        position.occupied().len() <= self.reach() && position.castling_rooks().is_empty()
    }

    /// Whether a node is worth its probe. The largest tables are the least likely to be in memory.
    #[inline(always)]
    pub(crate) fn is_worth_probing(&self, position: &Position, depth: i32) -> bool {
        depth >= self.probing.least_depth || position.occupied().len() < self.reach()
    }

    /// None if a table is missing or damaged.
    #[cold]
    pub(crate) fn verdict(&self, position: &Position) -> Option<Verdict> {
        let wdl = self.noting_fault(self.tables.probe_wdl_after_zeroing(&translate(position)?))?;
        let number = if self.probing.heeds_fifty_moves { wdl as i32 } else { 2 * wdl.signum() };
        Some(Verdict::from_number(number))
    }

    /// The plies of best play to the next capture, pawn move or mate: positive for the winner, and
    /// 100 more where the fifty-move rule decides.
    pub(super) fn distance(&self, position: &Position) -> Option<i32> {
        Some(self.dtz(position)?.ignore_rounding().0)
    }

    /// DTZ rounding: whether the distance may be a ply short, since a table counts in moves.
    pub(super) fn may_be_rounded(&self, position: &Position) -> bool {
        let Some(Dtz(plies)) = self.dtz(position).and_then(MaybeRounded::precise) else {
            return true;
        };
        // The library calls a loss precise if the first of its longest defences is.
        let hides_rounding = |next: Position| {
            next.halfmove_clock() > 0
                && matches!(self.dtz(&next), Some(MaybeRounded::Rounded(Dtz(left))) if left + 1 == -plies)
        };
        plies < 0 && position.legal_moves().iter().any(|&mv| hides_rounding(position.play(mv)))
    }

    fn dtz(&self, position: &Position) -> Option<MaybeRounded<Dtz>> {
        self.noting_fault(self.tables.probe_dtz(&translate(position)?))
    }

    fn noting_fault<T>(&self, result: Result<T, SyzygyError>) -> Option<T> {
        if let Err(SyzygyError::ProbeFailed { metric, material, .. }) = &result {
            self.files.condemn(*metric, &material.to_string());
        }
        result.ok()
    }

    /// What to tell the user about the tables that have been found damaged since the last call.
    pub(crate) fn complaint(&mut self) -> Option<&str> {
        let tables = self.files.newly_condemned();
        let describe = |table| format!("the {table} is damaged, and is not used");
        let faults: Vec<String> = tables.iter().map(describe).collect();
        self.complaint = format!("SyzygyPath: {}", faults.join("; "));
        (!faults.is_empty()).then_some(&self.complaint)
    }
}

fn translate(position: &Position) -> Option<Chess> {
    let [pawn, knight, bishop, rook, queen, king] =
        Kind::ALL.map(|kind| position.kind(kind).0.into());
    let [white, black] = Color::ALL.map(|color| position.side(color).0.into());
    let by_role = ByRole { pawn, knight, bishop, rook, queen, king };
    let setup = Setup {
        board: Board::try_from_bitboards(by_role, ByColor { black, white }).ok()?,
        turn: shakmaty::Color::from_white(position.turn() == Color::White),
        ep_square: position.en_passant().map(|square| shakmaty::Square::new(square.index() as u32)),
        ..Setup::empty()
    };
    setup.position(CastlingMode::Standard).or_else(PositionError::ignore_impossible_check).ok()
}

#[test]
#[cfg_attr(not(shared_data), ignore = "needs REEDSWITCH_SHARED")]
fn the_published_probes_agree() {
    let folder = Path::new(&std::env::var_os("REEDSWITCH_SHARED").unwrap()).join("data/syzygy");
    let tablebase = Tablebase::open(&folder.join("3-4")).0.unwrap();
    let probes = std::fs::read_to_string(folder.join("probe-3-4.epd")).unwrap();
    for line in probes.lines() {
        let position = Position::from_fen(line.split(" wdl_table").next().unwrap()).unwrap();
        let (verdict, distance) = (tablebase.verdict(&position), tablebase.distance(&position));
        let found = format!("; wdl {}; dtz {};", verdict.unwrap() as i32, distance.unwrap());
        assert!(line.ends_with(&found), "{line}: {found}");
    }
    assert_eq!(probes.lines().count(), 200);
}
