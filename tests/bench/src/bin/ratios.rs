//! Time, as a multiple of each group's first member. An argument picks the groups whose names
//! hold it.

fn main() {
    let wanted = std::env::args().nth(1).unwrap_or_default();
    for group in bench::paths().into_iter().chain(bench::scaling()) {
        if !group.name.contains(&wanted) {
            continue;
        }
        println!("{}", group.name);
        let seconds = group.time();
        for (member, time) in group.members.iter().zip(&seconds) {
            let ratio = time / seconds[0];
            let nanoseconds = time * 1e9;
            println!("  {:<30}{ratio:>7.2}x{nanoseconds:>14.0} ns", member.name);
        }
    }
}
