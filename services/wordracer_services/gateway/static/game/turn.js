// One child's or guest's time at the tablet: a game, its interruptions, and any games after it.

import { openGame } from "./api.js";
import { openAudio } from "./audio.js";
import { onChoice } from "./choices.js";
import { Game } from "./game.js";
import { offer } from "./lobby.js";
import { remember } from "./memory.js";
import { Problem } from "./notices.js";
import { replayButton } from "./replay.js";
import * as stage from "./stage.js";
import { sleep } from "./time.js";
import { onLongPress, onPress, onTouch } from "./touch.js";
import { resetTrack } from "./track.js";

const ROOM_SAMPLE_MS = 400; // Of the room alone, before the robot says hello.
const APPLAUSE_MS = 1000;
const OFFER_MS = 10_000; // Then the tablet is the next child's.
const BUSY_TRIES = 12; // About a minute.
const PROBLEMS = {
  taken: "This game is now open on another tablet or in another tab.",
  refused: "The server did not understand this page. Reload the page.",
  unreachable: "The connection to WordRacer was lost. Check that it is running, and the Wi-Fi.",
};

let game = null;
onPress(stage.buzzer, () => game?.ring());
onChoice((word) => game?.choose(word));
onTouch(document.querySelector(".again"), () => game?.repeatWord());
onTouch(replayButton, () => game?.replay());
onLongPress(document.querySelector(".leave"), () => game?.end("left"));

/** A turn has a `child` or a guest's `words`, and a `gameId` if it was interrupted. */
export async function takeTurn(turn) {
  stage.showPlayer(turn.child);
  resetTrack();
  let goesOn = (turn.child && !turn.gameId) || (await invite(turn));
  while (goesOn) {
    if (!turn.gameId) resetTrack();
    stage.showWaiting();
    const audio = openAudio();
    try {
      goesOn = await followUp(await play(turn, audio), turn, audio);
    } catch (problem) {
      audio.close();
      throw problem;
    }
    if (!goesOn && turn.child) audio.speaker.sayLine("pick_picture").then(audio.close);
  }
  remember(null);
}

async function play(turn, audio) {
  const resumed = turn.words && turn.gameId;
  remember(null);
  const { id, activity } = resumed ? { id: turn.gameId } : await openWhenThereIsRoom(turn, audio);
  await audio.start(activity !== "check");
  await sleep(ROOM_SAMPLE_MS);
  turn.gameId = id;
  remember(turn);
  game = new Game(turn.gameId, audio);
  const ending = await Promise.race([game.ended, audio.stopped.then(() => "interrupted")]);
  const { state } = game;
  game.close();
  game = null;
  if (state?.phase === "finished" || ending === "over" || ending === "left") {
    turn.gameId = null;
    remember(null);
  }
  if (resumed && ending === "over" && !state) return play(turn, audio); // It had expired.
  return state?.phase === "finished" ? "finished" : ending;
}

async function openWhenThereIsRoom(turn, audio) {
  for (let tries = 1; ; tries++) {
    try {
      return await openGame(turn);
    } catch (problem) {
      if (!problem.retryAfterS || tries === BUSY_TRIES) throw problem;
      stage.showWaiting(problem.message);
      if (tries % 3 === 1) audio.speaker.sayLine("wait");
      await sleep(1000 * problem.retryAfterS * (0.5 + Math.random()));
    }
  }
}

/** Whether the same player goes on. */
async function followUp(ending, turn, audio) {
  if (ending in PROBLEMS) throw new Problem(PROBLEMS[ending]);
  const lastLine = ending === "idle" ? audio.speaker.sayLine("resume") : Promise.resolve();
  // A child's audio stays open a little longer, to call the next child.
  if (turn.words || ending === "interrupted") lastLine.then(audio.close);
  if (ending === "idle" || ending === "interrupted") return invite(turn);
  if (ending !== "finished") return false;
  await sleep(APPLAUSE_MS);
  return offer("Play again", turn.child && OFFER_MS);
}

function invite(turn) {
  stage.showLobby(Boolean(turn.gameId));
  return offer("Start", turn.child && OFFER_MS);
}
