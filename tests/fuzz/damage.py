"""Seeded damage to bytes, text, tables and zip files."""

import csv
import io
import re
import zipfile
import zlib

EDGES = (0, 1, 2, 127, 255, 256, 32_767, 65_535, 1 << 24, (1 << 31) - 1, 1 << 31, (1 << 32) - 1)
NUMBERS = (
    *map(str, EDGES), "-1", "0.0", "0.5", "99", "100", "1e-320", "1e99", "1e308", "1e999", "-1e308",
    "nan", "inf", "-inf", "9" * 20, "9" * 5000,
)  # fmt: skip
TEXTS = (
    *NUMBERS, "", " ", "-", ".", ",", "|", "'", '"', "=1+1", "%s{0}", "$\\x$", "<b>", "../x", "\0",
    "a\nb", "a\u2028b", "\x1b[2J", "\u202e", "\u200b", "\u0301", "İß", "ﷺ", "²", "٣", "½", "🐈",
    "x" * 70, "x" * 20_000, "a b " * 300, "NA", "yes", "50%", "1,234", "1.5th", "Total", "```",
    "31/02/2024", "01/02/03", "0001-01-01T00:00+23:59", "9999-12-31T23:59-23:59", "K AE T", "K 0",
    "child", "word", "cat", "zzzq", "shown", "chose",
)  # fmt: skip

_TOKEN = re.compile(rb'"[^"\n]*"|-?\d[\d.e]*|\w+')


def damaged_bytes(chance, data):
    """Headers lie at the ends of a file, so most changes fall there."""
    data = bytearray(data)
    for _ in range(chance.choice((1, 1, 2, 4, 16))):
        near = min(int(chance.expovariate(1 / 60)), len(data))
        at = chance.choice((near, near, len(data) - near, chance.randint(0, len(data))))
        size = chance.choice((1, 2, 4, 4, 8))
        match chance.randrange(10):
            case 0:
                del data[at:]
            case 1:
                del data[at : at + size]
            case 2:
                data[at:at] = data[at : at + chance.randint(1, 300)] * chance.randint(1, 20)
            case 3 | 4 | 5:
                data[at : at + size] = chance.randbytes(size)
            case _:
                edge = chance.choice(EDGES) % 256**size
                data[at : at + size] = edge.to_bytes(size, chance.choice(("big", "little")))
    return bytes(data)


def damaged_text(chance, data, values=TEXTS):
    """Of TOML, JSON or XML: a token becomes another, or a line goes or comes twice."""
    for _ in range(chance.choice((1, 1, 2, 3))):
        tokens, lines = list(_TOKEN.finditer(data)), data.splitlines(keepends=True)
        if not tokens or chance.random() < 0.05:
            return damaged_bytes(chance, data)
        if len(lines) > 3 and chance.random() < 0.25:
            line = chance.choice((b"", chance.choice(lines)))
            lines[chance.randrange(len(lines))] = line
            data = b"".join(lines)
            continue
        token = chance.choice(tokens)
        new = chance.choice(values if token[0].startswith(b'"') else NUMBERS).encode()
        new = b'"%s"' % new if token[0].startswith(b'"') else new
        new = chance.choice((new, new, chance.choice(tokens)[0]))
        data = data[: token.start()] + new + data[token.end() :]
    return data


def damaged_csv(chance, data):
    if chance.random() < 0.15:
        return damaged_bytes(chance, data)
    rows = list(csv.reader(io.StringIO(data.decode())))
    for _ in range(chance.choice((1, 1, 2, 5))):
        row, text = chance.choice(rows), chance.choice(TEXTS)
        at = chance.randrange(len(row) or 1)
        match chance.randrange(12):
            case 0:
                del row[at:]
            case 1:
                rows.insert(chance.randrange(len(rows)), list(row))
            case 2:
                for each in rows:
                    del each[at : at + 1]
            case 3:
                for each in rows[1:]:
                    each[at : at + 1] = [text]
            case 4 | 5:
                row[at : at + 1] = chance.choice(rows)[at : at + 1]
            case 6:
                row.clear()
            case _:
                row[at : at + 1] = [text]
    csv.writer(written := io.StringIO(), delimiter=chance.choice(",,;\t")).writerows(rows)
    return written.getvalue().encode()


def damaged_zip(chance, data):
    """Mostly one part is damaged and packed again, or the checksum would stop every input."""
    if chance.random() < 0.25:
        return damaged_bytes(chance, data)
    parts = unzipped(data)
    name = chance.choice([*parts, *(each for each in parts if "sheet" in each)])
    if chance.random() < 0.05:
        del parts[name]
    else:
        parts[name] = (damaged_csv if name.endswith(".csv") else damaged_text)(chance, parts[name])
    return zipped(parts)


def damaged_table(chance, data):
    return (damaged_zip if data.startswith(b"PK") else damaged_csv)(chance, data)


def unzipped(data):
    archive = zipfile.ZipFile(io.BytesIO(data))
    return {name: archive.read(name) for name in archive.namelist()}


def zipped(parts, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(out := io.BytesIO(), "w") as archive:
        for name, body in parts.items():
            archive.writestr(zipfile.ZipInfo(name), body, method)
    return out.getvalue()


def deflated(megabytes, piece=b"\n"):
    """A raw stream of that many MB, made in the time of one."""
    packer = zlib.compressobj(wbits=-15)
    block = packer.compress(piece * (2**20 // len(piece))) + packer.flush(zlib.Z_FULL_FLUSH)
    return block * megabytes + packer.flush()


def with_bomb(data, name, megabytes, stated_bytes):
    """The zip, with this part replaced by one that unpacks to so many MB, whatever it states."""
    with zipfile.ZipFile(out := io.BytesIO(), "w") as archive:
        for each, body in (unzipped(data) | {name: deflated(megabytes)}).items():
            archive.writestr(zipfile.ZipInfo(each), body)
        bomb = archive.getinfo(name)
        bomb.compress_type, bomb.file_size = zipfile.ZIP_DEFLATED, stated_bytes
    return out.getvalue()
