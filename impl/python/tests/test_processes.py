"""Environments that are copied, or go on in another process."""

import os
import pickle
import signal

import gymnasium
import numpy as np

import fieldproof  # noqa: F401


def test_a_vector_with_threads_steps_after_a_fork() -> None:
    envs = gymnasium.make_vec("fieldproof/Segment-v0", 4, threads=2, missions=["F01"])
    envs.reset(seed=0)
    child = os.fork()
    if child == 0:
        signal.alarm(60)
        envs.step(np.zeros((4, 2)))
        os._exit(0)
    assert os.waitpid(child, 0)[1] == 0


def test_a_pickled_vector_gives_the_same_episodes_for_a_numpy_seed() -> None:
    envs = gymnasium.make_vec("fieldproof/Segment-v0", 2, missions=["F01"])
    again = pickle.loads(pickle.dumps(envs)).reset(seed=np.int64(3))[0]
    assert np.array_equal(envs.reset(seed=3)[0]["path"], again["path"])
