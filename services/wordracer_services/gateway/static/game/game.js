// Plays one game: shows the server's states, and sends back the child's taps and voice.

import { showChoices, showChoosing } from "./choices.js";
import { Connection } from "./connection.js";
import { Cues } from "./cues.js";
import { loadPicture } from "./pictures.js";
import { Replay } from "./replay.js";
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
  #replay;
  #connected = false;
  #wordHeard = false;
  #attempt = null;
  #lastRing = null;
  #pictureAtS = Infinity;
  #tapAtS = null;

  constructor(id, audio) {
    this.#microphone = audio.microphone;
    this.#speaker = audio.speaker;
    this.#cues = new Cues(audio, (cue) => this.#endCue(cue));
    this.#replay = new Replay(audio.speaker);
    this.#connection = new Connection(id, {
      onState: (state) => this.#follow(state),
      onDrop: () => this.#drop(),
      onEnd: (why) => this.end(why),
    });
    this.#speaker.loadLines(...LINES);
  }

  /** The child's tap. It makes no sound, so that their word is not masked. */
  ring() {
    if (!this.#connected || !this.state.round || this.state.choices) return;
    const { round, phase } = this.state;
    if (phase === "asking" && this.#tapAtS === null) {
      this.#tapAtS = this.#microphone.nowS;
      this.#cues.hush();
      if (this.state.replays) this.#speaker.stop();
      stage.showTap();
    }
    if (this.#lastRing === `${round} ${phase}`) return;
    this.#lastRing = `${round} ${phase}`;
    this.#connection.send({ type: "ring", round });
  }

  choose(word) {
    if (this.#mayChoose) this.#connection.send({ type: "choose", round: this.state.round, word });
  }

  repeatWord() {
    if (this.#mayChoose && !this.state.cue) this.#speaker.sayWord(this.state.card);
  }

  /** During a cue it waits for the cue's end, and the game waits for it. */
  replay() {
    this.#replay.want();
    if (!this.state?.cue) this.#replay.playIfWanted();
  }

  close() {
    this.#connection.close();
    this.#fallSilent();
  }

  get #mayChoose() {
    return this.#connected && this.state.phase === "asking" && this.#wordHeard;
  }

  async #endCue({ id, intention }) {
    if (intention !== "encourage") await this.#replay.playIfWanted(); // The word comes first.
    this.#connection.send({ type: "cue_done", cue: id });
  }

  #follow(state) {
    const before = this.#connected ? this.state : null;
    this.state = state;
    this.#connected = true;
    if (state.phase === "asking" && (before?.phase !== "asking" || before.round !== state.round)) {
      this.#ask(state);
    }
    this.#wordHeard ||= state.phase === "asking" && !state.cue;
    showChoosing(this.#mayChoose, state.chosen);
    stage.showState(state);
    this.#cues.follow(state);
    // A prompt may have crossed the tap on its way here.
    if (state.phase === "asking" && this.#tapAtS !== null) this.#cues.hush();
    this.#listen(state.attempt);
    this.#loadAhead(state);
    if (state.phase === "paused" && !state.held) this.end("idle");
  }

  async #ask({ card, choices }) {
    this.#pictureAtS = Infinity;
    this.#tapAtS = this.#lastRing = null;
    this.#wordHeard = false;
    if (choices) return showChoices(choices);
    await stage.showCard(card);
    if (this.state.card.word === card.word) this.#pictureAtS = this.#microphone.nowS;
  }

  #listen(attempt) {
    if (attempt?.number === this.#attempt?.number) return;
    this.#attempt = attempt;
    const chunks = this.#microphone.stopRecording();
    if (this.state.replays) this.#replay.keep(attempt ? [] : chunks, this.state.card);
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
    this.#cues.follow();
    this.#listen(null);
    this.#replay.keep();
    showChoices();
  }
}
