// The race track, on which each point moves one racer.

const LAST_STRETCH = 0.1; // Only the winner crosses it.
const SMALLEST_STEP = 0.06; // Of the way that is left.

// Where a racer with each number of points stands. Nobody knows how many points a game will
// have, so the leader sets each new mark by the share of the game played.
let marks = [0];

export function resetTrack() {
  marks = [0];
  showPoints({ points: { child: 0, robot: 0 }, progress: 0 });
}

/** With no rival, the racer moves with every round, right or wrong. */
export function showProgress({ points, progress, phase }) {
  const lane = document.querySelector("[data-racer=child]");
  lane.style.setProperty("--along", phase === "finished" ? 1 : progress * (1 - LAST_STRETCH));
  lane.querySelector(".points").textContent = points.child;
}

export function showPoints({ points, progress, phase }) {
  const lead = Math.max(points.child, points.robot);
  while (marks.length <= lead) {
    const last = marks.at(-1);
    const step = (progress - last) / (lead - marks.length + 1);
    marks.push(last + Math.max(step, (1 - last) * SMALLEST_STEP));
  }
  for (const lane of document.querySelectorAll("[data-racer]")) {
    const own = points[lane.dataset.racer];
    const won = phase === "finished" && own === lead;
    lane.style.setProperty("--along", won ? 1 : marks[own] * (1 - LAST_STRETCH));
    lane.querySelector(".points").textContent = own;
  }
}
