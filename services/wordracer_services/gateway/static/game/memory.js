// Where a reload finds the turn that it interrupted. If storage is forbidden, it starts afresh.

const KEY = location.href;

export function remember(turn) {
  try {
    sessionStorage.setItem(KEY, JSON.stringify(turn));
  } catch {}
}

export function recall() {
  try {
    return JSON.parse(sessionStorage.getItem(KEY));
  } catch {
    return null;
  }
}
