"""Decoding with the FFmpeg libraries that come with Qt.

Qt's own `QAudioDecoder` takes the first format for the whole file. It crashes when the channels change, and gives a
wrong length when the rate does. PyAV would bring a second FFmpeg, with GPL parts.

FFmpeg adds fields at the end of its structures, so only the first few of each are declared. They have been the same
since FFmpeg 6. Everything else is asked for by name.
"""

import ctypes
import ctypes.util
import functools
import os
import re
import sys
from collections.abc import Generator, Iterator
from contextlib import ExitStack
from ctypes import POINTER, Structure, byref, c_char_p, c_int, c_int64, c_uint, c_void_p
from importlib.util import find_spec
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np

from inspector.backend.audio.samples import Samples
from inspector.backend.base.errors import InspectorError

_OLDEST_AVFORMAT = 60
_QUIET = -8
_MOST_THREADS = 4  # each holds pictures of its own
VIDEO = 0
AUDIO = 1
_END_OF_FILE = -int.from_bytes(b"EOF ", "little")
_INVALID_DATA = -int.from_bytes(b"INDA", "little")
# FFmpeg's sample formats by name: the type, the value of silence, and that of full scale.
_SAMPLE_TYPES = {
    b"u8": ("u1", 128, 128),
    b"s16": ("i2", 0, 2**15),
    b"s32": ("i4", 0, 2**31),
    b"s64": ("i8", 0, 2**63),
    b"flt": ("f4", 0, 1),
    b"dbl": ("f8", 0, 1),
}


class Rational(Structure):
    _fields_ = (("num", c_int), ("den", c_int))


class _Stream(Structure):
    _fields_ = (
        ("av_class", c_void_p),
        ("index", c_int),
        ("id", c_int),
        ("codecpar", POINTER(c_int)),  # its first field is the kind of track
        ("priv_data", c_void_p),
        ("time_base", Rational),
        *((name, c_int64) for name in ("start_time", "duration", "nb_frames")),
        ("disposition", c_int),
        ("discard", c_int),
    )


class _Container(Structure):
    _fields_ = (
        *((name, c_void_p) for name in ("av_class", "iformat", "oformat", "priv_data", "pb")),
        ("ctx_flags", c_int),
        ("nb_streams", c_uint),
        ("streams", POINTER(POINTER(_Stream))),
    )


class _Packet(Structure):
    _fields_ = (
        ("buf", c_void_p),
        ("pts", c_int64),
        ("dts", c_int64),
        ("data", c_void_p),
        ("size", c_int),
        ("stream_index", c_int),
        ("flags", c_int),
    )


class _Frame(Structure):
    _fields_ = (
        ("data", c_void_p * 8),
        ("linesize", c_int * 8),
        ("extended_data", POINTER(c_void_p)),
        *((name, c_int) for name in ("width", "height", "nb_samples", "format")),
        ("varies_by_version", c_int * 4),
        ("pts", c_int64),
        ("pkt_dts", c_int64),
    )


class _ChannelLayout(Structure):
    _fields_ = (("order", c_int), ("nb_channels", c_int), ("mask", c_int64), ("opaque", c_void_p))


Functions = dict[str, dict[str, tuple[Any, ...]]]  # by library, each function's result and arguments

# avformat loads first: Qt's avutil needs symbols that only avformat brings in.
_FUNCTIONS: Functions = {
    "avformat": {
        "avformat_version": (c_uint,),
        "avformat_open_input": (c_int, c_void_p, c_char_p, c_void_p, c_void_p),
        "avformat_find_stream_info": (c_int, c_void_p, c_void_p),
        "av_find_best_stream": (c_int, c_void_p, c_int, c_int, c_int, c_void_p, c_int),
        "av_read_frame": (c_int, c_void_p, c_void_p),
        "avio_seek": (c_int64, c_void_p, c_int64, c_int),
        "avformat_close_input": (None, c_void_p),
    },
    "avutil": {
        "av_log_set_level": (None, c_int),
        "av_dict_set": (c_int, c_void_p, c_char_p, c_char_p, c_int),
        "av_dict_free": (None, c_void_p),
        "av_frame_alloc": (POINTER(_Frame),),
        "av_frame_free": (None, c_void_p),
        "av_get_sample_fmt_name": (c_char_p, c_int),
        "av_opt_get_int": (c_int, c_void_p, c_char_p, c_int, c_void_p),
        "av_opt_set_int": (c_int, c_void_p, c_char_p, c_int64, c_int),
        "av_opt_get_chlayout": (c_int, c_void_p, c_char_p, c_int, c_void_p),
        "av_channel_layout_uninit": (None, c_void_p),
    },
    "avcodec": {
        "av_packet_alloc": (POINTER(_Packet),),
        "av_packet_unref": (None, c_void_p),
        "av_packet_free": (None, c_void_p),
        "avcodec_alloc_context3": (c_void_p, c_void_p),
        "avcodec_parameters_to_context": (c_int, c_void_p, c_void_p),
        "avcodec_open2": (c_int, c_void_p, c_void_p, c_void_p),
        "avcodec_send_packet": (c_int, c_void_p, c_void_p),
        "avcodec_receive_frame": (c_int, c_void_p, c_void_p),
        "avcodec_free_context": (None, c_void_p),
    },
}


class Piece(NamedTuple):
    """A few milliseconds of decoded sound, in the format that the file has at that point."""

    rate: int
    frames: Samples
    bytes_read: int  # of the file, so far


