"""What a map gives, tables of costs, and plans."""

import itertools
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np
import pytest

from fieldproof import Conditions, CostTable, Error, Map, Refused, plan


def test_a_map_gives_its_loops_and_pictures(
    farm: Map, farm_file: Path, command: Callable[..., Any]
) -> None:
    report = farm.report()
    assert report == command("map", farm_file)
    loop, west = farm.loop("West"), report["fields"][0]
    length_m = np.hypot(*np.diff(loop[:, :2], axis=0).T).sum()
    assert length_m == pytest.approx(west["loop_m"])
    assert len(farm.checkpoints("West")) == west["checkpoints"]
    degrees = farm.to_wgs84(loop[:, :2])
    assert degrees.mean(axis=0) == pytest.approx([11.5805, 49.9703], abs=1e-4)
    assert farm.to_metres(degrees) == pytest.approx(loop[:, :2], abs=1e-6)
    assert "Öst" in "".join(ElementTree.fromstring(farm.svg()).itertext())
    assert json.loads(farm.geojson())["features"]
    with pytest.raises(Error, match="North"):
        farm.loop("North")


def test_a_plan_matches_the_command(
    farm: Map, farm_file: Path, command: Callable[..., Any]
) -> None:
    best = plan(farm, conditions=Conditions("wet", grip=1))
    own = command("plan", "--map", farm_file, "--conditions=wet", "--grip=1")
    differing = [key for key, value in best.report().items() if value != own[key]]
    assert differing == ["solve_seconds"]
    assert best.path[0, :3] == pytest.approx(farm.home)
    assert best.path[-1, 3] == own["length_m"]
    assert ElementTree.fromstring(best.svg()).tag.endswith("svg")
    assert json.loads(best.geojson())["features"]
    assert plan(farm, []).cost == 0


def test_a_plan_from_a_pose_gives_what_the_shield_reads(farm: Map) -> None:
    whole = plan(farm, ["West"], cost="length")
    (first, _), (entry, exit), (_, last) = whole.legs
    assert (first, last + 1) == (0, len(whole.path)) and entry < exit
    left_m, right_m, cap_mps, limit_mps = whole.corridor.T
    assert (abs(whole.path[:, 5]) <= cap_mps).all() and (cap_mps <= limit_mps).all()
    assert (left_m + right_m > 1).all()
    start = whole.path[(entry + exit) // 2, :3].tolist()
    assert plan(farm, [], start=start, cost="length").path[0, :3] == pytest.approx(
        start
    )


def test_the_table_of_a_map_gives_plans_for_it(farm: Map) -> None:
    table = CostTable.of(farm, cost="length")
    tour, visits = table.solve(), table.visits
    assert visits and tour.cost == plan(farm, cost="length").cost
    other = [table.option_fields.index(1), 0]
    chosen = [visits[option] for option in other]
    assert plan(farm, visits=chosen, cost="length").cost == table.judge(other).cost
    with pytest.raises(Refused, match="leaves out a field"):
        plan(farm, ["West", "Öst"], visits=chosen[:1], cost="length")


def own_table(**changes: Any) -> CostTable:
    rng = np.random.default_rng(0)
    columns = {it: rng.integers(1, 99, 8) for it in ["from_home", "visit", "to_home"]}
    between = rng.integers(1, 99, (8, 8)).T
    given = {**columns, "between": between, "option_fields": np.arange(8) % 4}
    return CostTable(**given | changes)


def test_the_best_tour_of_a_table_is_the_cheapest_of_all() -> None:
    table = own_table()

    def cost(options: tuple[int, ...]) -> float:
        ends = table.from_home[options[0]] + table.to_home[options[-1]]
        transits = table.between[options[:-1], options[1:]].sum()
        return float(ends + transits + table.visit[list(options)].sum())

    tours = itertools.permutations(range(8), 4)
    least = min(cost(it) for it in tours if len({option % 4 for option in it}) == 4)
    best = table.solve()
    assert best.exact and best.cost == least == cost(tuple(best.options))
    assert table.solve(planner="as-listed").cost > least


def test_a_bad_table_or_tour_is_refused() -> None:
    with pytest.raises(Refused, match="NaN, negative"):
        own_table(visit=[np.nan] * 8)
    with pytest.raises(Error, match=r"between must have the shape \[8, 8\]"):
        own_table(between=np.zeros(64))
    with pytest.raises(Error, match="no feasible plan"):
        own_table(to_home=[np.inf] * 8).solve()
    with pytest.raises(Refused, match="twice"):
        own_table().judge([0, 4, 1, 2])
    with pytest.raises(Error, match="no option 8"):
        own_table().judge([8])
