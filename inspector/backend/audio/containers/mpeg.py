"""MP3 and MP2: a row of packets, each of which states its own format and size.

The standard calls a packet a frame. Here, as in libsndfile, a frame is one sample of each channel.

Only counting the packets gives the length. Every one counts, even the padding where two files were joined, because
FFmpeg counts them so, and most recognisers hear their recording through it.
"""

import re
from array import array
from functools import lru_cache
from typing import BinaryIO, NamedTuple

from inspector.backend.audio.containers.scanning import ID3, after_id3, bytes_at, find

_MPEG_1 = 3
_RATES = {_MPEG_1: (44_100, 48_000, 32_000), 2: (22_050, 24_000, 16_000), 0: (11_025, 12_000, 8_000)}
_KBPS_IN_MPEG_1 = {
    1: (32, 64, 96, 128, 160, 192, 224, 256, 288, 320, 352, 384, 416, 448),
    2: (32, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 384),
    3: (32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320),
}
_KBPS_IN_MPEG_2 = {
    1: (32, 48, 56, 64, 80, 96, 112, 128, 144, 160, 176, 192, 224, 256),
    2: (8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160),
    3: (8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160),
}
_SLOWEST = 1  # of the numbers that stand for bit rates
_FASTEST = 14
_MONO = 3
_NO_CHECKSUM = 1
_HEADER = 4  # bytes
_PACKET_OR_TAG = re.compile(rb"\xff[\xe2-\xe7\xf2-\xf7\xfa-\xff][\x10-\xef]|" + ID3, re.DOTALL)
_CONVINCING = 4  # packets in a row, which other data does not imitate by chance
_FIRST_WITHIN = 1 << 16  # bytes of sound or padding before the first whole packet
_BLOCK = 1 << 16
_DECODER_DELAY = 529  # frames


class Format(NamedTuple):
    """What must stay the same for a decoder to go on."""

    rate: int
    layer: int
    packet_frames: int
    channels: int


class Header(NamedTuple):
    """What the first four bytes of a packet say."""

    format: Format
    size: int  # of the whole packet, in bytes


class Run(NamedTuple):
    """Packets of one format, in order. Tags or damage may lie between them."""

    format: Format
    starts: "array[int]"  # where each is in the file
    delay: int = 0  # the frames at its start that the encoder added

    @property
    def frames(self) -> int:
        return max(len(self.starts) * self.format.packet_frames - self.delay, 0)


class Stream(NamedTuple):
    """All the packets of a file."""

    runs: list[Run]
    stated_packets: int | None  # by a Xing header
    is_unbroken: bool  # one run, with nothing before or between its packets

    @property
    def is_as_stated(self) -> bool:
        """Whether the header is right, so that libsndfile can read the file as it is."""
        return self.is_unbroken and len(self.runs[0].starts) == self.stated_packets


@lru_cache(maxsize=4096)
def header_of(data: bytes) -> Header | None:
    """What four bytes say, or None if they start no packet of a standard bit rate."""
    if len(data) < _HEADER or data[0] != 0xFF or data[1] < 0xE0:
        return None
    version = data[1] >> 3 & 3
    layer = 4 - (data[1] >> 1 & 3)
    speed = data[2] >> 4
    rate_number = data[2] >> 2 & 3
    padding = data[2] >> 1 & 1
    if version not in _RATES or layer == 4 or not _SLOWEST <= speed <= _FASTEST or rate_number == 3:
        return None
    rate = _RATES[version][rate_number]
    kbps = (_KBPS_IN_MPEG_1 if version == _MPEG_1 else _KBPS_IN_MPEG_2)[layer][speed - 1]
    frames = {1: 384, 2: 1152, 3: 1152 if version == _MPEG_1 else 576}[layer]
    slot = 4 if layer == 1 else 1  # the bytes in which a size is counted
    slots = frames * kbps * 1000 // (8 * slot * rate) + padding
    channels = 1 if data[3] >> 6 == _MONO else 2
    return Header(Format(rate, layer, frames, channels), slots * slot)


def scan(file: BinaryIO, start: int, stop: int) -> Stream | None:
    """The packets between two places in a file, or None if it is not MPEG audio."""
    runs: list[Run] = []
    start = after_id3(file, start)
    found = _next_packet(file, start, min(start + _FIRST_WITHIN, stop), stop)
    is_unbroken = True
    while found:
        at, header = found
        if at != start:
            is_unbroken = False
        if not runs or runs[-1].format != header.format:
            runs.append(Run(header.format, array("q")))
        at = _follow(file, at, stop, runs[-1])
        found = _next_packet(file, at, stop, stop)
    if not runs:
        return None
    stated = None
    if xing := _xing(_packet_at(file, runs[0].starts[0]), runs[0].format):
        stated, delay = xing
        runs[0] = Run(runs[0].format, runs[0].starts[1:], delay)
    return Stream(runs, stated, is_unbroken)


