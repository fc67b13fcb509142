//! domtb beside the `cgt` crate, in one run: generation, then probes. `scripts/bench-peer.sh` runs it.
//!
//! The peer gets every advantage: its valuing alone is timed, on one orientation of each shape,
//! with one shared transposition table. For domtb it is the whole process, with its files written.

#[path = "../../sample/mod.rs"]
mod sample;

use std::hint::black_box;
use std::ops::ControlFlow;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use cgt::short::partizan::games::domineering::Domineering;
use cgt::short::partizan::partizan_game::PartizanGame;
use cgt::short::partizan::transposition_table::{ParallelTranspositionTable, TranspositionTable};
use domtb::{Error, Filter, Position, Tablebase};
use rayon::prelude::*;

const THREADS: usize = 2;
type Table = ParallelTranspositionTable<Domineering>;

fn seconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64()
}

fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

fn generate(program: &str, cells: u32, tables: &Path) -> f64 {
    let mut command = Command::new(program);
    command.args(["generate", "--quiet", "--cells", &cells.to_string()]);
    command.args(["--threads", &THREADS.to_string(), "--tables"]).arg(tables);
    seconds(|| assert!(command.stdout(Stdio::null()).status().unwrap().success()))
}

fn peer(region: &Position) -> Domineering {
    region.to_string().parse::<Domineering>().unwrap().normalize_grid()
}

/// One orientation of every shape of this size, with our temperature for it.
fn layer(tables: &Tablebase, cells: u32) -> Vec<(Domineering, String)> {
    let mut shapes = Vec::new();
    let each = |found: &mut domtb::Found| {
        shapes.push((peer(&found.position()?), found.summary()?.temperature().to_string()));
        Ok::<_, Error>(ControlFlow::Continue(()))
    };
    tables.find(&Filter::new().cells(cells..=cells), &(), each).unwrap();
    shapes
}

fn compare_generation(program: &str, cells: u32, tables: &Path, table: &Table) {
    let tables = Tablebase::open(tables).unwrap();
    let layers: Vec<_> = (1..=cells).map(|cells| layer(&tables, cells)).collect();
    // The machine's speed drifts, so a whole run of ours follows each short stretch of the peer's.
    let stretch = layers.iter().map(Vec::len).sum::<usize>().div_ceil(20);
    let (mut theirs, mut ours) = (0.0, Vec::new());
    for shapes in layers.iter().flat_map(|layer| layer.chunks(stretch)) {
        let value = |(shape, _): &(Domineering, _)| drop(black_box(shape.canonical_form(table)));
        theirs += seconds(|| shapes.par_iter().for_each(value));
        if shapes.len() == stretch {
            ours.push(generate(program, cells, tempfile::tempdir().unwrap().path()));
        }
    }
    let ours = ours.iter().sum::<f64>() / ours.len() as f64;
    println!("all regions up to {cells} cells, {THREADS} threads");
    println!("  cgt {theirs:.1} s, domtb {ours:.3} s: {:.1} times as fast", theirs / ours);

    // The two did the same job.
    layers.concat().par_iter().step_by(97).for_each(|(shape, temperature)| {
        assert_eq!(&shape.canonical_form(table).temperature().to_string(), temperature, "{shape}");
    });
}

fn compare_probes(cells: u32, tables: &Path, table: &Table) {
    let tables = Tablebase::open(tables).unwrap();
    let regions = sample::random_regions(&tables, cells, 100_000);
    let boards: Vec<_> = regions.iter().map(sample::bitboard).collect();
    let grids: Vec<_> = regions.iter().map(peer).collect();
    grids.par_iter().for_each(|grid| drop(grid.canonical_form(table)));
    let rounds: Vec<[f64; 3]> = (0..21)
        .map(|_| {
            let hit = |grid| drop(black_box(table.lookup_position(grid).unwrap()));
            let probe = |&board| _ = black_box(tables.probe(board).unwrap().covered().unwrap());
            let batch = |boards| drop(black_box(tables.probe_batch(boards).unwrap()));
            [
                seconds(|| grids.iter().for_each(hit)),
                seconds(|| boards.iter().for_each(probe)),
                seconds(|| boards.chunks(256).for_each(batch)),
            ]
        })
        .collect();
    let [theirs, single, batched] = [0, 1, 2]
        .map(|nth| median(rounds.iter().map(|round| round[nth]).collect()))
        .map(|time| time * 1e9 / boards.len() as f64);
    println!("{} random regions of {cells} cells, in any orientation", boards.len());
    println!("  cgt, a warm hit          {theirs:.0} ns");
    println!("  domtb, one at a time     {single:.0} ns: {:.1} times as fast", theirs / single);
    println!("  domtb, in batches of 256 {batched:.0} ns: {:.1} times as fast", theirs / batched);
}

fn main() {
    let arguments: Vec<String> = std::env::args().collect();
    let [_, program, cells] = &arguments[..] else { panic!("give the domtb program and a size") };
    let cells = cells.parse().expect("a number of cells");
    rayon::ThreadPoolBuilder::new().num_threads(THREADS).build_global().unwrap();
    let (tables, table) = (tempfile::tempdir().unwrap(), Table::new());
    generate(program, cells, tables.path());
    compare_generation(program, cells, tables.path(), &table);
    compare_probes(cells, tables.path(), &table);
}
