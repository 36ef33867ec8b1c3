// Posts a whole form whenever it changes, one request at a time, and tries again until it gets through.

const RETRY_MILLISECONDS = 2000;

/** @param {string} id */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} state @param {string} [problem] @param {boolean} [needsLogin] */
function tell(state, problem = "", needsLogin = false) {
  const notice = element("save-problem");
  element("save-state").textContent = state;
  notice.hidden = !problem;
  notice.children[0].textContent = problem;
  notice.children[1].toggleAttribute("hidden", !needsLogin);
}

/** @param {FormData} body @returns {Promise<{status: number, revision: number, url?: string, error?: string}>} */
async function deliver(body) {
  for (;;) {
    // Logging in again, in another tab, changes the token.
    const token = document.cookie.match(/\bcsrftoken=(\w+)/)?.[1];
    if (token) body.set("csrfmiddlewaretoken", token);
    const response = await fetch(location.pathname, { method: "POST", body, redirect: "manual" }).catch(() => null);
    const status = response?.status ?? 503;
    if (status === 404) return { status, revision: 0, error: "This work is no longer yours." };
    const reply = [200, 400, 409].includes(status) && (await response?.json().catch(() => null));
    if (reply) return { status, ...reply };
    const needsLogin = response?.type === "opaqueredirect" || status === 403;
    const cause = needsLogin ? "Your login has expired." : "The server cannot be reached.";
    tell("Not saved", `${cause} Keep this page open: your answers are saved as soon as they can be.`, needsLogin);
    await new Promise((resolve) => setTimeout(resolve, RETRY_MILLISECONDS));
  }
}

/** @param {HTMLFormElement} form With the revision that it shows in `data-revision`. @returns A way to hand it in. */
export function autosave(form) {
  let [changed, finishing, busy, leaving] = [false, false, false, false];
  let lastSaved = performance.now();

  function snapshot() {
    const body = new FormData(form);
    const now = performance.now();
    body.set("revision", form.dataset.revision ?? "");
    body.set("request_id", crypto.getRandomValues(new Uint32Array(3)).join("-"));
    body.set("seconds", String((now - lastSaved) / 1000));
    body.set("finish", String(finishing));
    [changed, finishing, lastSaved] = [false, false, now];
    return body;
  }

  async function save() {
    changed = true;
    if (busy) return;
    busy = true;
    while (changed && !leaving) {
      tell("Saving…");
      const reply = await deliver(snapshot());
      if (reply.status === 409) {
        leaving = true;
        alert(`${reply.error} This page will now show the newer answers.`);
        location.reload();
      } else if (reply.error) {
        tell("Not saved", reply.error);
      } else {
        form.dataset.revision = String(reply.revision);
        tell("Saved ✓");
        leaving = Boolean(reply.url);
        if (reply.url) location.assign(reply.url);
      }
    }
    busy = false;
  }

  function finish() {
    finishing = true;
    save();
  }

  form.addEventListener("input", save);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    finish();
  });
  addEventListener("beforeunload", (event) => {
    if (busy && !leaving) event.preventDefault();
  });
  return finish;
}
