"""The picture track of a file, decoded in order from a key frame by the FFmpeg that comes with Qt."""

import ctypes
import functools
import heapq
from collections.abc import Iterator
from contextlib import ExitStack
from ctypes import POINTER, Structure, byref, c_char_p, c_int, c_int32, c_int64, c_void_p
from itertools import chain
from pathlib import Path
from threading import Event
from types import SimpleNamespace
from typing import Any, NamedTuple

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QImage, QTransform

from inspector.backend.base.errors import InspectorError
from inspector.backend.transcript.tiers import SECOND
from inspector.media import ffmpeg
from inspector.media.loading import load_multimedia

# FFmpeg's own constants.
_NO_TIME = -(2**63)
_KEY_FRAME = 1
_BACKWARD = 1
_COVER_ART = 0x400
_SKIP_UNREFERENCED = 8
_SKIP_ALL = 48
_DISPLAY_MATRIX = 6
_BGRA = 28
_AREA = 0x20
_BT709 = 1
_UNSPECIFIED = 2
_FULL_RANGE = 2
_ONE = 1 << 16

_STEPS_BACK_S = (0, 1, 4, 16)  # a camcorder's file has no index, so a seek may land after the key frame
_MOST_HELD = 48  # no decoder holds back more pictures than this
_LONGEST_HELD_US = 100_000  # how long a picture stands in for lost ones
_REORDERING_US = 250_000  # older formats say only when to decode a picture, which is up to this much early
_SPARE_COLUMNS = 16  # the scaler may write a little past the end of a row

_FUNCTIONS: ffmpeg.Functions = {
    "avformat": {"av_seek_frame": (c_int, c_void_p, c_int, c_int64, c_int)},
    "avcodec": {"avcodec_flush_buffers": (None, c_void_p)},
    "swscale": {
        "sws_scale": (c_int, c_void_p, c_void_p, c_void_p, c_int, c_int, c_void_p, c_void_p),
        "sws_freeContext": (None, c_void_p),
    },
}
# These keep Python's lock. They return at once, and getting it back from a busy window takes 5 ms each time.
_QUICK_FUNCTIONS: ffmpeg.Functions = {
    "avformat": {
        "av_guess_sample_aspect_ratio": (ffmpeg.Rational, c_void_p, c_void_p, c_void_p),
        "avformat_index_get_entry_from_timestamp": (c_void_p, c_void_p, c_int64, c_int),
    },
    "avutil": {
        "av_frame_get_side_data": (c_void_p, c_void_p, c_int),
        "av_opt_get_int": (c_int, c_void_p, c_char_p, c_int, c_void_p),
        "av_opt_set_int": (c_int, c_void_p, c_char_p, c_int64, c_int),
    },
    "avcodec": {"av_packet_unref": (None, c_void_p)},
    "swscale": {
        "sws_getCachedContext": (c_void_p, c_void_p, *[c_int] * 7, *[c_void_p] * 3),
        "sws_getCoefficients": (c_void_p, c_int),
        "sws_setColorspaceDetails": (c_int, c_void_p, c_void_p, c_int, c_void_p, *[c_int] * 4),
    },
}


class _SideData(Structure):
    _fields_ = (("type", c_int), ("data", POINTER(c_int32)))


class _IndexEntry(Structure):
    _fields_ = (("pos", c_int64), ("timestamp", c_int64))


class NoPictureError(InspectorError):
    """The file holds only sound, which is no fault."""


class StoppedError(InspectorError):
    """The picture is no longer wanted."""


class Decoded(NamedTuple):
    """One picture as FFmpeg holds it. It stays valid until the one after the next has been decoded."""

    time: int  # in microseconds, as the file stamps it
    frame: Any  # None if it is damaged


