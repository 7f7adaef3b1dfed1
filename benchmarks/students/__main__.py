"""How well the default student model predicts real children, and how much simulated ones learn.

Accuracy is on held-out children, in five folds and without their ages.

python -m benchmarks.students CORPORA [accuracy] [speech] [learning]
"""

import argparse
from pathlib import Path

from threadpoolctl import threadpool_limits

from benchmarks.students import accuracy, learning, speech


def main() -> None:
    parts = {
        "accuracy": lambda: accuracy.rows(arguments.corpora),
        "speech": lambda: speech.rows(arguments.corpora),
        "learning": learning.rows,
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
