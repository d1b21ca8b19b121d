//! Messages per second of every protocol in the family.

fn main() {
    election_verify::harness::Bench::run(election_homonym::register);
}
