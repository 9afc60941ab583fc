"""Run the routing solver of OR-Tools beside `fieldproof plan --gtsp`, for equal times.

The folder holds GTSPLIB files (EUC_2D or FULL_MATRIX) and `best-known.tsv`. Both
solvers get one thread. Ours is timed as a whole command, OR-Tools in its search alone.
"""

import argparse
import importlib
import json
import math
import re
import subprocess
import time
from pathlib import Path


def read(path: Path) -> tuple[list[list[int]], list[list[int]]]:
    """The weights and the sets, read apart from the product so as to check its cost."""
    head, *rest = re.split(r"(\w+_SECTION|EOF)\s*:?", path.read_text(encoding="utf-8"))
    sections = {name: body.split() for name, body in zip(rest[::2], rest[1::2])}
    if "EUC_2D" in head:
        numbers = [float(word) for word in sections["NODE_COORD_SECTION"]]
        points = list(zip(numbers[1::3], numbers[2::3]))
        weights = [[int(math.dist(a, b) + 0.5) for b in points] for a in points]
    elif "FULL_MATRIX" in head:
        flat = [int(word) for word in sections["EDGE_WEIGHT_SECTION"]]
        nodes = math.isqrt(len(flat))
        weights = [flat[row * nodes :][:nodes] for row in range(nodes)]
    else:
        raise SystemExit(f"{path}: neither EUC_2D nor FULL_MATRIX")
    lines = " ".join(sections["GTSP_SET_SECTION"]).split("-1")[:-1]
    return weights, [[int(word) - 1 for word in line.split()[1:]] for line in lines]


def peer(weights: list[list[int]], sets: list[list[int]], seconds: float) -> int | None:
    """Each node of the smallest set is the depot for its share of the time."""
    # By name, so that the linters need no OR-Tools.
    solver = importlib.import_module("ortools.constraint_solver.pywrapcp")
    enums = importlib.import_module("ortools.constraint_solver.routing_enums_pb2")
    depots, *others = sorted(sets, key=len)
    costs: list[int] = []
    for depot in depots:
        nodes = [depot, *(node for members in others for node in members)]
        manager = solver.RoutingIndexManager(len(nodes), 1, 0)
        model = solver.RoutingModel(manager)
        matrix = [[weights[a][b] for b in nodes] for a in nodes]
        model.SetArcCostEvaluatorOfAllVehicles(model.RegisterTransitMatrix(matrix))
        for members in others:
            model.AddDisjunction([manager.NodeToIndex(nodes.index(n)) for n in members])
        settings = solver.DefaultRoutingSearchParameters()
        settings.first_solution_strategy = enums.FirstSolutionStrategy.PATH_CHEAPEST_ARC
        guided = enums.LocalSearchMetaheuristic.GUIDED_LOCAL_SEARCH
        settings.local_search_metaheuristic = guided
        settings.time_limit.FromMilliseconds(int(1000 * seconds / len(depots)))
        if solution := model.SolveWithParameters(settings):
            costs.append(solution.ObjectiveValue())
    return min(costs, default=None)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--program", default="target/release/fieldproof")
    parser.add_argument("--seconds", type=int, default=2)
    options = parser.parse_args()
    print("| Instance | Best known | Ours | Lower bound | Seconds | OR-Tools |")
    print("|---|---|---|---|---|---|")
    table = (options.folder / "best-known.tsv").read_text(encoding="utf-8")
    for name, best in map(str.split, table.splitlines()[1:]):
        path = options.folder / f"{name}.gtsp"
        weights, sets = read(path)
        command = [options.program, "plan", "--gtsp", path, "--json", "--threads=1"]
        start = time.perf_counter()
        output = subprocess.check_output([*command, f"--time={options.seconds}s"])
        seconds = time.perf_counter() - start
        ours = json.loads(output)
        tour = [number - 1 for number in ours["tour"]]
        cost = sum(weights[a][b] for a, b in zip(tour, tour[1:] + tour[:1]))
        if cost != ours["cost"] or any(len({*s} & {*tour}) != 1 for s in sets):
            raise SystemExit(f"{name}: our tour is not what the report says")
        theirs = peer(weights, sets, options.seconds) or "none"
        cells = [name, best, cost, int(ours["lower_bound"]), f"{seconds:.2f}", theirs]
        print(f"| {' | '.join(map(str, cells))} |", flush=True)


if __name__ == "__main__":
    main()
