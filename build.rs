//! Lets the tests that need the public test data show as ignored where it is missing.

/// The engine's build script calls this too.
pub(crate) fn main() {
    println!("cargo::rustc-check-cfg=cfg(shared_data)");
    println!("cargo::rerun-if-env-changed=REEDSWITCH_SHARED");
    if std::env::var_os("REEDSWITCH_SHARED").is_some_and(|folder| !folder.is_empty()) {
        println!("cargo::rustc-cfg=shared_data");
    }
}
