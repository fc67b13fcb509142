//! `domtb reach`.

use std::io::Write;

use domtb::{Player, Reach};

use super::failure::Tally;
use super::input::Input;
use super::output::{Format, Output};
use super::{Options, Status};

/// Say whether a region can arise in a game, and give the moves or the obstacle
#[derive(clap::Args)]
#[command(after_help = "Examples:
  domtb reach '..|.#'
  domtb find --hottest 3 --format json | domtb reach --format json
  domtb draw --reach '..|.#' --output game.svg")]
pub struct Arguments {
    #[command(flatten)]
    input: Input,
}

impl Arguments {
    pub fn run(self, options: &Options) -> Status {
        let (mut out, mut tally, mut first) = (options.output(), Tally::default(), true);
        self.input.for_each(options, |place, position| {
            let reach = match position.and_then(|position| position.reach()) {
                Ok(reach) => reach,
                Err(error) => {
                    tally.report(place, &error);
                    return Ok(());
                }
            };
            let mut record = reach.to_json();
            if matches!(out.format, Format::Tsv | Format::Csv) {
                // Every row of a table has every column.
                let fields = ["position", "reachable", "board", "at", "moves", "squares"];
                record = fields.into_iter().map(|name| (name, record[name].take())).collect();
            }
            out.record(&record, |out| {
                write!(out, "{}", if std::mem::take(&mut first) { "" } else { "\n" })?;
                describe(&reach, out)
            })?;
            Ok(out.flush()?)
        })?;
        tally.finish()
    }
}

fn describe(reach: &Reach, out: &mut Output) -> Status {
    let list = |squares: &[(usize, usize)]| {
        Vec::from_iter(squares.iter().map(|(row, column)| format!("({row},{column})"))).join(" ")
    };
    let (region, (rows, columns)) = (&reach.region, reach.board);
    if !reach.is_possible() {
        let squares = list(&reach.squares);
        return Ok(writeln!(
            out,
            "{region} cannot arise: dominoes cannot cover all of {squares}."
        )?);
    }
    let (moves, at) = (reach.moves.len(), list(&[reach.at]));
    writeln!(out, "{region} arises at {at} after {moves} moves on {rows}x{columns}:")?;
    let mut board = vec![vec!["."; columns]; rows];
    for (turn, domino) in (1..).zip(&reach.moves) {
        writeln!(out, "{turn:>3}. {}", domtb::Play::Domino(*domino))?;
        let mark = if domino.direction == Player::Vertical { "V" } else { "H" };
        domino.squares().into_iter().for_each(|(row, column)| board[row][column] = mark);
    }
    writeln!(out)?;
    Ok(board.iter().try_for_each(|row| writeln!(out, "  {}", row.join(" ")))?)
}
