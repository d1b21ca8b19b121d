//! The `elect` command.

fn main() -> std::process::ExitCode {
    elect::Catalogue::built_in().main()
}
