//! The whole command line, with the two protocols of `docs/tutorial.md` beside the built-in ones.

mod counted_lap;
mod lap;

fn main() -> std::process::ExitCode {
    elect::Catalogue::built_in().with::<lap::Lap>().with::<counted_lap::CountedLap>().main()
}
