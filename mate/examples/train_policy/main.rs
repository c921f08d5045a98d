//! One round of training the hunter's move policy on problems that the solver composes itself:
//! `train_policy LINES.txt COUNT WEIGHTS.bin` adds COUNT solved problems to the first file, and
//! trains on all that it holds.

mod compose;

use std::error::Error;
use std::io::Write;
use std::{env, fs};

use reedswitch_chess::{Game, Move, Position};

fn main() -> Result<(), Box<dyn Error>> {
    let [_, lines_file, count, weights_file] = &env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: train_policy LINES.txt COUNT WEIGHTS.bin".into());
    };
    let mut file = fs::File::options().create(true).append(true).open(lines_file)?;
    // The file's length as the seed gives each round other problems, and the same ones every time.
    let mut composer = compose::Composer::new(file.metadata()?.len())?;
    for _ in 0..count.parse::<usize>()? {
        let (position, line) = composer.compose();
        writeln!(file, "{}; {}", position.fen(), position.san_line(&line))?;
    }

    let text = fs::read_to_string(lines_file)?;
    let lines = text.lines().map(read_line).collect::<Result<Vec<_>, _>>()?;
    eprintln!("{} main lines", lines.len());
    let weights = reedswitch_mate::train_policy(&lines, |[rough, better]| {
        eprintln!("loss {rough:.5} before the move, {better:.5} after");
    });
    Ok(fs::write(weights_file, weights)?)
}

fn read_line(text: &str) -> Result<(Position, Vec<Move>), Box<dyn Error>> {
    let (fen, moves) = text.split_once(';').ok_or_else(|| format!("no ';' in {text}"))?;
    let mut game = Game::new(Position::from_fen(fen)?);
    game.play_line(moves)?;
    Ok((game.positions()[0], game.moves().to_vec()))
}
