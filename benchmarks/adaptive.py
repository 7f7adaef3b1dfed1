"""Print the table of docs/student-model.md.

python -m benchmarks.adaptive CORPORA [accuracy] [speech] [learning] [speed]
"""

import argparse
from pathlib import Path

from threadpoolctl import threadpool_limits

from benchmarks import adaptive_accuracy, adaptive_learning, adaptive_speech, adaptive_speed


def main() -> None:
    parts = {
        "accuracy": lambda: adaptive_accuracy.rows(arguments.corpora),
        "speech": lambda: adaptive_speech.rows(arguments.corpora),
        "learning": adaptive_learning.rows,
        "speed": adaptive_speed.rows,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("parts", nargs="*", help=f"Any of {', '.join(parts)}; by default all.")
    arguments = parser.parse_args()
    print("| Measure | Figure | Floor | Aim |\n|---|---|---|---|")
    with threadpool_limits(1):
        for part in arguments.parts or parts:
            for row in parts[part]():
                print("| " + " | ".join(row) + " |", flush=True)


if __name__ == "__main__":
    main()
