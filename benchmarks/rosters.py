"""Imports a school's roster through the pages, from upload to saved, and then once more.

python -m benchmarks.rosters [--children 10000]
"""

import argparse
import asyncio
import csv
import io
import random
import tempfile
import time
from pathlib import Path

import openpyxl

from tests.support.classroom import classroom
from tests.support.rosters import imported
from tests.support.site import hosted
from wordracer_services.runtime.settings import Settings
from wordracer_services.store import schema
from wordracer_services.store.database import Database

CLASS_SIZE = 25
HEADER = ["Student_id", "Last_name", "First_name", "Homeroom", "DOB", "Grade", "Gender", "Street"]


def roster(children: int) -> list[list[str]]:
    chance, year = random.Random(0), time.gmtime().tm_year - 5

    def name() -> str:
        return "".join(chance.choices(["ma", "lé", "ri", "son", "ka", "den"], k=3)).title()

    def born() -> str:
        return f"{chance.randint(1, 12)}/{chance.randint(1, 28)}/{year}"

    return [HEADER] + [
        [str(100_000 + n), name(), name(), f"K{n // CLASS_SIZE}", born(), "KG", "X", name()]
        for n in range(children)
    ]


def as_csv(rows: list[list[str]]) -> bytes:
    csv.writer(text := io.StringIO()).writerows(rows)
    return text.getvalue().encode()


def as_xlsx(rows: list[list[str]]) -> bytes:
    workbook = openpyxl.Workbook(write_only=True)
    sheet = workbook.create_sheet()
    for row in rows:
        sheet.append(row)
    workbook.save(content := io.BytesIO())
    return content.getvalue()


async def measure(label: str, content: bytes, children: int, folder: Path) -> None:
    settings = Settings(folder)
    with Database(settings.database_url) as database:
        schema.migrate(database.engine)
        async with hosted(database, settings) as site:
            head = site.visitor(classroom(site).administrator_cookies)
            for outcome in ("new", "already here"):
                wall_s, cpu_s = time.perf_counter(), time.process_time()
                page = await imported(head, "/roster", school=content)
                wall_s, cpu_s = time.perf_counter() - wall_s, time.process_time() - cpu_s
                assert f"Saved: {children:,} {outcome}." in page
                print(f"{label}: {children:,} {outcome} in {wall_s:.1f} s ({cpu_s:.1f} s of CPU)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--children", type=int, default=10_000)
    children = parser.parse_args().children
    for label, write in (("CSV", as_csv), ("xlsx", as_xlsx)):
        with tempfile.TemporaryDirectory() as folder:
            asyncio.run(measure(label, write(roster(children)), children, Path(folder)))


if __name__ == "__main__":
    main()
