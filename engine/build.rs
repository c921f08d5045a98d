//! Chooses the network to embed, and has tests that lack the public test data show as ignored.

#[path = "../build.rs"]
mod shared_data;

use std::path::PathBuf;
use std::{env, fs};

fn main() {
    shared_data::main();
    println!("cargo::rerun-if-env-changed=EVALFILE");
    let ours = PathBuf::from("networks/default.rsnn");
    let path = env::var_os("EVALFILE").filter(|path| !path.is_empty()).map_or(ours, PathBuf::from);
    println!("cargo::rerun-if-changed={}", path.display());
    match fs::read(&path).map_err(|error| error.to_string()).and_then(|bytes| check(&bytes)) {
        Ok(()) => {
            let path = std::path::absolute(&path).unwrap_or(path);
            println!("cargo::rustc-env=REEDSWITCH_NETWORK={}", path.display());
        }
        Err(cause) => println!("cargo::error=cannot embed {}: {cause}", path.display()),
    }
}

/// A wrong file should fail the build, not the first game. `eval/network/format.rs` has the layout.
fn check(bytes: &[u8]) -> Result<(), String> {
    match bytes.split_last_chunk() {
        _ if !matches!(bytes.strip_prefix(b"RSNNUE\0"), Some([1..=3, ..])) => {
            Err("it is not a Reedswitch network".to_owned())
        }
        Some((checked, checksum)) if crc32fast::hash(checked).to_le_bytes() == *checksum => Ok(()),
        _ => Err("it is cut off or damaged".to_owned()),
    }
}
