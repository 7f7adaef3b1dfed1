// Keeps each robot's state current, and leaves the forms as the teacher has them.
const EVERY_MS = 3000;

async function refresh() {
  const reply = await fetch(location.pathname);
  const latest = new DOMParser().parseFromString(await reply.text(), "text/html");
  for (const shown of document.querySelectorAll("[data-state]")) {
    const state = latest.getElementById(shown.id);
    if (state && !state.isEqualNode(shown)) shown.replaceChildren(...state.childNodes);
  }
}

if (document.querySelector("[data-state]")) {
  // A refresh that fails is made good by the next.
  setInterval(() => document.hidden || refresh().catch(() => {}), EVERY_MS);
}
