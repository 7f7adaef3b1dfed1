"""Ground truth from raters, by the rule of Spaulding et al. (2018), and how well they agree."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations
from math import nan
from statistics import fmean, variance

TOP = 5
ACCEPTABLE = 3
FIRST_RATINGS = 3
BATCH = 5
REFERENCES = 5


def consensus(ratings: Sequence[int]) -> int | None:
    """The first rating to be given twice with another within 1 of it. Later ones change nothing.

    Where two qualify at once, the one given more often wins, and a tie needs a further rating.
    """
    given: Counter[int] = Counter()
    for rating in ratings:
        given[rating] += 1
        backed = [
            (count, each)
            for each, count in given.most_common()
            if count > 2 or (count == 2 and (each - 1 in given or each + 1 in given))
        ]
        if backed and (len(backed) == 1 or backed[0][0] > backed[1][0]):
            return backed[0][1]
    return None


def ratings_wanted(ratings: Sequence[int]) -> int:
    """Three at first, then one at a time."""
    return 0 if consensus(ratings) is not None else max(FIRST_RATINGS - len(ratings), 1)


@dataclass(frozen=True)
class Agreement:
    clips: int
    settled: int
    acceptable: int
    ratings: int
    # Of two ratings of one clip, averaged over the clips.
    same: float
    within_one: float
    same_side: float
    alpha: float  # Krippendorff's, on the ratings as an interval scale.
    alpha_acceptable: float  # On acceptable or not.


def agreement(clips: Iterable[Sequence[int]]) -> Agreement:
    """Disputed clips get more ratings, so only each clip's first three are compared."""
    rated = [ratings for ratings in clips if ratings]
    finals = [final for final in map(consensus, rated) if final is not None]
    firsts = [ratings[:FIRST_RATINGS] for ratings in rated if len(ratings) > 1]
    sides = [[int(rating >= ACCEPTABLE) for rating in ratings] for ratings in firsts]
    return Agreement(
        clips=len(rated),
        settled=len(finals),
        acceptable=sum(final >= ACCEPTABLE for final in finals),
        ratings=sum(map(len, rated)),
        same=_share_within(firsts, 0),
        within_one=_share_within(firsts, 1),
        same_side=_share_within(sides, 0),
        alpha=krippendorff_alpha(firsts),
        alpha_acceptable=krippendorff_alpha(sides),
    )


def krippendorff_alpha(units: Sequence[Sequence[int]]) -> float:
    """For interval data: 1 − the variance within units, by their sizes, over that of all values."""
    pooled = [value for unit in units for value in unit]
    if len(set(pooled)) < 2:
        return nan
    within = sum(len(unit) * variance(unit) for unit in units) / len(pooled)
    return float(1 - within / variance(pooled))


def _share_within(clips: Sequence[Sequence[int]], gap: int) -> float:
    shares = [fmean(abs(a - b) <= gap for a, b in combinations(each, 2)) for each in clips]
    return fmean(shares) if shares else nan
