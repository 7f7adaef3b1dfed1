export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** What the promise gives, or undefined if it fails or is late. */
export const within = (ms, promise) => Promise.race([promise.catch(() => {}), sleep(ms)]);
