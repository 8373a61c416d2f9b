//! Reading and replacing a whole scope, as saving and restoring a session do.

use crate::store::backend::Backend;
use crate::store::contents::Contents;
use crate::store::items::{Mark, Parcel, Stamp};
use crate::store::scope::Scope;
use crate::store::suite::build::{
    add, add_for_the_caller, conversation, conversation_of, entry, lookup, mark, marked,
    marked_after, member, members_fit, new_id, note, parcel, reset, subtract, texts, use_up,
};
use crate::store::suite::case::{SuiteCase, cases};
use crate::store::suite::expect::{CaseResult, expect, expect_eq};
use crate::store::suite::stage::{Stage, StagedLedger};
use crate::store::transaction::Effect;

/// Something of every kind.
fn sample(now: u64) -> Contents {
    let mut contents = Contents::default();
    contents.stamp.revision = 9;
    let detailed = Mark {
        key: "a".to_owned(),
        at: now - 1,
        aliases: texts(&["y", "x"]),
        began: 5,
    };
    contents.marks = vec![Mark::new("b".to_owned(), now - 2), detailed];
    for (key, at) in [("q", now - 2), ("p", now - 1)] {
        let parcel = Parcel::new(key.into(), format!("tag-{key}"), at, format!("value-{key}"));
        contents.parcels.push(parcel);
    }
    contents.uses.revisions = [("early".to_owned(), 4), ("late".to_owned(), 7)].into();
    contents.uses.floor = 3;
    contents.tallies = [("t".to_owned(), 1), ("t/m".to_owned(), 2)].into();
    contents
        .timed
        .insert(entry("window", 4).ending_at(now + 1000));
    contents
        .timed
        .insert(member("members", "m").ending_at(now + 1000));
    contents
        .timed
        .insert(member("members", "m").ending_at(now + 2000));
    contents.notes.insert("n".to_owned(), "1".to_owned());
    contents
}

fn expect_the_same(got: &Contents, wanted: &Contents) -> CaseResult {
    expect_eq(got.stamp.revision, wanted.stamp.revision, "the revision")?;
    expect_eq(&got.marks, &wanted.marks, "the marks")?;
    expect_eq(&got.parcels, &wanted.parcels, "the parcels")?;
    expect_eq(&got.uses, &wanted.uses, "the uses")?;
    expect_eq(&got.tallies, &wanted.tallies, "the tallies")?;
    expect_eq(&got.timed, &wanted.timed, "the timed entries")?;
    expect_eq(&got.notes, &wanted.notes, "the notes")?;
    expect_eq(got.has_lapsed, false, "has_lapsed")
}

async fn overwrite(ledger: &StagedLedger, new: &Contents) -> CaseResult {
    let seen = ledger.contents().await?.stamp;
    let is_replaced = ledger.replace(seen, new).await?;
    expect(is_replaced, "contents that have not changed to be replaced")
}

/// What `Dispatcher::restore` asks of a store, for a copy that was saved under `name`.
async fn restore(
    stage: &Stage,
    scope: &Scope,
    copy: &Contents,
    name: &str,
) -> CaseResult<StagedLedger> {
    let ledger = stage.open_on_the_replica(scope)?;
    ledger.share()?;
    let own = ledger.contents().await?;
    if let Some(merged) = own.merged(copy, Some(name), stage.there.name()) {
        overwrite(&ledger, &merged).await?;
    }
    Ok(ledger)
}

