"""The Gymnasium environments. The rules of the episodes are tested in Rust."""

from typing import Any

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import AutoresetMode

from fieldproof import Error, Map

SEGMENT, MISSION = "fieldproof/Segment-v0", "fieldproof/Mission-v0"
SMALL = ["proprioception", "path", "critic"]


@pytest.mark.parametrize("name", [SEGMENT, MISSION])
@pytest.mark.parametrize("action", ["residual", "flat"])
def test_an_env_passes_the_env_checker(farm: Map, name: str, action: str) -> None:
    env = gymnasium.make(name, map=farm, action=action, render_mode="rgb_array")
    check_env(env.unwrapped)
    sizes = (
        [13, 136, 16384, 360, 2] if action == "residual" else [13, 117, 20480, 360, 2]
    )
    assert [group.size for group in env.reset(seed=1)[0].values()] == sizes
    frame: Any = env.render()
    assert frame.shape == (512, 512, 3) and tuple(frame[256, 256]) == (245, 130, 0)


def test_a_mission_ends_at_home_and_its_terms_add_up(farm: Map) -> None:
    env = gymnasium.make(MISSION, map=farm, missions=[["west", "Öst"]], groups=SMALL)
    env.reset(seed=0)
    events, terminated, truncated = 0.0, False, False
    while not (terminated or truncated):
        _, reward, terminated, truncated, info = env.step(np.zeros(2, np.float32))
        assert np.cumsum(list(info["reward_terms"].values()))[-1] == reward
        events += info["reward_terms"]["events"]
    assert (terminated, truncated, events) == (True, False, 170.0)
    assert (info["ending"], info["is_success"]) == ("complete", True)
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(np.zeros(2, np.float32))


def test_a_time_limit_truncates_with_the_real_last_observation(farm: Map) -> None:
    def fourth_step(**limit: Any) -> Any:
        envs = gymnasium.make_vec(SEGMENT, 1, map=farm, groups=SMALL, **limit)
        envs.reset(seed=3)
        return [envs.step(np.zeros((1, 2))) for _ in range(4)][-1]

    cut, whole = fourth_step(max_episode_steps=4), fourth_step()
    assert data_equivalence(cut[:2], whole[:2], exact=True)
    assert (cut[2][0], cut[3][0], cut[4]["ending"][0]) == (False, True, "time_limit")


def test_no_transition_spans_two_episodes(farm: Map) -> None:
    envs = gymnasium.make_vec(SEGMENT, 2, map=farm, groups=SMALL, max_episode_steps=4)
    assert envs.metadata["autoreset_mode"] is AutoresetMode.NEXT_STEP
    envs.reset(seed=3)
    steps: Any = [envs.step(np.zeros((2, 2))) for _ in range(6)]
    assert [step[3][1] for step in steps] == [False, False, False, True, False, False]
    assert [step[4]["_reward_terms"][1] for step in steps] == [True] * 4 + [False, True]
    alone = gymnasium.make(SEGMENT, map=farm, groups=SMALL)
    alone.reset(seed=4)
    assert np.array_equal(steps[4][0]["path"][1], alone.reset()[0]["path"])
    assert (steps[4][1][1], steps[5][1][1]) == (
        0.0,
        alone.step(np.zeros(2, np.float32))[1],
    )


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.parametrize("mode", ["sync", "async"])
def test_the_native_vector_is_gymnasiums_own_bit_for_bit(farm: Map, mode: str) -> None:
    settings: Any = {"map": farm, "groups": SMALL, "action": "flat"}
    native = gymnasium.make_vec(SEGMENT, 3, threads=2, **settings)
    theirs = gymnasium.make_vec(SEGMENT, 3, vectorization_mode=mode, **settings)
    assert native.observation_space == theirs.observation_space
    assert data_equivalence(native.reset(seed=5), theirs.reset(seed=5), exact=True)
    rng, endings = np.random.default_rng(0), set()
    for step in range(400):
        actions = rng.uniform(-0.2, 1, (3, 2)).astype(np.float32)
        ours: Any = native.step(actions)
        assert data_equivalence(ours, theirs.step(actions), exact=True)
        endings.update(ours[4].get("ending", []))
        if step % 150 == 149:
            mask = np.array([False, True, False])
            firsts = [
                envs.reset(options={"reset_mask": mask}) for envs in (native, theirs)
            ]
            assert data_equivalence(firsts[0], firsts[1], exact=True)
    theirs.close()
    assert len(endings - {None}) > 1


def test_unseeded_environments_differ_and_results_are_not_overwritten(
    farm: Map,
) -> None:
    envs = gymnasium.make_vec(SEGMENT, 2, map=farm, groups=SMALL)
    path = envs.reset()[0]["path"]
    kept = path.copy()
    envs.step(np.full((2, 2), np.nan))
    assert np.array_equal(path, kept) and not np.array_equal(path[0], path[1])


def test_without_copies_a_step_writes_over_the_last(farm: Map) -> None:
    pair = [gymnasium.make_vec(SEGMENT, 2, map=farm, copy=it) for it in (False, True)]
    first, _ = [envs.reset(seed=0)[0] for envs in pair]
    _, copied = [envs.step(np.zeros((2, 2)))[0] for envs in pair]
    assert data_equivalence(first, copied, exact=True)


@pytest.mark.parametrize(
    "settings, words",
    [
        ({"groups": ["lidar"]}, "groups: unknown variant `lidar`, expected one of"),
        ({"action": "both"}, "action: unknown variant"),
        ({"reward": "v2"}, "reward: unknown variant"),
        ({"missions": ["North"]}, 'no field "North"'),
        ({"missions": "West"}, "or a list"),
        ({"soil_water": (0.5, 3)}, "soil_water must be from 0 to 2"),
        ({"render_mode": "human"}, "render_mode"),
        ({"num_envs": 10**9}, "from 1 to 16384"),
        ({"max_episode_steps": -1}, "-1 is out of range\n.*max_episode_steps"),
        ({"threads": 0}, "1 or more"),
    ],
)
def test_bad_settings_are_named(farm: Map, settings: Any, words: str) -> None:
    with pytest.raises(Error, match=words):
        gymnasium.make_vec(SEGMENT, map=farm, **settings)


def test_bad_calls_are_named(farm: Map) -> None:
    envs = gymnasium.make_vec(SEGMENT, 2, map=farm, groups=SMALL)
    with pytest.raises(Error, match="call reset first"):
        envs.step(np.zeros((2, 2)))
    with pytest.raises(Error, match="2 booleans"):
        envs.reset(options={"reset_mask": np.array([0, 1])})
    envs.reset(seed=2**70)
    with pytest.raises(Error, match=r"shape \(2, 2\), but got \(4,\)"):
        envs.step(np.zeros(4))
    bad: Any
    for bad in [None, "1", 1j, 10**400, [1, 2]]:
        with pytest.raises(Error, match="an action"):
            envs.step([[0, 0], [bad, 0]])
    for bad in [1.5, [1, 1.5]]:
        with pytest.raises(Error, match="a seed is a whole number"):
            envs.reset(seed=bad)


def test_large_observations_are_used_again_only_when_no_view_is_left(farm: Map) -> None:
    envs = gymnasium.make_vec(SEGMENT, 32, map=farm)
    view = envs.reset(seed=0)[0]["path"][3, :8]
    kept = view.copy()
    addresses, others = set(), []
    for _ in range(6):
        addresses.add(envs.step(np.zeros((32, 2)))[0]["path"].ctypes.data)
        # It would take the place of an array that was freed.
        others.append(np.empty((32, 16895), np.float32))
    assert np.array_equal(view, kept) and len(addresses) == 1
