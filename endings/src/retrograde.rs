//! Retrograde analysis of one ending, outwards from its mates a ply at a time.
//!
//! A position is won in n plies if a move leads to one that is lost in fewer, and lost in n if no
//! move leads to one that is still open. Both are the same question, "which positions have a move
//! into this set?", and it is asked of a plane only when the answer may have changed.

use reedswitch_base::cpu::Isa;
use reedswitch_base::dispatch;
use reedswitch_chess::{Bitboard, Color, Kind, Square, attacks};

use crate::Verdict;
use crate::exits::{Exits, Offers};
use crate::kings::{Kings, both};
use crate::material::{COLUMN, Material, ROW};
use crate::steps::{self, Obstacles, Plane};
use crate::table::{Draft, Metric, Table};

/// The two things that can be found out about a position.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Fate {
    Won,
    Lost,
}

/// What is known of the positions with one side to move: a bit for each, plane after plane.
#[derive(Default)]
struct Knowledge {
    /// Legal, and not known to be won.
    open: Vec<u64>,
    lost: Vec<u64>,
}

impl Knowledge {
    /// The set that decides whether the other side's positions meet this fate.
    #[inline(always)]
    fn deciding(&self, fate: Fate) -> &[u64] {
        if fate == Fate::Won { &self.lost } else { &self.open }
    }
}

/// Positions of one word whose best exit wins or loses in a certain number of plies.
#[derive(Clone, Copy)]
#[repr(C, packed(4))]
struct Exit {
    word: u32,
    positions: u64,
}

struct Side {
    known: Knowledge,
    /// Not lost whatever the quiet moves give: stalemate, or an exit that is not lost yet.
    held: Vec<u64>,
    /// By plies, and by fate.
    exits: Vec<[Vec<Exit>; 2]>,
    /// By fate: the planes to look at on the next ply.
    due: [Vec<bool>; 2],
    draft: Option<Draft>,
}

struct Solver<'a> {
    material: Material,
    kings: &'static Kings,
    rows: usize,
    exits: &'a [Exits; 2],
    /// When counting to the next pawn move, where those moves lead is known from the start.
    outcome: Option<[Knowledge; 2]>,
    sides: [Side; 2],
}

/// None unless the endings that it leads to are on the shelf.
pub(crate) fn solve(material: Material, metric: Metric) -> Option<Table> {
    if material.is_bare() {
        return Some(Table { material, halves: [None, None] });
    }
    let exits = [Exits::new(material, Color::White)?, Exits::new(material, Color::Black)?];
    let run = |outcome, metric| {
        let mut solver = Solver::new(material, &exits, outcome, metric);
        dispatch!(|isa| solver.run(isa));
        solver.sides
    };
    let outcome = (metric == Metric::Zeroing).then(|| run(None, None).map(|side| side.known));
    let drafts = run(outcome, Some(metric)).map(|side| side.draft);
    Some(Table { material, halves: drafts.map(|draft| Some(draft?.pack(material.rows()))) })
}

impl<'a> Solver<'a> {
    /// Without a metric, no distances are written down.
    fn new(
        material: Material,
        exits: &'a [Exits; 2],
        outcome: Option<[Knowledge; 2]>,
        metric: Option<Metric>,
    ) -> Self {
        let (kings, rows) = (Kings::of(material), material.rows());
        let (planes, words) = (kings.pairs.len(), kings.pairs.len() * rows);
        let side = |turn: Color| {
            let mut open = vec![0; words];
            for (plane, &kings) in open.chunks_exact_mut(rows).zip(&kings.pairs) {
                mark_legal(material, kings, turn, plane);
            }
            Side {
                known: Knowledge { open, lost: vec![0; words] },
                held: vec![0; words],
                exits: Vec::new(),
                due: [vec![false; planes], vec![true; planes]],
                draft: metric.filter(|_| material.keeps(turn)).map(|it| Draft::new(it, words)),
            }
        };
        Self { material, kings, rows, exits, outcome, sides: Color::ALL.map(side) }
    }

    fn run(&mut self, isa: impl Isa) {
        for us in Color::ALL {
            isa.run(
                #[inline(always)]
                || self.schedule_exits(us),
            );
        }
        let last_exit = self.sides[0].exits.len().max(self.sides[1].exits.len());
        let (mut found, mut positions) = (Vec::new(), Vec::new());
        for ply in 0..=u8::MAX {
            if ply == 1 && self.outcome.is_some() {
                self.sides.iter_mut().flat_map(|side| &mut side.due).for_each(|due| due.fill(true));
            }
            // Findings take effect together, so that none rests on another of the same ply.
            isa.run(
                #[inline(always)]
                || self.examine(ply, &mut found, &mut positions),
            );
            if found.is_empty() && usize::from(ply) >= last_exit.max(1) {
                break;
            }
            isa.run(
                #[inline(always)]
                || self.conclude(ply, &found, &positions),
            );
        }
    }

