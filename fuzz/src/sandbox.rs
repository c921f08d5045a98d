//! Keeps random commands from touching anything but one temporary folder.

use std::env;
use std::fs::{self, File};
use std::path::PathBuf;
use std::sync::LazyLock;

use reedswitch_engine::{Engine, Setting};

/// The working, home and state folder from its first use on. There is no `PATH` to find a program
/// on, and standard output goes nowhere.
static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = tempfile::Builder::new().prefix("reedswitch-fuzz-").tempdir().unwrap().keep();
    // SAFETY: every target enters the sandbox before it starts a thread, and libFuzzer's own
    // thread, which watches the memory, does not read the environment.
    unsafe {
        env::set_var("HOME", &folder);
        env::set_var("XDG_STATE_HOME", &folder);
        env::remove_var("PATH");
    }
    rustix::stdio::dup2_stdout(File::create("/dev/null").unwrap()).unwrap();
    folder
});

/// An empty working folder, for as long as one input runs.
pub struct Sandbox {
    /// libFuzzer's own paths are relative to this.
    outside: PathBuf,
}

impl Sandbox {
    pub fn enter() -> Self {
        let outside = env::current_dir().unwrap();
        fs::create_dir_all(&*FOLDER).unwrap();
        env::set_current_dir(&*FOLDER).unwrap();
        Self { outside }
    }
}

impl Drop for Sandbox {
    fn drop(&mut self) {
        env::set_current_dir(&self.outside).unwrap();
        fs::remove_dir_all(&*FOLDER).unwrap();
    }
}

/// Whether commands can neither name a file outside the working folder, nor ask for much memory,
/// many threads or the bench, which nothing stops.
pub fn is_harmless(commands: &[u8]) -> bool {
    let text = String::from_utf8_lossy(commands).to_ascii_lowercase();
    // The slashes of a FEN or a time control follow a letter or a digit.
    let has_root = text
        .match_indices('/')
        .any(|(at, _)| !text[..at].ends_with(|c: char| c.is_ascii_alphanumeric()));
    let is_greedy = |line: &str| {
        let letters: String = line.chars().filter(char::is_ascii_alphabetic).collect();
        ["hash", "memory", "threads", "cores"].iter().any(|name| letters.contains(name))
            && line.bytes().filter(u8::is_ascii_digit).count() > 1
    };
    !(has_root || text.contains("..") || text.contains("bench") || text.split('\n').any(is_greedy))
}

pub fn small_engine() -> Engine {
    Engine::new(&["Hash=1", "Seed=1"].map(|text| text.parse::<Setting>().unwrap())).unwrap()
}

#[test]
fn no_path_leads_out_of_the_folder() {
    for bad in ["save /a", "/a", "set BookFile=\"/a\"", "load a/../../b", "save ~/a", "cores 64"] {
        assert!(!is_harmless(bad.as_bytes()), "{bad}");
    }
    assert!(is_harmless(b"setup 4k3/8/8/8/8/8/8/4K3 w\nsave a.pgn\nset Threads 2"));
}
