//! Each path under divan, for its spread of times and its allocations. `ratios` compares them.

use bench::Work;

#[global_allocator]
static ALLOCATOR: divan::AllocProfiler = divan::AllocProfiler::system();

/// A member of a group, under a name that holds the group's too.
struct Path {
    name: String,
    work: Work,
}

fn paths() -> Vec<Path> {
    let mut paths = Vec::new();
    for group in bench::paths() {
        for member in group.members {
            paths.push(Path {
                name: format!("{}, {}", group.name, member.name),
                work: member.work,
            });
        }
    }
    paths
}

#[divan::bench(args = paths().into_iter().map(|path| path.name))]
fn path(bencher: divan::Bencher<'_, '_>, name: &str) {
    let path = paths().into_iter().find(|path| path.name == name).unwrap();
    assert!((path.work)());
    bencher.bench_local(path.work);
}

fn main() {
    divan::main();
}
