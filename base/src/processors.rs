//! Using every processor. Windows has them in groups of at most 64, and before Windows 11 it keeps
//! a program's threads in one group unless each asks for another.

use std::{env, thread};

/// How many threads can run at once, unless `RAYON_NUM_THREADS` says how many to take.
pub fn count() -> usize {
    let chosen = env::var("RAYON_NUM_THREADS").ok().and_then(|count| count.parse().ok());
    chosen.filter(|&count| count > 0).unwrap_or_else(|| match &groups::sizes()[..] {
        [] | [_] => thread::available_parallelism().map_or(1, usize::from),
        sizes => sizes.iter().sum(),
    })
}

/// Moves the calling thread, number `index` of a pool of `threads`, to its share of the machine.
/// It is meant for a pool's start handler, and does nothing where one group is enough.
#[doc(alias("processor groups", "affinity", "NUMA"))]
pub fn spread(index: usize, threads: usize) {
    let sizes = groups::sizes();
    if let Some(group) = group_for(index, threads, &sizes) {
        groups::enter(group, sizes[group]);
    }
}

/// Each group gets threads in proportion to its size. A small pool is left to the system, which
/// knows where other programs run.
fn group_for(index: usize, threads: usize, sizes: &[usize]) -> Option<usize> {
    if sizes.len() < 2 || sizes.iter().all(|&size| threads <= size) {
        return None;
    }
    let (seat, mut passed) = (index * sizes.iter().sum::<usize>() / threads, 0);
    sizes.iter().position(|size| {
        passed += size;
        seat < passed
    })
}

#[cfg(windows)]
#[allow(unsafe_code)]
mod groups {
    use windows_sys::Win32::System::SystemInformation::GROUP_AFFINITY;
    use windows_sys::Win32::System::Threading::{
        GetActiveProcessorCount, GetActiveProcessorGroupCount, GetCurrentThread,
        SetThreadGroupAffinity,
    };

    pub(super) fn sizes() -> Vec<usize> {
        // SAFETY: both calls only read the system's configuration, and take no pointer.
        unsafe {
            (0..GetActiveProcessorGroupCount())
                .map(|it| GetActiveProcessorCount(it) as usize)
                .collect()
        }
    }

    /// If the system refuses, the thread runs where it was.
    pub(super) fn enter(group: usize, size: usize) {
        let mask = !usize::MAX.unbounded_shl(size as u32);
        let affinity = GROUP_AFFINITY { Mask: mask, Group: group as u16, Reserved: [0; 3] };
        // SAFETY: the handle is this thread's own, `affinity` outlives the call, and the pointer
        // for the former affinity may be null.
        unsafe {
            SetThreadGroupAffinity(GetCurrentThread(), &raw const affinity, std::ptr::null_mut())
        };
    }
}

#[cfg(not(windows))]
mod groups {
    pub(super) fn sizes() -> Vec<usize> {
        Vec::new()
    }

    pub(super) fn enter(_group: usize, _size: usize) {}
}

#[test]
fn only_a_pool_that_outgrows_a_group_is_spread_and_then_evenly() {
    let shares = |threads: usize, sizes: &[usize]| {
        let groups = (0..threads).map(|index| group_for(index, threads, sizes));
        [0, 1].map(|group| groups.clone().filter(|&it| it == Some(group)).count())
    };
    assert_eq!(shares(128, &[64, 64]), [64, 64]);
    assert_eq!(shares(72, &[64, 32]), [48, 24]);
    assert_eq!(shares(256, &[64, 64]), [128, 128]);
    assert_eq!([shares(64, &[64, 64]), shares(128, &[64])], [[0, 0]; 2]);
}
