import numpy as np
import pytest

from tests.structure.webs import random_web
from websample.driver.snapshot import restore_snapshot, take_snapshot
from websample.strategies.base import Fetch
from websample.strategies.bfs_levels import BfsLevels
from websample.strategies.link_draws import LinkDraws
from websample.strategies.planner import Frame, Limits, Planner
from websample.strategies.sampling.adaptive import AdaptiveSampling
from websample.strategies.wander_walk import WanderWalk


@pytest.mark.parametrize(
    "make",
    [
        BfsLevels,
        lambda: WanderWalk(None, segment=5, backtrack=True, walkers=4),
        lambda: LinkDraws(AdaptiveSampling(0)),
        lambda: LinkDraws(AdaptiveSampling(0, frame=True)),
    ],
)
def test_a_snapshot_at_any_point_leads_to_the_same_record(make):
    web = random_web(600)

    def finish(snapshots):
        planner = Planner(make())
        planner.start(list(web.links)[:3], Limits(200, 8, 2))
        while requests := planner.take_requests():
            for request in requests:
                if isinstance(request, Fetch):
                    planner.hear(web.reply(planner.web.urls[request.page]))
                else:
                    planner.hear_frame(Frame(list(web.links)))
            if snapshots:
                planner = restore_snapshot(take_snapshot(planner))
        assert planner.web.spent == 200
        return planner.record()

    np.testing.assert_equal(finish(snapshots=True), finish(snapshots=False))
