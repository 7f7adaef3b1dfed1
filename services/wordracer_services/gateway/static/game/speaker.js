// Makes every sound of the game, one at a time, and masks the microphone meanwhile.
// No method fails or hangs: a sound that cannot be played is left out.

import { startEffect } from "./effects.js";
import { sleep, within } from "./time.js";

const LOAD_MS = 2000;
const LONGEST_MS = 5000;
const UNSPOKEN_WORD_MS = 1200; // Time for an adult to read out a word that has no voice.
const SYNTHESIS_MARGIN_S = 0.15; // It does not play through the audio context.

export class Speaker {
  #context;
  #microphone;
  #onTalk;
  #clips = new Map();
  #lastLines = {};
  #phrases = fetch("/assets/phrases.json").then((reply) => reply.json()).catch(() => ({}));
  #silence = null;
  #stops = 0;

  constructor(context, microphone, onTalk) {
    this.#context = context;
    this.#microphone = microphone;
    this.#onTalk = onTalk;
    window.speechSynthesis?.getVoices(); // Some browsers list them only after the first request.
  }

  load(address) {
    if (!this.#clips.has(address)) {
      const decoded = fetch(address)
        .then((reply) => reply.arrayBuffer())
        .then((bytes) => this.#context.decodeAudioData(bytes))
        .catch(() => void this.#clips.delete(address));
      this.#clips.set(address, decoded);
    }
    return this.#clips.get(address);
  }

  async loadLines(...names) {
    for (const name of names) await Promise.all((await this.#lines(name)).map(this.load, this));
  }

  /** One of the robot's lines of this name, never the same twice running. */
  async sayLine(name) {
    const line = this.#lines(name).then((lines) => {
      const last = this.#lastLines[name] ?? Math.floor(Math.random() * lines.length);
      this.#lastLines[name] = (last + 1) % lines.length;
      return lines.length && this.load(lines[this.#lastLines[name]]);
    });
    await this.#playClip(line, () => {});
  }

  async sayWord({ word, voice }) {
    await this.#playClip(Promise.resolve(voice && this.load(voice)), () => this.#synthesise(word));
  }

  async playEffect(name) {
    await this.#playSources(() => startEffect(this.#context, name));
  }

  /** At the audio context's rate. */
  async playSamples(samples) {
    const buffer = new AudioBuffer({ length: samples.length, sampleRate: this.#context.sampleRate });
    buffer.copyToChannel(samples, 0);
    await this.#playClip(Promise.resolve(buffer));
  }

  /** Ends the sound that is playing, and any that is still loading. */
  stop() {
    this.#stops++;
    this.#silence?.();
  }

  async #lines(name) {
    return ((await this.#phrases)[name] ?? []).map((line) => `/assets/${line.file}`);
  }

  async #playClip(loading, otherwise) {
    const stops = this.#stops;
    const buffer = await within(LOAD_MS, loading);
    if (stops !== this.#stops) return;
    if (!buffer) return otherwise();
    await this.#playSources(() => {
      const source = new AudioBufferSourceNode(this.#context, { buffer });
      source.connect(this.#context.destination);
      source.start();
      this.#onTalk(true);
      return [source];
    }, 1000 * buffer.duration + 500);
  }

  #playSources(start, limitMs = LONGEST_MS) {
    return this.#play(limitMs, 0, (done) => {
      const sources = start();
      sources.at(-1).onended = done;
      return () => sources.forEach((source) => source.stop());
    });
  }

  // Any other voice would send the word to an outside service.
  #synthesise(word) {
    const voices = (window.speechSynthesis?.getVoices() ?? []).filter((each) => each.localService);
    const voice = ["en-US", "en"]
      .map((language) => voices.find((each) => each.lang.startsWith(language)))
      .find(Boolean);
    if (!voice) return sleep(UNSPOKEN_WORD_MS);
    return this.#play(LONGEST_MS, SYNTHESIS_MARGIN_S, (done) => {
      const utterance = new SpeechSynthesisUtterance(word);
      Object.assign(utterance, { voice, rate: 0.8, onend: done, onerror: done });
      speechSynthesis.speak(utterance);
      this.#onTalk(true);
      return () => speechSynthesis.cancel();
    });
  }

  /** `start(done)` begins a sound and returns a function that cuts it off. */
  #play(limitMs, marginS, start) {
    this.#silence?.();
    return new Promise((resolve) => {
      if (this.#context.state === "closed") return resolve();
      const unmask = this.#microphone.mask(marginS);
      let cutOff;
      const silence = (this.#silence = () => {
        if (this.#silence !== silence) return;
        this.#silence = null;
        unmask();
        this.#onTalk(false);
        resolve();
        cutOff?.();
      });
      setTimeout(silence, limitMs);
      try {
        cutOff = start(silence);
      } catch {
        silence();
      }
    });
  }
}
