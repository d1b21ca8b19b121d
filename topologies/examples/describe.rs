//! Reads a network file and describes it: `describe FILE [WEIGHT_KEY]`.

use std::{env, path::Path, process::ExitCode};

use election_core::{Network, component_sizes};
use election_topologies::{Loaded, ReadOptions, read};

fn main() -> ExitCode {
    let mut arguments = env::args().skip(1);
    let Some(file) = arguments.next() else {
        eprintln!("usage: describe FILE [WEIGHT_KEY]");
        return ExitCode::from(2);
    };
    match read(Path::new(&file), &ReadOptions { weight: arguments.next(), ..Default::default() }) {
        Ok(Loaded { topology, repairs }) => {
            println!(
                "{}: {} nodes, {} links",
                topology.shape(),
                topology.nodes(),
                topology.links()
            );
            if let Some(origin) = topology.origin() {
                println!("read as: {}", origin.format);
            }
            println!("parts: {}", component_sizes(&topology).len());
            println!("repairs: {repairs}");
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("{error}");
            ExitCode::from(2)
        }
    }
}
