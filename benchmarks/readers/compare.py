"""Times our readers beside networkx and Graphviz's gc on the same files.

Needs networkx and Graphviz. Run it from anywhere: python3 compare.py [--links N]
"""

import argparse
import json
import os
import random
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import networkx as nx

ROOT = Path(__file__).resolve().parents[2]
RELEASE = ROOT / "target" / "release"
FILES = ROOT / "target" / "readers"
LINKS_PER_NODE = 4


def write_json(graph: Any, path: Path) -> None:
    path.write_text(json.dumps(nx.node_link_data(graph, edges="edges")))


def read_json(path: Path) -> Any:
    return nx.node_link_graph(json.loads(path.read_text()), edges="edges")


def write_dot(graph: Any, path: Path) -> None:
    lines = (f"  {a} -- {b} [weight={w}];\n" for a, b, w in graph.edges.data("weight"))
    path.write_text(f"graph {{\n{''.join(lines)}}}\n")


@dataclass(frozen=True)
class Format:
    """A format, and how networkx writes and reads it. `gc` reads DOT instead."""

    title: str
    write: Callable[[Any, Path], None]
    read: Callable[[Path], Any] | None


def table(title: str, separator: str) -> Format:
    write = partial(nx.write_weighted_edgelist, delimiter=separator)
    return Format(title, write, partial(nx.read_weighted_edgelist, delimiter=separator))


FORMATS = {
    "txt": table("Edge list", " "),
    "edgelist": Format(
        "Edge list with `{'weight': 1.5}`", nx.write_edgelist, nx.read_edgelist
    ),
    "csv": table("CSV", ","),
    "tsv": table("TSV", "\t"),
    "json": Format("Node-link JSON", write_json, read_json),
    "graphml": Format("GraphML", nx.write_graphml, nx.read_graphml),
    "gml": Format("GML", nx.write_gml, nx.read_gml),
    "dot": Format("DOT (against `gc`)", write_dot, None),
}


@dataclass(frozen=True, order=True)
class Reading:
    """What one reading of a file cost, and how many links it found."""

    seconds: float
    megabytes: float
    links: int

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.megabytes:.0f} MB"


def file(extension: str, links: int) -> Path:
    return FILES / f"{links}.{extension}"


def write_files(links: int) -> None:
    """Writes one random weighted graph in every format, unless it is there already."""
    missing = [
        extension for extension in FORMATS if not file(extension, links).exists()
    ]
    if not missing:
        return
    FILES.mkdir(parents=True, exist_ok=True)
    graph = nx.gnm_random_graph(links // LINKS_PER_NODE, links, seed=1)
    generator = random.Random(1)
    for _, _, attributes in graph.edges(data=True):
        attributes["weight"] = generator.randrange(1, 100_000) / 100
    for extension in missing:
        unfinished = FILES / "unfinished"
        FORMATS[extension].write(graph, unfinished)
        unfinished.rename(file(extension, links))


def run(*command: str | Path) -> tuple[str, float, float]:
    """A command's output, CPU seconds and peak megabytes."""
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"{command} failed")
    return output, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6


def by_library(path: Path) -> Reading:
    output, seconds, megabytes = run(RELEASE / "examples" / "describe", path)
    return Reading(seconds, megabytes, int(output.split(", ")[1].split()[0]))


def by_inspect(path: Path) -> Reading:
    output, seconds, megabytes = run(RELEASE / "elect", "inspect", path, "--json")
    return Reading(seconds, megabytes, json.loads(output)["links"])


def by_peer(path: Path) -> Reading:
    if path.suffix == ".dot":
        output, seconds, megabytes = run("gc", "-e", path)
        return Reading(seconds, megabytes, int(output.split()[0]))
    output, _, megabytes = run(sys.executable, __file__, "--networkx", path)
    seconds, links = json.loads(output)
    return Reading(seconds, megabytes, links)


def time_networkx(path: Path) -> None:
    """Prints the CPU time of the reading alone, without Python's start and end."""
    read = FORMATS[path.suffix[1:]].read
    assert read
    start = time.process_time()
    graph = read(path)
    print(json.dumps([time.process_time() - start, graph.number_of_edges()]))


def row(extension: str, links: int, rounds: int) -> list[str]:
    path, quarter = file(extension, links), file(extension, links // 4)
    readings = [
        (by_peer(path), by_library(path), by_inspect(path), by_library(quarter))
        for _ in range(rounds)
    ]
    peer, library, inspect, small = map(min, zip(*readings, strict=True))
    if {peer.links, library.links, inspect.links} != {links}:
        sys.exit(f"{path} was misread: {peer}, {library}, {inspect}")
    return [
        f"{FORMATS[extension].title}, {path.stat().st_size / 1e6:.0f} MB",
        str(peer),
        f"{library} (**{peer.seconds / library.seconds:.0f}x**)",
        f"{inspect.seconds:.2f} s ({peer.seconds / inspect.seconds:.1f}x)",
        str(small),
    ]


def compare(links: int, rounds: int) -> None:
    build = "cargo build --release -p elect -p election-topologies --bins --examples"
    subprocess.run(build.split(), cwd=ROOT, check=True)
    for size in (links // 4, links):
        # In a process of its own, since a child's peak memory starts from its parent's.
        run(sys.executable, __file__, "--write", "--links", str(size))
    print("| File | Peer | `read` | `elect inspect` | `read`, a quarter of the links |")
    print("|---|---|---|---|---|")
    for extension in FORMATS:
        print("|", " | ".join(row(extension, links, rounds)), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--links", type=int, default=1_000_000)
    parser.add_argument(
        "--rounds", type=int, default=3, help="the fastest of these counts"
    )
    parser.add_argument("--write", action="store_true", help="only write the files")
    parser.add_argument("--networkx", type=Path, help="only time networkx on this file")
    arguments = parser.parse_args()
    if arguments.networkx:
        time_networkx(arguments.networkx)
    elif arguments.write:
        write_files(arguments.links)
    else:
        compare(arguments.links, arguments.rounds)


if __name__ == "__main__":
    main()
