//! Files that the release ebdc059 wrote. Users keep such files: these must go on passing.

mod support;

use std::fs;
use std::path::Path;

use reedswitch_book::Learning;
use reedswitch_chess::Game;
use support::{Finished, command};
use tempfile::TempDir;

/// A working folder, which is the state folder too, with a copy of that file at this place.
fn folder_with(name: &str, place: &str) -> TempDir {
    let folder = TempDir::new().unwrap();
    let released = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released").join(name);
    fs::create_dir_all(folder.path().join(place)).unwrap();
    fs::copy(released, folder.path().join(place).join(name)).unwrap();
    folder
}

/// What a command prints, with no complaint, for these lines of input.
fn printed(folder: &TempDir, line: &str, input: &str) -> String {
    let script = folder.path().join("script");
    fs::write(&script, input).unwrap();
    let mut command = command(&line.split(' ').collect::<Vec<_>>());
    command.current_dir(folder).env("XDG_STATE_HOME", folder.path());
    let Finished { status, out, err } =
        Finished::of(command.stdin(fs::File::open(script).unwrap()));
    assert_eq!((status, err.as_str()), (0, ""), "{out}");
    out
}

#[test]
fn its_book_has_every_move_and_weight() {
    let folder = folder_with("book.bin", "");
    let games = printed(&folder, "book lines --book book.bin", "");
    assert_eq!(
        games.lines().filter(|line| line.starts_with('1')).collect::<Vec<_>>(),
        ["1. e4 c5 *", "1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5 4. O-O *", "1. d4 d5 2. c4 *"]
    );
    let first = printed(&folder, "book show --book book.bin --json", "");
    assert!(first.contains(r#""e4","weight":8},{"uci":"d2d4","san":"d4","weight":2}]"#), "{first}");
}

#[test]
fn its_learning_file_still_blames_the_move() {
    let folder = folder_with("learning", "");
    let mut game = Game::default();
    game.play_line("e4 e5 Nf3").unwrap();
    let avoided = Learning::open(&folder.path().join("learning")).unwrap().avoided(game.position());
    assert_eq!(avoided.iter().map(|&mv| game.position().san(mv)).collect::<Vec<_>>(), ["Qh4"]);
}

#[test]
fn its_game_in_progress_resumes_with_its_clocks_settings_and_take_back() {
    let folder = folder_with("game.state", "reedswitch");
    let said = printed(&folder, "play --resume", "history\nredo\nset Move Overhead\n");
    for text in [
        "Level B2, 5:00 against 3:00",
        "You play both sides",
        "1.e2-e4 c7-c5 2.Ng1-f3 d7-d6\n",
        "Replayed 3.d2-d4",
        "Move Overhead is 30",
    ] {
        assert!(said.contains(text), "no {text:?} in:\n{said}");
    }
}

#[test]
fn its_saved_game_is_saved_again_as_it_was() {
    let folder = folder_with("game.pgn", "");
    printed(&folder, "play", "load game.pgn\nsave again.pgn\n");
    let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
    assert_eq!(read("again.pgn"), read("game.pgn"));
}
