// A request to the secure address succeeds only once the tablet trusts its certificate.

const RETRY_MS = 2000;
const status = document.querySelector("#trust");

async function check() {
  try {
    await fetch(`${status.dataset.secure}/healthz`, { mode: "no-cors" });
  } catch {
    setTimeout(check, RETRY_MS);
    return;
  }
  status.className = "notice";
  status.textContent = "This tablet is ready. Now scan the class's code.";
}

check();
