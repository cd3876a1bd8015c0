"""Training and classifying: python -m benchmarks.topic_models PART [--data FOLDER]

accuracy  the linear model against naive Bayes, on a third of the WebOrganizer texts
large     482 topics and 120,000 made-up pages
speed     loading the built-in model, and a page's way through it
"""

import argparse
import resource
import time
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from random import Random
from string import ascii_lowercase
from typing import get_args

import numpy as np

from classifiers.data import read_weborganizer
from websample.pages.document import Document
from websample.topics.learning.calibration import calibration_error
from websample.topics.model import TopicModel
from websample.topics.training import Algorithm, train

PYTHON_DOCS = Path("/usr/share/doc/python3.11/html")


def accuracy(data: Path) -> None:
    texts = read_weborganizer(data)
    learning = [pair for row, pair in enumerate(texts) if row % 3]
    few = Random(0).sample(learning, 230)
    for examples, algorithm in product((learning, few), get_args(Algorithm)):
        model = train(examples, algorithm=algorithm)
        found = [(topic, model.classify_text(text)) for topic, text in texts[::3]]
        right = np.array([guess.topic == topic for topic, guess in found])
        sure = [
            0 if guess.probabilities is None else guess.probabilities.max() for _, guess in found
        ]
        error = calibration_error(np.array(sure), right)
        print(
            f"{algorithm}, {len(examples):,} examples: {right.mean():.1%}, "
            f"calibration error {error:.3f}"
        )


def made_up_pages(topics: int, pages: int, length: int = 500) -> Iterator[tuple[str, str]]:
    """Zipf's law over 300,000 words, with a few of each page's from its topic's own."""
    random = np.random.default_rng(0)
    vocabulary = np.array(["".join(word) for word in product(ascii_lowercase, repeat=4)], object)
    own = random.integers(1000, 30_000, (topics, 200))
    for page in range(pages):
        topic = page % topics
        common = np.exp(random.uniform(0, np.log(300_000), length)).astype(int)
        text = " ".join(vocabulary[np.concatenate([common, random.choice(own[topic], 12)])])
        yield f"T{topic % 12}/M{topic % 96}/L{topic}", f"this is the page about all of the {text}"


def large() -> None:
    start = time.process_time()
    model = train(made_up_pages(482, 120_000))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    print(f"{time.process_time() - start:.0f} CPU-seconds, {peak:.1f} GiB: {model.card.details}")


def speed() -> None:
    start = time.process_time()
    model = TopicModel.load()
    print(f"loading: {time.process_time() - start:.3f} s")
    pages = [path.read_text(encoding="utf-8") for path in sorted(PYTHON_DOCS.rglob("*.html"))]
    pages = [page for page in pages if 40_000 < len(page) < 90_000]
    for state in ("new words", "words seen before"):
        spent = np.zeros(3)
        for page in pages:
            times = [time.process_time()]
            document = Document("http://docs.test/", page)
            times.append(time.process_time())
            _ = document.text
            times.append(time.process_time())
            model.classify(document)
            spent += np.diff([*times, time.process_time()]) * 1000 / len(pages)
        print(
            f"ms a page, {state}: parse {spent[0]:.2f}, text {spent[1]:.2f}, topic {spent[2]:.2f}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("part", choices=["accuracy", "large", "speed"])
    parser.add_argument("--data", type=Path, default=Path("data"), help="the folder of public data")
    arguments = parser.parse_args()
    if arguments.part == "accuracy":
        accuracy(arguments.data)
    else:
        {"large": large, "speed": speed}[arguments.part]()


if __name__ == "__main__":
    main()
