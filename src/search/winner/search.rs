//! The search for a winning move.
//!
//! A position is the regions that are too large for the tables, plus one exact value that is the
//! sum of all the others. A move is a domino, or an option of that value.

use smallvec::SmallVec;

use super::areas::{Extra, Plan};
use super::board::{Board, Layout, squares};
use super::order::{self, MOVE};
use crate::game::Player;

use crate::search::searcher::{Contest, Searcher};

use crate::search::table::{Key, Kind};
use crate::search::team::{Step, Worker};
use crate::search::terms::{ONE, Term, ZERO};
use crate::shape::{Bitboard, Domino, Position};
use crate::value::Exceeded;
use crate::vector::vectorised;

/// How far short of a win, in half moves, a count may be for a dearer bound to be worth trying.
const NEAR: i32 = 3;
/// The positions of a sum of strips that are looked at before it is left undecided.
const PATIENCE: u32 = 100;

#[derive(Clone, Copy)]
struct Node {
    board: Board,
    /// The player to move.
    side: usize,
    /// The regions that have left the board, as that player sees them.
    value: Term,
}

#[derive(Clone, Copy)]
enum Move {
    /// By its start in the view of its player.
    Domino(u32),
    Option(Term),
}

type Moves = SmallVec<[(i32, Move); 48]>;

/// What counting moves leaves open.
struct Count {
    /// How far the mover is from a win by counting, less the same for the other.
    ahead: i32,
    /// The other's plans, for the first images.
    plans: SmallVec<[Plan; 4]>,
}

struct Search<'a> {
    layout: &'a Layout,
    preferences: [Vec<i32>; 2],
    own: &'a mut Searcher,
}

impl Searcher {
    fn search<'a>(&'a mut self, layout: &'a Layout) -> Search<'a> {
        Search { layout, preferences: layout.grids.map(order::preferences), own: self }
    }

    /// If a player has no move at all, a move of `player` that wins, if there is one. This settles
    /// every single row or column too, however long.
    fn walkover(position: &Position, player: Player) -> Option<Option<Domino>> {
        let [any, reply] =
            [player, player.opponent()].map(|player| position.dominoes(player).next());
        (any.is_none() || reply.is_none()).then_some(any)
    }

    pub(in crate::search) fn partisan_wins(
        &mut self,
        worker: &mut Worker,
        contest: Contest,
        player: Player,
    ) -> Step<bool> {
        let beside = self.terms.space.arena.import(contest.beside)?;
        let value =
            self.terms.of(self.terms.space.arena.neg_if(player == Player::Horizontal, beside))?;
        if let Some(any) = Self::walkover(contest.position, player).filter(|_| value == ZERO) {
            return Ok(any.is_some());
        }
        let (layout, board) = Layout::of(contest.position)?;
        Ok(self.search(&layout).wins(
            worker,
            Node { board, side: player as usize, value },
            false,
        )? == Some(true))
    }

    pub(in crate::search) fn partisan_move(
        &mut self,
        worker: &mut Worker,
        position: &Position,
        player: Player,
    ) -> Step<Option<Domino>> {
        worker.tick()?;
        if let Some(any) = Self::walkover(position, player) {
            return Ok(any);
        }
        // The root keeps all its regions, so that each of its moves is a domino.
        let ((layout, board), side) = (Layout::of(position)?, player as usize);
        Ok(
            match self.search(&layout).expand(
                worker,
                &Node { board, side, value: ZERO },
                &[u128::MAX; 4],
                true,
            )? {
                Some(Move::Domino(start)) => Some(layout.domino(side, start)),
                _ => None,
            },
        )
    }

