//! What people notice about a position and about each move in it. A change here needs a new fit.

use std::cmp::Reverse;

use reedswitch_chess::{Bitboard, Color, Game, Kind, Move, Position, Square, Wing, attacks};

use super::chances::{Chances, exchange};
use super::glance::Glance;
use super::traits::{
    Trait, band, encode, first_of, flag, kind, kind_or_none, signed_band, square, trend, up_to,
};

/// A move that has been played.
#[derive(Clone, Copy)]
struct Played {
    kind: Kind,
    from: Square,
    to: Square,
    victim: Option<Kind>,
}

/// What is the same for all moves.
pub(super) struct View<'a> {
    game: &'a Game,
    position: &'a Position,
    us: Color,
    chances: Chances,
    threats: Chances,
    /// The threats that there were before the opponent's move.
    old_threats: Chances,
    /// The last moves, latest first, so that the opponent's have even indexes.
    past: Vec<Option<Played>>,
    /// The moves' values at a glance, and their improvements if they lose nothing; best first.
    values: Vec<i32>,
    improvements: Vec<i32>,
}

/// One move, and the position after it.
pub(super) struct MoveView<'a> {
    view: &'a View<'a>,
    mv: Move,
    glance: Glance,
    kind: Kind,
    from: Square,
    to: Square,
    pub(super) next: Position,
    /// The squares that the man attacks, before and after.
    reach: [Bitboard; 2],
    replies: Chances,
    /// What we could do with a second move.
    sequels: Chances,
}

/// Where the man lands: a castling move names the rook.
fn destination(mv: Move) -> Square {
    mv.castling().map_or(mv.to(), |wing| wing.king_target(mv.from()))
}

fn cheapest(position: &Position, men: Bitboard) -> Option<Kind> {
    Kind::ALL.into_iter().find(|&kind| (position.kind(kind) & men).any())
}

fn dearest(position: &Position, men: Bitboard) -> Option<Kind> {
    Kind::ALL.into_iter().rev().find(|&kind| (position.kind(kind) & men).any())
}

fn attackers(position: &Position, square: Square, side: Color) -> Bitboard {
    position.attackers(square, position.occupied()) & position.side(side)
}

fn material(position: &Position, side: Color) -> i32 {
    Kind::ALL.iter().map(|&kind| kind.value() * position.pieces(side, kind).len() as i32).sum()
}

/// Nothing, a pawn, the exchange, a piece, a rook or a queen.
fn gain(chances: &Chances) -> Trait {
    band(chances.gain, &[100, 200, 300, 500, 800])
}

fn rank_among(best_first: &[i32], value: i32) -> Trait {
    band(best_first.partition_point(|&better| better > value) as i32, &[1, 2, 3, 4, 6, 8, 12, 18])
}

impl<'a> View<'a> {
    pub(super) fn new(game: &'a Game, glances: &[Glance]) -> Self {
        const REMEMBERED_PLIES: usize = 24;
        let played = |(&mv, before): (&Move, &Position)| {
            mv.is_some().then(|| Played {
                kind: before.mover(mv),
                from: mv.from(),
                to: destination(mv),
                victim: before.victim(mv),
            })
        };
        let history = game.moves().iter().zip(game.positions()).rev();
        let mut values: Vec<i32> = glances.iter().map(|it| it.value).collect();
        let harmless = glances.iter().filter(|it| it.material >= 0);
        let mut improvements: Vec<i32> = harmless.map(|it| it.improvement).collect();
        values.sort_unstable_by_key(|&value| Reverse(value));
        improvements.sort_unstable_by_key(|&value| Reverse(value));
        let position = game.position();
        Self {
            game,
            position,
            us: position.turn(),
            chances: Chances::of(position),
            threats: Chances::threatened(position),
            old_threats: game.positions().iter().rev().nth(1).map(Chances::of).unwrap_or_default(),
            past: history.take(REMEMBERED_PLIES).map(played).collect(),
            values,
            improvements,
        }
    }

    fn played(&self, plies_ago: usize) -> Option<Played> {
        self.past.get(plies_ago - 1).copied().flatten()
    }

