//! Reading archives and replacing files.

use std::fs;
use std::io::{Cursor, ErrorKind, Read, Write};
use std::path::Path;

use reedswitch_base::{FileKind, Input, Output};
use zip::write::SimpleFileOptions;

/// Long enough for several blocks of each format.
fn text() -> Vec<u8> {
    (0..40_000_u64).flat_map(|row| format!("{row} {}\n", row * row).into_bytes()).collect()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(bytes).unwrap();
    packer.finish().unwrap()
}

fn bzip(bytes: &[u8]) -> Vec<u8> {
    let mut packer = bzip2::write::BzEncoder::new(Vec::new(), bzip2::Compression::fast());
    packer.write_all(bytes).unwrap();
    packer.finish().unwrap()
}

fn zstd(bytes: &[u8]) -> Vec<u8> {
    ruzstd::encoding::compress_to_vec(bytes, ruzstd::encoding::CompressionLevel::Fastest)
}

/// As `pzstd` writes it.
fn zstd_after_skippable_frame(bytes: &[u8]) -> Vec<u8> {
    [&b"\x50\x2A\x4D\x18\x04\0\0\0size"[..], &zstd(bytes)].concat()
}

fn zip_of(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut packer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in members {
        packer.start_file(*name, SimpleFileOptions::default()).unwrap();
        packer.write_all(bytes).unwrap();
    }
    packer.finish().unwrap().into_inner()
}

fn zip(bytes: &[u8]) -> Vec<u8> {
    zip_of(&[("a.pgn", bytes)])
}

/// With the sizes after the data, as macOS and Java write it.
fn streamed_zip(bytes: &[u8]) -> Vec<u8> {
    let mut packer = zip::ZipWriter::new_stream(Vec::new());
    packer.start_file("a.pgn", SimpleFileOptions::default()).unwrap();
    packer.write_all(bytes).unwrap();
    packer.finish().unwrap().into_inner()
}

type Packer = fn(&[u8]) -> Vec<u8>;
const PACKERS: [Packer; 6] = [gzip, bzip, zstd, zstd_after_skippable_frame, zip, streamed_zip];

fn read(stored: &[u8]) -> (Vec<u8>, Option<(ErrorKind, String)>) {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, stored).unwrap();
    let (mut input, mut bytes) = (Input::open(file.path(), &["pgn"]).unwrap(), Vec::new());
    let failure = input.read_to_end(&mut bytes).err();
    assert!(bytes.starts_with(input.head()));
    (bytes, failure.map(|error| (error.kind(), error.to_string())))
}

#[test]
fn every_packing_gives_the_same_bytes() {
    for text in [text(), b"e4".to_vec(), Vec::new()] {
        assert!(read(&text) == (text.clone(), None));
        for (index, pack) in PACKERS.into_iter().enumerate() {
            assert!(read(&pack(&text)) == (text.clone(), None), "{index}");
        }
    }
    for pack in &PACKERS[..4] {
        assert_eq!(read(&[pack(b"one "), pack(b"two")].concat()), (b"one two".to_vec(), None));
    }
}

#[test]
fn a_cut_archive_is_named_and_gives_what_came_before() {
    let text = text();
    for (index, pack) in PACKERS.into_iter().enumerate() {
        let packed = pack(&text);
        for (kept, at_least) in [(packed.len() * 3 / 4, text.len() / 2), (20, 0)] {
            let (bytes, failure) = read(&packed[..kept]);
            assert!(text.starts_with(&bytes) && bytes.len() >= at_least, "{index}");
            let cut_off = (ErrorKind::UnexpectedEof, "the archive is cut off".to_owned());
            assert_eq!(failure, Some(cut_off), "{index}");
        }
    }
}

#[test]
fn a_damaged_archive_is_named() {
    for (index, pack) in PACKERS.into_iter().enumerate() {
        let mut packed = pack(&text());
        packed[5000..5004].fill(0x55);
        assert!(read(&packed).1.unwrap().1.starts_with("the archive is damaged"), "{index}");
    }
}

#[test]
fn of_a_zip_the_wanted_files_are_read_in_turn() {
    let members: [(&str, &[u8]); 4] = [
        ("readme.txt", b"Enjoy"),
        ("a.PGN", b"one"),
        ("__MACOSX/._a.pgn", b"\0\x05"),
        ("games/b.pgn", b"\xFF\xFEt\0w\0o\0"),
    ];
    assert_eq!(read(&zip_of(&members)).0, b"one\ntwo");
    assert_eq!(read(&zip_of(&members[..1])).0, b"Enjoy");
}

const NOTE: FileKind = FileKind::new("a note", |start| start.starts_with(b"Note"));

#[test]
fn an_input_or_a_foreign_file_is_replaced_only_by_force() {
    let folder = tempfile::tempdir().unwrap();
    let (path, link) = (folder.path().join("file"), folder.path().join("link"));
    let refusal = |input: &Path, force| {
        Output::guarded(&path, NOTE, [input], force).err().map(|error| error.cause.to_string())
    };
    let elsewhere = Path::new("elsewhere");
    assert_eq!(refusal(elsewhere, false), None);
    fs::write(&path, "").unwrap();
    assert_eq!(refusal(elsewhere, false), None);
    fs::write(&path, "Games").unwrap();
    assert!(refusal(elsewhere, false).unwrap().contains("it exists and is not a note (--force"));
    assert_eq!(refusal(elsewhere, true), None);
    fs::write(&path, "Note").unwrap();
    fs::hard_link(&path, &link).unwrap();
    assert_eq!(refusal(elsewhere, false), None);
    assert!(refusal(&link, false).unwrap().contains("it is also an input"));
    assert_eq!(refusal(&link, true), None);
}

#[test]
fn a_dead_draft_is_cleared_and_a_live_one_is_not() {
    let folder = tempfile::tempdir().unwrap();
    let (path, dead) = (folder.path().join("file"), folder.path().join(".reedswitch-aB3dE6"));
    fs::write(&dead, "half").unwrap();
    fs::write(folder.path().join(".reedswitch-notes.txt"), "the user's").unwrap();
    let write = |file: &mut dyn Write| {
        Output::new(&folder.path().join("other")).unwrap();
        file.write_all(b"whole")
    };
    Output::new(&path).unwrap().replace(write).unwrap();
    assert_eq!(fs::read(&path).unwrap(), b"whole");
    assert!(!dead.exists());
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
    assert!(!Output::new(&path).unwrap().create(|_| Ok(())).unwrap());
}
