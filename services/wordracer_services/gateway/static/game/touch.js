// Input as small children give it: many fingers at once, dragging as they tap.

const KEYS = [" ", "Enter"];
const HOLD_MS = 2000;

/** Keeps taps from zooming, selecting, dragging or opening a menu. */
export function tameGestures() {
  for (const type of ["contextmenu", "dblclick", "dragstart", "gesturestart", "selectstart"]) {
    document.addEventListener(type, (event) => event.preventDefault());
  }
}

/** Acts as the finger lands. */
export function onTouch(button, act) {
  button.addEventListener("pointerdown", act);
  button.addEventListener("click", (event) => event.detail === 0 && act()); // A screen reader.
  button.addEventListener("mousedown", (event) => event.preventDefault()); // Space still rings.
}

/** Also acts on Space or Enter, unless another control has the focus. */
export function onPress(button, act) {
  onTouch(button, act);
  document.addEventListener("keydown", (event) => {
    const control = event.target.closest("a, button");
    if (!KEYS.includes(event.key) || (control?.offsetParent && control !== button)) return;
    event.preventDefault();
    if (!event.repeat) act();
  });
}

/** Settles as the finger lifts, which is when a browser lets audio start. */
export function released(button) {
  return new Promise((resolve) => (button.onclick = button.onpointerup = resolve));
}

export function onLongPress(button, act) {
  let timer;
  const letGo = () => {
    clearTimeout(timer);
    button.classList.remove("held");
  };
  const hold = () => {
    letGo();
    button.classList.add("held");
    timer = setTimeout(() => (letGo(), act()), HOLD_MS);
  };
  button.style.setProperty("--hold", `${HOLD_MS}ms`);
  button.addEventListener("pointerdown", hold);
  button.addEventListener("mousedown", (event) => event.preventDefault()); // Space still rings.
  button.addEventListener("keydown", ({ key, repeat }) => KEYS.includes(key) && !repeat && hold());
  for (const type of ["pointerup", "pointercancel", "pointerleave", "keyup", "blur"]) {
    button.addEventListener(type, letGo);
  }
}
