//! The network's motifs. Network files depend on what each one means, so none may change.

use reedswitch_chess::Position;
use reedswitch_engine::network::{MOTIFS, Motifs};

/// For each of White's motifs in order: its name, a board with it, and a like one without.
const BOARDS: [[&str; 3]; MOTIFS / 2] = [
    ["hanging minor", "7k/8/n7/8/8/8/8/R3K3", "7k/1p6/n7/8/8/8/8/R3K3"],
    ["hanging rook", "7k/8/r7/8/8/8/8/R3K3", "7k/1p6/r7/8/8/8/8/R3K3"],
    ["harried minor", "7k/1p6/n7/1P6/8/8/8/4K3", "7k/1p6/n7/1B6/8/8/8/4K3"],
    ["harried rook", "7k/1p6/r7/1B6/8/8/8/4K3", "7k/1p6/r7/R7/8/8/8/4K3"],
    ["harried queen", "7k/1p6/q7/R7/8/8/8/6K1", "7k/1p6/q7/Q7/8/8/8/6K1"],
    ["two threats", "7k/8/n1n5/1P6/8/8/8/4K3", "7k/8/n1p5/1P6/8/8/8/4K3"],
    ["trapped piece", "7k/8/8/8/8/1P6/b1P5/R3K3", "7k/8/8/8/8/1P6/b7/R3K3"],
    ["outnumbered piece", "r6k/8/n7/8/8/8/8/R3KB2", "7k/1p6/n7/8/8/8/8/R3KB2"],
    ["knight check", "7k/8/8/4N3/8/8/8/4K3", "4b2k/8/8/4N3/8/8/8/6K1"],
    ["bishop check", "7k/8/8/8/8/8/8/2B1K3", "7k/8/8/8/8/8/8/1B2K3"],
    ["rook check", "7k/6pp/8/8/8/8/8/R3K3", "1r5k/6pp/8/8/8/8/P7/R3K3"],
    ["queen check", "7k/6pp/8/8/8/8/8/Q3K3", "6bk/6pp/8/8/8/8/8/Q3K3"],
    ["queen check next to the king", "6k1/5ppp/8/7Q/8/8/8/1B2K3", "6k1/5ppp/8/7Q/8/8/8/4K3"],
    ["weak square by the king", "6k1/5ppp/8/8/8/8/8/1B2K3", "5nk1/5ppp/8/8/8/8/8/1B2K3"],
    ["pinned piece", "4k3/8/8/4n3/8/8/8/K3R3", "4k3/4p3/8/4n3/8/8/8/K3R3"],
    ["pinned piece attacked again", "4k3/8/8/4n3/3P4/8/8/K3R3", "4k3/8/8/4n3/8/3P4/8/K3R3"],
    ["hanging pawn", "7k/8/p7/8/8/8/8/R3K3", "7k/1p6/p7/8/8/8/8/R3K3"],
    ["outnumbered pawn", "r6k/8/p7/8/8/8/8/R3KB2", "7k/1p6/p7/8/8/8/8/R3KB2"],
    ["pawn attacks pawn", "7k/8/p7/1P6/8/8/8/4K3", "7k/8/p7/P7/8/8/8/4K3"],
    ["king attacks pawn", "7k/8/p7/K7/8/8/8/8", "7k/8/p7/8/1K6/8/8/8"],
    ["pawn's step attacks a piece", "7k/8/8/n7/8/8/1P6/4K3", "7k/8/8/n1p5/8/8/1P6/4K3"],
    ["clear run", "7k/8/8/8/8/8/P7/4K3", "7k/1p6/8/8/8/8/P7/4K3"],
    ["clear run from the fifth rank", "7k/8/8/P7/8/8/8/4K3", "7k/8/8/8/P7/8/8/4K3"],
    ["step to the last two ranks", "7k/8/P7/8/8/8/8/4K3", "1k6/8/P7/8/8/8/8/4K3"],
    ["two loose pieces", "7k/8/n1b5/8/8/8/8/4K3", "7k/1p6/n1b5/8/8/8/8/4K3"],
    ["piece left to the king", "1k6/n7/8/8/8/8/8/R3K3", "rk6/n7/8/8/8/8/8/R3K3"],
    ["exchange of minors", "7k/1p6/n7/1B6/8/8/8/4K3", "7k/1p6/n7/B7/8/8/8/4K3"],
    ["exchange of queens", "7k/1p6/q7/Q7/8/8/8/6K1", "7k/1p6/q7/8/1Q6/8/8/6K1"],
    ["move that attacks the queen", "3q3k/8/8/8/8/8/8/R3K3", "3q3k/8/8/8/8/8/8/R5K1"],
    ["discovered check", "4k3/8/8/4N3/8/8/8/K3R3", "4k3/8/8/4P3/8/8/8/K3R3"],
    ["knight's forking check", "r3k3/8/8/3N4/8/8/8/4K3", "4k2r/8/8/3N4/8/8/8/4K3"],
    ["slider's forking check", "4k3/8/8/8/n7/8/8/4KB2", "4k3/8/8/8/8/n7/8/4KB2"],
];

fn motifs(board: &str, turn: char) -> Vec<usize> {
    Motifs::of(&Position::from_fen(&format!("{board} {turn}")).expect(board)).indices().collect()
}

fn with_colours_swapped(board: &str) -> String {
    let swap =
        |c: char| if c.is_lowercase() { c.to_ascii_uppercase() } else { c.to_ascii_lowercase() };
    board.rsplit('/').collect::<Vec<_>>().join("/").chars().map(swap).collect()
}

#[test]
fn each_motif_is_found_where_it_is_and_not_nearby() {
    for (index, [name, with, without]) in BOARDS.into_iter().enumerate() {
        for (board, is_there) in [(with, true), (without, false)] {
            assert_eq!(motifs(board, 'w').contains(&index), is_there, "{name}: {board}");
            assert_eq!(motifs(board, 'b').contains(&(index + MOTIFS / 2)), is_there, "{name}");
            assert_eq!(motifs(&with_colours_swapped(board), 'b'), motifs(board, 'w'), "{name}");
        }
    }
}

/// The cases that no board above settles. The sum is what the first network with motifs learnt from.
#[test]
fn the_motifs_of_a_whole_tree_are_those_of_version_3() {
    fn sum(position: &Position, depth: u32) -> usize {
        let here: usize = Motifs::of(position).indices().map(|index| index + 1).sum();
        let moves = position.legal_moves();
        here + moves
            .iter()
            .filter(|_| depth > 0)
            .map(|&mv| sum(&position.play(mv), depth - 1))
            .sum::<usize>()
    }
    let kiwipete = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -";
    assert_eq!(sum(&Position::from_fen(kiwipete).unwrap(), 3), 39_498_201);
}
