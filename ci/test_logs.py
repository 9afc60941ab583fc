"""Holds the logs of the command to the `mcap` package, in both directions.

Usage: test_logs.py PROGRAM
"""

import json
import subprocess
import sys
import tempfile
import unittest
from collections.abc import Callable
from pathlib import Path
from typing import Any

from check_log import Invalid, check, embedded
from mcap.reader import make_reader
from mcap.writer import CompressionType, Writer

SAMPLE = Path(__file__).parent.parent / "tests/command/logs/sample.mcap"
RING = [[11, 50], [11.0012, 50], [11.0012, 50.0008], [11, 50.0008], [11, 50]]
SHOWN = {"/tf", "/pose", "/scan", "/path", "/body", "/objects", "/log"}

Edit = Callable[[str, bytes], bytes]


def unchanged(_name: str, data: bytes) -> bytes:
    return data


class Logs(unittest.TestCase):
    program: Path

    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def fieldproof(self, arguments: str, status: int = 0) -> Any:
        command = [str(self.program), *arguments.split(), "--json"]
        ran = subprocess.run(command, cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(ran.returncode, status, ran.stdout + ran.stderr)
        return json.loads(ran.stdout)

    def rewritten(
        self, schemas: Edit = unchanged, messages: Edit = unchanged, **options: Any
    ) -> Path:
        """The sample as Python writes it, in the order of time and with other numbers of channels."""
        path, channels = self.folder / "again.mcap", {}
        with SAMPLE.open("rb") as source, path.open("wb") as target:
            writer = Writer(target, **options)
            writer.start()
            for schema, channel, message in make_reader(source).iter_messages():
                assert schema
                topic, time = channel.topic, message.log_time
                if topic not in channels:
                    data = schemas(schema.name, schema.data)
                    id = writer.register_schema(schema.name, schema.encoding, data)
                    channels[topic] = writer.register_channel(topic, "protobuf", id)
                writer.add_message(
                    channels[topic], time, messages(topic, message.data), time
                )
            writer.finish()  # type: ignore[no-untyped-call]
        return path

    def test_each_message_of_a_run_is_valid(self) -> None:
        farm = {"type": "Polygon", "coordinates": [RING]}
        (self.folder / "farm.geojson").write_text(json.dumps(farm))
        for options, status, more in [
            ("F39 F12 --each-field --noise --policy hostile --gain 0.1", 0, set()),
            ("--map farm.geojson --fault nan-scan@20", 1, {"/gps"}),
        ]:
            report = self.fieldproof(f"run {options} --log run.mcap", status)
            counts = check(self.folder / "run.mcap")
            self.assertEqual(
                {topic for topic in counts if "fieldproof" not in topic}, SHOWN | more
            )
            self.assertEqual(counts["/fieldproof/decision"], report["steps"])

    def test_the_sample_has_each_topic_and_is_valid(self) -> None:
        with SAMPLE.open("rb") as file:
            summary = make_reader(file).get_summary()
        assert summary
        self.assertEqual(
            set(check(SAMPLE)), {it.topic for it in summary.channels.values()}
        )

    def test_the_check_refuses_what_is_not_valid(self) -> None:
        def on_pose(edit: Callable[[bytes], bytes]) -> Edit:
            return lambda topic, data: edit(data) if topic == "/pose" else data

        faults: dict[str, tuple[Edit, Edit]] = {
            "not as Foxglove": (
                lambda _, data: data.replace(b"ranges", b"rangez"),
                unchanged,
            ),
            "cannot be decoded": (unchanged, on_pose(lambda data: data[:-1])),
            "lacks a field": (unchanged, on_pose(lambda _: b"")),
            "unknown field": (unchanged, on_pose(lambda data: data + b"\x78\x01")),
            "another time": (
                unchanged,
                on_pose(lambda data: data + b"\x0a\x02\x10\x01"),
            ),
        }
        for cause, (schemas, messages) in faults.items():
            with self.subTest(cause), self.assertRaisesRegex(Invalid, cause):
                check(self.rewritten(schemas, messages))

    def test_a_log_that_python_wrote_again_replays(self) -> None:
        expected = self.fieldproof(f"replay {SAMPLE.resolve()}")
        choices: list[dict[str, Any]] = [
            {"compression": kind} for kind in CompressionType
        ]
        for options in [*choices, {"use_chunking": False}, {"enable_crcs": False}]:
            self.rewritten(**options)
            self.assertEqual(self.fieldproof("replay again.mcap"), expected, options)

    def test_a_command_that_python_changed_is_found(self) -> None:
        with SAMPLE.open("rb") as file:
            schema, _, _ = next(
                make_reader(file).iter_messages(["/fieldproof/decision"])
            )
        assert schema
        kind = embedded(schema)

        def faster(topic: str, data: bytes) -> bytes:
            if topic != "/fieldproof/decision":
                return data
            decision: Any = kind.FromString(data)
            if decision.step == 7:
                decision.outcome.command.speed = 9.0
            return bytes(decision.SerializeToString())

        self.rewritten(messages=faster)
        found = self.fieldproof("replay again.mcap", 1)["divergences"]
        self.assertEqual(
            [(it["step"], it["field"], it["recorded"]) for it in found],
            [(7, "command.speed", "9.0")],
        )


if __name__ == "__main__":
    Logs.program = Path(sys.argv.pop(1)).resolve()
    unittest.main()