    fn value(&self, rank: usize) -> i32 {
        self.values.get(rank).copied().unwrap_or_default()
    }

    pub(super) fn traits(&self) -> [Trait; 13] {
        let (position, us, last) = (self.position, self.us, self.played(1));
        let (ours, theirs) = (material(position, us), material(position, !us));
        let may_castle = |side, wing| flag(position.castling_rook(side, wing).is_some());
        let has_queen = |side| flag(position.pieces(side, Kind::Queen).any());
        let arrival = |played: Option<Played>| {
            kind_or_none(played.map(|it| it.kind))
                * square(played.map_or(position.king(us), |it| it.to), us)
        };
        [
            band(position.fullmove_number() as i32, &[3, 5, 7, 9, 12, 15, 20, 25, 32, 45])
                * flag(us == Color::White),
            band(ours + theirs, &[800, 1500, 2300, 3200, 4200, 5200, 6200, 7000]),
            signed_band(ours - theirs, &[100, 200, 300, 500, 900]),
            signed_band(self.value(0), &[50, 120, 250, 450, 800, 1400]),
            band(self.value(0) - self.value(1), &[15, 40, 90, 180, 350]),
            has_queen(us) * has_queen(!us) * flag(position.in_check()),
            may_castle(us, Wing::King)
                * may_castle(us, Wing::Queen)
                * flag(self.chances.can_castle),
            gain(&self.chances) * flag(self.chances.can_mate),
            gain(&self.threats) * flag(self.threats.can_mate),
            band(position.halfmove_clock().into(), &[1, 3, 8, 20]),
            kind_or_none(last.and_then(|it| it.victim))
                * kind_or_none(self.played(2).and_then(|it| it.victim)),
            arrival(last),
            arrival(self.played(2)),
        ]
    }
}

impl<'a> MoveView<'a> {
    pub(super) fn new(view: &'a View<'a>, mv: Move, glance: Glance) -> Self {
        let (position, from, to) = (view.position, mv.from(), destination(mv));
        let (kind, next) = (position.mover(mv), position.play(mv));
        let reach = [
            attacks::of(view.us, kind, from, position.occupied()),
            attacks::of(view.us, mv.promotion().unwrap_or(kind), to, next.occupied()),
        ];
        let (replies, sequels) = (Chances::of(&next), Chances::threatened(&next));
        Self { view, mv, glance, kind, from, to, next, reach, replies, sequels }
    }

    pub(super) fn mates(&self) -> bool {
        self.replies.moves == 0 && self.next.in_check()
    }

    /// Appends its inputs, numbered from `first`, and returns the first number left over.
    pub(super) fn encode(&self, first: usize, inputs: &mut Vec<u16>) -> usize {
        let groups: [&[Trait]; 7] = [
            &self.shape(),
            &self.worth(),
            &self.exchanges(),
            &self.defence(),
            &self.attack(),
            &self.train_of_thought(),
            &self.placement(),
        ];
        groups.iter().fold(first, |first, traits| encode(traits, first, inputs))
    }

    /// How many ranks a move by this side goes forward.
    fn advance(from: Square, to: Square, side: Color) -> i32 {
        (to.rank() as i32 - from.rank() as i32) * side.sign()
    }

    /// The move as a line on the board. Long moves and retreats are the ones that get overlooked.
    fn shape(&self) -> [Trait; 4] {
        let Self { view, mv, from, to, .. } = *self;
        let (man, us) = (kind(self.kind), view.us);
        [
            man * square(to, us),
            man * square(from, us),
            man * signed_band(Self::advance(from, to, us), &[1])
                * flag(from.file() == to.file())
                * up_to(from.distance(to) - usize::from(from != to), 4),
            first_of(&[
                mv.castling() == Some(Wing::King),
                mv.castling().is_some(),
                mv.promotion() == Some(Kind::Queen),
                mv.promotion().is_some(),
                mv.is_en_passant(),
                (view.position.castling_rooks() & !self.next.castling_rooks() & self.next.side(us))
                    .any()
                    || view.position.castling_rooks().has(from),
                self.sequels.can_castle && !view.chances.can_castle,
                !self.sequels.can_castle && view.chances.can_castle,
            ]),
        ]
    }

