//! `setup`: a position as FEN, piece by piece, or rank by rank in CHEKMO-II's Forsyth notation.

use reedswitch_chess::{Color, Epd, Kind, Piece, Position, Square, excerpt};
use reedswitch_session::{Command, edited_position, read_color};

use crate::{Answer, Terminal};

const ADVICE: [&str; 3] = [
    "Ke1 places a white piece and ke8 a black one; 'x e4' empties a square.",
    "Or type the eight ranks from the top, as in BRBNBB1BK1BNBR or 3WK4.",
    "Also: clear, start, turn, and at the end 'done' or 'cancel'.",
];

#[derive(Clone)]
pub(crate) struct Editor {
    pub(crate) board: [Option<Piece>; 64],
    pub(crate) turn: Color,
    /// The ranks typed so far, from the eighth down.
    ranks: usize,
}

/// Nothing else that a person types has the seven slashes between eight ranks.
pub(crate) fn looks_like_fen(text: &str) -> bool {
    text.matches('/').count() == 7
}

/// `Ke1`, `ke8`, or with the colour spelt out, `bKe8`.
fn read_placement(text: &str) -> Option<(Square, Piece)> {
    let (man, square) = text.split_at_checked(text.len().checked_sub(2)?)?;
    let piece = match man.split_at_checked(1)? {
        (letter, "") => Piece::from_letter(letter.parse().ok()?)?,
        (color, kind) => {
            Piece { color: read_color(color)?, kind: Kind::from_letter(kind.parse().ok()?)? }
        }
    };
    Some((Square::parse(square)?, piece))
}

/// A colour and a letter for each piece, and a digit for each run of empty squares.
fn read_rank(text: &str) -> Result<Vec<Option<Piece>>, String> {
    let (mut squares, mut letters) = (Vec::new(), text.chars());
    while let Some(first) = letters.next() {
        if let Some(gap @ 1..) = first.to_digit(10) {
            squares.extend((0..gap).map(|_| None));
            continue;
        }
        let color = read_color(&first.to_string()).ok_or("a piece starts with W or B")?;
        let kind = letters.next().and_then(Kind::from_letter);
        let kind = kind.ok_or("W or B is followed by K, Q, R, B, N or P")?;
        squares.push(Some(Piece { color, kind }));
    }
    match squares.len() {
        8 => Ok(squares),
        count => Err(format!("a rank has 8 squares, and this has {count}")),
    }
}

impl Editor {
    /// Obeys a line, which may hold several steps.
    fn obey(&mut self, text: &str) -> Answer {
        let mut words = text.split([' ', ',']).filter(|word| !word.is_empty()).peekable();
        while let Some(word) = words.next() {
            match word.to_ascii_lowercase().as_str() {
                "clear" => (self.board, self.ranks) = ([None; 64], 0),
                "start" => (self.board, self.ranks) = (Position::default().to_setup().board, 0),
                "turn" => {
                    let named = words.next_if(|next| read_color(next).is_some());
                    self.turn = named.and_then(read_color).unwrap_or(!self.turn);
                }
                "x" => self.remove(words.next().unwrap_or_default())?,
                lower if lower.starts_with('x') => self.remove(&lower[1..])?,
                _ => self.place(word)?,
            }
        }
        Ok(())
    }

    fn remove(&mut self, name: &str) -> Answer {
        let square = Square::parse(name).ok_or("'x' takes a square, as in 'x e4'.")?;
        self.board[square] = None;
        Ok(())
    }

    fn place(&mut self, word: &str) -> Answer {
        // BB7 is a rank, and Bb7 a bishop on b7.
        let (rank, has_lowercase) = (read_rank(word), word.contains(char::is_lowercase));
        if let Some((square, piece)) =
            read_placement(word).filter(|_| has_lowercase || rank.is_err())
        {
            self.board[square] = Some(piece);
            return Ok(());
        }
        let refusal =
            |cause| format!("'{}' is not a piece such as Ke1, nor a rank: {cause}.", excerpt(word));
        let index = 7_usize.checked_sub(self.ranks).ok_or("The board has only eight ranks.")?;
        for (file, piece) in rank.map_err(refusal)?.into_iter().enumerate() {
            self.board[Square::new(file, index)] = piece;
        }
        self.ranks += 1;
        Ok(())
    }
}

impl Terminal {
    pub(crate) fn setup(&mut self, fen: &str) -> Answer {
        if !fen.is_empty() {
            // A position is often copied from a suite, with its operations.
            let read = Epd::read(fen, self.session.options().chess960());
            let epd = read.map_err(|error| format!("Bad FEN: {error}."))?;
            self.view.say_all(epd.warning().map(|warning| format!("Note: {warning}.")));
            return self.set_up(epd.position);
        }
        self.order(Command::Hold(true))?;
        let setup = self.session.position().to_setup();
        self.editor = Some(Editor { board: setup.board, turn: setup.turn, ranks: 0 });
        self.view.say_all(ADVICE);
        Ok(())
    }

    pub(crate) fn edit(&mut self, text: &str) -> Answer {
        // Working on a copy, a line with a fault in it changes nothing.
        let Some(mut editor) = self.editor.clone() else { return Ok(()) };
        match text.to_ascii_lowercase().as_str() {
            "help" | "?" => self.view.say_all(ADVICE),
            "cancel" => {
                self.editor = None;
                self.order(Command::Hold(false))?;
                self.view.say("The game goes on as it was.");
            }
            _ if looks_like_fen(text) => return self.setup(text),
            "done" => return self.finish_editing(&editor),
            _ => {
                editor.obey(text)?;
                let is_complete = editor.ranks == 8;
                editor.ranks %= 8;
                self.editor = Some(editor.clone());
                if is_complete {
                    return self.finish_editing(&editor);
                }
            }
        }
        Ok(())
    }

    fn finish_editing(&mut self, editor: &Editor) -> Answer {
        let refusal = |error| format!("That position is illegal: {error}. Mend it, or 'cancel'.");
        self.set_up(edited_position(&editor.board, editor.turn).map_err(refusal)?)
    }

    fn set_up(&mut self, position: Position) -> Answer {
        self.replace_game(Command::SetUp(position))?;
        self.view.say(&format!("{} to move. 'go' has the computer play.", position.turn()));
        self.show_board_if_wanted();
        Ok(())
    }
}
