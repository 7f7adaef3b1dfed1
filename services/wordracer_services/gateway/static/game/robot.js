// The on-screen robot's face and pose. Each mood is drawn in robot.css.

const robot = document.querySelector(".robot");

const BETWEEN_CUES = {
  asking: "look_at_tablet",
  rung: "listen",
  listening: "listen",
  paused: "sleep",
};

/** An intention, "listen" or "sleep". */
export function setMood(mood) {
  robot.dataset.mood = mood;
}

export function actOut({ cue, phase }) {
  if (cue || phase !== "finished") setMood(cue?.intention ?? BETWEEN_CUES[phase] ?? "idle");
}

export function setTalking(talking) {
  robot.toggleAttribute("data-talking", talking);
}