    /// What the evaluation makes of it.
    fn worth(&self) -> [Trait; 7] {
        const SHORTFALLS: [i32; 17] =
            [1, 8, 16, 25, 35, 48, 64, 85, 110, 145, 190, 250, 330, 430, 560, 750, 1100];
        let (view, glance) = (self.view, self.glance);
        let repeats = view.game.repeatable_positions().iter().rev().take(100);
        let repeats = repeats.filter(|earlier| earlier.key() == self.next.key()).count();
        [
            band(view.value(0) - glance.value, &SHORTFALLS),
            rank_among(&view.values, glance.value) * flag(self.mv.is_capture()),
            rank_among(&view.improvements, glance.improvement),
            signed_band(glance.improvement, &[6, 15, 27, 42, 60, 85, 125, 190, 300, 500]),
            band(glance.disappointment, &[-50, 1, 30, 80, 160, 300, 600]),
            signed_band(glance.material, &[100, 200, 300, 500, 800]) * flag(self.mv.is_capture()),
            up_to(repeats, 2) * signed_band(view.value(0), &[150]),
        ]
    }

    /// The fight for the square that it goes to.
    fn exchanges(&self) -> [Trait; 5] {
        let (position, us, mv) = (self.view.position, self.view.us, self.mv);
        let (foes, friends) =
            (attackers(&self.next, self.to, !us), attackers(&self.next, self.to, us));
        let rivals = attackers(position, self.to, us);
        [
            kind(self.kind) * kind_or_none(position.victim(mv)) * flag(foes.any()),
            signed_band(exchange(position, mv), &[100, 200, 300, 500, 800]) * flag(mv.is_capture()),
            kind(self.kind) * kind_or_none(cheapest(&self.next, foes)) * flag(friends.any()),
            up_to(foes.len(), 3) * up_to(friends.len(), 3) * flag(mv.is_capture()),
            flag(mv.is_capture())
                * kind(self.kind)
                * kind_or_none(cheapest(position, rivals & !self.from.bit())),
        ]
    }

    /// The threats that it meets, ignores and allows.
    fn defence(&self) -> [Trait; 9] {
        let Self { view, from, to, ref next, ref replies, .. } = *self;
        let (position, us, threats) = (view.position, view.us, &view.threats);
        let (assailants, guards) = (attackers(position, from, !us), attackers(position, from, us));
        let threat = threats.best.map(|it| (it.from(), it.to()));
        let (taker, target) = replies.best.map_or((to, to), |it| (it.from(), it.to()));
        let last_to = view.played(1).map(|it| it.to);
        let attacked = position.threats() & position.side(us) & !from.bit();
        let pinned = next.pass().map_or(position.pinned(), |passed| passed.pinned());
        [
            kind(self.kind) * kind_or_none(cheapest(position, assailants)) * flag(guards.any()),
            gain(threats) * gain(replies),
            first_of(&[
                threat.is_none(),
                threat.is_some_and(|(_, victim)| victim == from),
                threat.is_some_and(|(assailant, _)| assailant == to),
                threat.is_some_and(|(one, other)| attacks::between(one, other).has(to)),
                threat.is_some_and(|(_, victim)| self.reach[1].has(victim)),
                threat.is_some_and(|(assailant, _)| self.reach[1].has(assailant)),
            ]) * first_of(&[
                threat.is_some_and(|(_, victim)| view.old_threats.prey.has(victim)),
                threat.is_some_and(|(assailant, _)| Some(assailant) == last_to),
            ]) * flag(threats.prey.has(from)),
            first_of(&[
                replies.best.is_none(),
                target == to,
                threats.prey.has(target),
                attacks::between(taker, target).has(from),
            ]) * kind_or_none(replies.best.map(|it| next.mover(it)))
                * flag(replies.gain >= 200),
            up_to(taker.distance(target), 5)
                * signed_band(Self::advance(taker, target, !us), &[1])
                * flag(Some(taker) == last_to),
            flag(threats.can_mate)
                * flag(replies.can_mate)
                * flag(threats.can_fork)
                * flag(replies.can_fork),
            up_to(threats.safe_checks, 2)
                * up_to(replies.safe_checks, 2)
                * trend(threats.prey.len(), replies.prey.len()),
            kind_or_none(dearest(position, attacked & self.reach[1] & !self.reach[0]))
                * flag((attacked & self.reach[0] & !self.reach[1]).any()),
            trend(position.pinned().len(), pinned.len())
                * flag(Self::screens_queen(position, us, from))
                * flag(Self::screens_queen(next, us, to)),
        ]
    }

