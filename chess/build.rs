//! Generates the sliding-piece tables, which are too slow to compute at start-up or in a `const`.

use std::fmt::Write;
use std::{env, fs, path::Path};

type Directions = [(i32, i32); 4];

const ROOK: Directions = [(1, 0), (-1, 0), (0, 1), (0, -1)];
const BISHOP: Directions = [(1, 1), (1, -1), (-1, 1), (-1, -1)];
/// The magic numbers, the bishop's and then the rook's from a1 on: for each square, the first
/// sparse random number that was found to fit. Searching for them would slow every build.
const FACTORS: &str = include_str!("factors.txt");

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

/// Appends to `table` the slots into which `factor` hashes the square's sets of blockers, each
/// holding its attacks, and returns the source text of the square's `Magic`.
fn magic(square: i32, directions: Directions, factor: u64, table: &mut Vec<u64>) -> String {
    let rays = directions.map(|direction| ray(square, direction));
    // A piece on the last square of a ray blocks nothing.
    let mask: u64 = rays.iter().flat_map(|ray| ray.iter().rev().skip(1)).sum();
    let next_subset = |set: &u64| Some(set.wrapping_sub(mask) & mask).filter(|&next| next != 0);
    let (shift, offset) = (mask.count_zeros(), table.len());
    table.resize(offset + (1 << mask.count_ones()), 0);
    for blockers in std::iter::successors(Some(0), next_subset) {
        let slot = &mut table[offset + (blockers.wrapping_mul(factor) >> shift) as usize];
        let attacks = attacks(&rays, blockers);
        assert!(*slot == 0 || *slot == attacks, "the factor of square {square} does not fit");
        *slot = attacks;
    }
    format!("Magic {{ mask: {mask}, factor: {factor}, shift: {shift}, offset: {offset} }},")
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let factors = FACTORS.split_whitespace().map(|hex| u64::from_str_radix(hex, 16));
    let factors: Vec<u64> = factors.collect::<Result<_, _>>()?;
    let (mut source, mut table) = (String::new(), Vec::new());
    for ((name, directions), factors) in
        [("BISHOP", BISHOP), ("ROOK", ROOK)].into_iter().zip(factors.chunks(64))
    {
        let of_square = |(square, &factor)| magic(square, directions, factor, &mut table);
        let magics: String = (0..).zip(factors).map(of_square).collect();
        writeln!(source, "static {name}: [Magic; 64] = [{magics}];")?;
    }
    writeln!(source, "static ATTACKS: [u64; {}] = {table:?};", table.len())?;
    fs::write(Path::new(&env::var("OUT_DIR")?).join("magics.rs"), source)?;
    println!("cargo::rerun-if-changed=build.rs");
    Ok(())
}
