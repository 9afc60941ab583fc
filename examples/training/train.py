"""Trains a policy on segment episodes with PPO, and writes its actor as ONNX."""

import argparse
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

import torch
from stable_baselines3 import PPO
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.vec_env import VecEnv, VecNormalize

import fieldproof
from fieldproof.envs import VectorEnv
from networks import VALUE_SCALE, Policy, export, standards
from validation import Validation
from vector import Vector

GROUPS = {
    "residual": ["proprioception", "path", "scan"],
    "flat": ["flat_proprioception", "flat_path", "scan"],
}
VEHICLES = 64
ROLLOUT_STEPS = 256


def parser() -> argparse.ArgumentParser:
    made = argparse.ArgumentParser(description=__doc__)
    add = made.add_argument
    add("actor", type=Path, help="the ONNX file to write")
    add("--action", choices=GROUPS, default="residual")
    add("--steps", type=int, default=2_000_000, help="control steps, with the warm-up")
    add(
        "--warm-up",
        type=int,
        default=100_000,
        help="steps in which only the critic learns",
    )
    add(
        "--validate",
        type=int,
        metavar="STEPS",
        help="drive the validation fields this often, and write the best actor in place of the last",
    )
    add("--seed", type=int, default=0)
    add("--map", type=Path, help="a boundary file, in place of the built-in farm")
    add("--params", type=Path, help="the vehicle and the task, in TOML")
    add("--groups", nargs="+", help="what the actor sees")
    add("--unshielded-baseline", action="store_true")
    add("--discount", type=float, default=0.995)
    add(
        "--reward",
        choices=["v1", "bounded", "residual"],
        help="in place of that of --params",
    )
    add("--normalize-rewards", action="store_true")
    add("--reward-clip", type=float, help="the largest size of a normalised reward")
    add(
        "--without-theorems",
        action="store_true",
        help="take settings that void the theorems",
    )
    return made


def trainer(options: argparse.Namespace) -> tuple[PPO, Vector]:
    params = fieldproof.Params(options.params)
    envs = VectorEnv(
        VEHICLES,
        "segment",
        map=fieldproof.Map(options.map, params=params),
        action=options.action,
        groups=[*(options.groups or GROUPS[options.action]), "critic"],
        reward=options.reward,
        unshielded_baseline=options.unshielded_baseline,
    )
    vector = Vector(envs)
    wrapped: VecEnv = vector
    if options.normalize_rewards or options.reward_clip is not None:
        clip = float("inf") if options.reward_clip is None else options.reward_clip
        wrapped = VecNormalize(
            vector, norm_obs=False, clip_reward=clip, gamma=options.discount
        )
    model = PPO(
        Policy,
        wrapped,
        policy_kwargs={
            "standards": standards(envs, options.seed),
            "log_std_init": -1.0,
        },
        gamma=options.discount,
        gae_lambda=0.95,
        learning_rate=lambda share_left: 5e-4 * max(share_left, 0.0),
        n_steps=ROLLOUT_STEPS,
        batch_size=1024,
        n_epochs=4,
        target_kl=0.03,
        vf_coef=1 / VALUE_SCALE**2,
        seed=options.seed,
        device="cpu",
    )
    return model, vector


def validation(policy: Policy, options: argparse.Namespace) -> Validation:
    farm = fieldproof.Map(options.map, params=fieldproof.Params(options.params))
    groups = options.groups or GROUPS[options.action]
    baseline = options.unshielded_baseline
    return Validation(policy, options.validate, farm, groups, options.action, baseline)


def objections(model: PPO, episodes: fieldproof.Episodes) -> list[str]:
    """Each reason why the theorems would not hold for what this very model learns from."""
    found = episodes.unmet_hypotheses()
    discount = episodes.params.to_dict()["shaping"]["discount"]
    if model.gamma != discount:
        found.append(
            f"the discount is {model.gamma} and shaping.discount is {discount}, "
            "so the shaping may change which policy is best."
        )
    wrapper = model.get_vec_normalize_env()
    if wrapper and wrapper.norm_reward:
        found.append("rewards are normalised or clipped, so a failure may pay.")
    return found


class Coach(BaseCallback):
    """Holds the actor still in the warm-up, and prints how the last episodes went."""

    def __init__(self, policy: Policy, vector: Vector, warm_up: int) -> None:
        super().__init__()
        self.policy, self.vector, self.warm_up = policy, vector, warm_up

    def _on_step(self) -> bool:
        return True

    def _on_rollout_end(self) -> None:
        began = self.num_timesteps - VEHICLES * ROLLOUT_STEPS
        self.policy.let_actor_learn(began >= self.warm_up)
        if self.vector.ended:
            endings, returns = zip(*self.vector.ended)
            counts = ", ".join(
                f"{count} {it}" for it, count in Counter(endings).most_common()
            )
            mean = f"unshaped return {fmean(returns):7.1f}"
            print(f"{self.num_timesteps:>10,} steps, {mean}: {counts}", flush=True)


def main(arguments: Sequence[str] | None = None) -> Policy:
    command = parser()
    options = command.parse_args(arguments)
    if options.actor.is_dir() or not options.actor.parent.is_dir():
        command.error(f"{options.actor} must be a file in a folder that exists")
    if options.steps < 1 or not 0 <= options.seed < 2**32:
        command.error("--steps is 1 or more, and --seed from 0 to 4294967295")
    if "critic" in (options.groups or []):
        command.error("the group critic is for the critic alone")
    torch.set_num_threads(1)
    try:
        model, vector = trainer(options)
        policy = model.policy
        assert isinstance(policy, Policy)
        judges = [validation(policy, options)] if options.validate else []
    except fieldproof.Error as error:
        command.error(str(error))
    found = objections(model, vector.envs.episodes)
    if found and not options.without_theorems:
        command.error("\n  ".join(["these settings void the theorems:", *found]))
    model.learn(options.steps, [Coach(policy, vector, options.warm_up), *judges])
    export(policy, vector.envs.episodes, options.action, options.actor)
    return policy


if __name__ == "__main__":
    main()
