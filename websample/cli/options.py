"""Options that several commands share."""

import argparse


def add_store(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--store", help="a file or a mongodb:// URI (default: $WEBSAMPLE_STORE, else websample.db)"
    )