    /// Whether a man stands alone between its queen and an enemy rook or bishop.
    fn screens_queen(position: &Position, us: Color, man: Square) -> bool {
        let (queens, without) = (position.pieces(us, Kind::Queen), position.occupied() ^ man.bit());
        queens.any()
            && [Kind::Bishop, Kind::Rook].into_iter().any(|slider| {
                let line = attacks::of(us, slider, queens.first(), without);
                (line & position.pieces(!us, slider))
                    .into_iter()
                    .any(|foe| attacks::between(queens.first(), foe).has(man))
            })
    }

    /// The checks and threats that it makes.
    fn attack(&self) -> [Trait; 9] {
        let Self { view, to, ref next, ref sequels, .. } = *self;
        let (us, man, chances) = (view.us, kind(self.kind), &view.chances);
        let targets = self.reach[1] & next.side(!us);
        let fresh = targets & !self.reach[0];
        let new_prey = sequels.prey & !chances.prey;
        let pressure = |target| {
            attackers(next, target, us).len() as i32 - attackers(next, target, !us).len() as i32
        };
        let behind = attacks::of(us, self.kind, to, next.occupied() & !targets) & !self.reach[1];
        let behind = dearest(next, behind & next.side(!us));
        let near_king = attacks::king(next.king(!us));
        let supported = (self.reach[1] & near_king)
            .into_iter()
            .any(|square| attackers(next, square, us).several());
        [
            man * first_of(&[
                self.mates(),
                self.replies.moves == 0,
                !next.in_check(),
                next.checkers() != to.bit(),
                self.replies.prey.has(to),
                self.replies.moves == 1,
                self.replies.moves <= 3,
            ]),
            gain(chances) * gain(sequels),
            up_to((new_prey & targets).len(), 2)
                * flag((new_prey & !targets).any())
                * up_to((targets & !next.kind(Kind::Pawn)).len(), 2)
                * flag(next.in_check()),
            man * kind_or_none(dearest(next, fresh & !next.kind(Kind::King)))
                * flag(self.replies.prey.has(to)),
            band(fresh.into_iter().map(pressure).max().unwrap_or(-9), &[-8, -1, 0, 1, 2])
                * flag(fresh.into_iter().any(|target| attackers(next, target, us).several()))
                * flag((fresh & next.pinned()).any()),
            kind_or_none(behind) * kind_or_none(dearest(next, targets)),
            flag(chances.can_mate)
                * flag(sequels.can_mate)
                * flag(chances.can_fork)
                * flag(sequels.can_fork)
                * trend(chances.safe_checks, sequels.safe_checks),
            man * up_to((self.reach[1] & near_king).len(), 2)
                * flag((self.reach[0] & near_king).any())
                * flag(supported),
            signed_band(self.replies.moves as i32 - view.threats.moves as i32, &[1, 3, 6]),
        ]
    }

