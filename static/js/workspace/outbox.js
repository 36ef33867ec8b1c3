/** @import {Delta, Steps, Work} from "./types.js" */

/** @typedef {{action: string, arguments: object, request_id: string, seconds: number}} Action */
/** @typedef {Steps & {description: string, delta: Delta}} Saved */
/** @typedef {"" | "login" | "server"} Obstacle */

const RETRY_MILLISECONDS = 2000;

/** Sends actions one at a time, and keeps them in the browser's storage until the server has answered. */
export class Outbox {
  /** @type {Obstacle} */
  obstacle = "";
  detail = "";
  /** @type {Map<string, (saved: Saved | null) => void>} */
  waiting = new Map();

  /**
   * @param {string} url
   * @param {number} user
   * @param {number} revision
   * @param {{changed(): void, saved(saved: Saved): void, refused(reason: string): void,
   *   outdated(work: Work, lost: number): void}} listener
   */
  constructor(url, user, revision, listener) {
    this.url = url;
    this.key = `tierwise ${user} ${url}`;
    this.listener = listener;
    /** @type {{revision: number, queue: Action[]}} */
    const kept = JSON.parse(localStorage.getItem(this.key) ?? "null") ?? { revision, queue: [] };
    this.pageRevision = revision;
    this.revision = kept.revision;
    this.queue = kept.queue;
    if (this.queue.length) setTimeout(() => this.flush());
  }

  /**
   * Resolves once the action is saved, or with null if it is refused.
   * @param {string} action
   * @param {object} args
   * @param {number} seconds
   * @returns {Promise<Saved | null>}
   */
  send(action, args, seconds) {
    const id = crypto.getRandomValues(new Uint32Array(4)).join("-");
    this.queue.push({ action, arguments: args, request_id: id, seconds });
    if (this.queue.length === 1) this.flush();
    this.keep();
    return new Promise((resolve) => this.waiting.set(id, resolve));
  }

  keep() {
    if (this.queue.length)
      localStorage.setItem(this.key, JSON.stringify({ revision: this.revision, queue: this.queue }));
    else localStorage.removeItem(this.key);
    this.listener.changed();
  }

  async flush() {
    const answer = await this.post(this.queue[0]);
    if (!answer) {
      this.listener.changed();
      setTimeout(() => this.flush(), RETRY_MILLISECONDS);
      return;
    }
    const { status, body } = answer;
    // What waited behind a stale action was based on the same old revision.
    const settled = this.queue.splice(0, status === 409 ? this.queue.length : 1);
    if (status === 200) {
      this.revision = body.revision;
      this.listener.saved(body);
    } else if (status === 409) {
      this.revision = body.work.revision;
      this.listener.outdated(body.work, settled.length);
    } else this.listener.refused(body.error);
    if (this.queue.length) this.flush();
    else this.revision = Math.max(this.revision, this.pageRevision);
    this.keep();
    for (const { request_id } of settled) {
      this.waiting.get(request_id)?.(status === 200 ? body : null);
      this.waiting.delete(request_id);
    }
  }

  /**
   * The server's final answer, or null if the action must be tried again.
   * @param {Action} action
   */
  async post(action) {
    const response = await fetch(this.url, {
      method: "POST",
      redirect: "manual",
      signal: AbortSignal.timeout(15000),
      headers: { "Content-Type": "application/json", "X-CSRFToken": csrfToken() },
      body: JSON.stringify({ ...action, revision: this.revision }),
    }).catch(() => null);
    const body = await response?.json().catch(() => null);
    const needsLogin = response?.type === "opaqueredirect" || (response?.status === 403 && !body);
    const isFinal = response && body && response.status < 500;
    this.obstacle = isFinal ? "" : needsLogin ? "login" : "server";
    this.detail = body?.error ?? "";
    return isFinal ? { status: response.status, body } : null;
  }
}

/** Read each time, since logging in again changes it. */
function csrfToken() {
  return document.cookie.match(/(?:^|; )csrftoken=([^;]*)/)?.[1] ?? "";
}
