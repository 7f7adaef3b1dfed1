// Hears the room all through a game, and sends sound only while an attempt is open.

import { Problem, warn } from "./notices.js";
import { Tape } from "./tape.js";

const RAW = { echoCancellation: false, noiseSuppression: false, autoGainControl: false };
const LEAD_S = 1.5;
const ECHO_S = 0.12;
const CLOSING_PAUSE_S = 0.3; // An attempt ends in a pause, which is a fresh sample of the room.
const ASK_AFTER_MS = 1500;
const DEAD_AFTER_S = 3;
const STALLED_AFTER_S = 3;
const FRAME_SAMPLES = 16_000;

const ASKING = "The game needs the microphone. Choose Allow when the browser asks.";
const REFUSALS = {
  NotAllowedError:
    "The microphone is blocked. Allow it in the browser's settings for this site " +
    "(on an iPad: the page menu in the address bar, then Website Settings).",
  NotFoundError: "No microphone was found. Plug one in.",
};
const NOT_STARTING = "The microphone would not start. Close any other app that uses it.";
const NOT_SECURE = "A browser gives its microphone only to an https address, or to localhost.";

export class Microphone {
  #context;
  #listener;
  #stream;
  #source; // Kept, or a browser may collect it and fall silent.
  #capture;
  #openedAtS;
  #tape = new Tape();
  #attempt = null;
  #soundAtS = null;
  #stalledS = 0;
  #watchdog;

  /** `listener` has `onLevel(0 to 1)`, `onDead(bool)`, and `onStop()` for when frames stop. */
  constructor(context, listener) {
    this.#context = context;
    this.#listener = listener;
  }

  /** If it is not to listen, no device is opened: its empty frames show that the audio runs. */
  async start(listens) {
    if (!navigator.mediaDevices) throw new Problem(NOT_SECURE, { mustJoin: true });
    const asking = setTimeout(() => listens && warn(ASKING), ASK_AFTER_MS);
    try {
      if (listens) this.#stream = await navigator.mediaDevices.getUserMedia({ audio: RAW });
      await this.#context.audioWorklet.addModule(new URL("capture-worklet.js", import.meta.url));
      this.#connect();
    } catch (error) {
      throw new Problem(REFUSALS[error.name] ?? NOT_STARTING);
    } finally {
      clearTimeout(asking);
      warn(null);
    }
  }

  get nowS() {
    return this.#context.currentTime;
  }

  /** Ignores the room until the function returned is called and the last echo has come in. */
  mask(marginS = 0) {
    const end = this.#tape.mask(this.nowS - marginS);
    const { baseLatency = 0, outputLatency = 0 } = this.#context;
    const inputLatency = this.#stream?.getAudioTracks()[0].getSettings().latency ?? 0;
    return () => end(this.nowS + baseLatency + outputLatency + inputLatency + ECHO_S + marginS);
  }

  /** Sends an attempt. Its lead ends at `tapS`, and begins no earlier than `earliestS`. */
  record(connection, number, tapS, earliestS) {
    const fromS = Math.min(tapS, Math.max(tapS - LEAD_S, earliestS));
    const { room, taken } = this.#tape.take(fromS);
    connection.send({
      type: "listen",
      attempt: number,
      rate: this.#context.sampleRate,
      room_samples: length(room),
      lead_samples: length(taken.filter((chunk) => chunk.endS <= tapS)),
    });
    const pcm = joined([...room, ...taken]);
    for (let start = 0; start < pcm.length; start += FRAME_SAMPLES) {
      connection.sendFrame(pcm.subarray(start, start + FRAME_SAMPLES));
    }
    this.#attempt = { connection, fromS, chunks: taken };
  }

  /** Gives the attempt's chunks, if one was open. */
  stopRecording() {
    const chunks = this.#attempt?.chunks;
    this.#attempt = null;
    return chunks;
  }

  close() {
    clearInterval(this.#watchdog);
    if (this.#capture) this.#capture.port.onmessage = null;
    this.#stream?.getTracks().forEach((track) => track.stop());
  }

  #connect() {
    this.#openedAtS = this.nowS;
    const mono = { channelCount: 1, channelCountMode: "explicit" };
    this.#capture = new AudioWorkletNode(this.#context, "capture", mono);
    this.#capture.port.onmessage = ({ data }) => this.#hear(data);
    // Its output is silent, but a node that leads nowhere may not be run.
    this.#capture.connect(this.#context.destination);
    this.#watchdog = setInterval(() => {
      if (++this.#stalledS > STALLED_AFTER_S) this.#listener.onStop();
    }, 1000);
    if (!this.#stream) return;
    this.#source = this.#context.createMediaStreamSource(this.#stream);
    this.#source.connect(this.#capture);
    this.#stream.getAudioTracks()[0].onended = () => this.#listener.onStop();
  }

  #hear(chunk) {
    this.#stalledS = 0;
    this.#tape.add(chunk);
    if (this.#stream) this.#checkAlive(chunk);
    if (!this.#attempt) return;
    this.#tape.erase(chunk.endS - CLOSING_PAUSE_S);
    if (chunk.startS < this.#attempt.fromS || !this.#tape.isClean(chunk)) return;
    this.#attempt.connection.sendFrame(chunk.pcm);
    this.#attempt.chunks.push(chunk);
    const decibels = 10 * Math.log10(chunk.power);
    this.#listener.onLevel(Math.max(0, Math.min(1, (decibels + 55) / 40)));
  }

  // Some headsets give exact zeros between words, so those count only when a word is due.
  #checkAlive(chunk) {
    if (chunk.power > 0) {
      this.#soundAtS = chunk.endS;
      this.#listener.onDead(false);
    } else if (this.#attempt || this.#soundAtS === null) {
      const sinceS = Math.max(this.#soundAtS ?? this.#openedAtS, this.#attempt?.fromS ?? 0);
      if (chunk.endS - sinceS > DEAD_AFTER_S) this.#listener.onDead(true);
    }
  }
}

const length = (chunks) => chunks.reduce((sum, chunk) => sum + chunk.pcm.length, 0);

function joined(chunks) {
  const pcm = new Int16Array(length(chunks));
  chunks.forEach((chunk, index) => pcm.set(chunk.pcm, index * chunk.pcm.length));
  return pcm;
}
