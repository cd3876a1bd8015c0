"""Which design a record calls for."""

import numpy as np

from websample.analyses.estimators.design import Design
from websample.analyses.estimators.frame_draws import FrameDrawsDesign
from websample.analyses.estimators.frontier import FrontierDesign
from websample.analyses.estimators.stride import STRIDE, StrideDesign
from websample.analyses.estimators.walk import WalkDesign
from websample.strategies.base import Record

MIN_SAMPLE = 10


def design_of_record(record: Record, stride: int = STRIDE) -> Design:
    pages = record["pages"]
    unheard = np.zeros(len(record["host"]), bool)
    for known in "seeds", "listed", "framed":
        unheard[record.get(known, [])] = True
    unheard[pages] = False
    if not unheard.any() and not record.get("frame_cut_off", False):
        return Design("census", np.ones(len(pages)))
    if len(record.get("path", ())) >= MIN_SAMPLE:
        return StrideDesign(record, stride)
    if len(record.get("visit_page", ())) >= MIN_SAMPLE:
        return WalkDesign(record)
    if np.isin(record.get("draws", []), pages).sum() >= MIN_SAMPLE:
        return FrontierDesign(record)
    if np.isin(record.get("frame_draws", []), pages).sum() >= MIN_SAMPLE:
        return FrameDrawsDesign(record)
    return unweighted(len(pages), "too few pages were sampled to speak for the rest")


def unweighted(rows: int, shortfall: str) -> Design:
    design = Design("no sample", np.ones(rows))
    design.shortfall = shortfall
    return design
