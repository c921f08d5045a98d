//! The tables' files. They are read and not mapped, because a mapped file that shrinks kills the
//! process, and one that is found damaged is read no more.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use shakmaty_syzygy::Metric;
use shakmaty_syzygy::filesystem::{Filesystem, OsFilesystem, RandomAccessFile, ReadHint};

/// A table stays open once probed. All of up to seven men are 3,022, beyond the usual limit.
const OPEN_FILES: u64 = 4096;

pub(super) struct Files {
    system: OsFilesystem,
    register: Mutex<Register>,
}

#[derive(Default)]
struct Register {
    /// Whether each table is condemned: by whether it is DTZ, and by its two sides in any order.
    verdicts: HashMap<(bool, Vec<String>), Arc<AtomicBool>>,
    unreported: Vec<String>,
}

impl Register {
    fn verdict(&mut self, is_dtz: bool, material: &str) -> Arc<AtomicBool> {
        let mut sides: Vec<String> = material.split('v').map(str::to_owned).collect();
        sides.sort();
        self.verdicts.entry((is_dtz, sides)).or_default().clone()
    }
}

impl Files {
    pub(super) fn new() -> Self {
        if let Err(error) = rlimit::increase_nofile_limit(OPEN_FILES) {
            log::warn!("a large set of tablebases may not stay open: {error}");
        }
        // Reading ahead would push useful blocks out of memory.
        Self { system: OsFilesystem::new().with_advise_random(true), register: Mutex::default() }
    }

    fn register(&self) -> MutexGuard<'_, Register> {
        self.register.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// From now on every probe of this table fails, those of its sound parts too.
    pub(super) fn condemn(&self, metric: Metric, material: &str) {
        let mut register = self.register();
        if !register.verdict(metric == Metric::Dtz, material).swap(true, Relaxed) {
            register.unreported.push(format!("{metric} table {material}"));
        }
    }

    /// Such as `wdl table KQvKR`, each once.
    pub(super) fn newly_condemned(&self) -> Vec<String> {
        std::mem::take(&mut self.register().unreported)
    }
}

impl Filesystem for Files {
    fn regular_file_size(&self, path: &Path) -> io::Result<u64> {
        self.system.regular_file_size(path)
    }

    fn read_dir(&self, path: &Path) -> io::Result<Vec<PathBuf>> {
        self.system.read_dir(path)
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn RandomAccessFile>> {
        let is_dtz = path.extension().is_some_and(|extension| extension == "rtbz");
        let material = path.file_stem().unwrap_or_default().to_string_lossy();
        let is_condemned = self.register().verdict(is_dtz, &material);
        refuse_if(&is_condemned)?;
        Ok(Box::new(Table { file: self.system.open(path)?, is_condemned }))
    }
}

struct Table {
    file: Box<dyn RandomAccessFile>,
    is_condemned: Arc<AtomicBool>,
}

impl RandomAccessFile for Table {
    fn read_at(&self, buffer: &mut [u8], offset: u64, hint: ReadHint) -> io::Result<usize> {
        refuse_if(&self.is_condemned)?;
        self.file.read_at(buffer, offset, hint)
    }
}

fn refuse_if(is_condemned: &AtomicBool) -> io::Result<()> {
    if is_condemned.load(Relaxed) { Err(io::ErrorKind::InvalidData.into()) } else { Ok(()) }
}
