"""The trainer, and its actors in the command. `fieldproof` on the path needs the feature `onnx`."""

import csv
import json
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import pytest
import torch
from onnx.reference import ReferenceEvaluator

import train
from fieldproof.envs import VectorEnv
from networks import Policy
from vector import Vector, rows

SHIPPED = Path(__file__).with_name("residual.onnx")
ROLLOUT = train.VEHICLES * train.ROLLOUT_STEPS
Trained = tuple[str, Policy, Path]


def command(*arguments: object) -> subprocess.CompletedProcess[str]:
    words = ["fieldproof", *map(str, arguments)]
    return subprocess.run(words, capture_output=True, text=True, timeout=600)


def started(*arguments: str) -> tuple[Any, Vector]:
    return train.trainer(train.parser().parse_args(["unused.onnx", *arguments]))


@pytest.fixture(scope="module", params=["residual", "flat"])
def trained(
    request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory
) -> Trained:
    path = tmp_path_factory.mktemp("actor") / "actor.onnx"
    options = f"--action {request.param} --steps {4 * ROLLOUT} --warm-up {ROLLOUT}"
    return request.param, train.main([str(path), *options.split()]), path


def test_the_actor_cannot_see_the_critics_group_and_the_critic_can(
    trained: Trained,
) -> None:
    _, policy, _ = trained
    seen = policy.standards[0].repeat(2, 1)
    seen[1, -2:] += 1
    actions, values, _ = policy(seen, deterministic=True)
    assert torch.equal(actions[0], actions[1]) and values[0] != values[1]
    seen[1, -3] -= 10
    assert not torch.equal(*policy(seen, deterministic=True)[0])


def test_only_the_critic_learns_in_the_warm_up() -> None:
    def moved(warm_up: int) -> set[str]:
        before = {name: it.clone() for name, it in model.policy.named_parameters()}
        model.learn(2 * ROLLOUT, train.Coach(model.policy, vector, warm_up))
        return {
            name
            for name, it in model.policy.named_parameters()
            if (it != before[name]).any()
        }

    model, vector = started()
    names = {name for name, _ in model.policy.named_parameters()}
    assert moved(2 * ROLLOUT) == {
        name for name in names if "critic" in name or "value" in name
    }
    assert moved(0) == names


def test_validation_puts_the_best_actor_back() -> None:
    options = train.parser().parse_args(["unused.onnx", "--validate", "1"])
    model: Any = train.trainer(options)[0]
    validation = train.validation(model.policy, options)
    model.learn(ROLLOUT, validation)
    good = validation.score()
    assert good[0] == len(validation.fields) == 6
    with torch.no_grad():
        model.policy.action_net.bias += 1
    assert validation.score() < good
    validation.on_training_end()
    assert validation.score() == good


def test_the_trainer_gets_raw_rewards_and_the_real_last_observation() -> None:
    settings: Any = {"groups": ["path", "critic"], "max_episode_steps": 2}
    vector: Any = Vector(VectorEnv(1, "segment", **settings))
    plain = VectorEnv(1, "segment", **settings)
    vector.seed(3)
    assert np.array_equal(vector.reset(), rows(plain.reset(seed=3)[0]))
    for _ in range(2):
        seen, rewards, done, infos = vector.step(np.zeros((1, 2)))
        last, raw, *_ = plain.step(np.zeros((1, 2)))
        assert rewards[0] == np.float32(raw[0])
    assert done[0] and infos[0]["TimeLimit.truncated"]
    assert np.array_equal(infos[0]["terminal_observation"], rows(last)[0])
    assert np.array_equal(seen, rows(plain.reset()[0]))


@pytest.mark.parametrize(
    "options, toml, words",
    [
        ("--discount 0.99", "", "shaping.discount is 0.995"),
        ("--normalize-rewards", "", "normalised or clipped"),
        ("--reward-clip 10", "", "normalised or clipped"),
        ("--reward bounded", "", "variant must be residual"),
        ("--discount 0.999", "shaping.discount = 0.999", "a penalty can pay"),
        ("", "reward.presence_cost = 0.1", "through the crop may pay"),
        ("--groups path critic", "", "for the critic alone"),
    ],
)
def test_settings_that_void_the_theorems_are_refused(
    tmp_path: Path,
    capsys: pytest.CaptureFixture[str],
    options: str,
    toml: str,
    words: str,
) -> None:
    params, actor = tmp_path / "params.toml", tmp_path / "actor.onnx"
    params.write_text(f"format = 1\n{toml}")
    with pytest.raises(SystemExit, match="2"):
        train.main(
            [str(actor), "--steps", "1", "--params", str(params), *options.split()]
        )
    assert words in capsys.readouterr().err and not actor.exists()