cases!(
    async fn reading_gives_what_transactions_left(stage: &Stage) -> CaseResult {
        let ledger = stage.open(&conversation_of(&new_id()))?;
        let mut wanted = sample(stage.now());
        let mut effects = vec![
            add(member("t", "m")),
            add(member("t", "m")),
            add(entry("emptied", 1)),
            subtract(entry("emptied", 1)),
            add(entry("ended", 1).ending_at(stage.now() + 1)),
            add_for_the_caller(entry("callers", 1)),
            note("n", "1"),
            use_up("u"),
        ];
        for mark in wanted.marks.clone() {
            effects.push(Effect::Mark { mark, since: None });
        }
        effects.extend(wanted.parcels.iter().cloned().map(Effect::Put));
        effects.extend(wanted.timed.iter().cloned().map(add));
        wanted.stamp = ledger.apply(effects).await?.stamp;
        wanted.uses.revisions = [("u".to_owned(), 1)].into();
        wanted.uses.floor = 0;

        stage.advance(1);
        let got = ledger.contents().await?;
        expect_eq(got.stamp, wanted.stamp, "the stamp")?;
        expect_the_same(&got, &wanted)
    }

    async fn replacing_leaves_the_new_contents_and_the_old_life(stage: &Stage) -> CaseResult {
        let ledger = stage.new_conversation()?;
        let now = stage.now();
        let start = ledger.stamp().await?;
        ledger
            .apply([
                lookup("old", &["alias"], now, start),
                parcel("old", now),
                reset("old"),
                add(entry("old", 1)),
                add(entry("window", 1).ending_at(now + 1000)),
                note("old", "1"),
            ])
            .await?;
        let new = sample(now);
        overwrite(&ledger, &new).await?;

        let got = ledger.contents().await?;
        expect_eq(got.stamp.life, start.life, "the life")?;
        expect_the_same(&got, &new)?;
        ledger
            .fails(marked("alias"), "the old mark's alias to be gone")
            .await?;
        expect_eq(ledger.timed_total("window").await?, 4, "the timed total")
    }

    async fn transactions_go_on_from_replaced_contents(stage: &Stage) -> CaseResult {
        let ledger = stage.new_conversation()?;
        overwrite(&ledger, &sample(stage.now())).await?;
        ledger
            .holds(
                marked_after("x", &["early"]),
                "a mark after its reset to count",
            )
            .await?;
        ledger
            .fails(
                marked_after("x", &["late"]),
                "a mark before its reset not to count",
            )
            .await?;
        ledger
            .holds(
                members_fit("t", &["m"], 1).check(),
                "the member to be known",
            )
            .await?;
        expect_eq(
            ledger.timed_total("members").await?,
            1,
            "the number of timed members",
        )?;
        let stamp = ledger.apply([note("n", "2")]).await?.stamp;
        expect_eq(stamp.revision, 10, "the next revision")?;
        stage.advance(1000);
        expect_eq(
            ledger.timed_total("window").await?,
            0,
            "the timed total at its end",
        )
    }

    async fn contents_that_have_changed_are_not_replaced(stage: &Stage) -> CaseResult {
        let ledger = stage.new_conversation()?;
        let earlier = ledger.contents().await?.stamp;
        let latest = ledger.apply([add(entry("kept", 1))]).await?.stamp;
        let another_life = Stamp::new(latest.life ^ 1, latest.revision);
        for seen in [earlier, another_life] {
            let is_replaced = ledger.replace(seen, &sample(stage.now())).await?;
            expect(
                !is_replaced,
                &format!("{seen:?} not to pass for {latest:?}"),
            )?;
        }
        expect_eq(ledger.total("kept").await?, 1, "the total")
    }

    async fn replacing_bounds_permissions_and_takes_every_restriction(stage: &Stage) -> CaseResult {
        let mut scope = conversation();
        scope.max_marks = 1;
        scope.max_parcels = 1;
        scope.max_restrictions = 1;
        let ledger = stage.open(&scope)?;
        let mut new = sample(stage.now());
        overwrite(&ledger, &new).await?;

        new.marks.remove(0);
        new.parcels.remove(0);
        new.uses.revisions.remove("early");
        new.uses.floor = 4;
        expect_the_same(&ledger.contents().await?, &new)
    }

    async fn a_copy_from_another_store_is_restored_whole(stage: &Stage) -> CaseResult {
        let scope = conversation();
        let copy = sample(stage.now());
        restore(stage, &scope, &copy, "another store").await?;
        expect_the_same(&stage.open(&scope)?.contents().await?, &copy)
    }

    async fn a_saved_session_outlives_its_ledger_and_is_spent_once(stage: &Stage) -> CaseResult {
        expect_eq(stage.there.name(), stage.here.name(), "the replica's name")?;
        let id = new_id();
        let session = stage.open(&Scope::unnamed(id.clone(), None))?;
        session
            .apply([mark("kept", stage.now()), mark("spent", stage.now())])
            .await?;
        session.share()?;
        let copy = session.contents().await?;
        session.apply([use_up("spent"), add(entry("t", 1))]).await?;
        drop(session);

        let restored = restore(stage, &Scope::named(id, None), &copy, stage.here.name()).await?;
        restored
            .holds(marked("kept"), "the unspent mark to be there")
            .await?;
        restored
            .fails(marked("spent"), "the spent mark not to come back")
            .await?;
        expect_eq(
            restored.total("t").await?,
            1,
            "the total from after the save",
        )
    }
);
