//! Checks an opening: the two rules between its positions, move by move, and a search of some of
//! those entries whose options are not in the table.

use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::Effort;
use crate::error::Result;
use crate::game::{Outcome, Player};
use crate::progress::Progress;
use crate::search::Solver;
use crate::table::{Opening, TableFile};
use crate::tablebase::Tablebase;

/// About this many positions are searched again.
const SEARCHED: u64 = 200;

/// Gives the number of entries that it checked.
pub(super) fn prove(
    tables: &Tablebase,
    file: &TableFile,
    effort: Effort,
    begin: impl Fn(u64) -> u64,
    progress: &dyn Progress,
) -> Result<u64> {
    let (opening, game) = (Opening::read(file)?, file.id.game);
    let (mut entries, mut counts) = (Vec::new(), vec![0; opening.counts.len()]);
    for bucket in 0..opening.buckets {
        entries.extend(opening.bucket(file, bucket)?);
    }
    for (cover, _) in &entries {
        counts.get_mut(cover.count_ones() as usize / 2).into_iter().for_each(|count| *count += 1);
    }
    let total = entries.len() as u64;
    if counts != opening.counts || counts[0] != 1 || counts.iter().sum::<u64>() != total {
        return Err(file.damaged("it has the wrong number of positions"));
    }
    let (count, regions) = (begin(total), tables.regions_only()?);
    let seed = if let Effort::Sample { seed, .. } = effort { seed } else { 0 };
    let solver = |_| Solver::new().game(game).tables(&regions).memory(64 << 20);
    let solvers = Vec::from_iter((0..rayon::current_num_threads()).map(solver));

    // Whether the entry was checked for both players, and not just found in its place.
    let check = |&(cover, outcome): &(u128, Outcome)| {
        let position = opening.covers.position(cover);
        let is_deepest = cover.count_ones() as usize / 2 + 1 == counts.len();
        let is_searched = xxh3_64_with_seed(&cover.to_le_bytes(), seed) % count.max(1) < SEARCHED;
        let mut is_sound = opening.outcome(file, &position)? == Some(outcome);
        let (mut has_all_moves, mut is_checked) = (is_deepest, true);
        for player in [Player::Vertical, Player::Horizontal] {
            let (mut wins, mut is_whole) = (false, !is_deepest);
            let moves = game.dominoes(&position, player).filter(|_| !is_deepest);
            for after in moves.filter_map(|domino| position.after(domino)) {
                let next = opening.outcome(file, &after)?;
                wins |= next.is_some_and(|next| !next.wins_moving_first(player.opponent()));
                is_whole &= next.is_some();
            }
            has_all_moves |= is_whole;
            if !wins && !is_whole && is_searched {
                let solver = &solvers[rayon::current_thread_index().unwrap_or(0) % solvers.len()];
                wins = solver.wins(&position, player, &progress.stopper())?;
            } else if !wins && !is_whole {
                is_checked = false;
                continue;
            }
            is_sound &= wins == outcome.wins_moving_first(player);
        }
        // The player whose turn it is has every move in the table.
        if !is_sound || !has_all_moves {
            return Err(super::disagreement(file, position));
        }
        progress.step(1).map(|()| u64::from(is_checked))
    };
    match effort.sample(total) {
        Some(sample) => sample.map(|nth| check(&entries[nth as usize])).sum(),
        None => entries.par_iter().with_max_len(64).map(check).sum(),
    }
}
