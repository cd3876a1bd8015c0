"""The weights that a learned crawl starts from: `python -m benchmarks.navigation.priors`."""

import numpy as np

from websample.strategies.focus.evidence import FEATURES
from websample.strategies.focus.learner import Floats

# The log odds that a page: is on a topic; is relevant to a query or an example; links to relevant
# pages not yet known; links to the one page that a query or an example describes.
COLUMNS = ("topic", "words", "leads", "target")
_WEIGHTS = {
    "anchor topic": (1.8, 0.5, 0.6, 0.6),
    "anchor kin": (-0.3, -0.3, 0.2, 0.2),
    "anchor words": (0.0, 2.0, 0.0, 1.4),
    "anchor share": (0.0, 0.0, 0.1, 1.6),
    "anchor rarity": (0.1, -0.3, -0.3, 0.3),
    "url topic": (1.1, 0.1, 0.3, 0.0),
    "url kin": (0.1, 0.3, -0.3, -0.4),
    "url words": (0.1, 1.0, 0.2, 0.7),
    "url share": (0.0, 0.0, 0.1, 0.2),
    "url rarity": (1.8, 1.3, -0.1, 0.1),
    "beside topic": (0.2, 0.0, 0.1, 0.0),
    "beside kin": (0.2, 0.0, 0.1, -0.1),
    "beside words": (0.0, 0.5, 0.0, 0.1),
    "beside share": (0.0, 0.0, 0.0, 0.2),
    "beside rarity": (-0.3, 0.1, -0.1, 0.0),
    "around topic": (0.3, 0.2, 0.0, 0.0),
    "around kin": (0.3, 0.0, 0.2, 0.1),
    "around words": (0.5, 0.0, 0.1, 0.0),
    "around share": (0.0, 0.0, 0.0, 0.5),
    "around rarity": (1.5, 1.0, 0.1, 0.3),
    "parents": (0.5, 0.1, 0.1, 0.0),
    "parents' merit": (0.0, 0.1, 0.0, 0.1),
    "parents' mean merit": (0.3, 0.0, 0.0, 0.0),
    "parents' narrowness": (-0.9, 0.2, 0.6, 0.2),
    "neighbours' merit": (1.1, 0.5, 0.0, 0.0),
    "scent": (1.0, 1.0, 1.0, 1.0),
    "name lift": (0.2, 1.0, 0.2, 0.3),
    "context lift": (0.1, 0.4, 0.2, 0.6),
    "host unseen": (0.9, 0.2, 0.9, 0.5),
    "host news": (-0.2, 0.1, 1.0, 0.0),
    "constant": (-5.7, -4.0, -4.2, -6.1),
}


def prior(column: str) -> Floats:
    return np.array([_WEIGHTS[name][COLUMNS.index(column)] for name in FEATURES], np.float32)
