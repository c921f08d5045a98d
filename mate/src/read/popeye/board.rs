//! The commands that put men on the board, and the changes that twins make to it.

use reedswitch_chess::{Bitboard, Color, Kind, Piece, Square, excerpt};

use super::vocabulary::{Change, Language};
use super::words::Words;
use crate::read::men::{self, Board};
use crate::read::operations::not_understood;

fn kind(language: Language, letters: &str, word: &str) -> Result<Kind, String> {
    language.kind(letters).ok_or_else(|| match language {
        Language::English if letters.eq_ignore_ascii_case("n") => {
            format!("{} (N is Popeye's nightrider, and a knight is S)", men::fairy_piece(word))
        }
        _ => men::fairy_piece(word),
    })
}

/// A piece list. Its men may take the place of others only if it `replaces`.
pub(super) fn pieces(words: &mut Words, board: &mut Board, replaces: bool) -> Result<(), String> {
    let (language, mut color) = (words.language, None);
    loop {
        let word = words.peek().to_owned();
        let (letters, squares) = if let Some(named) = words.take_if(|word| language.color(word)) {
            color = Some(named);
            continue;
        } else if let Some(man) = men::split_man(&word) {
            words.take();
            man
        } else if color.is_none() && !word.is_empty() {
            return Err(not_understood(&words.take()));
        } else {
            return Ok(());
        };
        let color = color.ok_or_else(|| format!("'{}' has no colour before it", excerpt(&word)))?;
        let piece = Piece { color, kind: kind(language, letters, &word)? };
        for square in squares {
            board[square] = board[square].filter(|_| !replaces);
            men::put(board, piece, square)?;
        }
    }
}

/// Forsyth notation, in which the strokes and the empty squares at the end may be left out.
pub(super) fn forsyth(language: Language, word: &str, board: &mut Board) -> Result<(), String> {
    let misfit = || format!("'{}' does not fill its ranks with 8 squares each", excerpt(word));
    let (mut rest, mut index) = (word, 0_usize);
    while let Some(first) = rest.chars().next() {
        let digits = rest.len() - rest.trim_start_matches(|c: char| c.is_ascii_digit()).len();
        let length = match first {
            '0'..='9' => digits,
            '+' | '-' | '=' => rest.char_indices().nth(2).map_or(rest.len(), |(end, _)| end),
            '.' => rest.char_indices().nth(3).map_or(rest.len(), |(end, _)| end),
            _ => first.len_utf8(),
        };
        let item;
        (item, rest) = rest.split_at(length);
        match first {
            '/' if index.is_multiple_of(8) => {}
            '0'..='9' => index += usize::from(item.parse::<u8>().map_err(|_| misfit())?),
            _ if first == '/' || index >= 64 => return Err(misfit()),
            _ => {
                let kind = kind(language, item.trim_start_matches(['+', '-']), item)?;
                let is_white = first == '+' || first.is_uppercase();
                let color = if is_white { Color::White } else { Color::Black };
                men::put(board, Piece { color, kind }, Square::new(index % 8, 7 - index / 8))?;
                index += 1;
            }
        }
    }
    if index > 64 { Err(misfit()) } else { Ok(()) }
}

/// Reads the rest of one change, and makes it.
pub(super) fn change(words: &mut Words, change: Change, board: &mut Board) -> Result<(), String> {
    let language = words.language;
    let mut lift = |square: Square| board[square].take().ok_or(format!("{square} is empty"));
    match change {
        Change::Continued => return Err("'Continued' must come first in a twin".to_owned()),
        Change::Add => pieces(words, board, true)?,
        Change::Remove => words.squares()?.into_iter().try_for_each(|it| lift(it).map(drop))?,
        Change::Move => {
            let (from, to) = two_squares(words)?;
            board[to] = Some(lift(from)?);
        }
        Change::Exchange => {
            let (one, other) = two_squares(words)?;
            let men = (lift(one)?, lift(other)?);
            (board[other], board[one]) = (Some(men.0), Some(men.1));
        }
        Change::Substitute => {
            let mut read = || {
                let word =
                    words.expect("a man's letter", |it| (it.len() <= 2).then(|| it.to_owned()))?;
                kind(language, &word, &word)
            };
            let (old, new) = (read()?, read()?);
            board.iter_mut().flatten().filter(|man| man.kind == old).for_each(|man| man.kind = new);
        }
        Change::SwapColors => board.iter_mut().flatten().for_each(|man| man.color = !man.color),
        Change::Rotate => {
            let angles = ["90", "180", "270"];
            let turns =
                words.expect("90, 180 or 270", |word| angles.iter().position(|it| *it == word))?;
            (0..=turns).try_for_each(|_| transform(board, |file, rank| (7 - rank, file)))?;
        }
        Change::Mirror => {
            let wanted = "a1<-->h1, a1<-->a8, a1<-->h8 or a8<-->h1";
            transform(board, words.expect(wanted, mirror)?)?;
        }
        Change::Shift => {
            let (from, to) = two_squares(words)?;
            let step = |axis: fn(Square) -> usize| axis(to) as i32 - axis(from) as i32;
            transform(board, |file, rank| (file + step(Square::file), rank + step(Square::rank)))?;
        }
    }
    Ok(())
}

fn two_squares(words: &mut Words) -> Result<(Square, Square), String> {
    match words.take_if(|word| men::squares(word).filter(|squares| squares.len() == 2)) {
        Some(both) => Ok((both[0], both[1])),
        None => Ok((words.square()?, words.square()?)),
    }
}

type Mapping = fn(i32, i32) -> (i32, i32);

/// A mirror is named by two corners that change places.
fn mirror(word: &str) -> Option<Mapping> {
    Some(match word.to_ascii_lowercase().replace(['<', '-', '–', '—', '>', '↔'], "").as_str()
    {
        "a1h1" => |file, rank| (7 - file, rank),
        "a1a8" => |file, rank| (file, 7 - rank),
        "a1h8" => |file, rank| (7 - rank, 7 - file),
        "a8h1" => |file, rank| (rank, file),
        _ => return None,
    })
}

fn transform(board: &mut Board, place: impl Fn(i32, i32) -> (i32, i32)) -> Result<(), String> {
    let old = std::mem::replace(board, [None; 64]);
    for square in Bitboard::FULL.into_iter().filter(|&square| old[square].is_some()) {
        let (file @ 0..8, rank @ 0..8) = place(square.file() as i32, square.rank() as i32) else {
            return Err(format!("the man on {square} would leave the board"));
        };
        board[Square::new(file as usize, rank as usize)] = old[square];
    }
    Ok(())
}
