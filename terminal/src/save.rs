//! `save`, which destroys nothing unasked.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::Instant;

use reedswitch_base::Output;
use reedswitch_chess::{PGN, PgnReader};
use reedswitch_session::words;
use reedswitch_store::pgn_text;

use crate::load::read_path;
use crate::obey::misuse;
use crate::question::Reply;
use crate::{Answer, Terminal};

/// A file's games are counted this far, so that a database is no long wait.
const MOST_COUNTED: usize = 1000;
/// Other programs would not open plain text under these names.
const PACKED: [&str; 4] = ["zst", "gz", "bz2", "zip"];
/// Each stands for a reply to the question about a file that exists.
const FLAGS: [(&str, Reply); 2] = [("--force", Reply::Yes), ("--add", Reply::Add)];

/// This game's last save, which the next may replace.
pub(crate) struct Saved {
    path: PathBuf,
    /// The length of the other games, which come before it.
    start: u64,
    text: String,
}

impl Saved {
    /// Whether the file still ends with it.
    fn is_intact(&self) -> io::Result<bool> {
        let (mut file, mut end) = (File::open(&self.path)?, Vec::new());
        file.seek(SeekFrom::Start(self.start))?;
        file.take(self.text.len() as u64 + 1).read_to_end(&mut end)?;
        Ok(end == self.text.as_bytes())
    }

    fn write(&self, file: &mut dyn Write) -> io::Result<()> {
        if self.start > 0 {
            io::copy(&mut File::open(&self.path)?.take(self.start), file)?;
        }
        file.write_all(self.text.as_bytes())
    }
}

/// The file's name, and the reply that a flag before or after it gives.
fn split_flag(arguments: &str) -> (&str, Option<Reply>) {
    let padded = |flag| {
        let before = arguments.strip_prefix(flag).filter(|it| it.is_empty() || it.starts_with(' '));
        before.or_else(|| arguments.strip_suffix(flag).filter(|it| it.ends_with(' ')))
    };
    let flagged = FLAGS.iter().find_map(|&(flag, reply)| Some((padded(flag)?.trim(), Some(reply))));
    flagged.unwrap_or((arguments, None))
}

/// The games of a file that one more can follow, or why none can.
fn count_games(path: &Path) -> Result<usize, &'static str> {
    let (mut start, unreadable) = (Vec::new(), |_| "it cannot be read");
    let mut file = File::open(path).map_err(unreadable)?;
    (&mut file).take(4).read_to_end(&mut start).map_err(unreadable)?;
    if Output::guarded(path, PGN, None::<&Path>, false).is_err() {
        return Err("it is not a plain PGN file");
    } else if start.contains(&0) {
        return Err("it is in UTF-16");
    }
    let mut games = PgnReader::new(start.chain(file));
    Ok(std::iter::from_fn(|| games.next_text()).take(MOST_COUNTED).count())
}

impl Terminal {
    pub(crate) fn save(&mut self, arguments: &str) -> Answer {
        let (name, flag) = split_flag(arguments);
        let path = read_path(name);
        if path.as_os_str().is_empty() {
            return Err(misuse("save"));
        }
        let is_packed = |it: &OsStr| PACKED.iter().any(|ending| it.eq_ignore_ascii_case(ending));
        if path.extension().is_some_and(is_packed) {
            return Err(format!("Cannot save {}: a game is saved as plain PGN.", path.display()));
        }
        let refusal = |error| format!("Cannot save {error}.");
        let output = Output::new(&path).map_err(refusal)?;
        let start = self.length_to_keep(&path, flag)?;
        // The game before may end in the middle of a line.
        let gap = if start > 0 { "\n" } else { "" };
        let text = gap.to_owned() + &pgn_text(&self.session.state(Instant::now()).on_the_board());
        let saved = Saved { path, start, text };
        output.replace(|file| saved.write(file)).map_err(refusal)?;
        let deed = if start > 0 { "Added to" } else { "Saved in" };
        self.view.say(&format!("{deed} {}", saved.path.display()));
        self.saved = Some(saved);
        Ok(())
    }

    /// How much of a file is to stay before this game. It asks, if that is not plain.
    fn length_to_keep(&mut self, path: &Path, flag: Option<Reply>) -> Result<u64, String> {
        let Ok(file) = fs::metadata(path) else { return Ok(0) };
        let is_ours = |saved: &&Saved| saved.path == path && saved.is_intact().unwrap_or(false);
        if flag == Some(Reply::Yes) {
            return Ok(0);
        } else if let Some(saved) = self.saved.as_ref().filter(is_ours) {
            return Ok(saved.start);
        }
        let (name, games) = (path.display(), count_games(path));
        let question = format!("{name} exists. Replace it? (yes or no)");
        let reply = match (flag, games) {
            (Some(_), Err(cause)) => return Err(format!("Cannot add to {name}: {cause}.")),
            (Some(reply), Ok(_)) => reply,
            (None, Err(cause)) => {
                self.question.ask(format!("{question} Take care: {cause}."), &[Reply::Yes])?
            }
            (None, Ok(count)) => {
                let more = if count == MOST_COUNTED { " or more" } else { "" };
                let games = words::count(count, "game");
                let offer = format!("{question} It has {games}{more}: 'add' adds this one.");
                self.question.ask(offer, &[Reply::Yes, Reply::Add])?
            }
        };
        Ok(if reply == Reply::Add { file.len() } else { 0 })
    }
}
