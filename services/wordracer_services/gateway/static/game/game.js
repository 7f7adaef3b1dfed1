// Plays one game: shows the server's states, and sends back the child's taps and voice.

import { Connection } from "./connection.js";
import { Cues } from "./cues.js";
import { loadPicture } from "./pictures.js";
import * as stage from "./stage.js";

const LINES = ["cheer", "encourage", "try_again", "prompt", "ring_in"];

export class Game {
  /** The latest state, if any has come. */
  state = null;
  /** Gives "idle", why the connection ended, or whatever is given to `end`. */
  ended = new Promise((resolve) => (this.end = resolve));

  #microphone;
  #speaker;
  #connection;
  #cues;
  #connected = false;
  #attempt = null;
  #lastRing = null;
  #pictureAtS = Infinity;
  #tapAtS = null;

  constructor(id, audio) {
    this.#microphone = audio.microphone;
    this.#speaker = audio.speaker;
    this.#cues = new Cues(audio, (cue) => this.#connection.send({ type: "cue_done", cue }));
    this.#connection = new Connection(id, {
      onState: (state) => this.#follow(state),
      onDrop: () => this.#drop(),
      onEnd: (why) => this.end(why),
    });
    this.#speaker.loadLines(...LINES);
  }

  /** The child's tap. It makes no sound, so that their word is not masked. */
  ring() {
    if (!this.#connected || !this.state.round) return;
    const { round, phase } = this.state;
    if (phase === "asking" && this.#tapAtS === null) {
      this.#tapAtS = this.#microphone.nowS;
      this.#cues.hush();
      stage.showTap();
    }
    if (this.#lastRing === `${round} ${phase}`) return;
    this.#lastRing = `${round} ${phase}`;
    this.#connection.send({ type: "ring", round });
  }

  close() {
    this.#connection.close();
    this.#fallSilent();
  }

  #follow(state) {
    const before = this.#connected ? this.state : null;
    this.state = state;
    this.#connected = true;
    if (state.phase === "asking" && (before?.phase !== "asking" || before.round !== state.round)) {
      this.#ask(state.card);
    }
    stage.showState(state);
    this.#cues.follow(state.cue, state.card);
    // A prompt may have crossed the tap on its way here.
    if (state.phase === "asking" && this.#tapAtS !== null) this.#cues.hush();
    this.#listen(state.attempt);
    this.#loadAhead(state);
    if (state.phase === "paused" && !state.held) this.end("idle");
  }

  async #ask(card) {
    this.#pictureAtS = Infinity;
    this.#tapAtS = this.#lastRing = null;
    await stage.showCard(card);
    if (this.state.card.word === card.word) this.#pictureAtS = this.#microphone.nowS;
  }

  #listen(attempt) {
    if (attempt?.number === this.#attempt?.number) return;
    this.#attempt = attempt;
    this.#microphone.stopRecording();
    if (!attempt) return;
    const tapped = attempt.lead_counts && this.#tapAtS !== null;
    const tapS = tapped ? this.#tapAtS : this.#microphone.nowS;
    const earliestS = tapped ? this.#pictureAtS : tapS;
    this.#microphone.record(this.#connection, attempt.number, tapS, earliestS);
  }

  #loadAhead({ card, next = [] }) {
    for (const { picture, voice } of card ? [card, ...next] : next) {
      if (picture) loadPicture(picture);
      if (voice) this.#speaker.load(voice);
    }
  }

  #drop() {
    this.#fallSilent();
    stage.showWaiting();
  }

  #fallSilent() {
    this.#connected = false;
    this.#cues.follow(null);
    this.#listen(null);
  }
}
