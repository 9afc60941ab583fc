#!/usr/bin/env bash
# How the files beside this one were made, with version 0.1.0 (commit 3c5cc73) on the path.
# They are frozen: a later version that cannot open one is wrong, and the file is not made again.
#
# Two are not made here. actor.onnx is that version's examples/training/residual.onnx.
# controller.mcap is what a `Controller` wrote to a `BackgroundLog`, as in the C library: 80 steps of
# `goto 007` on this map and on a clock at 1.8e9 s, towards a wall 12 m ahead, with one lost pose.
#
#     make.sh NEW_FOLDER     # outside a checkout
set -euo pipefail
mkdir "$1"
cd "$1"

# A finding, such as a mission that ends at its time limit, is the exit status 1.
finding() { "$@" || test $? = 1; }

# The map has each role, surface and kind of obstacle.
python3 - >drawn.geojson <<'END'
import json
def at(x, y): return [11 + x / 71700, 50 + y / 111200]
def feature(role, shape, points, **more):
    return {"type": "Feature", "properties": {"fieldproof": role, **more},
            "geometry": {"type": shape, "coordinates": points}}
def box(role, west, south, east, north, **more):
    ring = [at(west, south), at(east, south), at(east, north), at(west, north), at(west, south)]
    return feature(role, "Polygon", [ring], **more)
print(json.dumps({"type": "FeatureCollection", "features": [
    feature("home", "Point", at(-20, -6), heading=90),
    box("field", 0, 0, 40, 35, name="Côte"),
    box("field", 55, 0, 95, 35, name="007"),
    feature("lane", "LineString", [at(-35, -6), at(110, -6)], width=5, surface="paved"),
    feature("lane", "LineString", [at(47, -6), at(47, 40)], width=3.5, surface="grass"),
    box("yard", -40, -20, -10, 8, surface="soil"),
    box("verge", 0, -22, 30, -12),
    box("closed", 60, -30, 80, -20),
    box("obstacle", -34, 12, -20, 20, kind="structure", height=6.5),
    box("obstacle", 35, -32, 45, -24, kind="water"),
    feature("obstacle", "LineString", [at(0, 50), at(40, 50)], kind="barrier", height=1.2),
    feature("obstacle", "Point", at(70, 52), kind="trees", height=11),
]}))
END
fieldproof map drawn.geojson --geojson map.geojson
# Not the best plan, so that a run which plans anew drives another.
fieldproof plan 007 Côte --map map.geojson --planner as-listed --json >plan.json
# The same for the built-in farm, with the place of each entry.
fieldproof plan --cost length --json --geojson legs.geojson >built-in-plan.json
python3 -c '
import json
features = json.load(open("legs.geojson"))["features"]
print([it["geometry"]["coordinates"] for it in features if "order" in it["properties"]])' >built-in-entries.json
finding fieldproof run F39 F12 F07 --traffic --seed 2 --save-scenario scenario.json

# Each value differs from its default, so that one which is dropped shows. The step is fixed.
fieldproof params | python3 -c '
import re, sys
def other(number):
    return str(round(float(number[0]) * 0.96, 6) if "." in number[0] else int(number[0]) + 1)
text = re.sub(r"(?m)(?<== )(?<!format = )(?<!control_step = )-?[\d.]+$", other, sys.stdin.read())
text = re.sub(r"# (\w+) is not set", r"\1 = 12.5", text).replace("false", "true")
print(text.replace("= \"residual", "= \"bounded").replace("planar", "sweep"))' >edited.toml
fieldproof params --params edited.toml >params.toml

# Each mission soon stalls, or meets the bin.
printf '%s\n' 'task.stalled_s = 1.5' 'vehicle.scan.beams = 90' >short.toml
echo '{"objects": [{"kind": "bin", "along_m": 9},
    {"script": "crossing", "along_m": 7, "side_m": -3, "reactive": true}]}' >objects.json
drive() { finding fieldproof run Côte --map map.geojson --params short.toml "$@"; }
drive --log hostile.mcap --scenario objects.json --noise --policy hostile
drive --log unshielded.mcap --scenario objects.json --unshielded
drive --log fault.mcap --fault stale-scan@3 --scan sweep
drive --log chunks.mcap --scenario objects.json --policy weave
finding fieldproof skills --map map.geojson --params short.toml --speed-cap 1.5 --log skills.mcap <<'END'
{"skill": "goto", "place": "007", "steps": 30}
{"skill": "stop"}
{"skill": "continue", "speed_cap_mps": 0.7, "steps": 15}
{"skill": "stop"}
END
fieldproof orchard run --aisles 1 --row-length 5 --log orchard.mcap

# A port that rounds otherwise, and cases of a user's own.
cat >port.py <<'END'
import json, struct, sys
for line in sys.stdin:
    case = json.loads(line)["in"]
    if "params" in case:
        print('{"unsupported": true}')
        continue
    half_width = struct.unpack(">d", bytes.fromhex(case["half_width"][2:]))[0]
    print(json.dumps({"out": {"distance": repr(max(0.0, half_width - 1.1))}}))
END
finding fieldproof hunt fence --cases 512 --against 'python3 port.py'
fieldproof pin <<'END'
{"fn": "stop_cap", "in": {"room": 4.3}, "why": "the gate at the barn"}
{"fn": "shield", "in": {"params": {"max_speed": 4, "latency": 0.8}, "curvature": 0.3, "speed": 5, "base_curvature": 0.02, "base_speed": 3, "cross_track": -0.0, "half_width_left": 3, "half_width_right": 2.5, "direction": 1, "speed_cap": 5, "obstacle_distance": 6}}
END
for shard in 1 2; do
    fieldproof hunt shield chunk reward plan --cases 2000 --shard $shard/2 --json >hunt-$shard.json
done
fieldproof audit --json >audit.json

zstd -19 --rm audit.json map.geojson ./*.mcap
mv fieldproof-saved saved
rm drawn.geojson legs.geojson edited.toml short.toml objects.json port.py