def pieces(path: Path) -> Generator[Piece, None, None]:
    """The sound of a file's main audio track, in order. There is none if it has no track that can be decoded."""
    av = libraries()
    with ExitStack() as cleanup:
        container = open_container(av, path, cleanup)
        opened = open_decoder(av, container, AUDIO, cleanup) if container else None
        if not opened:
            return
        track, decoder = opened
        packet = av.av_packet_alloc()
        cleanup.callback(av.av_packet_free, byref(packet))
        frame = av.av_frame_alloc()
        cleanup.callback(av.av_frame_free, byref(frame))

        def decode(packet: Any) -> Iterator[Piece]:
            av.avcodec_send_packet(decoder, packet)  # a damaged one is passed over, as FFmpeg's own program does
            while av.avcodec_receive_frame(decoder, frame) >= 0:
                rate, channels = _format_of(av, decoder)
                if channels and frame.contents.nb_samples:
                    position = av.avio_seek(container.contents.pb, 0, os.SEEK_CUR)
                    yield Piece(rate, _samples(av, frame.contents, channels), position)

        while (status := av.av_read_frame(container, packet)) >= 0:
            if packet.contents.stream_index == track:
                yield from decode(packet)
            av.av_packet_unref(packet)
        if status not in (_END_OF_FILE, _INVALID_DATA):  # a drive that fails must not pass for a shorter recording
            raise InspectorError(f"{path.name} cannot be read to its end. Check its drive, or use another copy.")
        yield from decode(None)  # what the decoder still holds


def open_container(av: Any, path: Path, cleanup: ExitStack) -> Any:
    options = c_void_p()
    cleanup.callback(av.av_dict_free, byref(options))
    av.av_dict_set(byref(options), b"protocol_whitelist", b"file", 0)  # a playlist must not reach the network
    container = POINTER(_Container)()
    cleanup.callback(av.avformat_close_input, byref(container))
    if av.avformat_open_input(byref(container), b"file:" + os.fsencode(path.absolute()), None, byref(options)) < 0:
        return None
    av.avformat_find_stream_info(container, None)
    return container


def open_decoder(av: Any, container: Any, kind: int, cleanup: ExitStack) -> tuple[int, c_void_p] | None:
    """The number of the main track of this kind, and a decoder for it."""
    codec = c_void_p()
    track = av.av_find_best_stream(container, kind, -1, -1, byref(codec), 0)
    if track < 0:
        return None
    decoder = c_void_p(av.avcodec_alloc_context3(codec))
    cleanup.callback(av.avcodec_free_context, byref(decoder))
    if kind == VIDEO:
        av.av_opt_set_int(decoder, b"threads", min(os.cpu_count() or 1, _MOST_THREADS), 0)
    parameters = container.contents.streams[track].contents.codecpar
    if av.avcodec_parameters_to_context(decoder, parameters) < 0 or av.avcodec_open2(decoder, codec, None) < 0:
        return None
    return track, decoder


def _format_of(av: Any, decoder: c_void_p) -> tuple[int, int]:
    """The rate and the number of channels of what was last decoded."""
    rate = c_int64()
    av.av_opt_get_int(decoder, b"ar", 0, byref(rate))
    layout = _ChannelLayout()
    av.av_opt_get_chlayout(decoder, b"ch_layout", 0, byref(layout))
    channels = layout.nb_channels
    av.av_channel_layout_uninit(byref(layout))
    return rate.value, channels


def _samples(av: Any, frame: _Frame, channels: int) -> Samples:
    name = av.av_get_sample_fmt_name(frame.format)
    dtype, middle, scale = _SAMPLE_TYPES[name.removesuffix(b"p")]
    size = frame.nb_samples * np.dtype(dtype).itemsize
    if name.endswith(b"p"):  # planar: each channel lies by itself
        data = b"".join([ctypes.string_at(frame.extended_data[channel], size) for channel in range(channels)])
        values = np.frombuffer(data, dtype).reshape(channels, -1).T
    else:
        values = np.frombuffer(ctypes.string_at(frame.extended_data[0], size * channels), dtype).reshape(-1, channels)
    samples: Samples = values.astype(np.float32)
    return samples if scale == 1 else (samples - np.float32(middle)) / np.float32(scale)


@functools.cache
def libraries() -> SimpleNamespace:
    """FFmpeg's functions, by their own names."""
    try:
        av = SimpleNamespace(**declared(_FUNCTIONS))
        if av.avformat_version() >> 16 < _OLDEST_AVFORMAT:
            raise OSError("it is older than version 6")
    except (OSError, AttributeError) as error:
        raise InspectorError(
            f"FFmpeg cannot load ({error}). "
            "Install the system libraries that the README lists, or convert the recording to WAV."
        ) from None
    av.av_log_set_level(_QUIET)
    return av


def declared(table: Functions, loader: type[ctypes.CDLL] = ctypes.CDLL) -> dict[str, Any]:
    """These functions, ready to call. Raises OSError for a missing library, and AttributeError for a function."""
    found = {}
    for library, functions in table.items():
        loaded = loader(_library_path(library))
        for name, (result, *arguments) in functions.items():
            function = found[name] = getattr(loaded, name)
            function.restype = result
            function.argtypes = arguments
    return found


def _library_path(name: str) -> str:
    """Qt's copy of a library or, where Qt comes from the system, the system's."""
    with_version = re.compile(rf"lib{name}\.so\.\d+|lib{name}\.\d+\.dylib|{name}-\d+\.dll")
    spec = find_spec("PySide6")
    folders = [Path(each) for each in spec.submodule_search_locations or ()] if spec else []
    folders += [folder / "Qt" / "lib" for folder in folders]
    if frozen := getattr(sys, "_MEIPASS", None):
        folders.append(Path(frozen))
    for folder in folders:
        for path in folder.glob(f"*{name}*"):
            if with_version.fullmatch(path.name):
                return str(path)
    if found := ctypes.util.find_library(name):
        return found
    raise OSError(f"{name} is missing")
