// Plays the child's last attempt back in a drill. It is only ever in the page's memory.

const LONGEST_S = 3; // With the cue that it follows, it must end before the game gives up.
const MARGIN_S = 0.2;
const QUIET = 0.01; // Of the loudest moment's power.
const PEAK = 0.8;
const MOST_GAIN = 20;

export const replayButton = document.querySelector(".replay");

export class Replay {
  #speaker;
  #samples = null;
  #wanted = false;

  constructor(speaker) {
    this.#speaker = speaker;
  }

  /** Takes an attempt's chunks in place of the last one's. With none, it forgets. */
  keep(chunks = [], card = null) {
    this.#wanted = false;
    this.#samples = chunks.length ? wordIn(chunks) : null;
    replayButton.hidden = !this.#samples;
    const thumbnail = replayButton.querySelector("img");
    thumbnail.hidden = !card?.picture;
    if (card?.picture) thumbnail.src = card.picture;
  }

  want() {
    this.#wanted = Boolean(this.#samples);
    replayButton.toggleAttribute("data-playing", this.#wanted);
  }

  async playIfWanted() {
    if (this.#wanted) {
      this.#wanted = false;
      await this.#speaker.playSamples(this.#samples);
    }
    replayButton.toggleAttribute("data-playing", this.#wanted);
  }
}

/** From just before the voice begins until just after it ends, as loud as the robot. */
function wordIn(chunks) {
  const loudest = Math.max(...chunks.map((chunk) => chunk.power));
  const loud = chunks.filter((chunk) => chunk.power >= QUIET * loudest);
  const fromS = loud[0].startS - MARGIN_S;
  const toS = Math.min(loud.at(-1).endS + MARGIN_S, fromS + LONGEST_S);
  const pcm = chunks
    .filter((chunk) => chunk.startS >= fromS && chunk.endS <= toS)
    .flatMap((chunk) => [...chunk.pcm]);
  const peak = pcm.reduce((most, sample) => Math.max(most, Math.abs(sample)), 0);
  const gain = Math.min(PEAK / peak, MOST_GAIN / 32768);
  return Float32Array.from(pcm, (sample) => sample * gain);
}