def test_the_command_drives_as_the_actor_does_in_python(
    trained: Trained, tmp_path: Path
) -> None:
    action, policy, path = trained
    trace = tmp_path / "trace.csv"
    assert (
        command(
            "run", "F39", "--policy", path, "--gain", 0.5, "--trace", trace
        ).returncode
        < 2
    )
    exact: Any = {
        "missions": ["F39"],
        "noise": False,
        "soil_water": (0.5, 0.5),
        "gain": 0.5,
    }
    envs = VectorEnv(1, "mission", action=action, groups=train.GROUPS[action], **exact)
    exported, seen, largest = ReferenceEvaluator(str(path)), rows(envs.reset()[0]), 0.0
    for row in list(csv.DictReader(trace.read_text().splitlines()))[:600]:
        mean = policy.actor()(torch.from_numpy(seen)).detach().numpy()
        answers: Any = exported.run(None, {"observation": seen})
        assert answers[0] == pytest.approx(mean, abs=1e-5)
        observation, rewards, _, _, info = envs.step(mean)
        assert float(row["cross_track"]) == pytest.approx(
            info["cross_track_m"][0], abs=1e-3
        )
        assert float(row["reward"]) == pytest.approx(rewards[0], abs=1e-3)
        seen, largest = rows(observation), max(largest, abs(mean).max())
    assert largest > 0.02, "an actor that does nothing shows nothing"


def test_results_do_not_depend_on_threads_or_slots() -> None:
    def digest(*options: object) -> Any:
        ran = command(
            "run", "F39", "F12", "F07", "--each-field", "--noise", "--json", *options
        )
        assert ran.returncode == 0
        return json.loads(ran.stdout)["digest"]

    alone = digest("--policy", SHIPPED, "--threads", 1)
    assert (
        alone == digest("--policy", SHIPPED, "--threads", 2, "--slots", 3) != digest()
    )
    assert digest("--policy", SHIPPED, "--gain", 0) == digest()


def test_evaluate_judges_the_shipped_actor() -> None:
    ran = command(
        "evaluate", "--policy", SHIPPED, "--only", "protocol", "--missions", 1, "--json"
    )
    assert (ran.returncode, json.loads(ran.stdout)["policy"]) == (0, "residual.onnx")


def describing(old: str, new: str) -> Callable[[onnx.ModelProto], None]:
    def spoil(model: onnx.ModelProto) -> None:
        model.metadata_props[0].value = model.metadata_props[0].value.replace(old, new)

    return spoil


def give_four_values(model: onnx.ModelProto) -> None:
    model.graph.node.append(
        onnx.helper.make_node("Concat", ["action"] * 2, ["twice"], axis=1)
    )
    model.graph.output[0].name = "twice"


@pytest.mark.parametrize(
    "spoil, words",
    [
        (lambda model: model.ClearField("metadata_props"), 'no key "fieldproof"'),
        (describing('"format": 1', '"format": 2'), "reads format 1, not 2"),
        (describing("residual", "chunked"), "expected `residual` or `flat`"),
        (describing("[360]", "[180]"), "shape [180], and this vehicle's [360]"),
        (describing(', ["scan", [360]]', ""), "rows of 149 float32"),
        (describing('"scan", [360]', '"critic", [2]'), "the critic's group"),
        (
            lambda model: model.graph.initializer[0].dims.append(2**40),
            "do not fill their shape",
        ),
        (give_four_values, "it gives 4 values, and an action has 2"),
    ],
)
def test_a_model_that_does_not_fit_is_refused(
    tmp_path: Path, spoil: Callable[[onnx.ModelProto], None], words: str
) -> None:
    model = onnx.load(SHIPPED)
    spoil(model)
    onnx.save(model, tmp_path / "spoilt.onnx")
    ran = command("run", "F39", "--policy", tmp_path / "spoilt.onnx")
    assert ran.returncode == 2 and "spoilt.onnx" in ran.stderr and words in ran.stderr