    /// The move that a search would try first. It may well not win.
    pub(in crate::search) fn partisan_guess(
        &mut self,
        position: &Position,
        player: Player,
    ) -> Step<Option<Domino>> {
        if let Some(any) = Self::walkover(position, player) {
            return Ok(any);
        }
        let ((layout, board), side) = (Layout::of(position)?, player as usize);
        let (mut search, node) = (self.search(&layout), Node { board, side, value: ZERO });
        Ok(search.moves(&node, &[u128::MAX; 4])?.iter().find_map(|&(_, chosen)| match chosen {
            Move::Domino(start) => Some(layout.domino(side, start)),
            Move::Option(_) => None,
        }))
    }
}

impl Search<'_> {
    /// Whether the player to move wins, unless that is put off. Each call is one node.
    fn wins(&mut self, worker: &mut Worker, mut node: Node, may_defer: bool) -> Step<Option<bool>> {
        worker.tick()?;
        let (side, other) = (node.side, 1 - node.side);
        let negative = self.own.terms.neg(node.value)?;
        let extras = [self.own.terms.extra(node.value)?, self.own.terms.extra(negative)?];
        let mut count = Count { ahead: 0, plans: SmallVec::new() };
        if let Some(wins) = self.settle_by_count(&node, extras, &mut count) {
            return Ok(Some(wins));
        }
        self.take_small_regions(&mut node)?;
        if node.board.view(side) == 0 {
            return Ok(Some(
                self.own.terms.facts(node.value).outcome.wins_moving_first(Player::Vertical),
            ));
        }
        let beside = self.own.terms.shared_id(node.value, worker.team)?.0;
        if beside >= Key::MOST_BESIDE {
            return Err(Exceeded::Size.into());
        }
        let key =
            Key::new(Kind::Winner, node.board.key(side), self.layout.grids[side].width, beside);
        worker.decide((key, 0), may_defer, |worker| {
            self.learn_strip(worker)?;
            if let Some(wins) = self.settle_by_strips(&node, count.ahead)? {
                return Ok(wins);
            }
            let mut threats = [u128::MAX; 4];
            for (threats, plan) in threats.iter_mut().zip(&count.plans) {
                *threats = self.own.areas.threats(self.layout.grids[other], plan);
            }
            Ok(self.expand(worker, &node, &threats, false)?.is_some())
        })
    }

    /// Whether the player to move wins, if either player can be sure of enough moves.
    #[inline(always)]
    fn settle_by_count(
        &mut self,
        node: &Node,
        extras: [Extra; 2],
        count: &mut Count,
    ) -> Option<bool> {
        let (side, other) = (node.side, 1 - node.side);
        let [grid, other_grid] = [side, other].map(|side| self.layout.grids[side]);
        // How far each player's margin is past what would win.
        let (mut lead, mut other_lead) = (i32::MIN, i32::MIN);
        // Areas are packed greedily, so where they nearly suffice a mirror image may do better.
        for image in 0..4 {
            if image == 0 || other_lead >= -NEAR {
                let plan = self.own.areas.plan(other_grid, node.board.0[other][image], extras[1]);
                other_lead = other_lead.max(plan.margins[1] + 1);
                if other_lead >= 0 {
                    return Some(false);
                }
                count.plans.push(plan);
            }
            if image == 0 || lead >= -NEAR {
                let plan = self.own.areas.plan(grid, node.board.0[side][image], extras[0]);
                lead = lead.max(plan.margins[0] - 1);
                if lead >= 0 {
                    return Some(true);
                }
            }
        }
        count.ahead = lead - other_lead;
        None
    }

    /// Moves every region that the tables hold from the board to the value.
    fn take_small_regions(&mut self, node: &mut Node) -> Step<()> {
        let (other, width) = (1 - node.side, self.layout.grids[1 - node.side].width);
        if self.own.terms.cells == 0 {
            return Ok(());
        }
        for region in Bitboard::new(node.board.view(other), width)?.regions() {
            if let Some(term) = self.own.strips.region(&mut self.own.terms, region.bits(), width)? {
                node.value = self.own.terms.add(node.value, term)?;
                self.layout.flip(&mut node.board, other, region.bits());
            }
        }
        Ok(())
    }

    /// Searches the value of a strip that is wanted, if there is one.
    fn learn_strip(&mut self, worker: &mut Worker) -> Step<()> {
        let wanted = self.own.strips.wanted.take().filter(|_| worker.has_room(self.own.bytes()));
        let Some((bits, width)) = wanted else { return Ok(()) };
        let mut values = Vec::new();
        for region in Bitboard::new(bits, width)?.regions() {
            let value = self.own.value(worker, &region.shape())?;
            values.push(self.own.terms.of(value)?);
        }
        self.own.strips.wanted = None;
        Ok(self.own.strips.learn(&mut self.own.terms, (bits, width), &values)?)
    }

    /// Whether the player to move wins, if either player wins even after cutting the board.
    /// One who is far behind by the count does not try.
    fn settle_by_strips(&mut self, node: &Node, ahead: i32) -> Step<Option<bool>> {
        let (side, other) = (node.side, 1 - node.side);
        let sides = [
            (true, other, node.value, ahead),
            (false, side, self.own.terms.neg(node.value)?, -ahead),
        ];
        for (is_mover, view, value, ahead) in sides {
            if ahead >= -NEAR
                && let Some(mut sum) = self.own.strips.cut(
                    &mut self.own.terms,
                    self.layout.grids[view],
                    node.board.view(view),
                )?
            {
                sum.push(value);
                if self.own.terms.wins(&mut sum, is_mover, PATIENCE)? {
                    return Ok(Some(is_mover));
                }
            }
        }
        Ok(None)
    }

    /// A winning move, if there is one. Of the dominoes, only `threats` in the other's images can be.
    fn expand(
        &mut self,
        worker: &mut Worker,
        node: &Node,
        threats: &[u128; 4],
        in_order: bool,
    ) -> Step<Option<Move>> {
        let moves = self.moves(node, threats)?;
        worker.winning(moves.iter().map(|it| it.1), in_order, |worker, chosen, may_defer| {
            let (board, value) = match chosen {
                Move::Domino(start) => {
                    (self.layout.after(&node.board, node.side, start), node.value)
                }
                Move::Option(option) => (node.board, option),
            };
            let value = self.own.terms.neg(value)?;
            self.wins(worker, Node { board, side: 1 - node.side, value }, may_defer)
        })
    }

    /// The moves worth trying with their scores, best first.
    fn moves(&mut self, node: &Node, threats: &[u128; 4]) -> Step<Moves> {
        let (layout, Node { board, side, value }) = (self.layout, *node);
        let mut moves = Moves::new();
        let now = vectorised(
            #[inline(always)]
            || {
                self.dominoes(node, threats, &mut moves);
                order::score(layout, [0, 1].map(|side| board.view(side)), side)
            },
        );
        let [options, _] = self.own.terms.options(value)?;
        for option in options.map(|at| self.own.terms.option(at)) {
            let gain = self.own.terms.facts(option).mean - self.own.terms.facts(value).mean;
            moves.push((now + (gain * i64::from(MOVE) / ONE) as i32, Move::Option(option)));
        }
        moves.sort_by_key(|&(score, _)| -score);
        Ok(moves)
    }

    #[inline(always)]
    fn dominoes(&self, node: &Node, threats: &[u128; 4], moves: &mut Moves) {
        let (layout, Node { board, side, .. }) = (self.layout, node);
        let is_symmetric = board.0[*side][1..].contains(&board.view(*side));
        let mut seen = Vec::new();
        for start in squares(order::undominated(layout.grids[*side], board.view(*side))) {
            if layout
                .seen_by_opponent(*side, start)
                .iter()
                .zip(threats)
                .any(|(at, threats)| at & threats == 0)
            {
                continue;
            }
            if is_symmetric {
                let key = layout.after(board, *side, start).key(*side);
                if seen.contains(&key) {
                    continue;
                }
                seen.push(key);
            }
            let score = order::score(layout, layout.views_after(board, *side, start), *side);
            moves.push((score + self.preferences[*side][start as usize], Move::Domino(start)));
        }
    }
}
