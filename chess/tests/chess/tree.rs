//! A game with its notes and variations: read, edited and written.

use proptest::prelude::*;
use reedswitch_chess::{Game, GameResult, GameTree, GameTrees, Move, NodeId, Position};

fn tree(text: &str) -> GameTree {
    text.parse().unwrap()
}

fn written(tree: &GameTree) -> String {
    tree.to_string().split_whitespace().collect::<Vec<_>>().join(" ")
}

fn moves(line: &str) -> Vec<Move> {
    let mut game = Game::default();
    game.play_line(line).unwrap();
    game.moves().to_vec()
}

#[test]
fn export_format_is_written_back_as_it_was_read() {
    for text in [
        "[Result \"1-0\"]\n\n1. e4 e5 2. Nf3 Qh4 3. Nxh4 1-0\n\n",
        "[Zebra \"z\"]\n[Event \"\\\"e\\\"\"]\n[Result \"0-0\"]\n\n{Forfeit} *\n\n",
        "1. e4 {a note} 1... e5 $1 (1... c5 2. Nf3 (2. c3 $5) 2... d6) ({or} 1... e6) *\n\n",
        "1. e4 {[%clk 0:03:00]} {two\nlines} (1. e4 {again}) {and then} 1... -- *\n\n",
    ] {
        assert_eq!(tree(text).to_string(), text);
    }
}

#[test]
fn nothing_that_an_annotator_wrote_is_lost() {
    for (text, kept) in [
        ("1.e4!! f6?± 2.Qh5+= g6 +- *", "1. e4 $3 f6 $2 $16 2. Qh5+ $10 g6 $18 *"),
        ("1.e4 ; best } by test\ne5 1-0 {resigns}", "1. e4 ; best } by test 1... e5 {resigns} 1-0"),
        ("1.e4 (1.d4 Ke7 {odd} 2.c4) e5 *", "1. e4 (1. d4 {Ke7 odd c4}) 1... e5 *"),
    ] {
        assert_eq!(written(&tree(text)), kept);
    }
}

#[test]
fn a_result_stays_while_the_moves_do() {
    let mut game = tree("[Result \"1-0\"] [Termination \"time\"] 1. e4 {a} e5 {b} 2. Nf3 1-0");
    game.set_main_line(&moves("e4 e5 Nf3"));
    assert!(game.result != GameResult::Unknown && game.tag("Termination").is_some());
    game.set_main_line(&moves("e4 c5"));
    assert_eq!(written(&game), "[Result \"*\"] 1. e4 {a} 1... c5 (1... e5 {b} 2. Nf3) *");
    game.set_main_line(&moves("e4"));
    assert!(written(&game).ends_with("1. e4 {a} (1. e4 c5 (1... e5 {b} 2. Nf3)) *"));
}

#[test]
fn variations_are_added_promoted_and_removed() {
    let mut game = tree("1. e4 e5 (1... c5 2. Nf3) *");
    let alapin = game.add_line(NodeId::ROOT, &moves("e4 c5 c3"));
    assert_eq!(game.game_to(alapin).moves(), moves("e4 c5 c3"));
    game.promote_to_main_line(alapin);
    assert_eq!(written(&game), "1. e4 c5 (1... e5) 2. c3 (2. Nf3) *");
    assert_eq!(game.find(alapin.number()), Some(alapin));
    game.remove(game.path(alapin)[1]);
    assert_eq!((written(&game).as_str(), game.find(alapin.number())), ("1. e4 e5 *", None));
}

#[test]
fn a_bad_game_can_be_copied_as_it_stands() {
    let bad = "[White \"B\"]\n\n1.e4 {two\nlines}  Ke7 (1...c5) 0-1";
    let file = format!("1. d4 *\n{bad} [White \"C\"] 1. c4\n[White \"D\"]");
    let mut games = GameTrees::new(file.as_bytes());
    assert!(games.next().unwrap().is_ok() && games.next().unwrap().is_err());
    assert_eq!(games.last_text(), bad);
    assert!(games.next().unwrap().is_ok());
    assert_eq!(games.last_text(), "[White \"C\"] 1. c4");
}

/// A node by its index, a move by its index, and the notes on that move.
type Edit = (usize, usize, Vec<u8>, Vec<String>, Vec<String>);

fn edits() -> impl Strategy<Value = Vec<Edit>> {
    let comments = || prop::collection::vec(r#"(\[Event "|[a1é .;%$*{}()\[\]"\n-]){0,12}"#, 0..2);
    let glyphs = prop::collection::vec(any::<u8>(), 0..2);
    prop::collection::vec((0..4_usize, any::<usize>(), glyphs, comments(), comments()), 0..60)
}

fn grown(start: Position, edits: Vec<Edit>) -> GameTree {
    let (mut tree, mut nodes) = (GameTree::new(start), vec![NodeId::ROOT]);
    tree.complete_tags();
    for (back, choice, glyphs, introduction, comments) in edits {
        let parent = nodes[nodes.len().saturating_sub(back + 1)];
        let legal = tree[parent].position().legal_moves();
        let Some(&mv) = legal.get(choice % legal.len().max(1)) else { continue };
        let id = tree.add(parent, mv);
        let node = &mut tree[id];
        (node.glyphs, node.introduction, node.comments) = (glyphs, introduction, comments);
        nodes.push(id);
    }
    tree
}

proptest! {
    #![proptest_config(crate::seeded(200))]

    #[test]
    fn an_edited_tree_keeps_its_moves_whatever_its_notes_say(number in 0..960_usize, edits in edits()) {
        let made = grown(Position::chess960(number, number), edits);
        let read = tree(&made.to_string());
        let outline = |tree: &GameTree| -> Vec<_> {
            tree.nodes().map(|id| (*tree[id].position(), tree[id].glyphs.clone())).collect()
        };
        prop_assert_eq!(outline(&read), outline(&made));
        prop_assert_eq!(tree(&read.to_string()), read);
    }

    #[test]
    fn reading_writing_and_reading_again_gives_the_same_tree(
        fillers in prop::collection::vec(
            r"( |\n|\{[a }\n]{0,3}\}|;a\n|\$1|!\?|±|\+/|\(\)|\((e4|d5|Nf3|Ke7|--|\{b\}|\$2| |\(c4\)){0,6}\)){0,4}",
            5,
        ),
    ) {
        let words = ["[Event \"e\"]", "1.e4", "e5", "2.Nf3", "1-0"].iter().zip(&fillers);
        let text = words.map(|(word, filler)| format!("{word} {filler} ")).collect::<Vec<_>>().concat();
        for read in GameTrees::new(text.as_bytes()).flatten() {
            prop_assert_eq!(tree(&read.to_string()), read, "{}", text);
        }
    }
}
