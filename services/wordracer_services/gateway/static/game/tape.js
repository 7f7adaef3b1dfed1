// The last seconds from the microphone, and which of them are free of the game's own sounds.
// Times are on the audio context's clock.

const KEPT_S = 6; // The lead, and time for a slow server to open the attempt.
const ROOM_S = 2;

export class Tape {
  #recent = [];
  #room = [];
  #masks = [];

  add(chunk) {
    this.#recent.push(chunk);
    const oldestS = chunk.endS - KEPT_S;
    this.#retire(oldestS);
    this.#masks = this.#masks.filter((mask) => mask.toS > oldestS - 1);
  }

  /** Rules out all sound from `fromS` until the time given to the function returned. */
  mask(fromS) {
    const mask = { fromS, toS: Infinity };
    this.#masks.push(mask);
    return (toS) => (mask.toS = Math.min(mask.toS, toS));
  }

  isClean(chunk) {
    return this.#masks.every((mask) => chunk.endS <= mask.fromS || chunk.startS >= mask.toS);
  }

  /** Takes the unbroken clean chunks since `fromS`, and gives the room's sound before them. */
  take(fromS) {
    this.#retire(Math.max(fromS, ...this.#masks.map((mask) => mask.toS)));
    return { room: [...this.#room], taken: this.#recent.splice(0) };
  }

  /** Forgets the latest sound up to `untilS`, so that it never stands for the room. */
  erase(untilS) {
    this.#recent = this.#recent.filter((chunk) => chunk.startS >= untilS);
  }

  #retire(beforeS) {
    while (this.#recent.length && this.#recent[0].startS < beforeS) {
      const chunk = this.#recent.shift();
      if (!this.isClean(chunk)) continue;
      this.#room.push(chunk);
      if (this.#room.length * (chunk.endS - chunk.startS) > ROOM_S) this.#room.shift();
    }
  }
}
