"""Selects the actor by whole missions on the validation fields."""

import copy
from statistics import fmean
from typing import Any, Literal

import torch
from stable_baselines3.common.callbacks import BaseCallback

import fieldproof
from networks import Policy
from vector import rows


class Validation(BaseCallback):
    """Drives them with the mean action now and then, and at the end puts the best weights back."""

    def __init__(
        self,
        policy: Policy,
        every_steps: int,
        farm: fieldproof.Map,
        groups: list[str],
        action: Literal["residual", "flat"],
        unshielded_baseline: bool,
    ) -> None:
        super().__init__()
        self.policy, self.farm, self.unshielded = policy, farm, unshielded_baseline
        self.every_steps = self.due_steps = every_steps
        episodes = fieldproof.Episodes("mission", map=farm, missions="validation")
        self.fields = [field for (field,) in episodes.missions]
        self.driver = fieldproof.Policy(self.act, groups=groups, action=action)
        self.best: tuple[tuple[int, float], dict[str, Any]] | None = None

    @torch.no_grad()
    def act(self, seen: Any) -> Any:
        return self.policy.actor()(torch.from_numpy(rows(seen))).numpy()

    def score(self) -> tuple[int, float]:
        """The count of complete missions, and their mean return without shaping."""
        report = fieldproof.run(
            self.farm,
            self.fields,
            each_field=True,
            policy=self.driver,
            conditions=fieldproof.Conditions(noise=True),
            unshielded_baseline=self.unshielded,
            threads=1,
        )
        returns = [mission["reward"]["unshaped"] for mission in report["missions"]]
        return report["completed"], fmean(returns)

    def judge(self) -> None:
        score = complete, mean = self.score()
        counts = f"{complete} of {len(self.fields)} complete"
        print(f"Validation: {counts}, unshaped return {mean:.1f}", flush=True)
        if self.best is None or score > self.best[0]:
            self.best = score, copy.deepcopy(self.policy.state_dict())

    def _on_step(self) -> bool:
        return True

    def _on_rollout_start(self) -> None:
        if self.num_timesteps >= self.due_steps:
            self.due_steps = self.num_timesteps + self.every_steps
            self.judge()

    def _on_training_end(self) -> None:
        self.judge()
        assert self.best is not None
        self.policy.load_state_dict(self.best[1])
