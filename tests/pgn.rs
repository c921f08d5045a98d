//! PGN and EPD as they are found in the wild.

mod support;

use std::fs::{self, File};
use std::path::PathBuf;

use reedswitch_chess::{EpdReader, Pgn, PgnReader};

fn data(name: &str) -> PathBuf {
    support::shared("data").join(name)
}

#[test]
#[cfg_attr(not(shared_data), ignore = "needs REEDSWITCH_SHARED")]
fn every_file_gives_its_intended_games_and_survives_being_written() {
    for folder in ["pgn", "games"] {
        let table = fs::read_to_string(data(folder).join("expected.tsv")).unwrap();
        for row in table.lines().skip(1) {
            let fields: Vec<&str> = row.split('\t').collect();
            let (name, intended) = (fields[0], [fields[4], fields[5]].map(|n| n.parse().unwrap()));
            let read: Vec<_> =
                PgnReader::new(File::open(data(folder).join(name)).unwrap()).collect();
            assert_eq!(read.len(), intended[0], "{name}");
            if let Some(error) = read.iter().find_map(|game| game.as_ref().err()) {
                assert!(fields[8].starts_with("DEBATABLE"), "{name}: {error}");
                continue;
            }
            let games: Vec<Pgn> = read.into_iter().flatten().collect();
            let plies: usize = games.iter().map(|pgn| pgn.game.moves().len()).sum();
            assert_eq!(plies, intended[1], "{name}");
            for pgn in games {
                let back = PgnReader::new(pgn.to_string().as_bytes()).next().unwrap().unwrap();
                assert!(back.game == pgn.game && back.result == pgn.result, "{name}: {pgn}");
            }
        }
    }
}

#[test]
#[cfg_attr(not(shared_data), ignore = "needs REEDSWITCH_SHARED")]
fn every_line_of_every_suite_has_a_move_to_find_or_to_avoid() {
    for file in fs::read_dir(data("suites")).unwrap() {
        let path = file.unwrap().path();
        let solvable = EpdReader::new(File::open(&path).unwrap())
            .map(Result::unwrap)
            .filter(|epd| ["bm", "am"].iter().any(|opcode| !epd.moves(opcode).unwrap().is_empty()));
        let bytes = fs::read(&path).unwrap();
        let lines =
            String::from_utf8_lossy(&bytes).lines().filter(|line| line.contains('/')).count();
        assert_eq!(solvable.count(), lines, "{}", path.display());
    }
}
