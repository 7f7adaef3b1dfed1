// Words for the adult: a problem that stops play, or a warning that does not.

const notice = document.querySelector(".notice");
const warning = document.querySelector(".warning");

/** Its message gives the cause and the remedy. */
export class Problem extends Error {
  constructor(message, { mustJoin = false, retryAfterS = 0 } = {}) {
    super(message);
    this.mustJoin = mustJoin;
    this.retryAfterS = retryAfterS;
  }
}

/** Settles when the adult asks to try again. */
export async function explain({ message, mustJoin }) {
  notice.querySelector("p").textContent = message;
  notice.querySelector("a").hidden = !mustJoin;
  notice.hidden = false;
  const retry = notice.querySelector("button");
  retry.focus();
  await new Promise((resolve) => (retry.onclick = resolve));
  notice.hidden = true;
}

export function warn(message) {
  if (warning.textContent !== (message || "")) warning.textContent = message || "";
}
