"""One export of a run, from what is wanted to the file."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from websample.analyses import geo_export
from websample.errors import UserError
from websample.exports import pages
from websample.exports.formats import Rows, output, write_json_lines, write_table
from websample.files.output import as_text, atomic_bytes
from websample.store.run import Run

if TYPE_CHECKING:
    from websample.analyses.graph_export import Network


@dataclass(frozen=True)
class Export:
    what: str
    format: str
    out: str | None = None
    fields: Sequence[str] | None = None
    size: int = 50
    random_seed: int = 0
    topic: str | None = None
    min_relevance: float | None = None
    without: str | None = None

    def __post_init__(self) -> None:
        if self.random_seed < 0:
            raise UserError(f"--random-seed must be 0 or more, not {self.random_seed}")


def export(run: Run, job: Export) -> list[str]:
    """Write the export, and return what the user should be warned of."""
    if job.format == "warc":
        return _export_warc(run, job.out)
    warnings: list[str] = []
    with output(job.out) as stream:
        if job.format in ("graphml", "geojson"):
            with as_text(stream) as text:
                text.writelines(_document(run, job))
            return warnings
        rows, header = _rows(run, job, warnings)
        if job.fields:
            rows, header = _only(rows, job.fields, header, warnings), job.fields
        if job.format == "csv":
            write_table(stream, rows, header)
        else:
            write_json_lines(stream, rows)
    return warnings


def _document(run: Run, job: Export) -> Iterator[str]:
    if job.format == "geojson":
        return geo_export.geojson(map(dict, _rows(run, job, [])[0]))
    from websample.analyses.graph_export import graphml

    return graphml(_network(run, job.what))


def _rows(run: Run, job: Export, warnings: list[str]) -> tuple[Rows, Sequence[str] | None]:
    """The rows, and their keys if those are known beforehand."""
    match job.what:
        case "pages":
            rows = pages.page_rows(run, job.fields, job.topic)
            return map(_count_links, rows) if job.format == "csv" and not job.fields else rows, None
        case "links":
            return pages.link_rows(run), pages.LINK_FIELDS
        case "sample":
            sample = pages.sample_rows(run, job.size, job.random_seed)
            warnings += _sample_warnings(run, len(sample), job.size)
            return sample, pages.SAMPLE_FIELDS
        case "places":
            return geo_export.place_rows(run), geo_export.PLACE_COLUMNS
        case "addresses":
            return geo_export.address_rows(run), geo_export.ADDRESS_COLUMNS
        case "texts":
            from websample.analyses.collection import collected_texts

            without = Run(run.store, job.without) if job.without else None
            least = job.min_relevance
            return collected_texts(run, min_relevance=least, topic=job.topic, without=without), None
    from websample.analyses.graph_export import EDGE_HEADINGS, edge_rows, node_rows

    network = _network(run, job.what)
    if job.what.endswith("nodes"):
        return node_rows(network), ["Id", "Label", *network.attributes]
    return edge_rows(network), EDGE_HEADINGS


def _network(run: Run, what: str) -> "Network":
    from websample.analyses.graph_export import domain_network, page_network

    return domain_network(run) if what.startswith("domain") else page_network(run)


def _export_warc(run: Run, out: str | None) -> list[str]:
    from websample.exports.warc import write_warc

    with atomic_bytes(out) as stream:
        lacking = write_warc(run, stream, gzip=(out or "").lower().endswith(".gz"))
    return [f"{lacking:,} fetched pages are left out: their HTML was not kept."] * bool(lacking)


def _count_links(page: pages.Row) -> pages.Row:
    """A list of links would overflow a spreadsheet's cell."""
    page["link_count"] = len(page.pop("links", ()))
    return page


def _only(
    rows: Rows, fields: Sequence[str], known: Sequence[str] | None, warnings: list[str]
) -> Iterator[Mapping[str, Any]]:
    unseen = set(fields).difference(known or ())
    if unseen and known:
        raise UserError(f"there is no field {min(unseen)!r}. Choose from {', '.join(known)}")

    def chosen() -> Iterator[Mapping[str, Any]]:
        for row in rows:
            if unseen:
                unseen.difference_update(row)
            yield {name: row.get(name) for name in fields}
        warnings.extend(f"no row has the field {name!r}." for name in sorted(unseen))

    return chosen()


def _sample_warnings(run: Run, drawn: int, wanted: int) -> Iterator[str]:
    from websample.analyses.estimators.sample import sample_of

    if drawn < wanted:
        yield f"the run has only {drawn:,} pages to draw from, so all of them are here."
    if shortfall := sample_of(run).design.shortfall:
        yield f"this is a sample of the pages that the run found, since {shortfall}."