    /// Holds the positions that have an exit, and notes the ply at which each exit is decided.
    #[inline(always)]
    fn schedule_exits(&mut self, us: Color) {
        let (side, mut offers) = (&mut self.sides[us], Offers::new());
        let is_zeroing = self.outcome.is_some();
        let mut schedule = |verdict: Verdict, word: usize, positions: u64| {
            let (fate, plies) = match verdict {
                Verdict::Win(plies) => (Fate::Won, plies),
                Verdict::Loss(plies) => (Fate::Lost, plies),
                Verdict::Draw => return,
            };
            let plies = if is_zeroing { 1 } else { usize::from(plies) };
            if side.exits.len() <= plies {
                side.exits.resize_with(plies + 1, Default::default);
            }
            side.exits[plies][fate as usize].push(Exit { word: word as u32, positions });
        };
        for (plane, &kings) in self.kings.pairs.iter().enumerate() {
            let first = plane * self.rows;
            self.exits[us].offer(kings, &mut offers);
            for (row, word) in (first..first + self.rows).enumerate() {
                offers.take(row, side.known.open[word], |verdict, positions| {
                    side.held[word] |= positions;
                    schedule(verdict, word, positions);
                });
            }
            // An empty exit has the plane looked at again when a capture en passant is decided.
            if self.material.has_en_passant() {
                self.exits[!us]
                    .en_passant(kings, |_, verdict| schedule(verdict.earlier(), first, 0));
            }
        }
    }

    /// Lists the planes that have positions decided in `ply` plies, and those positions.
    #[inline(always)]
    fn examine(
        &mut self,
        ply: u8,
        found: &mut Vec<(Color, Fate, usize)>,
        positions: &mut Vec<u64>,
    ) {
        found.clear();
        positions.clear();
        let rows = self.rows;
        for (us, fate) in Color::ALL.into_iter().flat_map(|us| [(us, Fate::Won), (us, Fate::Lost)])
        {
            let exits = self.sides[us].exits.get_mut(usize::from(ply));
            let exits = exits.map_or_else(Vec::new, |it| std::mem::take(&mut it[fate as usize]));
            let mut exits = exits.iter().peekable();
            for plane in 0..self.kings.pairs.len() {
                let (words, mut by_exit) = (plane * rows..(plane + 1) * rows, None);
                while let Some(exit) = exits.next_if(|exit| words.contains(&(exit.word as usize))) {
                    by_exit.get_or_insert([0; 64])[exit.word as usize - words.start] |=
                        exit.positions;
                }
                if !std::mem::take(&mut self.sides[us].due[fate as usize][plane])
                    && by_exit.is_none()
                {
                    continue;
                }
                let decided =
                    self.decide(us, fate, plane, ply, by_exit.as_ref().unwrap_or(&[0; 64]));
                if decided[..rows].iter().fold(0, |any, word| any | word) != 0 {
                    found.push((us, fate, plane));
                    positions.extend_from_slice(&decided[..rows]);
                }
            }
        }
    }

    /// The positions of a plane that meet their fate now, given those whose exit does.
    #[inline(always)]
    fn decide(&mut self, us: Color, fate: Fate, plane: usize, ply: u8, by_exit: &Plane) -> Plane {
        let words = plane * self.rows..(plane + 1) * self.rows;
        let Side { known, held, .. } = &mut self.sides[us];
        let mut decided = [0; 64];
        let undecided = known.open[words.clone()].iter().zip(&known.lost[words.clone()]);
        decided.iter_mut().zip(undecided).for_each(|(word, (open, lost))| *word = open & !lost);
        if fate == Fate::Lost {
            for ((word, held), by_exit) in
                decided.iter_mut().zip(&mut held[words.clone()]).zip(by_exit)
            {
                *held &= !by_exit;
                *word &= !*held;
            }
        }
        if decided.iter().fold(0, |any, word| any | word) == 0 {
            return decided;
        }
        let origins = self.origins(us, fate, plane, ply);
        for ((word, origins), by_exit) in decided.iter_mut().zip(&origins).zip(by_exit) {
            *word &= if fate == Fate::Won { origins | by_exit } else { !origins };
        }
        if ply == 0 {
            // Without a move it is stalemate if the other side could be to move as well.
            for (word, index) in decided.iter_mut().zip(words) {
                let stalemates = *word & self.sides[!us].known.open[index];
                self.sides[us].held[index] |= stalemates;
                *word ^= stalemates;
            }
        }
        decided
    }

