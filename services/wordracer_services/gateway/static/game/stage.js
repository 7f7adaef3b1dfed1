// What the page shows. It only sets attributes and text; the style sheets do the rest.

import { throwConfetti } from "./confetti.js";
import { loadPicture } from "./pictures.js";
import { actOut, setMood } from "./robot.js";
import { showPoints, showProgress } from "./track.js";

const scene = document.querySelector("main");
const status = scene.querySelector("[role=status]");
const card = scene.querySelector(".card");
export const buzzer = scene.querySelector(".buzzer");

const GUEST = { name: "", picture: "/assets/avatars/fox.svg" };
const CAPTIONS = {
  planning: "Get ready…",
  asking: "Tap, then say the word",
  rung: "Wait for the robot…",
  listening: "Listening…",
  showing: "The robot’s turn",
  paused: "Paused",
};
const CHECK_CAPTIONS = { asking: "Listen, then tap the picture", verdict: "Thank you!" };
const MOST_STARS = 36;
let cardShown = null;

/** "grid", "lobby", "game" or "finish". */
export function showScreen(screen, caption, mood) {
  setData(scene, { screen, phase: null, cue: null, point: null, tapped: null });
  setData(scene, { activity: null, alone: null });
  buzzer.setAttribute("aria-disabled", true);
  say(caption);
  if (mood) setMood(mood);
}

export function showLobby(resuming) {
  if (resuming) showScreen("lobby", "Tap to keep playing", "sleep");
  else showScreen("lobby", "Race the robot to name the picture!", "greet");
}

export function showPlayer(child = GUEST) {
  for (const image of scene.querySelectorAll("img.avatar")) image.src = child.picture;
  scene.querySelector(".name").textContent = child.name;
}

export function showWaiting(why = "Connecting…") {
  showScreen("game", why, "idle");
  cardShown = null;
  card.hidden = true;
}

/** Settles once the child can see what to name. */
export async function showCard(face) {
  cardShown = face;
  card.hidden = true;
  const picture = face.picture && (await loadPicture(face.picture));
  if (cardShown !== face) return;
  card.querySelector(".picture").replaceChildren(...(picture ? [picture] : []));
  card.querySelector(".word").textContent = face.word;
  card.style.setProperty("--letters", face.word.length);
  card.hidden = false;
}

export function showState(state) {
  const { phase, cue, result } = state;
  const verdict = phase === "verdict" ? result : null;
  if (verdict?.point && !scene.dataset.point) throwConfetti(30);
  if (phase === "finished" && scene.dataset.screen !== "finish") celebrate(state.points);
  if (state.card && !state.choices && state.card.word !== cardShown?.word) showCard(state.card);
  if (phase !== "asking") setData(scene, { tapped: null });
  setData(scene, {
    screen: phase === "finished" ? "finish" : "game",
    activity: state.activity,
    alone: isAlone(state),
    phase,
    cue: cue?.intention,
    point: verdict?.point,
  });
  buzzer.setAttribute("aria-disabled", phase !== "asking");
  if (phase !== "listening") showLevel(0);
  say(captionOf(state), verdict?.outcome);
  (isAlone(state) ? showProgress : showPoints)(state);
  actOut(state);
}

export function showTap() {
  setData(scene, { tapped: true });
}

export function showLevel(level) {
  buzzer.parentElement.style.setProperty("--level", level.toFixed(2));
}

function celebrate(points) {
  const length = Math.min(points.child, MOST_STARS);
  const stars = Array.from({ length }, () => document.createElement("i"));
  scene.querySelector(".stars").replaceChildren(...stars);
  scene.querySelector(".stars").style.setProperty("--count", stars.length);
  setMood("lose");
  throwConfetti(90);
}

const isAlone = ({ activity }) => activity === "solo" || activity === "check";

function captionOf(state) {
  const { phase, result, cue, card, points } = state;
  if (state.choices && phase in CHECK_CAPTIONS) return CHECK_CAPTIONS[phase];
  if (isAlone(state) && phase === "finished") return "All done!";
  if (isAlone(state) && phase === "showing") return "Here comes the next one";
  if (phase === "finished") return points.robot > points.child ? "What a good race!" : "You won!";
  if (phase !== "verdict") return CAPTIONS[phase];
  if (result.point) return "You got it!";
  if (result.outcome !== "unscored") return "Good try!";
  return cue?.intention === "try_again" ? "Say it again, please" : `The word is “${card.word}”`;
}

function say(caption, outcome) {
  if (status.textContent !== caption) status.textContent = caption;
  setData(status, { outcome });
}

function setData(element, values) {
  for (const [name, value] of Object.entries(values)) {
    if (!value) delete element.dataset[name];
    else if (element.dataset[name] !== String(value)) element.dataset[name] = value;
  }
}
