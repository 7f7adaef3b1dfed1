// One audio context and one microphone, which a tap must open; the screen stays awake.

import { Microphone } from "./microphone.js";
import { warn } from "./notices.js";
import { setTalking } from "./robot.js";
import { Speaker } from "./speaker.js";
import { showLevel } from "./stage.js";

const DEAD = "The microphone gives no sound. Check that it is not muted, or choose another one.";

let closeLast = null;

/** `stopped` settles when the audio can no longer be trusted, as after a screen lock. */
export function openAudio() {
  closeLast?.();
  const context = new AudioContext();
  let stop, started;
  const stopped = new Promise((resolve) => (stop = resolve));
  const listener = { onLevel: showLevel, onDead: (dead) => warn(dead && DEAD), onStop: stop };
  const microphone = new Microphone(context, listener);
  const speaker = new Speaker(context, microphone, setTalking);
  const wakeLock = navigator.wakeLock?.request("screen").catch(() => {});
  context.resume().catch(stop);

  /** Called once it is known whether the game listens. */
  async function start(listens) {
    // An iPad that is set to silent mutes a page that neither records nor says that it plays.
    if (navigator.audioSession) navigator.audioSession.type = listens ? "auto" : "playback";
    await (started ??= microphone.start(listens));
    context.resume().catch(stop); // Opening the microphone can interrupt it.
    document.addEventListener("visibilitychange", stop, { once: true });
    if (document.hidden) stop();
  }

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
  return { microphone, speaker, stopped, start, close };
}
