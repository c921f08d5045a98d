//! Where the user's folders and programs are.

use std::env;
use std::path::PathBuf;

/// The folder for what Reedswitch keeps between runs, which may not exist yet: `reedswitch` in
/// `XDG_STATE_HOME`, on any system, or else in the system's own place for such files.
pub fn state_folder() -> Option<PathBuf> {
    let chosen = env::var_os("XDG_STATE_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
    // Only Linux tells state from other local data.
    Some(chosen.or_else(dirs::state_dir).or_else(dirs::data_local_dir)?.join("reedswitch"))
}

/// A program on `PATH`.
pub fn find_program(name: &str) -> Option<PathBuf> {
    which::which(name).ok()
}

/// A path as a person types it, where a leading `~` is the home folder.
pub fn expand_home(path: &str) -> PathBuf {
    shellexpand::tilde(path).into_owned().into()
}
