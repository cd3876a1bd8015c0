"""Classify a stored run again with another model, from its HTML, into a new run."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from websample.errors import UserError
from websample.importing.workers import usable_cores, workers_for
from websample.pages.document import Document
from websample.pages.outcome import Outcome
from websample.store.base import Store, StoredPage
from websample.store.codec import batches
from websample.store.liveness import now
from websample.store.making import making_run
from websample.store.open import open_store
from websample.store.run import Run
from websample.topics.model import Classification, TopicModel
from websample.topics.unclassified import Unclassified

Counts = Counter[str | None]  # fetched pages by why they are unclassified; None if they are not

_BATCH = 100


@dataclass
class PageClassifier:
    """Runs in each worker, which reads and writes the pages itself."""

    location: str | None
    source: str
    target: str
    model: TopicModel

    def __call__(self, urls: list[str]) -> Counts:
        pages = list(self._store.pages(self.source, urls=urls, html=True))
        fetched = (page for page in pages if page.fields["outcome"] == Outcome.FETCHED)
        counts = Counter(map(self._classify, fetched))
        self._store.put_pages(self.target, pages)
        return counts

    @cached_property
    def _store(self) -> Store:
        return open_store(self.location)

    def _classify(self, page: StoredPage) -> str | None:
        if page.html is None:
            found = Classification(None, None, page.fields.get("language"), Unclassified.NOT_STORED)
        else:
            found = self.model.classify(Document(page.fields["url"], page.html.decode()))
        page.probabilities = found.probabilities
        page.fields.update(found.fields())
        return found.unclassified


def reclassify(
    location: str | None,
    name: str,
    model_path: str | None = None,
    new_name: str | None = None,
    workers: int | None = None,
) -> tuple[str, Counts]:
    """The first run is left as it is. Returns the new run's name, and what became of its pages."""
    model = TopicModel.load(model_path)
    new_name = new_name or f"{name}-{model.card.name}"
    classifier = PageClassifier(location, name, new_name, model)
    counts: Counts = Counter()
    with workers_for(classifier, workers or usable_cores()) as apply, open_store(location) as store:
        info = Run(store, name).info
        model_file = None if model.is_built_in else str(Path(model_path or "").resolve())
        arguments = info.arguments | {"run": new_name, "model": model_file}
        with making_run(store, replace(info, name=new_name, arguments=arguments, model=model.card)):
            if record := store.blob(name, "record"):
                store.put_blob(new_name, "record", record)
            for first, chunk in store.numbered_log(name):
                store.append_log(new_name, first, chunk)
            urls = [page.fields["url"] for page in store.pages(name, fields=())]
            for number, done in enumerate(apply(batches(urls, _BATCH))):
                counts += done
                if number % 10 == 0:  # a sign of life
                    store.update_run(new_name, updated=now())
            if counts.total() == counts[Unclassified.NOT_STORED]:
                raise UserError(
                    f"the run {name!r} has no stored HTML to classify. "
                    "Crawl again with the model, or with WEBSAMPLE_KEEP_HTML on"
                )
            store.update_run(
                new_name, updated=now(), end_reason=info.end_reason, progress=info.progress
            )
    return new_name, counts
