//! A long `solve` as steps for a scheduler.
//!
//! Its parts are the replies to the move that looks best, and then the other moves. Each leaves what it
//! proves in the position's journal, from which the seal, and then `solve`, finds the answer. A part's own
//! file only tells the others when they may stop, so a wrong or a lost one costs nothing but time.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Instant;

use rustc_hash::FxHashSet;

use super::{Ask, Session, Solve};
use crate::error::{Error, Result};
use crate::game::{Game, Player};
use crate::generate::{LayerState, Steps, check_task};
use crate::play::Given;
use crate::progress::Progress;
use crate::search::{Journal, Solver};
use crate::shape::Position;
use crate::table::{Staged, refresh_folder};

struct Split {
    solver: Solver,
    game: Game,
    misere: bool,
    table: u64,
    root: Position,
    mover: Player,
    /// What each reply to the first move leaves, and what each move does.
    replies: Vec<Position>,
    moves: Vec<Position>,
}

/// What the moves of `player` leave, best first, and once up to reflection.
fn followers(solver: &Solver, position: &Position, player: Player) -> Result<Vec<Position>> {
    let (rows, columns, mut seen) = (position.rows(), position.columns(), FxHashSet::default());
    let flip = |flips: bool, at: usize, all: usize| if flips { all - 1 - at } else { at };
    let image = |after: &Position, way: u8| {
        Position::draw(rows, columns, |row, column| {
            after.is_empty(flip(way & 1 == 1, row, rows), flip(way > 1, column, columns))
        })
    };
    let all = solver.ranked(position, player)?.into_iter().filter_map(|it| position.after(it));
    Ok(all
        .filter(|after| seen.insert((0..4).map(|way| image(after, way).to_string()).min()))
        .collect())
}

impl Solve {
    /// Its search of one position in steps. Once they are sealed, it reads what they have proved.
    pub fn steps(&self, session: &mut Session, given: &Given) -> Result<Box<dyn Steps>> {
        self.check(session)?;
        let Some(mover) = session.mover(self.to_move, given)? else {
            return session.dialect.refuse("a search in steps needs <to_move>");
        };
        let (solver, root) = (self.solver(session)?, given.state.board()?.clone());
        let moves = followers(&solver, &root, mover)?;
        let replies = moves.first().map(|first| followers(&solver, first, mover.opponent()));
        let (replies, table) =
            (replies.transpose()?.unwrap_or_default(), session.table.unwrap_or(0) as u64);
        let (game, misere) = (session.style.game, self.misere);
        Ok(Box::new(Split { solver, game, misere, table, root, mover, replies, moves }))
    }
}

impl Split {
    fn journal(&self, tables: &Path) -> Journal {
        Journal::new(tables, self.game, &self.root, self.misere)
    }

    /// Each with the player to move in it.
    fn parts(&self) -> impl Iterator<Item = (&Position, Player)> {
        let others = self.moves.iter().skip(1).map(|it| (it, self.mover.opponent()));
        self.replies.iter().map(|it| (it, self.mover)).chain(others)
    }

    fn file(&self, tables: &Path, name: impl std::fmt::Display) -> PathBuf {
        self.journal(tables).folder.join(format!("{}-{name}", self.mover))
    }

    /// The parts that are not done and can still matter.
    fn open(&self, tables: &Path) -> Vec<u32> {
        refresh_folder(&self.journal(tables).folder);
        let mover_wins = |part| std::fs::read(self.file(tables, part)).ok().map(|it| it == [1]);
        let known = Vec::from_iter((0..self.parts().count()).map(mover_wins));
        let (replies, others) = known.split_at(self.replies.len());
        let is_won = replies.iter().all(|&it| it == Some(true));
        // `solve` gives the first move that wins, so the moves before a winning one still matter.
        let end = replies.len() + others.iter().take_while(|&&it| it != Some(true)).count();
        let start = if replies.contains(&Some(false)) { replies.len() } else { 0 };
        (start..end).filter(|&part| !is_won && known[part].is_none()).map(|it| it as u32).collect()
    }
}

/// Stops the search of a part that can no longer matter.
struct Watch<'a> {
    progress: &'a dyn Progress,
    is_open: &'a (dyn Fn() -> bool + Sync),
    start: Instant,
    /// The tens of seconds up to which the part is known to be open.
    checked: AtomicU64,
}

impl Progress for Watch<'_> {
    fn note(&self, message: &str) {
        self.progress.note(message);
    }

    fn cancelled(&self) -> bool {
        let now = self.start.elapsed().as_secs() / 10;
        self.progress.cancelled() || self.checked.swap(now, Relaxed) < now && !(self.is_open)()
    }
}

impl Steps for Split {
    fn state(&self, tables: &Path) -> Result<LayerState> {
        let (parts, is_sealed) =
            (self.parts().count() as u32, self.file(tables, "sealed").exists());
        Ok(LayerState {
            cells: 1,
            slots: parts.into(),
            parts,
            missing_parts: if is_sealed { Vec::new() } else { self.open(tables) },
            is_sealed,
            memory: self.table + (256 << 20),
            memory_per_thread: 256 << 20,
        })
    }

    /// From the empty boards that have been solved.
    fn seconds(&self) -> f64 {
        let (at, growth) =
            if self.misere || self.game.is_impartial() { (40.0, 1.7) } else { (68.0, 1.4) };
        f64::powf(growth, self.root.cells() as f64 - at)
    }

    fn compute_parts(
        &self,
        tables: &Path,
        task: u32,
        tasks: u32,
        progress: &dyn Progress,
    ) -> Result<u32> {
        check_task(task, tasks)?;
        let (solver, mut count) =
            (self.solver.clone().journal(Arc::new(self.journal(tables).kept()?)), 0);
        for (part, (position, player)) in (0..).zip(self.parts()).filter(|it| it.0 % tasks == task)
        {
            let is_open = &|| self.open(tables).contains(&part);
            let watch = Watch { progress, is_open, start: Instant::now(), checked: 0.into() };
            match is_open().then(|| solver.wins(position, player, &watch)) {
                Some(Ok(wins)) => {
                    Staged::store(
                        &self.file(tables, part),
                        &[u8::from(wins == (player == self.mover))],
                    )?;
                    count += 1;
                }
                Some(Err(Error::Interrupted)) if !progress.cancelled() => {}
                Some(Err(error)) => return Err(error),
                None => {}
            }
        }
        Ok(count)
    }

    /// It searches whatever the parts have left open.
    fn seal(&self, tables: &Path, progress: &dyn Progress) -> Result<()> {
        let solver = self.solver.clone().journal(Arc::new(self.journal(tables).kept()?));
        let watch = Watch { progress, is_open: &|| true, start: Instant::now(), checked: 0.into() };
        let found = solver.solve(&self.root, self.mover, &watch)?;
        let by = found.winning_move.map(|it| format!(" by covering {:?}", it.squares()));
        progress.note(&format!("the {} player wins{}", found.winner, by.unwrap_or_default()));
        Staged::store(&self.file(tables, "sealed"), &[])
    }
}
