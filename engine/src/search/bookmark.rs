//! Where an analysis had got to. With it, a search on a loaded hash table goes on at that depth; the
//! table alone would be searched again from the first ply, and its deep entries written over.

use reedswitch_chess::{Move, Position};

use super::root::RootMoves;
use crate::Bound;
use crate::plan::{MAX_DEPTH, Plan};
use crate::value::{MAX_PLY, Value};

/// The best lines of one position.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Bookmark {
    key: u64,
    lines: Vec<Mark>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Mark {
    value: Value,
    bound: Bound,
    depth: u32,
    moves: Vec<Move>,
}

impl Bookmark {
    pub(crate) fn new(root: &Position, moves: &RootMoves, lines: usize) -> Self {
        let searched = moves.iter().take(lines).take_while(|root_move| root_move.depth > 0);
        let marks = searched.map(|it| Mark {
            value: it.value,
            bound: it.bound,
            depth: it.depth,
            moves: [&[it.mv], &it.sequel[..]].concat(),
        });
        Self { key: root.key(), lines: marks.collect() }
    }

    /// Puts its lines at the head of `moves`, and returns the depth to go on at. None unless it is
    /// of this position, has all the lines that the plan asks for, and is no deeper than that.
    pub(crate) fn reopen(
        &self,
        root: &Position,
        plan: &Plan,
        moves: &mut RootMoves,
    ) -> Option<u32> {
        let marks = self.lines.get(..plan.lines.min(moves.len()))?;
        let is_usable = |(rank, mark): (usize, &Mark)| {
            let step = |at: Position, &mv: &Move| at.is_legal(mv).then(|| at.play(mv));
            mark.depth <= plan.depth
                && mark.moves.iter().try_fold(*root, step).is_some()
                && moves.index_of(mark.moves[0]).is_some()
                && marks[..rank].iter().all(|better| better.moves[0] != mark.moves[0])
        };
        if self.key != root.key() || !marks.iter().enumerate().all(is_usable) {
            return None;
        }
        for (rank, mark) in marks.iter().enumerate() {
            let index = moves.index_of(mark.moves[0])?;
            moves[index].record(mark.value, mark.bound, mark.depth, &mark.moves[1..]);
            moves.promote(index, rank);
        }
        marks.iter().map(|mark| mark.depth + u32::from(mark.bound == Bound::Exact)).min()
    }

    /// The position's key in eight bytes. Then for each line, two bytes each: its value, bound,
    /// depth and number of moves, and those moves.
    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let words = self.lines.iter().flat_map(|Mark { value, bound, depth, moves }| {
            let head = [value.0 as u16, *bound as u16, *depth as u16, moves.len() as u16];
            head.into_iter().chain(moves.iter().map(|mv| mv.to_bits()))
        });
        self.key.to_le_bytes().into_iter().chain(words.flat_map(u16::to_le_bytes)).collect()
    }

    pub(crate) fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let (key, rest) = bytes.split_first_chunk()?;
        let mut words = rest.as_chunks().0.iter().map(|&word| u16::from_le_bytes(word));
        let mut lines = Vec::new();
        while let Some(value) = words.next() {
            let (value, bound) =
                (Value((value as i16).into()), Bound::from_bits(words.next()?.into())?);
            let (depth, length) = (u32::from(words.next()?), usize::from(words.next()?));
            let moves: Vec<Move> = words.by_ref().take(length).map(Move::from_bits).collect();
            let is_sound = value.0.abs() < Value::INFINITE.0
                && (1..=MAX_DEPTH).contains(&depth)
                && (1..=1 + MAX_PLY).contains(&length)
                && moves.len() == length;
            lines.push(is_sound.then_some(Mark { value, bound, depth, moves })?);
        }
        Some(Self { key: u64::from_le_bytes(*key), lines })
    }
}
