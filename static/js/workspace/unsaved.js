/** @import {Action} from "./outbox.js" */
import { byId, draw, h } from "./dom.js";

/** @typedef {{id: string, description: string, reason: string}} Entry */

/** The actions that the server refused. They stay listed, over reloads and in every tab, until they are dismissed. */
export class Unsaved {
  /**
   * @param {string} url
   * @param {number} user
   */
  constructor(url, user) {
    this.key = `tierwise refused ${user} ${url}`;
  }

  /** @returns {Entry[]} */
  get entries() {
    return JSON.parse(localStorage.getItem(this.key) ?? "[]");
  }

  /**
   * @param {Action[]} actions
   * @param {string} reason
   */
  add(actions, reason) {
    const added = actions.map(({ request_id: id, description }) => ({ id, description, reason }));
    const byRequest = new Map([...this.entries, ...added].map((entry) => [entry.id, entry]));
    if (added.length) localStorage.setItem(this.key, JSON.stringify([...byRequest.values()]));
  }

  clear() {
    localStorage.removeItem(this.key);
  }

  /** @param {HTMLElement} dismiss */
  draw(dismiss) {
    const groups = Array.from(
      Map.groupBy(this.entries, ({ reason }) => reason),
      ([reason, entries]) => [
        h(
          "p",
          {},
          h("strong", {}, `${entries.length} action${entries.length > 1 ? "s were" : " was"} not saved. `),
          reason,
        ),
        h(
          "ol",
          {},
          entries.map(({ description }) => h("li", {}, description)),
        ),
      ],
    ).flat();
    draw(byId("unsaved"), groups.length ? [h("div", { tabindex: 0 }, groups), dismiss] : []);
  }
}
