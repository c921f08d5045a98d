//! Running out of memory as an ordinary failure, where Rust would abort.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::io::{self, Write};
use std::process;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

static EXITS: AtomicBool = AtomicBool::new(false);

/// The system's allocator, for a binary's `#[global_allocator]`.
#[doc(alias("out of memory", "OOM"))]
pub struct Allocator;

impl Allocator {
    /// From now on, memory that cannot be had ends the program with a message and status 1. That
    /// suits a command; an engine in a game must be able to refuse an option and play on.
    pub fn exit_when_exhausted() {
        EXITS.store(true, Relaxed);
    }
}

#[inline]
fn checked(block: *mut u8) -> *mut u8 {
    if block.is_null() && EXITS.load(Relaxed) {
        // Standard error has no buffer, so this allocates nothing.
        drop(io::stderr().write_all(b"error: out of memory\n"));
        process::exit(1);
    }
    block
}

// SAFETY: every request goes unchanged to the system's allocator, and its answer comes back so.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the same contract.
        checked(unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        checked(unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: as above.
        checked(unsafe { System.realloc(block, layout, size) })
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { System.dealloc(block, layout) }
    }
}
