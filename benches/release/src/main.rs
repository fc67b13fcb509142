//! Probes beside those of the first release, in one run, with default options.
//!
//! The two take turns. Each round has regions of its own and a new prober, so nothing but the
//! page cache and the index is warm.

#[path = "../../sample/mod.rs"]
mod sample;

use std::hint::black_box;
use std::time::Instant;

use rand::prelude::*;

const ROUNDS: usize = 9;
const EACH: usize = 100_000;
const NAMES: [&str; 4] =
    ["`Tablebase::probe`", "`probe_batch`, 256 at a time", "`Prober::probe`", "`probe_outcome`"];

fn nanoseconds(count: usize, work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64() * 1e9 / count as f64
}

fn median(times: impl Iterator<Item = f64>) -> f64 {
    let mut times = Vec::from_iter(times);
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

/// The time for a region in each of the ways of `NAMES`, each on a quarter of the regions.
macro_rules! times {
    ($library:ident, $tables:expr, $regions:expr) => {{
        let boards =
            $regions.iter().map(|it| $library::Bitboard::new(it.bits(), it.width()).unwrap());
        let (boards, tables, mut prober) = (Vec::from_iter(boards), $tables, $tables.prober());
        let each = boards.len() / 4;
        let [a, b, c, d] = [0, 1, 2, 3].map(|nth| &boards[nth * each..][..each]);
        [
            nanoseconds(each, || a.iter().for_each(|&it| _ = black_box(tables.probe(it).unwrap()))),
            nanoseconds(each, || {
                b.chunks(256).for_each(|it| _ = black_box(tables.probe_batch(it).unwrap()))
            }),
            nanoseconds(each, || c.iter().for_each(|&it| _ = black_box(prober.probe(it).unwrap()))),
            nanoseconds(each, || {
                d.iter().for_each(|&it| _ = black_box(tables.probe_outcome(it).unwrap()))
            }),
        ]
    }};
}

/// One read of a gigabyte, at a place that depends on the read before.
fn random_read() -> f64 {
    let (mut random, mask) = (StdRng::seed_from_u64(1), (1 << 27) - 1);
    let words: Vec<usize> = (0..=mask).map(|_| random.random::<u32>() as usize).collect();
    nanoseconds(1 << 21, || _ = black_box((0..1 << 21).fold(0, |at, nth| (words[at] + nth) & mask)))
}

/// The pages that the first probe after opening reads from the disk, with no values in the page cache.
fn cold_pages(folder: &str, regions: &[domtb::Bitboard]) -> f64 {
    let pages = || {
        let counts = std::fs::read_to_string("/proc/self/io").unwrap();
        let bytes = counts.lines().find_map(|line| line.strip_prefix("read_bytes: "));
        bytes.unwrap().parse::<f64>().unwrap() / 4096.0
    };
    let one = |&region: &domtb::Bitboard| {
        let tables = domtb::Tablebase::open(folder).unwrap();

        for file in tables
            .files()
            .iter()
            .filter(|file| file.path.extension().is_some_and(|it| it == "values"))
        {
            let file = std::fs::File::open(&file.path).unwrap();
            rustix::fs::fadvise(file, 0, None, rustix::fs::Advice::DontNeed).unwrap();
        }
        let before = pages();
        _ = black_box(tables.probe(region).unwrap());
        pages() - before
    };
    regions[..50].iter().map(one).sum::<f64>() / 50.0
}

fn main() {
    let arguments: Vec<String> = std::env::args().collect();
    let [_, old, new] = &arguments[..] else { panic!("give folders of tables in formats 1 and 2") };
    let (old, new) = (first::Tablebase::open(old).unwrap(), domtb::Tablebase::open(new).unwrap());
    let regions = sample::random_regions(&new, new.cells(), (4 * EACH * (ROUNDS + 2)) as u64);
    let regions: Vec<_> = regions.iter().map(sample::bitboard).collect();
    for &region in &regions[..1000] {
        let theirs = old.probe(first::Bitboard::new(region.bits(), region.width()).unwrap());
        assert_eq!(
            theirs.unwrap().covered().unwrap().id,
            new.probe(region).unwrap().covered().unwrap().id
        );
    }
    // The release is too slow for all of a round's regions.
    let round = |regions: &[domtb::Bitboard]| {
        [times!(first, &old, regions[..regions.len() / 20]), times!(domtb, &new, regions)]
    };
    let rounds: Vec<_> = regions.chunks_exact(regions.len() / (ROUNDS + 1)).map(round).collect();
    println!(
        "| {} cells | first release, ns | now, ns | times as fast | first round, ns |",
        new.cells()
    );
    println!("|---|--:|--:|--:|--:|");
    for (nth, name) in NAMES.iter().enumerate() {
        let [theirs, ours] =
            [0, 1].map(|who| median(rounds[1..].iter().map(|round| round[who][nth])));
        println!(
            "| {name} | {theirs:.0} | {ours:.0} | {:.0} | {:.0} |",
            theirs / ours,
            rounds[0][1][nth]
        );
    }
    let plain = domtb::OpenOptions::new().map(false).open(&arguments[2]).unwrap();
    println!(
        "`Tablebase::probe` with plain reads: {:.0} ns",
        times!(domtb, &plain, regions[..200_000])[0]
    );
    drop((new, plain));
    println!("pages read by a probe from a cold cache: {:.1}", cold_pages(&arguments[2], &regions));
    println!("one random read of 1 GiB: {:.0} ns", random_read());
}
