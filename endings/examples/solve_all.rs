//! Makes every table, each after those that it needs, and prints what it took.

use std::time::Instant;

use reedswitch_chess::Position;

const ENDINGS: &str = "Q R B N P QQ QR QB QN RR RB RN BB BN NN Qq Qr Qb Qn Rr Rb Rn Bb Bn Nn \
                       QP RP BP NP PP Qp Rp Bp Np Pp";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let start = Instant::now();
    for men in ENDINGS.split_whitespace() {
        let position = Position::from_fen(&format!("7k/8/8/8/{men}{}/8/8/6K1 b", 8 - men.len()))?;
        let before = Instant::now();
        reedswitch_endings::solve(&position);
        println!("{men:2} {:4} ms", before.elapsed().as_millis());
    }
    println!("{:.2} s in all", start.elapsed().as_secs_f64());
    Ok(())
}