def _next_packet(file: BinaryIO, at: int, before: int, stop: int) -> tuple[int, Header] | None:
    """The first whole packet that starts between `at` and `before`, and that others follow."""
    while (found := find(file, _PACKET_OR_TAG, at, before)) is not None:
        header = header_of(bytes_at(file, found, _HEADER))
        if header and _is_followed(file, found, header, stop):
            return found, header
        at = max(after_id3(file, found), found + 1)
    return None


def _is_followed(file: BinaryIO, at: int, first: Header, stop: int) -> bool:
    for _ in range(_CONVINCING):
        header = header_of(bytes_at(file, at, _HEADER))
        if not header or (header.format.rate, header.format.layer) != (first.format.rate, first.format.layer):
            return False
        at += header.size
        if at >= stop:
            return at == stop
    return True


def _follow(file: BinaryIO, at: int, stop: int, run: Run) -> int:
    """Add packets to a run for as long as one follows another. Gives the place after the last."""
    while True:
        block = bytes_at(file, at, _BLOCK)
        room = stop - at
        offset = 0
        while (header := header_of(block[offset : offset + _HEADER])) and header.format == run.format:
            if offset + header.size > room:
                return stop
            run.starts.append(at + offset)
            offset += header.size
        if not offset:
            return at
        at += offset


def _packet_at(file: BinaryIO, at: int) -> bytes:
    header = header_of(bytes_at(file, at, _HEADER))
    if not header:
        raise OSError("the file has changed")
    return bytes_at(file, at, header.size)


def _xing(packet: bytes, format: Format) -> tuple[int | None, int] | None:
    """The number of packets and the delay that a first packet states, if it holds a header in place of sound."""
    if packet[36:40] == b"VBRI":  # Fraunhofer's, which libsndfile does not read
        return None, 0
    fields = packet[_HEADER + _side_bytes(format) :]
    if format.layer != 3 or fields[:4] not in (b"Xing", b"Info"):
        return None
    flags = int.from_bytes(fields[4:8])
    packets = int.from_bytes(fields[8:12]) if flags & 1 else None
    optional_bytes = sum(size for flag, size in ((1, 4), (2, 4), (4, 100), (8, 4)) if flags & flag)
    encoder = fields[8 + optional_bytes :]
    if encoder[:4] not in (b"LAME", b"Lavf", b"Lavc"):
        return packets, 0
    return packets, (int.from_bytes(encoder[21:23]) >> 4) + _DECODER_DELAY


def _main_data_start(packet: bytes, format: Format) -> int:
    """The place in a packet of layer 3 after its header, its checksum and its side information."""
    checksum_bytes = 0 if packet[1] & _NO_CHECKSUM else 2
    return _HEADER + checksum_bytes + _side_bytes(format)


def _side_bytes(format: Format) -> int:
    if format.rate in _RATES[_MPEG_1]:
        return 17 if format.channels == 1 else 32
    return 9 if format.channels == 1 else 17


def small_file(file: BinaryIO, run: Run, first: int, stop: int) -> tuple[bytes, int]:
    """An MP3 that holds a run's frames from `first` up to `stop`, and the frame of it at which they start."""
    size = run.format.packet_frames
    first += run.delay
    stop += run.delay
    low = max(first // size - 2, 0)  # a packet's sound overlaps that of the two before it
    packets = [_packet_at(file, at) for at in run.starts[low : -(-stop // size)]]
    # libsndfile guesses the length from the first packet's size, and stops there. With the smallest it guesses long.
    smallest = _silence(packets[0], _SLOWEST)
    leading = [smallest]
    if run.format.layer == 3 and low > 0:
        leading.append(_silence(packets[0], _FASTEST, ending=_reservoir(file, run, low)))
    return b"".join([*leading, *packets, smallest, smallest]), (len(leading) - low) * size + first


def _reservoir(file: BinaryIO, run: Run, number: int) -> bytes:
    """The end of the data before a packet, where its own sound may start."""
    most = 511 if run.format.rate in _RATES[_MPEG_1] else 255
    data = b""
    while number > 0 and len(data) < most:
        number -= 1
        packet = _packet_at(file, run.starts[number])
        data = packet[_main_data_start(packet, run.format) :] + data
    return data[-most:]


def _silence(like: bytes, speed: int, ending: bytes = b"") -> bytes:
    """A silent packet in the format of another."""
    start = bytes([0xFF, like[1] | _NO_CHECKSUM, speed << 4 | like[2] & 0x0C, like[3] & 0xC0])
    header = header_of(start)
    assert header, "only the bit rate differs"
    return start.ljust(header.size - len(ending), b"\0") + ending
