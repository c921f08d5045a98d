//! Generates the sliding-piece tables, which are too slow to compute at start-up or in a `const`.

use std::fmt::Write;
use std::{env, fs, path::Path};

type Directions = [(i32, i32); 4];

const ROOK: Directions = [(1, 0), (-1, 0), (0, 1), (0, -1)];
const BISHOP: Directions = [(1, 1), (1, -1), (-1, 1), (-1, -1)];

/// The squares from `square` to the edge of the board, nearest first.
fn ray(square: i32, (file_step, rank_step): (i32, i32)) -> Vec<u64> {
    (1..8)
        .map(|n| (square % 8 + n * file_step, square / 8 + n * rank_step))
        .take_while(|(file, rank)| (0..8).contains(file) && (0..8).contains(rank))
        .map(|(file, rank)| 1 << (rank * 8 + file))
        .collect()
}

fn attacks(rays: &[Vec<u64>], occupied: u64) -> u64 {
    let reach = |ray: &Vec<u64>| -> u64 {
        let blocker = ray.iter().position(|square| square & occupied != 0);
        ray.iter().take(blocker.map_or(ray.len(), |index| index + 1)).sum()
    };
    rays.iter().map(reach).sum()
}

/// A fixed xorshift sequence, so that every build finds the same multipliers.
fn random(state: &mut u64) -> u64 {
    *state ^= *state >> 12;
    *state ^= *state << 25;
    *state ^= *state >> 27;
    state.wrapping_mul(0x2545_F491_4F6C_DD1D)
}

/// Finds a multiplier that hashes every set of blockers to a slot holding its attacks, appends
/// those slots to `table`, and returns the source text of the square's `Magic`.
fn magic(square: i32, directions: Directions, table: &mut Vec<u64>, seed: &mut u64) -> String {
    let rays = directions.map(|direction| ray(square, direction));
    // A piece on the last square of a ray blocks nothing.
    let mask: u64 = rays.iter().flat_map(|ray| ray.iter().rev().skip(1)).sum();
    let next_subset = |set: &u64| Some(set.wrapping_sub(mask) & mask).filter(|&next| next != 0);
    let cases: Vec<(u64, u64)> = std::iter::successors(Some(0), next_subset)
        .map(|blockers| (blockers, attacks(&rays, blockers)))
        .collect();
    let (shift, offset) = (mask.count_zeros(), table.len());
    let mut slots = vec![(0, 0); cases.len()];
    for attempt in 1_u32.. {
        let factor = random(seed) & random(seed) & random(seed);
        let fits = cases.iter().all(|&(blockers, attacks)| {
            let slot = &mut slots[(blockers.wrapping_mul(factor) >> shift) as usize];
            if slot.0 != attempt {
                *slot = (attempt, attacks);
            }
            slot.1 == attacks
        });
        if fits {
            table.extend(slots.iter().map(|slot| slot.1));
            return format!(
                "Magic {{ mask: {mask}, factor: {factor}, shift: {shift}, offset: {offset} }},"
            );
        }
    }
    unreachable!("a multiplier exists for every square")
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (mut source, mut table, mut seed) = (String::new(), Vec::new(), 1983);
    for (name, directions) in [("BISHOP", BISHOP), ("ROOK", ROOK)] {
        let magics: String =
            (0..64).map(|square| magic(square, directions, &mut table, &mut seed)).collect();
        writeln!(source, "static {name}: [Magic; 64] = [{magics}];")?;
    }
    writeln!(source, "static ATTACKS: [u64; {}] = {table:?};", table.len())?;
    fs::write(Path::new(&env::var("OUT_DIR")?).join("magics.rs"), source)?;
    println!("cargo::rerun-if-changed=build.rs");
    Ok(())
}
