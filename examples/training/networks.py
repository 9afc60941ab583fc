"""An actor that cannot see the critic's group, a critic that can, and the actor's export."""

import copy
import json
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from stable_baselines3.common.policies import ActorCriticPolicy
from torch import Tensor, nn

import fieldproof
from fieldproof.envs import VectorEnv
from vector import rows

WIDTH = 64
#: The critic's group ends each row.
CRITIC_VALUES = 2
#: Rewards stay raw, so values are in the hundreds. The critic's output has this size from the start.
VALUE_SCALE = 100.0


def standards(envs: VectorEnv, seed: int) -> tuple[Tensor, Tensor]:
    """The mean and the spread of each observed value under random actions. They stay fixed."""
    rng, seen = np.random.default_rng(seed), []
    envs.reset(seed=seed)
    for _ in range(20):
        envs.reset()
        for _ in range(20):
            observation = envs.step(rng.uniform(-1, 1, (envs.num_envs, 2)))[0]
        seen.append(rows(observation))
    sample = np.vstack(seen)
    # A scan or a raster has many values that move together, so each counts for little.
    least = [
        np.full(np.prod(shape), most if low == 0 and name != "critic" else 0.05)
        for name, shape, low, most in envs.episodes.groups
    ]
    spread = np.maximum(sample.std(axis=0), np.concatenate(least))
    return torch.tensor(sample.mean(axis=0)), torch.tensor(spread, dtype=torch.float32)


class Tower(nn.Module):
    """Standardises its input, so that the exported actor takes observations as they come."""

    def __init__(self, mean: Tensor, spread: Tensor) -> None:
        super().__init__()
        self.mean, self.scale = nn.Buffer(mean.clone()), nn.Buffer(1 / spread)
        self.layers = nn.Sequential(
            nn.Linear(len(mean), WIDTH), nn.Tanh(), nn.Linear(WIDTH, WIDTH), nn.Tanh()
        )

    def forward(self, seen: Tensor) -> Any:
        return self.layers(((seen - self.mean) * self.scale).clamp(-10, 10))


class Towers(nn.Module):
    """The two share no weight, so the critic's loss does not move the actor."""

    latent_dim_pi = latent_dim_vf = WIDTH

    def __init__(self, mean: Tensor, spread: Tensor) -> None:
        super().__init__()
        self.actor = Tower(mean[:-CRITIC_VALUES], spread[:-CRITIC_VALUES])
        self.critic = Tower(mean, spread)

    def forward(self, seen: Tensor) -> tuple[Tensor, Tensor]:
        return self.forward_actor(seen), self.forward_critic(seen)

    def forward_actor(self, seen: Tensor) -> Any:
        return self.actor(seen[:, :-CRITIC_VALUES])

    def forward_critic(self, seen: Tensor) -> Any:
        return VALUE_SCALE * self.critic(seen)


class Policy(ActorCriticPolicy):
    """Stable-Baselines3's Gaussian policy on those towers."""

    def __init__(
        self, *arguments: Any, standards: tuple[Tensor, Tensor], **keywords: Any
    ) -> None:
        self.standards = standards
        super().__init__(*arguments, **keywords)

    def _build_mlp_extractor(self) -> None:
        self.mlp_extractor: Any = Towers(*self.standards)

    def actor(self) -> nn.Module:
        """From the actor's groups to the mean action."""
        return nn.Sequential(self.mlp_extractor.actor, self.action_net)

    def let_actor_learn(self, learns: bool) -> None:
        for weights in [*self.actor().parameters(), self.log_std]:
            weights.requires_grad_(learns)


def export(
    policy: Policy, episodes: fieldproof.Episodes, action: str, path: Path
) -> None:
    """Writes the actor as `run --policy` reads it."""
    groups = [[name, shape] for name, shape, _, _ in episodes.groups[:-1]]
    program = torch.onnx.export(
        copy.deepcopy(policy.actor()).eval(),
        (torch.zeros(2, len(policy.standards[0]) - CRITIC_VALUES),),
        input_names=["observation"],
        output_names=["action"],
        dynamic_shapes=({0: "batch"},),
        opset_version=18,
        verbose=False,
    )
    assert program is not None
    model = program.model_proto
    # The exporter notes the source line of each node, with the paths of this computer.
    for node in model.graph.node:
        del node.metadata_props[:]
    described = {"format": 1, "action": action, "observation": groups}
    onnx.helper.set_model_props(model, {"fieldproof": json.dumps(described)})
    unfinished = path.with_name(f".{path.name}.part")
    unfinished.write_bytes(model.SerializeToString())
    unfinished.replace(path)
