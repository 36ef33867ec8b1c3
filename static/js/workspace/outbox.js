/** @import {Delta, Pyramid, Steps, Work} from "./types.js" */

/**
 * @typedef {object} Action
 * @property {string} action
 * @property {object} arguments
 * @property {string} request_id
 * @property {number} seconds
 * @property {number} [revision] what it is based on; without one, it follows from the action before it
 * @property {{pyramid_revision: number, reopening_warning: boolean}} seen
 * @property {string} description for the person, should it be refused
 */
/** @typedef {Steps & {description: string, delta: Delta, pyramid?: Pyramid}} Saved */
/** @typedef {{status: number, error?: string, warning?: string, pyramid?: Pyramid}} Refusal */
/** @typedef {"" | "login" | "server"} Obstacle */

const RETRY_MILLISECONDS = 2000;

/**
 * Sends actions one at a time, and keeps them in the browser's storage until the server has answered.
 *
 * Each page stores its own queue, and starts with all that earlier pages left. One of those may still be open and send
 * the same actions, which does no harm: the server knows a repeated request by its id.
 */
export class Outbox {
  /** @type {Obstacle} */
  obstacle = "";
  detail = "";
  /** @type {Map<string, (saved: Saved | null) => void>} */
  waiting = new Map();

  /**
   * @param {string} url
   * @param {number} user
   * @param {{changed(): void, saved(saved: Saved): void, refused(actions: Action[], refusal: Refusal): void,
   *   outdated(work: Work, lost: Action[]): void}} listener
   */
  constructor(url, user, listener) {
    this.url = url;
    this.listener = listener;
    const prefix = `tierwise ${user} ${url} `;
    this.key = `${prefix}${Date.now()} ${newId()}`;
    const left = Object.keys(localStorage).filter((key) => key.startsWith(prefix));
    /** @type {Action[]} */
    this.queue = left.sort().flatMap((key) => JSON.parse(localStorage.getItem(key) ?? "[]"));
    this.keep();
    for (const key of left) localStorage.removeItem(key);
    if (this.queue.length) setTimeout(() => this.flush());
  }

  /**
   * Resolves once the action is saved, or with null if it is refused.
   * @param {Omit<Action, "request_id" | "revision">} action
   * @param {number} revision of the page's copy of the work
   * @returns {Promise<Saved | null>}
   */
  send(action, revision) {
    const id = newId();
    this.queue.push({ ...action, request_id: id, revision: this.queue.length ? undefined : revision });
    if (this.queue.length === 1) this.flush();
    this.keep();
    this.listener.changed();
    return new Promise((resolve) => this.waiting.set(id, resolve));
  }

  keep() {
    if (this.queue.length) localStorage.setItem(this.key, JSON.stringify(this.queue));
    else localStorage.removeItem(this.key);
  }

  async flush() {
    const [first] = this.queue;
    const answer = await this.post(first);
    if (!answer) {
      this.keep();
      this.listener.changed();
      setTimeout(() => this.flush(), RETRY_MILLISECONDS);
      return;
    }
    const { status, body } = answer;
    const settled = status === 200 ? [first] : this.fallingWith(first, status === 409);
    this.queue = this.queue.filter((action) => !settled.includes(action));
    if (this.queue.length) {
      this.queue[0].revision ??= status === 200 ? body.revision : first.revision;
      this.flush();
    }
    if (status === 200) this.listener.saved(body);
    else if (status === 409) {
      const lost = settled.filter(({ request_id }) => !body.saved.includes(request_id));
      this.listener.outdated(body.work, lost);
    } else this.listener.refused(settled, { status, ...body });
    this.keep();
    this.listener.changed();
    for (const { request_id } of settled) {
      this.waiting.get(request_id)?.(status === 200 ? body : null);
      this.waiting.delete(request_id);
    }
  }

  /**
   * A refused action and those that depend on it: all that follow from a stale one, and otherwise those that would now
   * reach another match than was meant, since the numbers have shifted, or undo another action.
   * @param {Action} first
   * @param {boolean} isStale
   */
  fallingWith(first, isStale) {
    const end = this.queue.findIndex((action) => action !== first && action.revision !== undefined);
    const followers = this.queue.slice(1, end < 0 ? undefined : end);
    const depends = (/** @type {Action} */ each) => ["undo", "redo"].includes(each.action) || "match" in each.arguments;
    return [first, ...followers.filter((each) => isStale || depends(each))];
  }

  /**
   * The server's final answer, or null if the action must be tried again.
   * @param {Action} action
   */
  async post({ description: _, ...command }) {
    const response = await fetch(this.url, {
      method: "POST",
      redirect: "manual",
      signal: AbortSignal.timeout(15000),
      headers: { "Content-Type": "application/json", "X-CSRFToken": csrfToken() },
      body: JSON.stringify(command),
    }).catch(() => null);
    const body = await response?.json().catch(() => null);
    const needsLogin = response?.type === "opaqueredirect" || (response?.status === 403 && !body);
    const isFinal = response && body && response.status < 500;
    this.obstacle = isFinal ? "" : needsLogin ? "login" : "server";
    this.detail = body?.error ?? "";
    return isFinal ? { status: response.status, body } : null;
  }
}

/** Not `randomUUID`, which a page served over plain HTTP lacks. */
function newId() {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

/** Read each time, since logging in again changes it. */
function csrfToken() {
  return document.cookie.match(/(?:^|; )csrftoken=([^;]*)/)?.[1] ?? "";
}
