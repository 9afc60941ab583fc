"""The evaluator and campaigns, whole and in shards. `ci/test_ray.py` has them on Ray."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pytest

from fieldproof import Error, Evaluator, Map, Policy, hunt, merge_campaigns


@pytest.fixture(scope="module")
def evaluator(farm: Map) -> Evaluator:
    return Evaluator(farm, missions=2, seed=5)


def test_shards_merge_into_the_report_of_the_command(
    evaluator: Evaluator, farm_file: Path, command: Callable[..., Any], tmp_path: Path
) -> None:
    page = tmp_path / "page.html"
    options = ["--map", farm_file, "--missions=2", "--seed=5", "--html", page]
    own = command("evaluate", *options)
    shards = [evaluator.shard("random", f"{number}/3") for number in [3, 1, 2]]
    merged = evaluator.merge(shards)
    assert merged.report() == own and merged.html() == page.read_text()
    assert sum(shard.count('"digest"') for shard in shards) == own["drives"]


def test_shards_that_do_not_belong_together_are_refused(farm: Map) -> None:
    given: Any = {"only": "safety", "missions": 1}
    evaluator, other = Evaluator(farm, **given), Evaluator(farm, gain=0.5, **given)
    first, second = (evaluator.shard("zero", shard) for shard in ["1/2", "2/2"])
    for shards, words in [
        ([], "no shard"),
        ([first], "each shard is needed once"),
        ([first, second, second], "each shard is needed once"),
        ([first, other.shard("zero", "2/2")], "another map, parameters, settings"),
        ([first, evaluator.shard("random", "2/2")], "of the policy"),
        ([first[:-9], second], "not a shard"),
        ([second.replace("2/2", "1/2"), second], "in none of the shares"),
    ]:
        with pytest.raises(Error, match=words):
            evaluator.merge(shards)


def test_a_callable_is_judged_by_its_actions(farm: Map) -> None:
    def constant(speed: float) -> Policy:
        return Policy(
            lambda seen: np.tile([0, speed], (len(seen["path"]), 1)),
            groups=["path"],
            name="zero",
        )

    evaluator = Evaluator(farm, only="safety", missions=2)
    built_in = evaluator.evaluate("zero").report()
    assert evaluator.evaluate(constant(0), threads=2).report() == built_in
    assert evaluator.evaluate(constant(-0.5)).report()["steps"] > built_in["steps"]


def test_an_exception_in_the_callable_ends_the_evaluation(evaluator: Evaluator) -> None:
    seen = []

    def fail(observation: dict[str, Any]) -> Any:
        seen.append(list(observation))
        return 1 / 0

    with pytest.raises(ZeroDivisionError):
        evaluator.evaluate(fail)
    assert seen == [["proprioception", "path", "map_crop", "scan"]]


def test_the_shards_of_a_campaign_add_up() -> None:
    whole = hunt(["shield"], cases=5000)
    shards = [hunt(["shield"], cases=5000, shard=it) for it in ["1/2", "2/2"]]
    merged = merge_campaigns(shards)
    assert merged["ok"] and merged["cases"] == 5000 > shards[0]["cases"]
    assert merged["functions"][0]["hits"] == whole["functions"][0]["hits"]
    with pytest.raises(Error, match="shard 2/2 is missing"):
        merge_campaigns(shards[:1])
    with pytest.raises(Error, match="unknown function `sword`"):
        hunt(["sword"])
