//! A FEN, and then a move on each line. What is read must be written and read back alike.
#![no_main]

use libfuzzer_sys::fuzz_target;
use reedswitch_chess::{Game, Position};
use reedswitch_fuzz::check_position;

fuzz_target!(|text: &str| {
    let (fen, moves) = text.split_once('\n').unwrap_or((text, ""));
    Position::from_fen_960(fen).iter().for_each(check_position);
    let mut game = Game::new(Position::from_fen(fen).unwrap_or_default());
    check_position(game.position());
    for line in moves.lines() {
        let position = *game.position();
        for mv in [position.parse_uci(line), position.parse_move(line)].into_iter().flatten() {
            assert!(position.is_legal(mv));
            assert_eq!(position.parse_move(&position.san(mv)).unwrap(), mv);
            assert_eq!(position.parse_uci(&mv.uci(true)).unwrap(), mv);
        }
        let _ = game.play_line(line);
        check_position(game.position());
        game.outcome();
    }
});
