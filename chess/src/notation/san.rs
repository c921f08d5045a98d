//! Writing standard algebraic notation.

use crate::{Color, Kind, Move, Position};

impl Position {
    /// A legal move in SAN, with its check or mate sign; `--` for a pass.
    pub fn san(&self, mv: Move) -> String {
        if !mv.is_some() {
            return "--".to_owned();
        }
        let mut text = match mv.castling() {
            Some(wing) => ["O-O", "O-O-O"][wing].to_owned(),
            None => self.san_without_sign(mv),
        };
        let next = self.play(mv);
        if next.in_check() {
            text.push(if next.is_checkmate() { '#' } else { '+' });
        }
        text
    }

    /// A legal line in SAN with move numbers: `12...Nf6 13.e5`.
    pub fn san_line(&self, line: &[Move]) -> String {
        let (mut position, mut words) = (*self, Vec::new());
        for &mv in line {
            let (number, san) = (position.fullmove_number(), position.san(mv));
            words.push(match position.turn() {
                Color::White => format!("{number}.{san}"),
                Color::Black if words.is_empty() => format!("{number}...{san}"),
                Color::Black => san,
            });
            position =
                if mv.is_some() { position.play(mv) } else { position.pass().unwrap_or(position) };
        }
        words.join(" ")
    }

    fn san_without_sign(&self, mv: Move) -> String {
        let (kind, from) = (self.mover(mv), mv.from());
        let origin = match kind {
            Kind::Pawn if mv.is_capture() => from.file_letter().to_string(),
            Kind::Pawn => String::new(),
            _ => format!("{}{}", kind.letter(), self.disambiguation(mv)),
        };
        let mut text = format!("{origin}{}{}", if mv.is_capture() { "x" } else { "" }, mv.to());
        if let Some(promotion) = mv.promotion() {
            text.extend(['=', promotion.letter()]);
        }
        text
    }

    /// As little of the starting square as tells the move from others of the same kind of man.
    fn disambiguation(&self, mv: Move) -> String {
        let from = mv.from();
        let mut rivals = self.legal_moves();
        rivals
            .retain(|m| m.to() == mv.to() && m.from() != from && self.mover(*m) == self.mover(mv));
        if rivals.is_empty() {
            String::new()
        } else if rivals.iter().all(|rival| rival.from().file() != from.file()) {
            from.file_letter().to_string()
        } else if rivals.iter().all(|rival| rival.from().rank() != from.rank()) {
            (from.rank() + 1).to_string()
        } else {
            from.to_string()
        }
    }
}