    /// People answer the last move and go on with their own, and seldom return to a move that they
    /// have passed over.
    fn train_of_thought(&self) -> [Trait; 6] {
        let Self { view, mv, from, to, .. } = *self;
        let (last, own) = (view.played(1), view.played(2));
        let distance = |played: Option<Played>, square: Square| {
            up_to(played.map_or(6, |it| it.to.distance(square).min(5)), 6)
        };
        let own_moves = || view.past.iter().skip(1).step_by(2);
        let arrival = own_moves().position(|it| it.is_some_and(|it| it.to == from));
        let came_from = arrival.and_then(|turns| view.played(2 * turns + 2)).map(|it| it.from);
        let was_open = |plies_ago: usize| {
            let then = view.game.positions().iter().rev().nth(plies_ago).filter(|then| {
                then.turn() == view.us && then.kind_on(from) == Some(self.kind) && then.is_legal(mv)
            });
            first_of(&[then.is_none(), then.is_some_and(|then| then.exchange_wins(mv, 0))])
        };
        let is_opened_by = |played: Option<Played>| {
            played.is_some_and(|it| attacks::between(from, to).has(it.from))
        };
        [
            distance(last, to) * distance(last, from),
            distance(own, to) * distance(own, from),
            kind(self.kind)
                * band(arrival.map_or(-1, |turns| turns as i32), &[0, 1, 2, 4])
                * flag(came_from == Some(to)),
            was_open(2) * was_open(4) * first_of(&[mv.is_capture(), self.next.in_check()]),
            first_of(&[
                last.is_some_and(|it| it.to == to && it.victim.is_some()),
                last.is_some_and(|it| it.to == to),
                last.is_some_and(|it| self.reach[1].has(it.to)),
                last.is_some_and(|it| attackers(view.position, from, !view.us).has(it.to)),
                last.is_some_and(|it| it.from == to),
                is_opened_by(last),
            ]) * kind_or_none(last.map(|it| it.kind)),
            first_of(&[
                own.is_some_and(|it| it.to == from),
                own.is_some_and(|it| it.from == to),
                is_opened_by(own),
                own.is_some_and(|it| attackers(&self.next, to, view.us).has(it.to)),
                own.is_some_and(|it| self.reach[1].has(it.to)),
            ]) * kind_or_none(own.map(|it| it.kind))
                * flag(self.kind == Kind::Pawn),
        ]
    }

    /// Where the man stands afterwards: among the pawns, near the kings, and how freely.
    fn placement(&self) -> [Trait; 9] {
        let Self { view, from, to, ref next, .. } = *self;
        let (us, man) = (view.us, kind(self.kind));
        let (pawns, their_pawns) = (next.pieces(us, Kind::Pawn), next.pieces(!us, Kind::Pawn));
        let file = |square: Square| {
            let file = Bitboard::file(square.file());
            first_of(&[(file & pawns & !to.bit()).any(), (file & their_pawns).any()])
        };
        let approach = |king: Square| {
            band(to.distance(king) as i32, &[2, 3, 4, 6])
                * trend(from.distance(king), to.distance(king))
        };
        let (step, ahead) = (to.bit().forward(us), to.bit().span(us));
        let is_passed = ((ahead | ahead.beside()) & their_pawns).is_empty();
        let their_steps = their_pawns.forward(!us) & !next.occupied();
        let freedom = |reach: Bitboard| (reach & !next.side(us)).len() as i32;
        let is_colleague = |kind| flag((self.reach[1] & next.pieces(us, kind)).any());
        [
            man * approach(next.king(!us)),
            man * approach(view.position.king(us)),
            man * file(from) * file(to),
            man * flag(attacks::pawns(us, pawns).has(to))
                * first_of(&[
                    attacks::pawns(!us, their_steps).has(to),
                    (ahead.beside() & their_pawns).any(),
                ])
                * flag((to.bit().beside() & pawns).any()),
            flag(self.kind == Kind::Pawn)
                * flag(is_passed)
                * up_to(to.relative_to(us).rank(), 7)
                * flag(next.officers(!us).len() <= 1),
            man * first_of(&[
                (step & pawns).any(),
                (step & their_pawns).any(),
                (step & next.occupied()).any(),
                (to.bit().forward(!us) & pawns).any(),
            ]),
            man * signed_band(freedom(self.reach[1]) - freedom(self.reach[0]), &[1, 3, 6]),
            signed_band(self.sequels.moves as i32 - view.chances.moves as i32, &[1, 3, 5, 8]),
            man * is_colleague(Kind::Queen) * is_colleague(Kind::Rook) * is_colleague(Kind::Bishop),
        ]
    }
}
