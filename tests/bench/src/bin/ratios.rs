//! Time, as a multiple of each group's first member. An argument picks the groups whose names hold it.

fn main() {
    let wanted = std::env::args().nth(1).unwrap_or_default();
    for group in bench::paths()
        .into_iter()
        .chain(bench::scaling())
        .filter(|group| group.name.contains(&wanted))
    {
        println!("{}", group.name);
        let seconds = group.time();
        for ((name, _), time) in group.members.iter().zip(&seconds) {
            println!(
                "  {name:<30}{:>7.2}x{:>14.0} ns",
                time / seconds[0],
                time * 1e9
            );
        }
    }
}
