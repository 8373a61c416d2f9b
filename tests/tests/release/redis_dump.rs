//! Puts a dump of every key back into a real Redis server.

use std::collections::BTreeMap;

use serde::Deserialize;
use tool_tests::redis::Redis;

/// One key of a dump. A hash has fields, a sorted set has members, and a string has a value.
#[derive(Deserialize)]
struct Entry {
    key: String,
    #[serde(default)]
    fields: BTreeMap<String, String>,
    #[serde(default)]
    members: Vec<Member>,
    value: Option<String>,
}

#[derive(Deserialize)]
struct Member {
    member: String,
    score: u64,
}

/// A server with the entries exactly as they were written, which is how a restart leaves them.
pub fn restarted_server(dump: &str) -> Redis {
    let redis = Redis::start();
    for entry in entries(dump) {
        for (field, value) in &entry.fields {
            assert_eq!(redis.command(&["HSET", &entry.key, field, value]), "1");
        }
        for Member { member, score } in &entry.members {
            let score = score.to_string();
            assert_eq!(redis.command(&["ZADD", &entry.key, &score, member]), "1");
        }
        if let Some(value) = &entry.value {
            redis.order(&["SET", &entry.key, value]);
        }
        assert_eq!(redis.command(&["EXPIRE", &entry.key, "86400"]), "1");
    }
    redis
}

/// A server that has been up since the entries were written.
pub fn running_server(dump: &str) -> Redis {
    let redis = restarted_server(dump);
    // The store tells a restart or a failover by these ids, so the entries need this server's.
    let ids = [
        ("server", redis.info("run_id")),
        ("replication", redis.info("master_replid")),
    ];
    for entry in entries(dump) {
        for (field, id) in &ids {
            if entry.fields.contains_key(*field) {
                redis.command(&["HSET", &entry.key, field, id]);
            }
        }
    }
    redis
}

fn entries(dump: &str) -> Vec<Entry> {
    serde_json::from_str(dump).unwrap()
}
