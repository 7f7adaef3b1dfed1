// Fetches the rest of a report that came without its estimates, and keeps a live page current.
const EVERY_MS = 2000;
const FOCUSABLE = "a, button, audio";

const rest = document.querySelector("[data-follow]");
if (rest) location.replace(rest.href);

async function refresh(shown) {
  const reply = await fetch(location.href, { redirect: "error" });
  const page = new DOMParser().parseFromString(await reply.text(), "text/html");
  const latest = page.querySelector("[data-live]");
  if (!latest) throw new Error("The page is gone.");
  const busy = [...shown.querySelectorAll("audio")].some((audio) => !audio.paused);
  if (busy || shown.matches(":active") || latest.isEqualNode(shown)) return;
  const focused = document.activeElement;
  shown.dataset.live = latest.dataset.live;
  shown.replaceChildren(...latest.childNodes);
  if (!focused.isConnected) twinOf(focused, shown)?.focus({ preventScroll: true });
}

// The control that does the same to the same game, so that the keyboard keeps its place.
function twinOf(control, within) {
  const target = (each) => each.href ?? each.src ?? each.form.action + each.className;
  return [...within.querySelectorAll(FOCUSABLE)].find((each) => target(each) === target(control));
}

async function keepCurrent(shown) {
  const warning = document.querySelector("[data-stale]");
  // The first look comes soon, since a pause that was just asked for may not have been in place.
  for (let wait = 300; shown.dataset.live === "on"; wait = EVERY_MS) {
    await new Promise((resolve) => setTimeout(resolve, wait));
    if (!document.hidden) warning.hidden = await refresh(shown).then(() => true, () => false);
  }
}

const live = document.querySelector("[data-live]");
if (live) keepCurrent(live);
