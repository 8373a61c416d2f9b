//! When a named conversation ends, which every store must decide alike.

use tool_runtime::Session;

use crate::stores::stage::Stage;

const DAY: u64 = 24 * 3600;

async fn use_up_the_pings(session: &Session) {
    for _ in 0..3 {
        assert_eq!(session.call("ping", "").await.code(), "ok");
    }
    assert_eq!(session.call("ping", "").await.code(), "limit_reached");
}

on_each_store!(
    async fn an_idle_conversation_starts_again_with_no_counts(stage: &Stage) {
        use_up_the_pings(&stage.replica().conversation("c")).await;
        stage.clock.advance(DAY + 1);
        use_up_the_pings(&stage.replica().conversation("c")).await;
    }

    async fn an_idle_conversation_ends_even_while_a_session_has_it_open(stage: &Stage) {
        let session = stage.replica().conversation("c");
        use_up_the_pings(&session).await;
        stage.clock.advance(DAY + 1);
        use_up_the_pings(&session).await;
    }

    async fn calls_that_a_guard_refuses_keep_a_conversation_going(stage: &Stage) {
        use_up_the_pings(&stage.replica().conversation("c")).await;
        for _ in 0..4 {
            stage.clock.advance(DAY / 2 + 1);
            let session = stage.replica().conversation("c");
            assert_eq!(session.call("ping", "").await.code(), "limit_reached");
        }
    }
);
