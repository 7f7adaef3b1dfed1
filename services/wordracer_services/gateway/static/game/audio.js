// One audio context and one microphone stream, which a tap must open; the screen stays awake.

import { Microphone } from "./microphone.js";
import { warn } from "./notices.js";
import { setTalking } from "./robot.js";
import { Speaker } from "./speaker.js";
import { showLevel } from "./stage.js";

const ASK_AFTER_MS = 1500;
const ASKING = "The game needs the microphone. Choose Allow when the browser asks.";
const DEAD = "The microphone gives no sound. Check that it is not muted, or choose another one.";

let closeLast = null;

/** `stopped` settles when the audio can no longer be trusted, as after a screen lock. */
export async function openAudio() {
  closeLast?.();
  const context = new AudioContext();
  let stop;
  const stopped = new Promise((resolve) => (stop = resolve));
  const asking = setTimeout(() => warn(ASKING), ASK_AFTER_MS);
  const listener = { onLevel: showLevel, onDead: (dead) => warn(dead && DEAD), onStop: stop };
  let microphone;
  try {
    microphone = await Microphone.open(context, listener);
  } catch (problem) {
    context.close();
    throw problem;
  } finally {
    clearTimeout(asking);
    warn(null);
  }
  context.resume().catch(stop);
  const speaker = new Speaker(context, microphone, setTalking);
  const wakeLock = navigator.wakeLock?.request("screen").catch(() => {});
  document.addEventListener("visibilitychange", stop, { once: true });

  async function close() {
    if (closeLast !== close) return;
    closeLast = null;
    document.removeEventListener("visibilitychange", stop);
    speaker.stop();
    microphone.close();
    warn(null);
    context.close().catch(() => {});
    (await wakeLock)?.release();
  }
  closeLast = close;
  return { microphone, speaker, stopped, close };
}
