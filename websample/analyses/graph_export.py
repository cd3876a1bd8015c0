"""Page and domain graphs as GraphML, and as the node and edge tables that Gephi reads."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from xml.sax.saxutils import escape

from scipy.sparse import csr_array

from websample.analyses.data import RunData
from websample.analyses.networks.domain_graph import domain_graph
from websample.analyses.networks.page_graph import page_graph

Value = str | int | float | None

EDGE_HEADINGS = ("Source", "Target", "Weight")
_PAGE_FIELDS = ("title", "domain", "topic", "level")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_ENTITIES = {'"': "&quot;", "\r": "&#13;"}


@dataclass(frozen=True)
class Network:
    """A directed graph without loops. A weight is the number of links that an edge stands for."""

    ids: Sequence[str]
    attributes: dict[str, Sequence[Value]]  # by node; None where a node has no value
    matrix: csr_array

    def edges(self) -> Iterator[tuple[int, Iterator[tuple[int, int]]]]:
        """Each node, with its targets and their weights."""
        starts, weights = self.matrix.indptr, self.matrix.data.astype(int)
        for node in range(len(self.ids)):
            own = slice(starts[node], starts[node + 1])
            yield node, zip(self.matrix.indices[own].tolist(), weights[own].tolist(), strict=True)


def page_network(run: RunData) -> Network:
    """The fetched pages, named by URL, and the links between them after redirects."""
    graph, pages = run.graph, page_graph(run.graph)
    rows = pages.rows.tolist()
    attributes: dict[str, Sequence[Value]] = {}
    for field in _PAGE_FIELDS:
        column = run.column(field)
        if any(value is not None for value in column):
            attributes[field] = [column[row] for row in rows]
    return Network([graph.urls[page] for page in graph.pages[rows]], attributes, pages.matrix)


def domain_network(run: RunData) -> Network:
    """The domains of fetched pages and of their links, with the number of `pages` fetched."""
    domains = domain_graph(run)
    attributes = {"suffix": domains.suffixes, "pages": domains.pages.tolist()}
    return Network(domains.names, attributes, domains.matrix)


def node_rows(network: Network) -> Iterator[dict[str, Value]]:
    for node, name in enumerate(network.ids):
        attributes = {key: values[node] for key, values in network.attributes.items()}
        yield {"Id": name, "Label": name, **attributes}


def edge_rows(network: Network) -> Iterator[dict[str, Value]]:
    ids = network.ids
    for node, targets in network.edges():
        for target, weight in targets:
            yield {"Source": ids[node], "Target": ids[target], "Weight": weight}


def graphml(network: Network) -> Iterator[str]:
    """The document in pieces, to be written as UTF-8."""
    yield '<?xml version="1.0" encoding="UTF-8"?>\n'
    yield '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    for key, values in network.attributes.items():
        kind = "long" if all(isinstance(value, int | None) for value in values) else "string"
        yield f'<key id="{key}" for="node" attr.name="{key}" attr.type="{kind}"/>\n'
    yield '<key id="weight" for="edge" attr.name="weight" attr.type="double"/>\n'
    yield '<graph edgedefault="directed">\n'
    ids = [_as_xml(name) for name in network.ids]
    for node, name in enumerate(ids):
        data = "".join(
            f'<data key="{key}">{_as_xml(values[node])}</data>'
            for key, values in network.attributes.items()
            if values[node] is not None
        )
        yield f'<node id="{name}">{data}</node>\n'
    for node, targets in network.edges():
        start = f'<edge source="{ids[node]}" target="'
        yield "".join(
            f'{start}{ids[target]}"><data key="weight">{weight}</data></edge>\n'
            for target, weight in targets
        )
    yield "</graph>\n</graphml>\n"


def _as_xml(value: Value) -> str:
    return escape(_NOT_XML.sub("\ufffd", str(value)), _ENTITIES)
