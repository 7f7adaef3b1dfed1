// Notes what the game page shows and when, so that a slow test misses nothing.
window.seen = [];
const news = new EventTarget();

function note(kind, fields) {
  seen.push({ kind, atMs: performance.now(), ...fields });
  news.dispatchEvent(new Event("note"));
}

/** The next note of one of these kinds after the last one given. */
let read = 0;
window.nextNote = async (kinds) => {
  for (;;) {
    while (read < seen.length) if (kinds.includes(seen[read++].kind)) return seen[read - 1];
    await new Promise((wake) => news.addEventListener("note", wake, { once: true }));
  }
};

let state, cueDoneAtMs, pictured;
window.WebSocket = class extends WebSocket {
  constructor(address) {
    super(address);
    this.addEventListener("message", ({ data }) => {
      const before = state;
      state = JSON.parse(data);
      if (state.phase !== before?.phase) note(state.phase, { state });
    });
  }

  send(frame) {
    if (typeof frame === "string" && frame.includes("cue_done")) cueDoneAtMs = performance.now();
    super.send(frame);
  }
};

new MutationObserver((changes) => {
  for (const { target, attributeName } of changes) {
    if (attributeName === "data-outcome" && target.dataset.outcome) {
      const fields = { outcome: target.dataset.outcome, round: state.round };
      requestAnimationFrame(() => note("outcome", fields));
    } else if (target.matches(":is(.card, .choices):not([hidden])") && pictured !== state.round) {
      const fields = { word: target.innerText.trim() || state.card.word, round: state.round, cueDoneAtMs };
      pictured = state.round;
      requestAnimationFrame(() => note("picture", fields));
    }
  }
}).observe(document, { subtree: true, attributeFilter: ["data-outcome", "hidden"] });
