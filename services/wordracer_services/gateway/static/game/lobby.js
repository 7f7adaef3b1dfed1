// The one big button that starts, resumes or repeats a game.

import { sleep } from "./time.js";
import { released } from "./touch.js";

const button = document.querySelector(".go");

/** Whether the button was tapped, within `limitMs` of the page being in view if that is given. */
export async function offer(name, limitMs = null) {
  if (document.hidden) {
    await new Promise((seen) => document.addEventListener("visibilitychange", seen, { once: true }));
  }
  button.setAttribute("aria-label", name);
  button.querySelector("span").textContent = name;
  button.hidden = false;
  button.focus();
  const tapped = await Promise.race([released(button), ...(limitMs ? [sleep(limitMs)] : [])]);
  button.hidden = true;
  return Boolean(tapped);
}
