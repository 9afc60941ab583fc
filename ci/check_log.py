"""Opens logs with the `mcap` package, and validates each message against its schema.

Usage: check_log.py LOG...

A message must have each required field of the schema in the file, and no other. Where that schema
has a name of Foxglove's, each of its fields must be as in Foxglove's own definition.
"""

import importlib
import sys
from collections import Counter
from pathlib import Path
from typing import Any

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory
from google.protobuf.message import DecodeError, Message
from mcap.reader import make_reader
from mcap.records import Schema


class Invalid(Exception):
    """What is wrong with a log."""


def require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise Invalid(otherwise)


def embedded(schema: Schema) -> type[Message]:
    require(schema.encoding == "protobuf", f"{schema.name} is not protobuf")
    pool = descriptor_pool.DescriptorPool()
    for file in descriptor_pb2.FileDescriptorSet.FromString(schema.data).file:
        pool.Add(file)
    return message_factory.GetMessageClass(pool.FindMessageTypeByName(schema.name))


def foxgloves(name: str) -> type[Message]:
    short = name.removeprefix("foxglove.")
    module = importlib.import_module(f"foxglove_schemas_protobuf.{short}_pb2")
    kind: type[Message] = getattr(module, short)
    return kind


def shape(field: Any) -> tuple[object, ...]:
    inner = field.message_type or field.enum_type
    values = field.enum_type.values if field.enum_type else []
    named = [(value.name, value.number) for value in values]
    return (
        field.number,
        field.type,
        field.is_repeated,
        inner and inner.full_name,
        named,
    )


def require_part_of(ours: Any, theirs: Any) -> None:
    for field in ours.fields:
        own = theirs.fields_by_name.get(field.name)
        is_same = own is not None and shape(own) == shape(field)
        require(is_same, f"{field.full_name} is not as Foxglove defines it")
        if field.message_type:
            require_part_of(field.message_type, own.message_type)


def kinds_of(schema: Schema) -> list[type[Message]]:
    """The classes that a message of a schema has to be valid in."""
    ours = embedded(schema)
    if not schema.name.startswith("foxglove."):
        return [ours]
    theirs = foxgloves(schema.name)
    require_part_of(ours.DESCRIPTOR, theirs.DESCRIPTOR)
    return [ours, theirs]


def validate(kind: type[Message], data: bytes, time_ns: int, topic: str) -> None:
    try:
        message: Any = kind.FromString(data)
    except DecodeError as cause:
        raise Invalid(f"a message on {topic} cannot be decoded") from cause
    require(message.IsInitialized(), f"a message on {topic} lacks a field")
    size = message.ByteSize()
    message.DiscardUnknownFields()
    require(message.ByteSize() == size, f"a message on {topic} has an unknown field")
    if stamp := getattr(message, "timestamp", None):
        is_on_time = stamp.seconds * 10**9 + stamp.nanos == time_ns
        require(is_on_time, f"a message on {topic} is stamped with another time")


def check(log: Path) -> Counter[str]:
    """The count of the messages on each topic, all of them valid."""
    counts: Counter[str] = Counter()
    with log.open("rb") as file:
        reader = make_reader(file, validate_crcs=True)
        summary = reader.get_summary()
        if summary is None or summary.statistics is None:
            raise Invalid("it has no index")
        kinds = {id: kinds_of(schema) for id, schema in summary.schemas.items()}
        for _, channel, message in reader.iter_messages():
            for kind in kinds[channel.schema_id]:
                validate(kind, message.data, message.log_time, channel.topic)
            counts[channel.topic] += 1
    require(
        0 < counts.total() == summary.statistics.message_count, "messages are missing"
    )
    return counts


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    for name in sys.argv[1:]:
        try:
            counted = check(Path(name))
        except Invalid as fault:
            sys.exit(f"{name}: {fault}")
        print(
            f"{name}: {counted.total()} valid messages on {', '.join(sorted(counted))}"
        )
