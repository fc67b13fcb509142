//! The routes under `/api`. Each gives the records of the command that it is named for.

use domtb::internal::Given;
use domtb::request::{
    Ask, Find, Moves, Reading, Reply as _, Review, Session, SetReply, Stats, family,
};
use domtb::{Error, Progress, Result, request};
use serde_json::json;

use super::attempt::{Attempt, required};
use super::reply::{Gathered, MOST_RECORDS, Reply};

request! {
    Place {
        position: Option<String> = "POSITION",
        reading: Reading,
    }
}

request! {
    Nothing {}
}

impl Place {
    pub fn given(&self, session: &Session) -> Result<Given> {
        self.reading.of(session.style.game).parse(required(self.position.as_ref(), "position")?)
    }
}

fn too_many(what: &str) -> Result<Reply> {
    Err(Error::limit(format!("{what}, and an answer holds at most {MOST_RECORDS} records")))
}

/// One position, or a family of boards.
pub fn ask<A: Ask>(attempt: &Attempt) -> Result<Reply> {
    let ((place, request), session) = attempt.read::<(Place, A)>()?;
    let Some(boards) =
        family(place.position.as_deref().unwrap_or_default())?.filter(|_| !A::Reply::IS_LIST)
    else {
        return answer(&request, &[place.given(&session)?], A::Reply::IS_LIST, session);
    };
    if boards.len() > MOST_RECORDS {
        return too_many("the family has too many boards");
    }
    let spelling = place.reading.of(session.style.game);
    let boards = boards.iter().map(|board| spelling.parse(&board.to_string()));
    answer(
        &request,
        &boards.collect::<Result<Vec<_>>>()?,
        true,
        attempt.read_many::<(Place, A)>()?.1,
    )
}

fn answer<A: Ask>(
    request: &A,
    all: &[Given],
    is_list: bool,
    mut session: Session,
) -> Result<Reply> {
    request.check(&session)?;
    let (mut out, mut problem, mut has_gaps) = (Gathered::default(), None, false);
    for given in all {
        let reply = request.ask(&mut session, given)?;
        reply.records(session.style).iter().try_for_each(|record| out.push(record))?;
        (problem, has_gaps) =
            (problem.or(reply.problem().cloned()), has_gaps || reply.is_cut_short());
    }
    Ok(if is_list { out.into_list(problem) } else { out.into_one(problem) }.with_gaps(has_gaps))
}

pub fn moves(attempt: &Attempt) -> Result<Reply> {
    let ((place, request), session) = attempt.read::<(Place, Moves)>()?;
    let given = place.given(&session)?;
    if request.has_more_than(MOST_RECORDS, &session, &given)? {
        return too_many("the position has too many moves");
    }
    answer(&request, &[given], true, session)
}

pub fn review(attempt: &Attempt) -> Result<Reply> {
    let ((place, request), session) = attempt.read::<(Place, Review)>()?;
    answer(&request, &[place.given(&session)?], true, session.sharing_time())
}

pub fn find(attempt: &Attempt) -> Result<Reply> {
    let (Find { mut conditions, by, count: only_counts }, mut session) = attempt.read_many()?;
    let most = MOST_RECORDS as u64;
    if !only_counts {
        if conditions.limit > Some(most) || conditions.hottest > Some(MOST_RECORDS) {
            return too_many("too many regions are asked for");
        }
        // One more than is sent tells whether any were left out.
        conditions.limit.get_or_insert(most + 1);
    }
    let (search, mut out) = (conditions.search(&mut session, by)?, Gathered::default());
    if only_counts {
        out.push(&json!({ "count": search.count(&*attempt.clock)? }))?;
        return Ok(out.into_list(None));
    }
    let count = search.run(&*attempt.clock, |mut found| match out.len() == MOST_RECORDS {
        true => Ok(()),
        false if attempt.clock.cancelled() => Err(Error::Interrupted),
        false => out.push(&found.record(search.style)?),
    })?;
    Ok(out.into_list(None).truncated(count > most))
}

pub fn stats(attempt: &Attempt) -> Result<Reply> {
    let ((stats, session), mut out) = (attempt.read::<Stats>()?, Gathered::default());
    stats.count(&session)?.records(session.style).iter().try_for_each(|record| out.push(record))?;
    Ok(out.into_list(None))
}

pub fn info(attempt: &Attempt) -> Result<Reply> {
    let (game, mut out) = (attempt.parameters::<Nothing>()?.1.game, Gathered::default());
    let mut sets = Vec::from_iter(
        attempt.shared.shelf.probers().iter().flat_map(|it| SetReply::all(it.tablebase())),
    );
    sets.retain(|set| game.is_none_or(|game| game == set.game));
    sets.iter().try_for_each(|set| out.push(&set.record()))?;
    Ok(out.into_list(sets.into_iter().flat_map(|set| set.files).find_map(|file| file.problem)))
}
