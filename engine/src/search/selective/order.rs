//! Move ordering with staged generation: each batch of moves is made only when it is needed.

use reedswitch_chess::cpu::Isa;
use reedswitch_chess::{Kind, Move, MoveList, MoveSet, Position};

use super::history::{Context, History, QuietHistory};
use super::{Searcher, params as p};
use crate::eval::network::Survey;
use crate::search::batch::Batch;

/// MVV-LVA with capture history in place of the attacker: how much the victim outweighs it.
const VICTIM_WEIGHT: i32 = 16;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    HashMove,
    GenerateNoisy,
    GoodNoisy,
    Killer,
    GenerateQuiet,
    Quiet,
    BadNoisy,
}

pub(super) struct MovePicker {
    stage: Stage,
    hash_move: Move,
    killer: Move,
    skips_quiets: bool,
    /// If set, only noisy moves whose static exchange (SEE) wins this much are handed out.
    threshold: Option<i32>,
    /// With a threshold: quiet checks that lose nothing are handed out too.
    wants_checks: bool,
    next_bad: usize,
    batch: Batch,
    bad_noisy: MoveList,
}

impl MovePicker {
    /// All moves. The hash move must be legal or none; the killer may be anything.
    #[inline(always)]
    pub(super) fn new(hash_move: Move, killer: Move) -> Self {
        Self {
            stage: Stage::HashMove,
            hash_move,
            killer,
            skips_quiets: false,
            threshold: None,
            wants_checks: false,
            next_bad: 0,
            batch: Batch::new(),
            bad_noisy: MoveList::new(),
        }
    }

    /// Leaves out all but the noisy moves whose exchange wins at least `threshold`.
    #[inline(always)]
    pub(super) fn keep_only_noisy(&mut self, position: &Position, threshold: i32) {
        self.threshold = Some(threshold);
        if !self.hash_move.is_noisy() || !position.exchange_wins(self.hash_move, threshold) {
            self.hash_move = Move::NONE;
        }
    }

    /// Has the safe quiet checks follow the noisy moves that are kept.
    #[inline(always)]
    pub(super) fn add_checks(&mut self) {
        self.wants_checks = true;
    }

    #[inline(always)]
    pub(super) fn skip_quiets(&mut self) {
        self.skips_quiets = true;
    }

    /// Whether the last move handed out is a noisy one that has passed its exchange test.
    #[inline(always)]
    pub(super) fn is_at_good_noisy(&self) -> bool {
        self.stage == Stage::GoodNoisy
    }

    #[inline(always)]
    fn next_generated(
        &mut self,
        isa: impl Isa,
        position: &Position,
        survey: &Survey,
        history: &History,
        context: &Context,
    ) -> Option<Move> {
        if self.stage == Stage::GenerateNoisy {
            self.stage = Stage::GoodNoisy;
            let score =
                |mv| VICTIM_WEIGHT * position.material_gain(mv) + history.noisy(position, mv) / 2;
            position.for_each_move_given(survey.threats(), MoveSet::Noisy, |mv| {
                self.batch.moves.push(mv);
            });
            self.batch.score(score);
        }
        if self.stage == Stage::GoodNoisy {
            if let Some(mv) = self.next_good_noisy(isa, position, survey, history) {
                return Some(mv);
            }
            if self.threshold.is_some() && !self.wants_checks {
                return None;
            }
            self.stage = Stage::Killer;
        }
        if self.wants_checks {
            return self.next_check(position, survey);
        }
        if self.skips_quiets {
            self.stage = Stage::BadNoisy;
        }
        if self.stage == Stage::Killer {
            self.stage = Stage::GenerateQuiet;
            if self.killer.is_some()
                && self.killer != self.hash_move
                && position.is_legal(self.killer)
            {
                return Some(self.killer);
            }
        }
        if self.stage == Stage::GenerateQuiet {
            self.stage = Stage::Quiet;
            self.batch.moves.clear();
            position.for_each_move_given(survey.threats(), MoveSet::Quiet, |mv| {
                self.batch.moves.push(mv);
            });
            self.score_quiets(position, survey, history.quiets(position.turn(), context));
        }
        if self.stage == Stage::Quiet {
            while let Some(mv) = self.batch.take_best(isa) {
                if mv != self.hash_move && mv != self.killer {
                    return Some(mv);
                }
            }
            self.stage = Stage::BadNoisy;
        }
        self.next_bad += 1;
        self.bad_noisy.get(self.next_bad - 1).copied()
    }

    /// By history, and by whether a move escapes a lesser man's attack or gives a safe check.
    #[inline(always)]
    fn score_quiets(&mut self, position: &Position, survey: &Survey, history: QuietHistory) {
        let by_kind = Kind::ALL.map(|kind| {
            let perils = survey.perils(kind);
            let worth = p::escape_order_bonus() / Kind::Pawn.value() * kind.value();
            (perils, survey.checks(kind) & !perils, worth)
        });
        self.batch.score(
            #[inline(always)]
            |mv| {
                let kind = position.mover(mv);
                let (perils, checks, worth) = by_kind[kind];
                let escapes = i32::from(perils.has(mv.from())) - i32::from(perils.has(mv.to()));
                let mut score = history.of(kind, mv) + worth * escapes;
                if checks.has(mv.to()) {
                    std::hint::cold_path();
                    score +=
                        p::check_order_bonus() * i32::from(survey.exchange_wins(position, mv, 0));
                }
                score
            },
        );
    }

    #[inline(always)]
    fn next_check(&mut self, position: &Position, survey: &Survey) -> Option<Move> {
        if self.stage != Stage::Quiet {
            self.stage = Stage::Quiet;
            self.batch.moves.clear();
            position.for_each_move_given(
                survey.threats(),
                MoveSet::Quiet,
                #[inline(always)]
                |mv| {
                    if survey.gives_direct_check(position, mv) {
                        self.batch.moves.push(mv);
                    }
                },
            );
        }
        while let Some(mv) = self.batch.moves.pop() {
            if survey.exchange_wins(position, mv, 0) {
                return Some(mv);
            }
        }
        None
    }

    #[inline(always)]
    fn next_good_noisy(
        &mut self,
        isa: impl Isa,
        position: &Position,
        survey: &Survey,
        history: &History,
    ) -> Option<Move> {
        while let Some(mv) = self.batch.take_best(isa) {
            if mv == self.hash_move {
                continue;
            }
            let threshold = match self.threshold {
                Some(threshold) => threshold,
                None => -history.noisy(position, mv) / p::good_capture_history_divisor(),
            };
            if mv.promotion().is_none_or(|kind| kind == Kind::Queen)
                && survey.exchange_wins(position, mv, threshold)
            {
                return Some(mv);
            }
            self.bad_noisy.push(mv);
        }
        None
    }
}

impl<I: Isa> Searcher<'_, '_, I> {
    /// The next move of the node at `ply`.
    #[inline(always)]
    pub(super) fn pick(
        &self,
        picker: &mut MovePicker,
        position: &Position,
        ply: usize,
        context: &Context,
    ) -> Option<Move> {
        if picker.stage == Stage::HashMove {
            picker.stage = Stage::GenerateNoisy;
            if picker.hash_move.is_some() {
                return Some(picker.hash_move);
            }
        }
        let (isa, survey, history) = (self.isa, self.survey(ply), &self.memory.history);
        isa.run(
            #[inline(always)]
            move || picker.next_generated(isa, position, survey, history, context),
        )
    }
}
