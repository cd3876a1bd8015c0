"""Runs the benchmarks of docs/performance.md, one after another. Use an idle machine."""

import argparse
import subprocess
import sys

BENCHMARKS = {
    "speed": "crawling.speed",
    "doors": "crawling.doors",
    "hosts": "crawling.hosts",
    "scale": "crawling.scale",
    "cluster": "crawling.cluster",
    "import": "importing",
    "commands": "commands",
}


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(BENCHMARKS))
    parser.add_argument("--data", help="the folder of public data")
    options = parser.parse_args()
    if unknown := set(options.names) - set(BENCHMARKS):
        parser.error(f"there is no benchmark {min(unknown)!r}")
    failed = False
    for name in options.names or BENCHMARKS:
        print(f"\n== {name}", flush=True)
        command = [sys.executable, "-m", f"benchmarks.{BENCHMARKS[name]}"]
        command += ["--data", options.data] if name == "speed" and options.data else []
        failed |= bool(subprocess.run(command).returncode)
    return int(failed)


if __name__ == "__main__":
    raise SystemExit(main())
