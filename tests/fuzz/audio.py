"""Recordings of every format, and those built to cost too much or to name other files."""

import io
import os
import socket
import struct
from contextlib import contextmanager

import av
import numpy as np

from tests.fuzz.caps import BrokenRuleError
from tests.fuzz.pictures import blank_png
from tests.support.recordings import encoded, spoken
from wordracer.audio.resample import RATE

FORMS = (
    ("wav", "pcm_s16le"), ("wav", "pcm_f32le"), ("wav", "pcm_f64le", 8000),
    ("wav", "pcm_s24le", 8000, "5.1"), ("wav", "pcm_mulaw", 8000), ("wav", "adpcm_ms"),
    ("w64", "pcm_s16le"), ("aiff", "pcm_s16be"), ("caf", "pcm_s16le"), ("caf", "alac"),
    ("flac", "flac", 22050, "stereo"), ("mp3", "libmp3lame", 44100, "stereo"), ("adts", "aac"),
    ("ogg", "libopus", 48000), ("ogg", "flac"), ("webm", "libopus", 48000, "stereo"),
    ("matroska", "pcm_s16le"), ("ipod", "aac", 44100), ("ipod", "alac"), ("mp4", "aac", 48000),
)  # fmt: skip
PLAYLISTS = (
    "ffconcat version 1.0\nfile '{}'\n",
    "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXT-X-MEDIA-SEQUENCE:0\n#EXTINF:1,\n{}\n#EXT-X-ENDLIST\n",
    "#EXTM3U\n#EXT-X-STREAM-INF:BANDWIDTH=1\n{}\n",
    "[playlist]\nFile1={}\nNumberOfEntries=1\n",
    '<MPD xmlns="urn:mpeg:dash:schema:mpd:2011" type="static"'
    ' profiles="urn:mpeg:dash:profile:isoff-on-demand:2011"><Period><AdaptationSet'
    ' mimeType="audio/mp4"><Representation id="1" bandwidth="1"><BaseURL>{}</BaseURL>'
    "</Representation></AdaptationSet></Period></MPD>",
    "{}",
)


def samples():
    word = spoken("cat")
    return [encoded(word, *form) for form in FORMS]


def traps():
    for rate in (0, 1, 7, 767_999, 10**8 + 1, 10**9 + 7, 2**31 - 1, 2**32 - 1):
        yield f"a rate of {rate}", wav(bytes(range(20)) * (1 if rate < 8 else 10_000), rate)
    for channels in (0, 9, 65, 512, 65_535):
        yield f"{channels} channels", wav(bytes(range(256)) * 1024, channels=channels)
    for scale in (np.nan, np.inf, 3e38, 1e19, 6e4, 1e-42):
        with np.errstate(invalid="ignore"):
            floats = (spoken("cat") * scale).astype("<f4").tobytes()
        yield f"floats of {scale}", wav(floats, bits=32, tag=3)
    yield "ten minutes in a few kB", encoded(np.zeros(600 * RATE, np.float32), "flac", "flac")
    yield (
        "a change of rate",
        b"".join(
            encoded(spoken("cat"), "adts", "aac", *form) for form in ((8000,), (48000, "stereo"))
        ),
    )
    yield "a huge cover picture", _with_cover(blank_png(16_000, 16_000, bits=16, colour=6))
    yield "a huge video frame", _with_video(blank_png(16_000, 16_000, bits=16, colour=6))
    for count in (5 * 10**7, 2**31 - 1):
        yield f"an index of {count} packets", _with_packets(count)
        fragments = bytearray(encoded(spoken("cat"), "ismv", "aac"))
        struct.pack_into(">II", fragments, fragments.index(b"trun") + 4, 1, count)
        yield f"a fragment of {count} packets", bytes(fragments)


def wav(pcm, rate=RATE, channels=1, bits=16, tag=1):
    align = channels * bits // 8
    form = struct.pack("<HHIIHH", tag, channels, rate, rate * align % 2**32, align % 2**16, bits)
    body = b"WAVEfmt \x10\0\0\0" + form + b"data" + struct.pack("<I", len(pcm)) + pcm
    return b"RIFF" + struct.pack("<I", len(body)) + body


def _with_cover(png):
    flac = encoded(spoken("cat"), "flac", "flac")
    block = struct.pack(">II9s6I", 3, 9, b"image/png", 0, 0, 0, 0, 0, len(png)) + png
    return flac[:42] + b"\x06" + len(block).to_bytes(3) + block + flac[42:]


def _with_video(png):
    with av.open(out := io.BytesIO(), "w", format="mov") as output:
        packet = av.Packet(png)
        packet.stream, packet.pts = output.add_stream("png", 1, width=8, pix_fmt="rgb24"), 0
        output.mux(packet)
    return out.getvalue()


def _with_packets(count):
    """An M4A whose tables say that one chunk holds so many packets of a byte each."""
    data = bytearray(encoded(spoken("cat"), "ipod", "aac"))
    struct.pack_into(">II", data, data.index(b"stsz") + 8, 1, count)
    struct.pack_into(">I", data, data.index(b"stsc") + 16, count)
    struct.pack_into(">I", data, data.index(b"stts") + 12, count)
    return bytes(data)


@contextmanager
def naming_others(folder):
    """Playlists and movies that name a pipe, which blocks whoever opens it, or a port of ours."""
    os.mkfifo(pipe := folder / "named.wav")
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = f"127.0.0.1:{server.getsockname()[1]}"
        places = (pipe, f"file://{pipe}", f"http://{address}/a.wav", f"tcp://{address}")
        yield [
            *(playlist.format(place).encode() for playlist in PLAYLISTS for place in places),
            *(_referring_to(str(place).encode()) for place in places),
        ]
        server.setblocking(False)
        try:
            server.accept()
        except BlockingIOError:
            return
        raise BrokenRuleError("a recording's address was followed")


def _referring_to(path):
    """A QuickTime movie whose sound is in another file, named by an alias record."""
    data = encoded(spoken("cat"), "mov", "aac")
    path += b"\0" * (len(path) % 2)
    alias = bytes(134) + struct.pack(">HH", 1, 1) + bytes(16)
    alias += struct.pack(">HH", 2, len(path)) + path + b"\xff\xff\0\0"
    at = data.index(b"dref") + 12
    movie = bytearray(data[:at] + struct.pack(">I", 8 + len(alias)) + b"alis" + alias)
    movie += data[at + 12 :]
    for box in (b"moov", b"trak", b"mdia", b"minf", b"dinf", b"dref"):
        start = data.index(box) - 4
        struct.pack_into(">I", movie, start, int.from_bytes(data[start:][:4]) + len(alias) - 4)
    return bytes(movie)
