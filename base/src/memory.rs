//! Memory for hash tables: zeroed, on huge pages where the system has them, and refusable.
#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;

use bytemuck::Zeroable;
use memmap2::MmapMut;
use thiserror::Error;

const MEGABYTE: usize = 1 << 20;
const HUGE_PAGE: usize = 2 * MEGABYTE;

/// The system would not give the memory.
#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
#[error("{0} MB of memory are not available")]
pub struct OutOfMemory(usize);

/// A slice of zeroed slots. The system supplies each page when it is first touched.
#[doc(alias("large pages", "THP"))]
pub struct Table<T> {
    first: NonNull<T>,
    len: usize,
    _mapping: MmapMut,
    _slots: PhantomData<T>,
}

// SAFETY: a table owns its slots exactly as a `Box<[T]>` would.
unsafe impl<T: Send> Send for Table<T> {}
// SAFETY: as above.
unsafe impl<T: Sync> Sync for Table<T> {}

impl<T: Zeroable> Table<T> {
    /// As many slots as fit in this many megabytes.
    pub fn new(megabytes: usize) -> Result<Self, OutOfMemory> {
        const { assert!(size_of::<T>() > 0 && align_of::<T>() <= HUGE_PAGE) };
        let refused = OutOfMemory(megabytes);
        if available_megabytes().is_some_and(|available| megabytes > available) {
            return Err(refused);
        }
        // One huge page extra, so that the slots can start on a huge page's boundary.
        let bytes = megabytes.checked_mul(MEGABYTE).ok_or(refused)?;
        let mapped = bytes.checked_add(HUGE_PAGE).ok_or(refused)?;
        let mut mapping = MmapMut::map_anon(mapped).map_err(|_| refused)?;
        let padding = mapping.as_ptr().addr().wrapping_neg() % HUGE_PAGE;
        #[cfg(target_os = "linux")]
        let _ = mapping.advise_range(memmap2::Advice::HugePage, padding, bytes);
        let first = NonNull::from(&mut mapping[padding..]).cast();
        Ok(Self { first, len: bytes / size_of::<T>(), _mapping: mapping, _slots: PhantomData })
    }
}

/// Linux grants more memory than it has, or than a container may use, and kills the process that
/// touches it. So ask first.
#[cfg(target_os = "linux")]
fn available_megabytes() -> Option<usize> {
    use sysinfo::{MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, System};

    let (mut system, own) = (System::new().ok()?, sysinfo::get_current_pid().ok()?);
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    let nothing = ProcessRefreshKind::nothing().without_tasks();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[own]), false, nothing);
    // A group's `free_memory` leaves out the page cache, which the kernel gives back on demand.
    let group = system.process(own)?.cgroup_limits();
    let in_group = group.map_or(u64::MAX, |limits| limits.total_memory.saturating_sub(limits.rss));
    usize::try_from(system.available_memory().min(in_group) / MEGABYTE as u64).ok()
}

/// Other systems refuse the request itself.
#[cfg(not(target_os = "linux"))]
fn available_megabytes() -> Option<usize> {
    None
}

impl<T> Table<T> {
    /// The slot for a hash key, chosen by the key's high bits. The table must not be empty.
    #[inline(always)]
    pub fn slot(&self, key: u64) -> &T {
        &self[((u128::from(key) * self.len as u128) >> 64) as usize]
    }
}

impl<T> Deref for Table<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: `len` aligned slots lie inside the mapping, which lives as long as `self`, and
        // its initial zeros are valid values because `new` demands `T: Zeroable`.
        unsafe { std::slice::from_raw_parts(self.first.as_ptr(), self.len) }
    }
}

impl<T> DerefMut for Table<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as in `deref`, and `&mut self` excludes every other reference.
        unsafe { std::slice::from_raw_parts_mut(self.first.as_ptr(), self.len) }
    }
}

#[test]
fn a_table_is_zeroed_and_an_absurd_one_is_refused() {
    let table = Table::<u64>::new(3).unwrap();
    assert_eq!((table.len(), table.iter().sum::<u64>()), (3 * MEGABYTE / 8, 0));
    assert_eq!(Table::<u64>::new(1 << 43).err(), Some(OutOfMemory(1 << 43)));
}
