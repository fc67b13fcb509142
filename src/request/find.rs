//! Searches of the tables: for regions, for whole positions, and for positions from play.

use std::ops::ControlFlow;
use std::time::Duration;

use super::played::Games;
use super::{Board, Choice, Dialect, Ends, Group, Labelled, Limits, Match, Question, Session};
use crate::error::{Error, Result};
use crate::game::{Game, Outcome};
use crate::generate::Steps;
use crate::play::{Mode, State};
use crate::progress::Progress;
use crate::scan::{Effort, Filter, Found, Grouping, ValueKind};
use crate::search::Prober;
use crate::shape::Position;
use crate::style::Style;
use crate::table::TableSet;
use crate::tablebase::Tablebase;
use crate::value::Dyadic;
use crate::{names, request};

names!(Grouping {
    "value" => Self::Value,
    "temperature" => Self::Temperature,
    "outcome" => Self::Outcome,
    "cells" => Self::Cells,
});
names!(ValueKind {
    "number" => Self::Number,
    "nimber" => Self::Nimber,
    "infinitesimal" => Self::Infinitesimal,
    "hot" => Self::Hot,
    "switch" => Self::Switch,
    "tiny" => Self::Tiny,
    "up" => Self::Up,
    "all-small" => Self::AllSmall,
});

impl Choice for Position {
    fn read(text: &str) -> Result<Self, String> {
        let position = text.parse::<Self>().map_err(|error| error.to_string())?;
        if position.cells() == 0 { Err("it has no empty square".into()) } else { Ok(position) }
    }
}

request! {
    /// What `find` and `export` choose by.
    Conditions {
        /// One size, or a range such as 1..15 with both ends included [default: all that there are]
        cells: Option<Ends<u32>> = "N|A..B",
        /// Regions whose bounding box fits this board
        board: Option<Board> = "RxC",
        /// Regions of this value, which may be any expression of `calc`
        value: Option<String> = "VALUE",
        /// Regions with this outcome
        outcome: Option<Outcome> = "OUTCOME",
        /// Regions whose value is of this kind
        kind: Option<ValueKind> = "KIND",
        /// One temperature, or a range such as 1..7/4
        temperature: Option<Ends<Dyadic>> = "T|A..B",
        /// Regions at least this hot
        min_temperature: Option<Dyadic> = "T",
        /// Regions at most this hot
        max_temperature: Option<Dyadic> = "T",
        /// One mean, or a range such as -1/2..1/2
        mean: Option<Ends<Dyadic>> = "M|A..B",
        /// Regions that can arise in a game
        reachable: bool,
        /// Regions whose value is all-small, with this atomic weight
        atomic_weight: Option<String> = "VALUE",
        /// Regions that enclose this many groups of other squares, such as 0 or 1..
        holes: Option<Ends<u32>> = "N|A..B",
        /// Regions that hold the empty squares of this pattern, in any orientation
        contains: Option<Position> = "PATTERN",
        /// Regions that hold them in none; 2x2 gives the thin regions
        without: Option<Position> = "PATTERN",
        /// Regions that equal one of their rotations or reflections
        symmetric: bool,
        /// Also the sizes up to two cells past the tables, which are computed and not stored
        sweep: bool,
        /// In place of the tables' regions, this one with arms, up to the size in --cells
        grow: Option<Position> = "REGION",
        /// With --grow, the most arms [default: 2]
        arms: Option<u32> = "K",
        /// In place of the tables' regions, these positions of any size, one a line
        among: Option<String> = "POSITIONS",
        /// Only one smallest region for each value
        distinct: bool,
        /// Every rotation and reflection that matches, not just one
        all_orientations: bool,
        /// Only the K hottest, hottest first
        hottest: Option<usize> = "K",
        /// Stop after K results
        limit: Option<u64> = "K",
        question: Question,
        /// For Nimble, the most coins [default: those of the only table]
        coins: Option<u32> = "K",
        /// For Nimble, the length of the strip
        squares: Option<u32> = "S",
        /// Only this many matches, drawn at random
        sample: Option<u64> = "K",
        /// The same seed draws the same sample [default: 0]
        seed: Option<u64> = "N",
        /// Sample positions of --board from random games, with their winners and winning moves
        played: bool,
        /// With --played, the number of moves that have been made
        plies: Option<Ends<u32>> = "N|A..B",
    }
}

request! {
    Find {
        conditions: Conditions,
        /// Give each value, temperature, outcome or size with its count and a smallest region
        by: Option<Grouping> = "BY",
        /// Give only the number of matches, or of groups
        count: bool,
    }
}

/// What is searched.
pub enum Subject {
    Regions,
    /// The positions of a board or a strip.
    Whole {
        set: TableSet,
        misere: bool,
        effort: Effort,
    },
    Played(Box<Games>),
}

/// A search that is ready to run, any number of times.
pub struct Search {
    pub subject: Subject,
    pub style: Style,
    pub limit: u64,
    tables: Tablebase,
    filter: Filter,
    by: Option<Grouping>,
    /// The user's own positions, and what values them.
    listed: Option<(Vec<Position>, Prober)>,
}

