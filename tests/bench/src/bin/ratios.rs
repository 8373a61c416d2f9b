//! Time, as a multiple of each group's first member.

fn main() {
    for group in bench::paths().into_iter().chain(bench::scaling()) {
        println!("{}", group.name);
        let seconds = group.time();
        for ((name, _), time) in group.members.iter().zip(&seconds) {
            println!("  {name:<30}{:>7.2}x{:>14.0} ns", time / seconds[0], time * 1e9);
        }
    }
}
