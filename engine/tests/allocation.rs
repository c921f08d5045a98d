//! A search allocates while it sets up, and never again however long it runs.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use reedswitch_chess::Game;
use reedswitch_engine::{Engine, Limits};

thread_local!(static ALLOCATIONS: Cell<usize> = const { Cell::new(0) });

struct Counting;

// SAFETY: it only counts, and leaves all the work to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller's guarantees are passed on unchanged.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn a_long_search_allocates_no_more_than_a_short_one() {
    for option in ["Style=Modern", "Style=Classic", "MultiPV=3"] {
        let (mut engine, game) =
            (Engine::new(&[option.parse().unwrap()]).unwrap(), Game::default());
        let [_first, short, long] = [1, 1, 200_000].map(|nodes| {
            let before = ALLOCATIONS.get();
            engine.search(&game, &Limits::nodes(nodes));
            ALLOCATIONS.get() - before
        });
        assert!(short > 0 && long == short, "{option}: {short} and {long}");
    }
}