impl Conditions {
    fn check(&self, dialect: Dialect) -> Result<()> {
        let (is_exact, none) = (self.temperature.is_some(), Some([Some(0)].as_slice()));
        let sources = [self.sweep, self.grow.is_some(), self.among.is_some()];
        dialect.check(&[
            (
                sources.iter().filter(|&&it| it).count() > 1,
                "give one of <sweep>, <grow> and positions of your own",
            ),
            (self.arms.is_some() && self.grow.is_none(), "<arms> is for <grow>"),
            (
                self.grow.is_some() && self.cells.is_none_or(|it| it.0[1].is_none()),
                "<grow> needs a largest size, as in <cells=1..24>",
            ),
            (
                is_exact && self.min_temperature.is_some(),
                "'<temperature>' cannot be used with '<min_temperature>'",
            ),
            (
                is_exact && self.max_temperature.is_some(),
                "'<temperature>' cannot be used with '<max_temperature>'",
            ),
            (
                self.distinct && self.all_orientations,
                "'<distinct>' cannot be used with '<all_orientations>'",
            ),
            (self.coins.is_some() != self.squares.is_some(), "<coins> and <squares> go together"),
            (self.seed.is_some() && self.sample.is_none(), "<seed> is for <sample>"),
            (self.plies.is_some() && !self.played, "<plies> is for <played>"),
            (self.cells.as_ref().map(|it| &it.0[1..]) == none, "a region has at least 1 cell"),
        ])
    }

    /// The conditions, turned from the user's Left to the library's.
    fn filter(&self, session: &mut Session) -> Result<Filter> {
        let style = session.style;
        let temperature =
            self.temperature.or(Some(Ends([self.min_temperature, self.max_temperature])));
        let (least, most) = Ends::bounds(self.mean, "means")?;
        let (least, most) = (least.map(|it| style.seen(it)), most.map(|it| style.seen(it)));
        let mut filter = Filter::new()
            .cells(Ends::bounds(self.cells, "cells")?)
            .temperature(Ends::bounds(temperature, "temperatures")?)
            .mean(if style.seen(1) > 0 { (least, most) } else { (most, least) })
            .reachable(self.reachable)
            .symmetric(self.symmetric)
            .sweep(self.sweep)
            .distinct(self.distinct)
            .every_orientation(self.all_orientations);
        if let Some(text) = &self.value {
            filter = filter.value(style.seen(session.evaluate(text, false)?));
        }
        if let Some(text) = &self.atomic_weight {
            let weight = session.evaluate(text, false).map_err(|error| match error {
                Error::Parse { .. } => {
                    Error::invalid(format!("{}: {error}", session.dialect.name("atomic_weight")))
                }
                other => other,
            })?;
            filter = filter.atomic_weight(style.seen(weight));
        }
        if self.holes.is_some() {
            filter = filter.holes(Ends::bounds(self.holes, "holes")?);
        }
        filter = self
            .without
            .iter()
            .fold(self.contains.iter().fold(filter, Filter::containing), Filter::without);
        filter =
            self.grow.iter().fold(filter, |all, it| all.grow(it.clone(), self.arms.unwrap_or(2)));
        filter = self.board.iter().fold(filter, |filter, board| filter.board(board.0, board.1));
        filter = self.outcome.map(|it| style.seen(it)).into_iter().fold(filter, Filter::outcome);
        filter = self.kind.into_iter().fold(filter, Filter::kind);
        Ok(self.hottest.into_iter().fold(filter, Filter::hottest))
    }

    fn subject(&self, session: &Session, filter: &Filter) -> Result<Subject> {
        let (dialect, wants_values) = (session.dialect, self.question.mode()? == Mode::Values);
        let is_whole = self.played || !wants_values || session.style.game == Game::Nimble;
        dialect.check(&[(
            is_whole && self.among.is_some(),
            "positions of your own are chosen by their values, in Domineering or Cram",
        )])?;
        if self.played {
            let is_plain = filter.is_plain() && self.value.is_none() && !self.all_orientations;
            let is_plain =
                is_plain && self.cells.is_none() && self.outcome.is_none() && self.coins.is_none();
            dialect.check(&[(!is_plain, "<played> takes no condition but <board> and <plies>")])?;
            return Ok(Subject::Played(Games::new(self, session)?.into()));
        }
        let set = match (session.style.game, self.coins.zip(self.squares), self.board) {
            (Game::Nimble, Some((coins, squares)), _) => TableSet::Nimble { coins, squares },
            (Game::Nimble, ..) => match &session.tables().files()[..] {
                [only] => only.set,
                [] => {
                    return Err(Error::not_covered(
                        "there is no Nimble table; `domtb generate --game nimble --coins K --squares S` builds one",
                    ));
                }
                _ => {
                    return dialect
                        .refuse("there are several Nimble tables; give <coins=K> and <squares=S>");
                }
            },
            (_, Some(_), _) => {
                return dialect.refuse("<coins> and <squares> are for <game=nimble>");
            }
            _ if wants_values => return Ok(Subject::Regions),
            (.., Some(Board(rows, columns))) => TableSet::Board { rows, columns },
            _ => {
                return dialect.refuse(
                    "<only=outcomes> and <misere> are for the positions of a board: give \
                 <board=RxC> with <only=outcomes> or <misere>",
                );
            }
        };
        let seed = self.seed.unwrap_or(0);
        let effort = self.sample.map_or(Effort::All, |count| Effort::Sample { count, seed });
        Ok(Subject::Whole { set, misere: self.question.misere, effort })
    }

