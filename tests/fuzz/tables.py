"""A table of each kind, as text and as a workbook, and tables built to cost too much."""

import csv
import io
import zipfile

import openpyxl

from tests.fuzz.damage import unzipped, with_bomb, zipped
from wordracer.fitted import fitted_file

LONG = """child,word,score,time,age_months,choices,kind,just_heard,phones,phoneme_scores,heard
Ada,cat,0.5,2024-01-31 14:30,52,0,said,no,K AE T,0.2 0.9 0.9,T AE -
Ada,dog,1,2024-02-20,53,4,chose,no,,,
Ben,cat,0,2024-01-31,60,0,shown,yes,,,
"""
WIDE = "child_id,age_months,cat,dog,notes\n17,52,1,0,shy\n17,58,1,1,\n18,40,0,,\n"
WORDS = ("cat\ndog\nice cream\n", "word,theme\ncat,animals\nspoon,home\n")
OWN_WORDS = ("cat\nwug,W AH G\n", "word,pronunciation,picture\ncat,,\nwug,W AH1 G,\n")
MANIFEST = "file,text,phones\ncat.wav,cat,\ncat.wav,kat,K AE T\n"
RATED_CLIPS = (
    "file,text,rating,speaker,age,phone_ratings\ncat.wav,cat,1,a,5,1 1 1\ncat.wav,cap,0,b,6,\n"
)
CROWD = f"clip,rater,rating\nk{0:024}.wav,w1,4\nk{1:024}.wav,w2,0\n"
ROSTERS = (
    "Student ID,First name,Last name,Class,DOB\n101,Ada,Byron,Oak,2021-03-01\n102,Ben,Li,Oak,\n",
    '1. Ada Byron\n"Li, Ben"\n',
)
ONE_ROSTER = {
    "users.csv": b"sourcedId,status,givenName,familyName\nu1,,Ada,Byron\nu2,,Ben,Li\n",
    "classes.csv": b"sourcedId,title,classType\nc1,Oak,homeroom\n",
    "enrollments.csv": b"classSourcedId,userSourcedId,role\nc1,u1,student\nc1,u2,student\n",
    "demographics.csv": b"sourcedId,birthDate\nu1,2021-03-01\n",
}

_SHEET, _STRINGS = "xl/worksheets/sheet1.xml", "xl/sharedStrings.xml"


def similarities():
    return fitted_file("phoneme_similarity.csv").read_text()


def saved(*texts):
    """Each as CSV and as xlsx."""
    return [*(text.encode() for text in texts), *map(workbook, texts)]


def workbook(text):
    book = openpyxl.Workbook()
    for row in csv.reader(io.StringIO(text)):
        book.active.append([int(cell) if cell.isdigit() else cell for cell in row])
    book.save(out := io.BytesIO())
    parts = unzipped(out.getvalue())
    del parts["docProps/core.xml"]  # It holds the time, and a seed must give the same bytes.
    return zipped(parts)


def traps(text):
    """Beginning as this table does. Most are a few kB."""
    header, first = text.splitlines()[:2]
    wide = header + "," * 16_000 + "x\n"
    yield "short rows under a wide header", (wide + f"{first}\n" * 20_000).encode()
    yield "a million empty rows", (text + "\n" * 10**6).encode()
    yield "a long cell", (text + '"' + "a\n" * 200_000).encode()
    book = workbook(text)

    def changed(name, old, new):
        parts = unzipped(book)
        assert old in parts[name]
        return zipped(parts | {name: parts[name].replace(old, new, 1)})

    def with_rows(rows):
        return changed(_SHEET, b"</sheetData>", rows + b"</sheetData>")

    yield "a cell in the last row", with_rows(b'<row r="1048576"><c><v>1</v></c></row>')
    yield "a row past the last", with_rows(b'<row r="2000000000"><c><v>1</v></c></row>')
    yield "far cells", with_rows(b'<row><c r="ZZZ9"/></row>' * 30_000)
    yield "a row of half a million cells", with_rows(b"<row>" + b"<c/>" * 500_000 + b"</row>")
    yield "deep XML", with_rows(b"<a>" * 200_000 + b"</a>" * 200_000)
    yield "many styles", changed("xl/styles.xml", b"</cellXfs>", b"<xf/>" * 400_000 + b"</cellXfs>")
    sheet = b'<sheet xmlns:r="%s" name="s%%d" sheetId="2" r:id="rId1"/>' % _RELATIONSHIPS
    copies = b"".join(sheet % number for number in range(20_000))
    yield (
        "one sheet listed many times",
        changed("xl/workbook.xml", b"</sheets>", copies + b"</sheets>"),
    )
    entities = b"".join(b'<!ENTITY e%d "%s">' % (n + 1, b"&e%d;" % n * 10) for n in range(9))
    declared = b'<!DOCTYPE w [<!ENTITY e0 "ha">%s]><worksheet a="&e9;"' % entities
    yield "entities in entities", changed(_SHEET, b"<worksheet", declared)
    yield "one long text in many cells", _sharing(with_rows(_SHARED_ROW * 30_000), "ẹ́ " * 10_000)
    yield "a part of 900 MB", with_bomb(book, _SHEET, 900, 900 << 20)
    yield "a part that understates its size", with_bomb(book, "xl/styles.xml", 900, 1000)
    yield "parts packed by bzip2", zipped(unzipped(book), zipfile.ZIP_BZIP2)


_RELATIONSHIPS = b"http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_SHARED_ROW = b'<row><c t="s"><v>0</v></c></row>'


def _sharing(book, text):
    """The workbook, with `text` as its first shared string."""
    parts = unzipped(book)
    space = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
    kind = "application/vnd.openxmlformats-officedocument.spreadsheetml.sharedStrings+xml"
    listed = f'<Override PartName="/{_STRINGS}" ContentType="{kind}"/></Types>'.encode()
    parts["[Content_Types].xml"] = parts["[Content_Types].xml"].replace(b"</Types>", listed)
    return zipped(parts | {_STRINGS: f'<sst xmlns="{space}"><si><t>{text}</t></si></sst>'.encode()})


def roster_traps():
    yield from traps(ROSTERS[0])
    export = zipped(ONE_ROSTER)
    yield "an export of 90 MB of nothing", with_bomb(export, "users.csv", 90, 90 << 20)
    yield "an export that understates its size", with_bomb(export, "users.csv", 900, 1000)
    long_title = b"sourcedId,title\nc1," + b"x" * 100_000
    enrolled = ONE_ROSTER["enrollments.csv"] + b"c1,u1,student\n" * 20_000
    repeated = {"classes.csv": long_title, "enrollments.csv": enrolled}
    yield "one long title for many children", zipped(ONE_ROSTER | repeated)
    yield "a heading of open brackets", b"name,class," + b"(" * 130_000 + b"\nAda,Oak,\n"
    yield "a cell that is nearly a date", b"Ada," + b"abc " * 32_000 + b"\nBen,x\n"
    yield "a name of many parts", b'name,class\n"Ada' + b",Jr,a" * 26_000 + b'",Oak\n'
