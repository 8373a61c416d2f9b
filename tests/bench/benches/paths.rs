//! Each path under divan, for its spread of times and its allocations. `ratios` compares them.

#[global_allocator]
static ALLOCATOR: divan::AllocProfiler = divan::AllocProfiler::system();

fn members() -> impl Iterator<Item = (String, bench::Work)> {
    bench::paths().into_iter().flat_map(|group| {
        group
            .members
            .into_iter()
            .map(move |(name, work)| (format!("{}, {name}", group.name), work))
    })
}

#[divan::bench(args = members().map(|(name, _)| name))]
fn path(bencher: divan::Bencher<'_, '_>, name: &str) {
    let (_, work) = members().find(|(other, _)| other == name).unwrap();
    assert!(work());
    bencher.bench_local(work);
}

fn main() {
    divan::main();
}