    /// The search for each match, or with `by` for each group of them. It stays within the session's
    /// memory, and writes nothing.
    pub fn search(&self, session: &mut Session, by: Option<Grouping>) -> Result<Search> {
        self.check(session.dialect)?;
        let (style, limit) = (session.style, self.limit.unwrap_or(u64::MAX));
        let mut filter =
            by.into_iter().fold(self.filter(session)?, |all, by| all.by(by, style.left));
        let (subject, tables) = (self.subject(session, &filter)?, session.tables().clone());
        if let (Subject::Regions, Some(count)) = (&subject, self.sample) {
            filter = filter.sample(count.try_into().unwrap_or(usize::MAX), self.seed.unwrap_or(0));
        }
        (filter.memory, filter.saves) = (session.budget().memory, false);
        let read = |(nth, line): (usize, &str)| {
            let state = State::parse(style.game, line).map_err(|error| match error {
                Error::Parse { .. } => Error::invalid(format!("position {}: {error}", nth + 1)),
                other => other,
            });
            state?.board().cloned()
        };
        let lines = self
            .among
            .as_ref()
            .map(|text| text.lines().enumerate().map(read).collect::<Result<_>>());
        let listed = lines.transpose()?.map(|positions| (positions, session.prober.fork()));
        Ok(Search { subject, style, limit, tables, filter, by, listed })
    }
}

impl Find {
    /// Labelling positions from play is a long job, with no limit of time unless `limits` has one.
    /// So a sweep, and growing, have no limit of memory.
    pub fn search(&self, session: &mut Session, limits: &Limits) -> Result<Search> {
        if self.conditions.played && limits.timeout.is_none() {
            session.prober.budget = session.budget().time(Duration::MAX);
        }
        let mut search = self.conditions.search(session, self.by)?;
        search.filter.saves = true;
        if limits.memory.is_none() {
            search.filter.memory = Filter::new().memory;
        }
        Ok(search)
    }
}

impl Search {
    /// Its sweep in steps, for a scheduler. Once they are sealed, it reads what they have found.
    pub fn steps(&self) -> Result<Box<dyn Steps>> {
        self.tables.sweep_steps(&self.filter)
    }

    /// Hands `each` every match up to the limit, and tells how many there were.
    pub fn run<E: From<Error>>(
        &self,
        progress: &dyn Progress,
        mut each: impl FnMut(Match) -> Result<(), E>,
    ) -> Result<u64, E> {
        let (mut count, mut ending) = (0, Ok(()));
        self.visit(progress, &mut |found| {
            if count < self.limit {
                (count, ending) = (count + 1, each(found));
            }
            let goes_on = count < self.limit && ending.is_ok();
            if goes_on { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        ending.map(|()| count)
    }

    /// How many matches there are, up to the limit. No region or group is made into a [`Match`].
    pub fn count(&self, progress: &dyn Progress) -> Result<u64> {
        if !matches!(self.subject, Subject::Regions) || self.listed.is_some() {
            return self.run(progress, |_| Ok(()));
        }
        let mut count = 0;
        self.tables.find(&self.filter, progress, |_| {
            count += 1;
            let goes_on = count < self.limit;
            Result::<_>::Ok(if goes_on {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            })
        })?;
        Ok(count.min(self.limit))
    }

    fn visit(
        &self,
        progress: &dyn Progress,
        each: &mut dyn FnMut(Match) -> ControlFlow<()>,
    ) -> Result<()> {
        let Self { style, tables, filter, .. } = self;
        match self.subject {
            Subject::Regions => {
                let take = |found: &mut Found| {
                    Ok(each(match self.by {
                        Some(by) => Match::Group(Group::new(*style, by, found)?),
                        None => Match::Region(found),
                    }))
                };
                match &self.listed {
                    Some((positions, prober)) => {
                        prober.fork().find_among(positions, filter, progress, take)
                    }
                    None => tables.find(filter, progress, take),
                }
            }
            Subject::Whole { set, misere, effort } => {
                let take = |state: &State, outcome, nimber| {
                    Ok(each(Match::Whole(Labelled { state, outcome: style.seen(outcome), nimber })))
                };
                tables.find_positions(set, misere, filter, effort, progress, take)
            }
            Subject::Played(ref games) => games.run(self.limit, progress, each),
        }
    }
}