    /// The positions of a plane with a quiet move that wins, or for `Lost`, that does not lose.
    #[inline(always)]
    fn origins(&self, us: Color, fate: Fate, plane: usize, ply: u8) -> Plane {
        let (rows, kings, mut origins) = (self.rows, self.kings.pairs[plane], [0; 64]);
        let targets = self.sides[!us].known.deciding(fate);
        for place in self.kings.neighbours(plane, us) {
            let targets = &targets[place.plane() * rows..][..rows];
            steps::of_king(&mut origins[..rows], targets, place.symmetry);
        }
        let obstacles =
            Obstacles { kings: both(kings).0, has_row_man: if rows > 1 { !0 } else { 0 } };
        for man in [ROW, COLUMN] {
            let Some(piece) = self.material.0[man].filter(|piece| piece.color == us) else {
                continue;
            };
            let outcome = self.outcome.as_ref().filter(|_| piece.kind == Kind::Pawn && ply > 0);
            let targets = outcome.map_or(targets, |outcome| outcome[!us].deciding(fate));
            let targets = &targets[plane * rows..][..rows];
            let whole = targets.first_chunk().filter(|_| man == ROW);
            if piece.kind == Kind::Pawn {
                let barred =
                    self.spoilt_by_en_passant(us, fate, kings, outcome.map_or(ply, |_| u8::MAX));
                match whole {
                    Some(targets) => {
                        steps::of_row_pawn(&mut origins, targets, us, obstacles.kings, &barred);
                    }
                    None => steps::of_column_pawn(&mut origins, targets, obstacles, &barred),
                }
            } else {
                match whole {
                    Some(targets) => {
                        steps::of_row_officer(&mut origins, targets, piece.kind, obstacles.kings);
                    }
                    None => steps::of_column_officer(&mut origins, targets, piece.kind, obstacles),
                }
            }
        }
        origins
    }

    /// The positions whose double step does not do what [`origins`](Self::origins) asks, whatever
    /// the table says of where it leads. A side that can take en passant always has another move.
    #[inline(always)]
    fn spoilt_by_en_passant(&self, us: Color, fate: Fate, kings: [Square; 2], ply: u8) -> Plane {
        let mut spoilt = [0; 64];
        if self.material.has_en_passant() {
            self.exits[!us].en_passant(kings, |[row, column], verdict| {
                let is_spoilt = match fate {
                    Fate::Won => !matches!(verdict, Verdict::Loss(plies) if plies < ply),
                    Fate::Lost => matches!(verdict, Verdict::Win(plies) if plies < ply),
                };
                spoilt[row] |= u64::from(is_spoilt) << column.index();
            });
        }
        spoilt
    }

    /// Takes in one ply's findings, and marks the planes from which a move leads to them.
    #[inline(always)]
    fn conclude(&mut self, ply: u8, found: &[(Color, Fate, usize)], positions: &[u64]) {
        for (&(us, fate, plane), positions) in found.iter().zip(positions.chunks_exact(self.rows)) {
            let (side, first) = (&mut self.sides[us], plane * self.rows);
            let (set, their_fate) = match fate {
                Fate::Won => (&mut side.known.open, Fate::Lost),
                Fate::Lost => (&mut side.known.lost, Fate::Won),
            };
            set[first..].iter_mut().zip(positions).for_each(|(word, positions)| *word ^= positions);
            if let Some(draft) = &mut side.draft {
                draft.record(first, positions, fate == Fate::Won, ply);
            }
            let due = &mut self.sides[!us].due[their_fate as usize];
            due[plane] = true;
            self.kings.neighbours(plane, !us).for_each(|place| due[place.plane()] = true);
        }
    }
}

/// Marks the positions of a plane where no two men share a square and the waiting king is safe.
fn mark_legal(material: Material, kings: [Square; 2], turn: Color, plane: &mut [u64]) {
    let attacker = |man: usize| material.0[man].filter(|piece| piece.color == turn);
    let checking_squares = |man: usize, occupied: Bitboard| {
        attacker(man)
            .map_or(Bitboard::EMPTY, |it| attacks::of(!turn, it.kind, kings[!turn], occupied))
    };
    let checking_rows = checking_squares(ROW, both(kings));
    for row in material.squares(ROW, both(kings)) {
        let occupied = both(kings) | material.0[ROW].map_or(Bitboard::EMPTY, |_| row.bit());
        let mut legal = material.squares(COLUMN, occupied) & !checking_squares(COLUMN, occupied);
        if checking_rows.has(row) {
            legal &= attacks::between(row, kings[!turn]);
        }
        plane[row.index()] = legal.0;
    }
}
