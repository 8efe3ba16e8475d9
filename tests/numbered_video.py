"""Videos whose frames show their own number, and whose sound tells its own time. Making one needs `ffmpeg`."""

import subprocess

from tests.support import DATA

FPS = 25
BITS = 10
LOWEST_HZ, HZ_PER_S = 500, 100  # the sound is a tone that rises steadily
NUMBERED = DATA / "audio" / "numbered.mp4"
SOUND_START = 872_000  # in that sample, as ffprobe gives it


def write_video(path, seconds, size, *options, filters="null", sound_delay=0):
    """The picture is ten bars, white for the bits of the frame's number, with the lowest at the left."""
    bars = f"nullsrc=s={2 * BITS}x2:r={FPS}:d={seconds},format=gray,geq='255*mod(floor(N/pow(2,floor(X/2))),2)'"
    tone = f"aevalsrc='0.5*sin(2*PI*({LOWEST_HZ}+{HZ_PER_S / 2}*t)*t)':s=48000:d={seconds - sound_delay}"
    command = ["ffmpeg", "-v", "error", "-y", "-f", "lavfi", "-i", bars, "-itsoffset", str(sound_delay)]
    command += ["-f", "lavfi", "-i", tone, "-vf", f"scale={size}:flags=neighbor,setsar=1,format=yuv420p,{filters}"]
    subprocess.run([*command, "-fps_mode", "vfr", *options, str(path)], check=True)
    return path


def with_bytes_wiped(path, start, end):
    """A copy of the sample with zeros for its pictures between these fractions of it. Its sound is whole."""
    data = bytearray(NUMBERED.read_bytes())
    at, last = data.index(b"mdat") + 4, data.rindex(b"moov")
    pictures = []
    while at < last:  # a picture is its length in four bytes, and then the header of an H.264 slice
        length = int.from_bytes(data[at : at + 4], "big")
        is_picture = 4 < length < 2000 and data[at + 4] in (0x01, 0x41, 0x65)
        if is_picture:
            pictures.append((at, 4 + length))
        at += 4 + length if is_picture else 1
    for at, length in pictures[round(start * len(pictures)) : round(end * len(pictures))]:
        data[at : at + length] = bytes(length)
    path.write_bytes(data)
    return path


def number_of(image):
    """The number that a picture shows."""
    bars = [image.pixelColor(int((bit + 0.5) * image.width() / BITS), image.height() // 2) for bit in range(BITS)]
    return sum((bar.lightness() > 128) << bit for bit, bar in enumerate(bars))
