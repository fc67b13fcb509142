//! `domtb solve`.

use std::io::Write;

use domtb::{Game, Player, Position, Progress, Solution, Solver, Tablebase};
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::json;

use super::failure::Tally;
use super::input::Input;
use super::options::Mover;
use super::output::{Output, thousands};
use super::{Failure, Options, Status};

/// Search a Domineering position of up to 128 squares for who wins, and by which move
#[derive(clap::Args)]
#[command(after_help = "Examples:
  domtb solve 5x5 --to-move vertical
  domtb solve '....|.#..|....' --to-move horizontal --format json")]
pub struct Solve {
    #[command(flatten)]
    input: Input,
    /// Who moves first
    #[arg(long, value_name = "PLAYER", ignore_case = true)]
    to_move: Mover,
    /// Search without the tables
    #[arg(long)]
    no_tables: bool,
    /// Look up no region of more than N cells [default: all that the tables hold]
    #[arg(long, value_name = "N", conflicts_with = "no_tables")]
    cells: Option<u32>,
    /// Exit 3 if this many nodes give no answer [default: no limit]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    max_nodes: Option<u64>,
    /// The most memory for the transposition table, in MiB
    #[arg(long, value_name = "MIB", default_value_t = 512)]
    memory: u32,
}

/// Shows the nodes so far on a terminal. A search has no total, and nothing to save on Ctrl-C.
struct Nodes(ProgressBar);

impl Nodes {
    fn new(options: &Options) -> Self {
        let bar = if options.quiet { ProgressBar::hidden() } else { ProgressBar::no_length() };
        if let Ok(style) = ProgressStyle::with_template("{human_pos} nodes in {elapsed}") {
            bar.set_style(style);
        }
        Self(bar)
    }
}

impl Progress for Nodes {
    fn advance(&self, steps: u64) {
        self.0.inc(steps);
    }
}

impl Solve {
    pub fn run(self, options: &Options) -> Status {
        if options.game() != Game::Domineering {
            return Err(Failure::usage("solve plays domineering only; try `query` or `moves`"));
        }
        let tablebase = self.open(options)?;
        super::limits::recover_from_lack_of_memory();
        let solver = Solver::new()
            .max_cells(self.cells.unwrap_or(u32::MAX))
            .max_nodes(self.max_nodes.unwrap_or(u64::MAX))
            .memory((self.memory as usize).saturating_mul(1 << 20));
        let solver = tablebase.as_ref().map_or(solver, |tablebase| solver.tables(tablebase));
        let (mut out, mut tally) = (options.output(), Tally::default());
        let to_move = self.to_move.player(options.left);
        self.input.for_each(options, |place, position| {
            let nodes = Nodes::new(options);
            let solved = position
                .and_then(|position| Ok((solver.solve(&position, to_move, &nodes)?, position)));
            nodes.0.finish_and_clear();
            match solved {
                Ok((solution, position)) => Self::show(to_move, &position, &solution, &mut out)?,
                Err(error) => tally.report(place, &error),
            }
            Ok(out.flush()?)
        })?;
        tally.finish()
    }

    fn open(&self, options: &Options) -> Status<Option<Tablebase>> {
        if self.no_tables {
            return Ok(None);
        }
        let (tablebase, folder) = (options.open()?, options.tables.display());
        let cells = tablebase.cells();
        if let Some(wanted) = self.cells.filter(|&wanted| wanted > cells) {
            // This fails, with the command that extends these very tables.
            tablebase.census(wanted)?;
        }
        if cells == 0 {
            options
                .note(&format!("{folder} has no tables of regions; `domtb generate` makes some"));
        }
        Ok((cells > 0).then_some(tablebase))
    }

    fn show(to_move: Player, position: &Position, solution: &Solution, out: &mut Output) -> Status {
        let Solution { winner, nodes, probes, .. } = *solution;
        let squares = solution.winning_move.map(|domino| domino.squares());
        let record = json!({
            "position": position.to_string(),
            "to_move": to_move.to_string(),
            "winner": winner.to_string(),
            "move": squares,
            "nodes": nodes,
            "probes": probes,
        });
        out.record(&record, |out| {
            let mark = if winner == Player::Vertical { "V" } else { "H" };
            for row in 0..position.rows() {
                let line = (0..position.columns()).map(|column| match (row, column) {
                    square if squares.is_some_and(|both| both.contains(&square)) => mark,
                    _ if position.is_empty(row, column) => ".",
                    _ => "#",
                });
                writeln!(out, "{}", line.collect::<Vec<_>>().join(" "))?;
            }
            match squares {
                Some([a, b]) => {
                    writeln!(out, "\nThe {winner} player wins by covering {a:?} and {b:?}.")?
                }
                None => writeln!(
                    out,
                    "\nThe {winner} player wins, whatever the {} player does.",
                    to_move
                )?,
            }
            Ok(writeln!(out, "Nodes: {}, probes: {}\n", thousands(nodes), thousands(probes))?)
        })
    }
}
