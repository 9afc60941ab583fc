from typing import Any

from .conditions import Conditions, _Fault, _Fields, _Path, _Scenario, _Traffic
from .farm import Map, Params
from .plans import _Plan
from .policy import _Policy

def run(
    map: Map,
    fields: _Fields | None = None,
    *,
    each_field: bool = False,
    plan: _Plan | None = None,
    params: Params | None = None,
    conditions: Conditions | None = None,
    policy: _Policy | None = None,
    gain: float | None = None,
    unshielded_baseline: bool = False,
    unguarded_baseline: bool = False,
    fault: _Fault | None = None,
    scenario: _Scenario | None = None,
    traffic: _Traffic | None = None,
    seed: int = 0,
    repeat: int = 1,
    log: _Path | None = None,
    trace: _Path | None = None,
    svg: _Path | None = None,
    threads: int | None = None,
    force: bool = False,
) -> dict[str, Any]: ...
def replay(log: _Path, *, drive_on: Map | None = None) -> dict[str, Any]: ...
