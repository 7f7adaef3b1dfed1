// Tests in turn what a game needs, and names the fix for the first thing that is missing.

import { Microphone } from "../game/microphone.js";

const SOCKET_MS = 8000;
const QUIET_MS = 2000;
const VOICE_MS = 6000;
const STEP_MS = 50;
const LOUD_ROOM_DB = -35;
const VOICE_OVER_ROOM_DB = 12;

const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

function show(id, kind, word, advice = "") {
  const item = document.getElementById(id);
  Object.assign(item.querySelector(".badge"), { className: `badge ${kind}`, textContent: word });
  item.querySelector("p").textContent = advice;
}

function checkHttps() {
  if (!isSecureContext) return "Scan the class's code again. Its address must begin with https.";
}

async function checkSocket() {
  const socket = new WebSocket(`${location.origin.replace("http", "ws")}/ws/check`);
  const answered = await new Promise((resolve) => {
    socket.onmessage = () => resolve(true);
    socket.onclose = () => resolve(false);
    setTimeout(resolve, SOCKET_MS, false);
  });
  socket.close();
  if (answered) return;
  const trust = document.querySelector("#trust");
  if (!trust) return "A filter or proxy blocks WebSockets. Ask IT to allow them for this address.";
  trust.hidden = false;
  return (
    "The tablet does not fully trust the certificate. On an iPad, switch WordRacer on in " +
    "Settings › General › About › Certificate Trust Settings. If it is on, ask IT to allow WebSockets."
  );
}

class Ear {
  // Safari lets audio start only in the tap itself.
  #context = new AudioContext();
  #microphone = new Microphone(this.#context, { onLevel() {}, onDead() {}, onStop() {} });
  #latest = [0];
  #roomDb;

  async checkMicrophone() {
    try {
      await this.#microphone.start(true);
    } catch (problem) {
      return problem.message;
    }
    // The frames that a game would send go no further than this page.
    const nowhere = { send() {}, sendFrame: (pcm) => (this.#latest = pcm) };
    this.#microphone.record(nowhere, 0, this.#microphone.nowS, this.#microphone.nowS);
    this.#context.resume();
    show("microphone", "", "Checking…", "Stay quiet for a moment.");
    const levels = [];
    for await (const level of this.#levels(QUIET_MS)) levels.push(level);
    this.#roomDb = levels.sort((a, b) => a - b)[levels.length >> 1];
    if (this.#roomDb > LOUD_ROOM_DB) return;
    show("microphone", "", "Checking…", "Now say “hello”, from where a child would sit.");
    for await (const level of this.#levels(VOICE_MS)) {
      if (level > Math.max(this.#roomDb, -70) + VOICE_OVER_ROOM_DB) return;
    }
    return "No voice stood out. Uncover or unmute the microphone, sit closer, or find a quieter spot.";
  }

  checkNoise() {
    if (this.#roomDb > LOUD_ROOM_DB) return "It is loud here. Find a quieter spot, or use a headset.";
  }

  close() {
    this.#microphone.close();
    this.#context.close();
  }

  /** In decibels below full scale. */
  async *#levels(forMs) {
    for (const end = performance.now() + forMs; performance.now() < end; ) {
      await pause(STEP_MS);
      const energy = this.#latest.reduce((sum, x) => sum + (x / 2 ** 15) ** 2, 1e-9);
      yield 10 * Math.log10(energy / this.#latest.length);
    }
  }
}

/** Each check gives the fix, or nothing if all is well. */
async function passes(checks) {
  for (const id of Object.keys(checks)) show(id, "plain", "Not checked");
  for (const [id, check] of Object.entries(checks)) {
    show(id, "", "Checking…");
    const fix = await check();
    show(id, fix ? "problem" : "good", fix ? "✗ Needs a fix" : "✓ Good", fix);
    if (fix) return false;
  }
  return true;
}

const checkButton = document.querySelector("#check");
const joinButton = document.querySelector("#join");

checkButton.addEventListener("click", async () => {
  checkButton.disabled = true;
  const ear = new Ear();
  const passed = await passes({
    https: checkHttps,
    socket: checkSocket,
    microphone: () => ear.checkMicrophone(),
    noise: () => ear.checkNoise(),
  });
  ear.close();
  checkButton.disabled = false;
  checkButton.textContent = "Check again";
  checkButton.classList.toggle("quiet", passed);
  joinButton.textContent = passed ? "Join the class" : "Join anyway";
  joinButton.classList.toggle("quiet", !passed);
  (passed ? joinButton : checkButton).focus();
});
