//! Advice, openings and looking back.

use std::fs;

use crate::QUICK;
use crate::home::{Home, Said, fen_after, play};
use crate::support::{Finished, command};

#[test]
fn hint_and_line_give_good_advice_even_at_the_easiest_level() {
    let said = play("level easy; setup r5k1/5ppp/8/8/8/8/4RPPP/4R1K1 w; hint; line");
    said.has(&["Hint: Re8+", "1.Re8+ Rxe8 2.Rxe8#"]).lacks("plays");
}

#[test]
fn book_names_the_opening_and_practice_warns() {
    let home = Home::new();
    home.play(&[], "computer none; e4; c5; book; Ba6; book").has(&[
        "B20 Sicilian Defense",
        "Book moves: Nf3",
        "no move here",
    ]);
    fs::write(home.path("line.txt"), "1. e4 e5").unwrap();
    Finished::of(command(&["book", "build", "line.txt", "-o", "line.bin"]).current_dir(&home.0));
    let script = "set BookFile line.bin; practice on; e4; undo; computer none; e4; b5; undo; e5; \
                  practice off; new; e4; b5";
    let said = home.play(&[], script);
    said.has(&["from the book", "end of the book", "leaves the book", "end of the book", "is off"]);
    assert_eq!(said.after("That leaves").len(), 1);
}

#[test]
fn practice_takes_an_openings_name_or_code() {
    let script = "practice nonesuch; practice gruenfeld; h4; practice C00; new; e4";
    play(&format!("{QUICK}; {script}")).has(&[
        "No opening is called 'nonesuch'",
        "Practising D80 Grunfeld Defense: 1.d4 Nf6",
        "leaves the opening, which has d4",
        "'new' starts one",
        "1...e6",
        "This is C00 French Defense.",
    ]);
}

#[test]
fn goto_and_eval_look_through_a_game() {
    let script = "computer none; f3; e5; g4; Qh4; goto 2...; eval; fen; goto 2; fen; goto 9; goto x; \
                  goto 0; fen; goto end";
    play(script).has(&[
        "went on with 2...Qh4#",
        "Score #-1 for White",
        &fen_after("f3 e5 g4"),
        &fen_after("f3 e5"),
        "no such move",
        "Type it as: goto",
        &fen_after(""),
        "Black wins by checkmate",
    ]);
}

#[test]
fn review_offers_each_mistake_again_and_leaves_the_game_as_it_was() {
    let home = Home::new();
    let game = "review; computer none; setup 6k1/5ppp/8/8/8/8/r4PPP/1R4K1 w; Rb7; Ra1+";
    let tries =
        "review; fen; undo; Rb9; Rb2; hint; Rb8; Rb8; ; fen; save g.pgn; review white; next; done";
    home.play(&[], &format!("{game}; {tries}")).has(&[
        "no move to review",
        "White: accuracy",
        "1 blunder",
        "Mistake 1 of 1: 1.Rb7?? allows mate in 2.",
        "r4PPP/1R4K1 w",
        "Type a better move",
        "'Rb9'",
        "1.Rb2??",
        "Try again",
        "the rook on b1",
        "1.Rb8# is the best move",
        "'next' goes on, and",
        "You put right 1 of 1",
        "5PPP/r5K1 w",
        "Best was 1.Rb8#",
        "You put right 0 of 1",
    ]);
    Said(home.read("g.pgn")).has(&["[White \"Player\"]", "1. Rb7 $4", "(1. Rb8#)"]);
}
