// A game's WebSocket, which connects again by itself. The protocol is in docs/api.md.

const ENDINGS = { 4000: "over", 4001: "taken", 1008: "refused" };
const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 3000;
const RETRIES = 25; // About a minute.
const SILENCE_MS = 30_000; // A game in play changes sooner, so the network has gone unnoticed.

export class Connection {
  #address;
  #listener;
  #socket;
  #timer;
  #failures = 0;

  /** `listener` has `onState(state)`, `onDrop()` and `onEnd(why)`. */
  constructor(gameId, listener) {
    this.#address = `${location.origin.replace("http", "ws")}/ws/games/${gameId}`;
    this.#listener = listener;
    this.#connect();
  }

  send(message) {
    this.sendFrame(JSON.stringify(message));
  }

  sendFrame(frame) {
    if (this.#socket.readyState === WebSocket.OPEN) this.#socket.send(frame);
  }

  close() {
    clearTimeout(this.#timer);
    this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
  }

  #connect() {
    this.#socket = new WebSocket(this.#address);
    this.#socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    this.#socket.onclose = ({ code }) => this.#lose(ENDINGS[code]);
    this.#timer = setTimeout(() => this.#lose(), SILENCE_MS);
  }

  #receive(state) {
    this.#failures = 0;
    clearTimeout(this.#timer);
    if (!state.held) this.#timer = setTimeout(() => this.#lose(), SILENCE_MS);
    this.#listener.onState(state);
  }

  #lose(ending) {
    this.close();
    if (ending || this.#failures === RETRIES) return this.#listener.onEnd(ending ?? "unreachable");
    this.#listener.onDrop();
    const waitMs = Math.min(FIRST_RETRY_MS * 2 ** this.#failures++, LONGEST_RETRY_MS);
    // The jitter keeps a whole class from coming back in the same instant.
    this.#timer = setTimeout(() => this.#connect(), waitMs * (0.75 + Math.random() / 2));
  }
}
