"""Runs the benchmarks of docs/performance.md, one after another. Use an idle machine."""

import argparse
import subprocess
import sys

# By name: the module with its arguments, and what it makes of the folder of public data.
BENCHMARKS = {
    "speed": ("crawling.speed", "optional"),
    "doors": ("crawling.doors", None),
    "hosts": ("crawling.hosts", None),
    "scale": ("crawling.scale", None),
    "cluster": ("crawling.cluster", None),
    "import": ("importing", None),
    "classify": ("topic_models workers", "needed"),
    "commands": ("commands", None),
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
        words, data = BENCHMARKS[name]
        print(f"\n== {name}", flush=True)
        if data == "needed" and not options.data:
            print("Left out: it needs --data")
            continue
        command = [sys.executable, "-m", *f"benchmarks.{words}".split()]
        command += ["--data", options.data] if data and options.data else []
        failed |= bool(subprocess.run(command).returncode)
    return int(failed)


if __name__ == "__main__":
    raise SystemExit(main())
