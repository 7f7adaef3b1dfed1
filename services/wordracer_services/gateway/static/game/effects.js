// The game's sound effects, as notes of [pitch in Hz, start in s, length in s].

const [C5, E5, G5, A5, C6, E6] = [523, 659, 784, 880, 1047, 1319];

const TUNES = {
  point: [[C5, 0, 0.14], [E5, 0.07, 0.14], [G5, 0.14, 0.14], [C6, 0.21, 0.24]],
  bell: [[E6, 0, 0.18], [A5, 0.12, 0.26]],
  fanfare: [
    [G5, 0, 0.12], [G5, 0.14, 0.12], [G5, 0.28, 0.12], [C6, 0.42, 0.3],
    [G5, 0.7, 0.14], [C6, 0.84, 0.5], [E6, 0.84, 0.5], [C5, 0.84, 0.5],
  ],
};
const VOLUME = 0.2;

/** Starts an effect, and gives its sources with the one that ends last at the end. */
export function startEffect(context, name) {
  return TUNES[name].map(([frequency, afterS, lengthS]) => {
    const startS = context.currentTime + afterS;
    const note = new OscillatorNode(context, { type: "triangle", frequency });
    const envelope = new GainNode(context, { gain: 0 });
    envelope.gain.setValueAtTime(0, startS).linearRampToValueAtTime(VOLUME, startS + 0.01);
    envelope.gain.exponentialRampToValueAtTime(VOLUME / 30, startS + lengthS);
    note.connect(envelope).connect(context.destination);
    note.start(startS);
    note.stop(startS + lengthS);
    return note;
  });
}
