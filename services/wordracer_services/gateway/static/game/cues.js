// Plays each of the on-screen robot's cues once, and keeps a real robot's voice off the tape.

import { sleep } from "./time.js";

const SILENT = ["look_at_tablet", "idle"];
const WITH_WORD = ["say_word", "find"];
const EFFECTS = { cheer: "point", ring_in: "bell", win: "fanfare", lose: "fanfare" };
// Long enough to be seen, even if the sound fails.
const SHORTEST_MS = { cheer: 1500, say_word: 1300, idle: 1000, try_again: 1000, dont_know: 1000 };
// With no rival nobody wins, and in a picture check no answer is praised above another.
const LINES_BY_ACTIVITY = {
  solo: { greet: "say_it", lose: "all_done" },
  check: { idle: "thanks", lose: "all_done" },
};
const ROBOT_MARGIN_S = 0.15; // A real robot's sound and the news of it do not arrive together.

export class Cues {
  #speaker;
  #microphone;
  #onDone;
  #cue = null;
  #unmask = null;

  /** `onDone(cue)` is called when a cue's sounds have ended. */
  constructor({ speaker, microphone }, onDone) {
    this.#speaker = speaker;
    this.#microphone = microphone;
    this.#onDone = onDone;
  }

  /** With no cue, it stops the one that is playing. */
  follow({ cue = null, card, activity } = {}) {
    if (cue?.id === this.#cue?.id) return;
    this.#speaker.stop();
    this.#unmask?.();
    this.#cue = cue;
    if (cue?.by === "screen") {
      this.#perform(cue, card, LINES_BY_ACTIVITY[activity]?.[cue.intention]);
    } else if (cue) {
      if (!SILENT.includes(cue.intention)) this.#unmask = this.#microphone.mask(ROBOT_MARGIN_S);
      if (EFFECTS[cue.intention]) this.#speaker.playEffect(EFFECTS[cue.intention]);
    }
  }

  /** Makes way for the child's word. A real robot cannot be cut off, so it stays masked. */
  hush() {
    if (this.#cue?.by === "screen") this.follow();
  }

  async #perform(cue, card, ownLine) {
    const { intention } = cue;
    const shown = sleep(SHORTEST_MS[intention] ?? 0);
    if (EFFECTS[intention]) await this.#speaker.playEffect(EFFECTS[intention]);
    if (cue !== this.#cue) return;
    const line = ownLine ?? intention;
    if (line !== "say_word" && !SILENT.includes(line)) await this.#speaker.sayLine(line);
    if (cue !== this.#cue) return;
    if (WITH_WORD.includes(intention)) await this.#speaker.sayWord(card);
    await shown;
    if (cue === this.#cue) this.#onDone(cue);
  }
}
