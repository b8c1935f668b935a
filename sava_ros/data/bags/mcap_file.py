"""An MCAP file from start to end, with or without its index.

The mcap package copies each image three times, which alone takes longer than encoding a trial may.
"""

import struct
from collections.abc import Callable, Iterator
from io import BufferedIOBase

import lz4.frame
import zstandard
from zlib_ng import zlib_ng

from sava_ros.data.bags.message import Loss, Message
from sava_ros.errors import DataError

MAGIC = b"\x89MCAP0\r\n"
SCHEMA, CHANNEL, MESSAGE, CHUNK, METADATA, DATA_END = 0x03, 0x04, 0x05, 0x06, 0x0C, 0x0F
MAX_RECORD_BYTES = 2**30
RECORD, MESSAGE_HEAD, CHUNK_HEAD = struct.Struct("<BQ"), struct.Struct("<H4xQ8x"), struct.Struct("<16xQI")


def _strings(view: memoryview, at: int, count: int) -> tuple[list[str], int]:
    found = []
    for _ in range(count):
        end = at + 4 + struct.unpack_from("<I", view, at)[0]
        found.append(str(view[at + 4 : end], "utf-8", "replace"))
        at = end
    return found, at


def _unpack_chunk(chunk: memoryview) -> memoryview:
    size, checksum = CHUNK_HEAD.unpack_from(chunk)
    (compression,), at = _strings(chunk, CHUNK_HEAD.size, 1)
    records = chunk[at + 8 :]
    if compression and size > MAX_RECORD_BYTES:
        raise ValueError("it is over 1 GB")
    if compression == "zstd":
        records = memoryview(zstandard.ZstdDecompressor().stream_reader(records).read(size))
    elif compression == "lz4":
        records = memoryview(lz4.frame.LZ4FrameDecompressor().decompress(records, size))
    elif compression:
        raise ValueError(f"its compression is {compression!r}")
    if len(records) != size or checksum not in (0, zlib_ng.crc32(records)):
        raise ValueError("its checksum is wrong")
    return records


class McapFile:
    def __init__(self, name: str, stream: BufferedIOBase, note: Callable[[Loss], None]) -> None:
        self._name, self._stream, self._note = name, stream, note
        self._types: dict[int, str] = {}
        self.channels: dict[int, tuple[str, str]] = {}
        self.metadata: dict[str, dict[str, str]] = {}

    def messages(self) -> Iterator[Message]:
        if not MAGIC.startswith(self._stream.read(len(MAGIC))):
            raise DataError(f"{self._name} is not an MCAP file")
        buffer = memoryview(bytearray())
        while len(head := self._stream.read(RECORD.size)) == RECORD.size:
            kind, size = RECORD.unpack(head)
            if kind == DATA_END:
                return
            if size > MAX_RECORD_BYTES:
                self._note(Loss(f"{self._name} is damaged, or has a record of over 1 GB; the rest is lost", True))
                return
            if size > len(buffer):
                buffer = memoryview(bytearray(size))
            if not kind or self._stream.readinto(buffer[:size]) < size:  # a power cut can leave zeros
                break
            try:
                yield from self._read(kind, buffer[:size])
            except (ValueError, KeyError, RuntimeError, struct.error, zstandard.ZstdError) as error:
                self._note(Loss(f"{self._name} is damaged: a record was left out ({error})", True))
        self._note(Loss(f"{self._name} was cut short; its last moments are lost", False))

    def _read(self, kind: int, record: memoryview) -> Iterator[Message]:
        if kind == CHUNK:
            records, at = _unpack_chunk(record), 0
            while at < len(records):
                kind, size = RECORD.unpack_from(records, at)
                at += RECORD.size + size
                if kind == MESSAGE:
                    yield self._message(records[at - size : at])
                else:
                    self._learn(kind, records[at - size : at])
        elif kind == MESSAGE:
            yield self._message(record)
        else:
            self._learn(kind, record)

    def _message(self, record: memoryview) -> Message:
        channel, received = MESSAGE_HEAD.unpack_from(record)
        return Message(*self.channels[channel], received, record[MESSAGE_HEAD.size :])

    def _learn(self, kind: int, record: memoryview) -> None:
        if kind == SCHEMA:
            self._types[struct.unpack_from("<H", record)[0]] = _strings(record, 2, 1)[0][0]
        elif kind == CHANNEL:
            channel, schema = struct.unpack_from("<HH", record)
            self.channels[channel] = _strings(record, 4, 1)[0][0], self._types.get(schema, "")
        elif kind == METADATA:
            (name,), at = _strings(record, 0, 1)
            pairs, at = self.metadata.setdefault(name, {}), at + 4
            while at < len(record):
                (key, value), at = _strings(record, at, 2)
                pairs[key] = value
