"""Judge the built-in model: python -m classifiers.evaluate --data FOLDER"""

import argparse
import tomllib
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import GroupKFold, StratifiedKFold, cross_val_score
from sklearn.svm import LinearSVC

from classifiers.build import FOLDS, cross_validate
from classifiers.data import read_dmoz, read_weborganizer, read_wikispeedia
from classifiers.learn import Learner
from classifiers.taxonomy import read_taxonomy
from websample.topics.described import from_descriptions
from websample.topics.levels import at_level, roll_up
from websample.topics.model import TopicModel
from websample.topics.rows import classified_rows
from websample.topics.word_vectors import WordVectors

FOREIGN = tomllib.loads(Path(__file__).with_name("foreign.toml").read_text(encoding="utf-8"))


def judge_on_dmoz(model: TopicModel, data: Path) -> None:
    """A page that the model leaves unclassified counts as wrong."""
    names, to_top = roll_up(model.card.topics, 1)
    labels, texts = read_dmoz(data, names)
    tops = np.array([names.index(at_level(label, 1)) for label in labels])
    readable = np.array([model.classify_text(text).topic is not None for text in texts])
    print(f"DMOZ: {len(labels)} pages, {np.sum(~readable)} unclassified")
    learner = Learner(read_taxonomy(), WordVectors.load())
    counts = learner.count(texts)
    tfidf = TfidfVectorizer(sublinear_tf=True, stop_words="english").fit_transform(texts)
    designs = {
        "unseen pages": StratifiedKFold(FOLDS, shuffle=True, random_state=2).split(tops, tops),
        "unseen second-level categories": GroupKFold(FOLDS).split(tops, tops, labels),
    }
    for design, splits in designs.items():
        folds = list(splits)
        guesses = (cross_validate(learner, counts, labels, folds) @ to_top).argmax(axis=1)
        right = (guesses == tops) & readable
        baseline = cross_val_score(LinearSVC(), tfidf, tops, cv=folds).mean()
        print(f"  {design}: {right.mean():.1%} (TF-IDF and a linear SVM: {baseline:.1%})")
        print("   ", *(f"{name} {right[tops == i].mean():.0%}" for i, name in enumerate(names)))


def accepted_for(label: str, accepted: Mapping[str, Sequence[str]]) -> Sequence[str]:
    prefixes = (at_level(label, level) for level in (3, 2, 1))
    return next((accepted[prefix] for prefix in prefixes if prefix in accepted), ())


def accuracy_by_level(
    model: TopicModel, pages: Iterable[tuple[str, str]], accepted: Mapping[str, Sequence[str]]
) -> dict[int, tuple[float, int]]:
    """Accuracy and pages at each level, among labels whose accepted topics reach that level."""
    judged: Counter[int] = Counter()
    right: Counter[int] = Counter()
    for label, text in pages:
        if topics := accepted_for(label, accepted):
            guess = model.classify_text(text).topic or ""
            for level in range(1, min(topic.count("/") for topic in topics) + 2):
                judged[level] += 1
                right[level] += at_level(guess, level) in {at_level(t, level) for t in topics}
    return {level: (right[level] / judged[level], judged[level]) for level in sorted(judged)}


def judge_on_modern_pages(model: TopicModel, data: Path) -> None:
    rows = list(classified_rows([data / "modern-pages" / "pages.warc.gz"], model, 1))
    print("modern pages:", Counter(row["topic"] or row["unclassified"] for row in rows))
    accepted = FOREIGN["modern"]
    judged = set().union(*accepted.values())
    right = [page in accepted.get(rows[page]["topic"], ()) for page in judged]
    print(f"modern pages, level 1: {np.mean(right):.1%} of {len(right)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of public data")
    data = parser.parse_args().data
    model = TopicModel.load()
    judge_on_dmoz(model, data)
    texts = read_weborganizer(data)
    for name, pages in {
        "wikispeedia": read_wikispeedia(data).values(),
        "weborganizer": texts,
    }.items():
        for level, (share, count) in accuracy_by_level(model, pages, FOREIGN[name]).items():
            print(f"{name}, level {level}: {share:.1%} of {count}")
    described = from_descriptions(FOREIGN["descriptions"])
    right = [described.classify_text(text).topic == topic for topic, text in texts]
    print(f"weborganizer, from a line for each topic: {np.mean(right):.1%} of {len(right)}")
    judge_on_modern_pages(model, data)


if __name__ == "__main__":
    main()
