// The tablet's HTTP calls.

import { Problem } from "./notices.js";

export const listChildren = async () => (await call("/api/v1/tablet/children")).children;

/** Gives the game's `id`, and for a child's game its `activity`. */
export const openGame = ({ child, words }) =>
  child ? call("/api/v1/games", { child_id: child.id }) : call("/api/v1/guest-games", { words });

async function call(path, body) {
  const post = {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  };
  let reply, answer;
  try {
    reply = await fetch(path, body && post);
    answer = await reply.json();
  } catch {
    throw new Problem("WordRacer is not answering. Check that it is running, and the Wi-Fi.");
  }
  if (reply.ok) return answer;
  throw new Problem(answer.error, {
    mustJoin: [401, 403].includes(reply.status),
    retryAfterS: Number(reply.headers.get("Retry-After")),
  });
}