class VideoTrack:
    """For one thread at a time. It is open until `cleanup` closes."""

    def __init__(self, path: Path, cleanup: ExitStack) -> None:
        av = self._av = _libraries()
        self._container = ffmpeg.open_container(av, path, cleanup)
        if not self._container:
            raise InspectorError("the file is damaged, or cannot be read.")
        streams = self._container.contents.streams[: self._container.contents.nb_streams]
        streams = [each.contents for each in streams if not each.contents.disposition & _COVER_ART]
        if not any(stream.codecpar[0] == ffmpeg.VIDEO for stream in streams):
            raise NoPictureError("the file has none.")
        opened = ffmpeg.open_decoder(av, self._container, ffmpeg.VIDEO, cleanup)
        if not opened:
            raise InspectorError("it is damaged, or in a format that cannot be decoded. H.264 in an MP4 can be.")
        self._number, self._decoder = opened
        self._stream = self._container.contents.streams[self._number].contents
        self._packet = av.av_packet_alloc()
        cleanup.callback(av.av_packet_free, byref(self._packet))
        self._frames = [av.av_frame_alloc(), av.av_frame_alloc()]
        for frame in self._frames:
            cleanup.callback(av.av_frame_free, byref(frame))
        self._scaler = c_void_p()
        cleanup.callback(av.sws_freeContext, self._scaler)

        starts = {each.index: _time(each, each.start_time) for each in streams if each.start_time != _NO_TIME}
        sound = av.av_find_best_stream(self._container, ffmpeg.AUDIO, -1, -1, None, 0)
        self.file_start = min(starts.values(), default=0)  # what a video player calls 0:00
        self.sound_start = starts.get(sound, self.file_start)
        self._start = starts.get(self._number, 0)
        for other in streams:
            if other.index != self._number:
                other.discard = _SKIP_ALL
        self.wanted = 0  # a picture that is replaced before this time need not be decoded
        self.stop = Event()

    def pictures_from(self, time: int) -> Iterator[Decoded]:
        """All from the last key frame before this time, in the order in which they are shown."""
        av = self._av
        packets = self._seek(time)
        due: list[int] = []  # a heap of the times that went into the decoder and have not come out
        latest = shown = _NO_TIME
        for packet in chain(packets, [None]):  # None asks for what the decoder still holds
            if packet:
                stamp = self._time_of(packet.contents.pts, packet.contents.dts)
                is_passed = stamp < latest <= self.wanted and packet.contents.pts != _NO_TIME
                latest = max(latest, stamp)
                av.av_opt_set_int(self._decoder, b"skip_frame", _SKIP_UNREFERENCED if is_passed else 0, 0)
                if not is_passed and stamp != _NO_TIME:
                    heapq.heappush(due, stamp)
            av.avcodec_send_packet(self._decoder, packet)
            while av.avcodec_receive_frame(self._decoder, frame := self._frames[0]) >= 0:
                stamp = self._time_of(frame.contents.pts, frame.contents.pkt_dts)
                if stamp <= shown:
                    continue
                while due and due[0] <= stamp:
                    if shown + _LONGEST_HELD_US < (lost := heapq.heappop(due)) < stamp and shown != _NO_TIME:
                        yield Decoded(lost, None)
                shown = stamp
                self._frames.reverse()
                yield Decoded(stamp, frame)
            while len(due) > (_MOST_HELD if packet else 0):
                if (lost := heapq.heappop(due)) > shown + _LONGEST_HELD_US:
                    yield Decoded(lost, None)

    def key_frame_before(self, time: int) -> int | None:
        """When the last one is, if the file has an index."""
        stamp = _stamp(self._stream, time)
        address = self._av.avformat_index_get_entry_from_timestamp(byref(self._stream), stamp, _BACKWARD)
        return _time(self._stream, _IndexEntry.from_address(address).timestamp) if address else None

    def image(self, frame: Any, longest_side: int) -> QImage | None:
        """The picture upright and in its true shape, and no larger than this."""
        av = self._av
        source = frame.contents
        pixel = av.av_guess_sample_aspect_ratio(self._container, byref(self._stream), frame)
        size = QSize(source.width, source.height)
        if pixel.num > 0 and pixel.den > 0:
            size.setWidth(min(source.width * pixel.num // pixel.den, 2**20))
        if max(size.width(), size.height()) > longest_side:
            size.scale(longest_side, longest_side, Qt.AspectRatioMode.KeepAspectRatio)
        width, height = size.width(), size.height()
        self._scaler.value = av.sws_getCachedContext(
            self._scaler, source.width, source.height, source.format, width, height, _BGRA, _AREA, None, None, None
        )
        if not self._scaler:
            return None
        self._choose_colours(source.height)
        image = QImage(width + _SPARE_COLUMNS, height + 1, QImage.Format.Format_RGB32)
        planes = (c_void_p * 4)(ctypes.addressof(ctypes.c_char.from_buffer(image.bits())))
        strides = (c_int * 4)(image.bytesPerLine())
        if av.sws_scale(self._scaler, source.data, source.linesize, 0, source.height, planes, strides) <= 0:
            return None
        return self._upright(image.copy(0, 0, width, height), frame)

    def _choose_colours(self, height: int) -> None:
        av = self._av
        space, levels = c_int64(), c_int64()
        av.av_opt_get_int(self._decoder, b"colorspace", 0, byref(space))
        av.av_opt_get_int(self._decoder, b"color_range", 0, byref(levels))
        table = av.sws_getCoefficients(_BT709 if space.value == _UNSPECIFIED and height >= 720 else space.value)
        av.sws_setColorspaceDetails(self._scaler, table, levels.value == _FULL_RANGE, table, 1, 0, _ONE, _ONE)

    def _upright(self, image: QImage, frame: Any) -> QImage:
        """A phone stores the picture as its sensor lay, with a matrix that turns or mirrors it."""
        address = self._av.av_frame_get_side_data(frame, _DISPLAY_MATRIX)
        if not address:
            return image
        matrix = _SideData.from_address(address).data
        a, b, c, d = ((matrix[at] > 0) - (matrix[at] < 0) for at in (0, 1, 3, 4))
        return image.transformed(QTransform(a, b, c, d, 0, 0)) if abs(a * d - b * c) == 1 else image

    def _seek(self, time: int) -> Iterator[Any]:
        """The packets from a key frame that is no later than this time, if one can be found."""
        self._av.avcodec_flush_buffers(self._decoder)
        for step in _STEPS_BACK_S:
            packets = self._packets_near(max(time - step * SECOND, self._start - SECOND))
            for packet in packets:
                shown = self._time_of(packet.contents.pts, packet.contents.dts)
                if packet.contents.pts == _NO_TIME and shown > self._start:
                    shown += _REORDERING_US
                if shown > max(time, self._start):
                    break
                if packet.contents.flags & _KEY_FRAME:
                    return chain([packet], packets)
        return self._packets_near(time)

    def _packets_near(self, time: int) -> Iterator[Any]:
        av = self._av
        stamp = _stamp(self._stream, time)
        if av.av_seek_frame(self._container, self._number, stamp, _BACKWARD) < 0:
            av.av_seek_frame(self._container, self._number, stamp, 0)  # before the first key frame
        while True:
            if self.stop.is_set():
                raise StoppedError("it is no longer wanted.")
            av.av_packet_unref(self._packet)
            if av.av_read_frame(self._container, self._packet) < 0:
                return
            if self._packet.contents.stream_index == self._number:
                yield self._packet

    def _time_of(self, *stamps: int) -> int:
        """By the first of these that the file gives."""
        return next((_time(self._stream, stamp) for stamp in stamps if stamp != _NO_TIME), _NO_TIME)


def _time(stream: Any, stamp: int) -> int:
    return int(stamp * stream.time_base.num * SECOND // stream.time_base.den)


def _stamp(stream: Any, time: int) -> int:
    return int(time * stream.time_base.den // (stream.time_base.num * SECOND))


@functools.cache
def _libraries() -> SimpleNamespace:
    load_multimedia()
    for_sound = vars(ffmpeg.libraries())
    try:
        for_pictures = ffmpeg.declared(_FUNCTIONS) | ffmpeg.declared(_QUICK_FUNCTIONS, ctypes.PyDLL)
    except (OSError, AttributeError) as error:
        raise InspectorError(f"FFmpeg cannot load ({error}).") from None
    return SimpleNamespace(**(for_sound | for_pictures))
