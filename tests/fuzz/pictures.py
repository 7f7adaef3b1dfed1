"""Pictures of every format that a teacher may upload."""

import io
import struct
import zlib

from PIL import Image

from tests.fuzz.damage import damaged_bytes, deflated

FORMS = (
    ("PNG", "RGBA"), ("PNG", "P"), ("PNG", "I;16"), ("JPEG", "RGB"), ("JPEG", "CMYK"),
    ("WEBP", "RGBA"), ("GIF", "P"), ("BMP", "RGB"), ("BMP", "1"),
)  # fmt: skip
_PNG = b"\x89PNG\r\n\x1a\n"


def samples():
    exif = Image.Exif()
    exif.update({0x0112: 6, 0x010F: "Camera", 0x011A: 72.0})  # It lies on its side.
    exif.get_ifd(0x8825)[2] = (1.0, 2.0, 3.0)
    gradient = Image.linear_gradient("L").resize((24, 16))
    return [_saved(gradient.convert(mode), form, exif=exif.tobytes()) for form, mode in FORMS]


def damaged(chance, data):
    """A PNG's chunks get their checksums back."""
    if not data.startswith(_PNG) or chance.random() < 0.2:
        return damaged_bytes(chance, data)
    chunks, at = [], len(_PNG)
    while at < len(data):
        size = int.from_bytes(data[at : at + 4])
        chunks.append(data[at + 4 : at + 8 + size])
        at += size + 12
    place = chance.randrange(len(chunks))
    chunks[place] = chunks[place][:4] + damaged_bytes(chance, chunks[place][4:])
    return _png(*chunks)


def traps():
    for width, height in ((5000, 5000), (16_000, 16_000), (25_000_000, 1), (1, 25_000_000)):
        yield f"{width} by {height}", blank_png(width, height)
    yield "5000 by 5000 in deep colour", blank_png(5000, 5000, bits=16, colour=6)
    yield "a note of 700 MB", _png(_header(1, 1, 8, 0), b"zTXta\0\0\x78\x9c" + deflated(700))
    jpeg = bytearray(_saved(Image.new("RGB", (16, 16)), "JPEG", progressive=True, subsampling=0))
    struct.pack_into(">HH", jpeg, jpeg.index(b"\xff\xc2") + 5, 13_000, 13_000)
    yield "a progressive JPEG of 13000 by 13000", bytes(jpeg)


def blank_png(width, height, bits=8, colour=0):
    size = height * (1 + width * bits // 8 * (4 if colour == 6 else 1))
    pixels = b"IDAT\x78\x9c" + deflated(size // 2**20 + 1, b"\0")
    return _png(_header(width, height, bits, colour), pixels, b"IEND")


def _header(width, height, bits, colour):
    return b"IHDR" + struct.pack(">IIBB3x", width, height, bits, colour)


def _png(*chunks):
    return _PNG + b"".join((len(c) - 4).to_bytes(4) + c + zlib.crc32(c).to_bytes(4) for c in chunks)


def _saved(image, form, **options):
    image.save(out := io.BytesIO(), form, **options)
    return out.getvalue()
