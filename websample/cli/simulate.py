"""Grow model webs, and compare their in-degrees with each other's and with a run's."""

import argparse
from dataclasses import fields

from websample.analyses.growth.settings import MODELS, Growth
from websample.cli.options import add_store
from websample.cli.results import add_output_options, show_result
from websample.errors import UserError

EXAMPLES = """\
examples:
  websample simulate content mixture
  websample simulate --compare mine --out figures
  websample simulate copying --pages 5000 --links 8 --edges copying.tsv"""


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("models", metavar="MODEL", nargs="*", help=f"{', '.join(MODELS)} (default: all)")
    add("--compare", metavar="RUN", help="a run, whose size and mean degree become the defaults")
    for option, kind, purpose in [
        ("pages", int, "how many pages to grow"),
        ("links", int, "links a page"),
        ("random_seed", int, "the same seed grows the same graph"),
        ("psi", float, "mixture: the chance that a link follows in-degree"),
        ("phi", float, "copying: the chance that a link is not copied"),
        ("mean_similarity", float, "content: the mean cosine of two pages"),
    ]:
        purpose += f" (default: {getattr(Growth, option)})"
        add(f"--{option.replace('_', '-')}", metavar="N", type=kind, help=purpose)
    add("--distances-from", metavar="RUN", help="content: use this run's lexical distances")
    shares = " ".join(map(str, Growth.quadrants))
    add("--quadrants", metavar="P", nargs=4, type=float, help=f"80-20: (default: {shares})")
    add("--edges", metavar="FILE", help="also write one model's links, as `import` reads them")
    add_output_options(parser)
    add_store(parser)


def run(arguments: argparse.Namespace) -> None:
    from websample.analyses.growth.simulation import measured_distances, simulate
    from websample.api import open_run
    from websample.files.output import atomic_text

    models = arguments.models or MODELS
    if arguments.edges and len(models) != 1:
        raise UserError("--edges writes one graph: name one model")
    given = {field.name: getattr(arguments, field.name, None) for field in fields(Growth)}
    settings = {name: value for name, value in given.items() if value is not None}
    if arguments.distances_from:
        with open_run(arguments.distances_from, arguments.store) as measured:
            settings["distances"] = measured_distances(measured)
    if arguments.compare:
        with open_run(arguments.compare, arguments.store) as compared:
            result = simulate(models, run=compared, **settings)
    else:
        result = simulate(models, **settings)
    if arguments.edges:
        with atomic_text(arguments.edges) as file:
            file.write("source\ttarget\n")
            line = "http://grown.test/{}\thttp://grown.test/{}\n".format
            file.writelines(map(line, *result.growth.grow(models[0])))
    show_result(result, arguments)
