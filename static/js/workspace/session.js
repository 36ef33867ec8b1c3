/** @import {Setup, Work} from "./types.js" */
/** @import {Action, Refusal, Saved} from "./outbox.js" */
import { ActiveClock } from "./clock.js";
import { describe } from "./descriptions.js";
import { showDialog, showPanel } from "./dialogs.js";
import { byId, draw, h } from "./dom.js";
import { applied, foresee, foreseeAll } from "./foresight.js";
import { legend } from "./highlights.js";
import { Keys } from "./keys.js";
import { Outbox } from "./outbox.js";
import { Unsaved } from "./unsaved.js";

// When one of these is not possible, no decision is lost.
const WITHOUT_CONTENT = ["undo", "redo", "finish", "reopen", "draft", "add_models"];

/** What both workspaces share: the page's copy of the work, saving it, and saying whether it is saved. */
export class Session {
  /** @type {Setup} */
  setup = JSON.parse(byId("setup").textContent);
  /** The work as the server has it. */
  stored = this.setup.work;
  /** The work as it is shown: with the actions that are on their way, as far as they can be foreseen. */
  work = this.stored;
  isForeseen = true;
  /** Whether an action was refused, and none has been made since. */
  isBehind = false;
  clock = new ActiveClock();
  keys = new Keys((command) => this.say(this.whyNot() || `“${command.title}” is not possible just now.`));
  /** @type {Promise<Saved | null>} */
  lastAction = Promise.resolve(null);
  note = "";
  error = "";

  /**
   * @param {() => void} redraw
   * @param {() => string} whyNot why nothing can be changed at the moment, if that is so
   */
  constructor(redraw, whyNot = () => "") {
    const { url, user, editable } = this.setup;
    this.redraw = redraw;
    this.whyNot = () => (editable ? whyNot() : "You are only looking at this work.");
    this.unsaved = new Unsaved(url, user);
    this.outbox = new Outbox(`${url}actions/`, user, {
      changed: () => this.update(),
      saved: (saved) => this.take(saved),
      refused: (actions, refusal) => this.takeRefusal(actions, refusal),
      outdated: (work, lost) => this.replace(work, lost),
    });
    addEventListener("beforeunload", (event) => {
      if (this.outbox.queue.length && !this.outbox.obstacle) event.preventDefault();
    });
    addEventListener("storage", () => this.drawStatus());
    // Back may bring the page out of the browser's memory, as it was when it was left.
    addEventListener("pageshow", (event) => event.persisted && location.reload());
  }

  get isFinished() {
    return this.work.fields.state === "finished";
  }

  /**
   * @param {string} action
   * @param {object} [args]
   * @param {boolean} [isWarned] whether the person has confirmed that it may reopen a pyramid
   */
  act(action, args = {}, isWarned = false) {
    this.error = "";
    this.isBehind = false;
    const command = {
      action,
      arguments: args,
      seconds: this.clock.take(),
      seen: { pyramid_revision: this.work.pyramid_revision, reopening_warning: isWarned },
      description: describe(this.work, this.setup.peer?.text ?? "", action, args),
    };
    this.lastAction = this.outbox.send(command, this.stored.revision);
    return this.lastAction;
  }

  /**
   * An action that makes an SCU or a match. `open` gets its number as soon as that is known.
   * @param {string} action
   * @param {object} args
   * @param {(number: number) => void} open
   */
  async make(action, args, open) {
    const foreseen = this.isForeseen && foresee(this.work, action, args);
    const saving = this.act(action, args);
    const delta = foreseen || (await saving)?.delta;
    if (delta) open(Number(Object.keys(delta.scus ?? delta.matches ?? {})[0]));
  }

  update() {
    const { queue } = this.outbox;
    const revision = queue[0]?.revision ?? this.stored.revision;
    // Actions that were kept over a reload may be part of the page already.
    const ahead = foreseeAll(this.stored, queue.slice(Math.max(0, this.stored.revision - revision)));
    this.work = ahead.work;
    this.isForeseen = ahead.isWhole;
    this.drawStatus();
    this.redraw();
  }

  /**
   * Null when there is no answer: help and checks must never stop the work.
   * @param {string} url
   */
  async get(url) {
    const response = await fetch(url, { redirect: "manual" }).catch(() => null);
    return response?.ok ? response.json() : null;
  }

  /** @param {Saved} saved */
  take({ description, delta, pyramid, ...steps }) {
    if (steps.revision <= this.stored.revision) return;
    // Another tab can save a step between the making of this page and its taking over that tab's queue.
    const hasSkipped = steps.revision > this.stored.revision + 1;
    this.stored = { ...applied(this.stored, delta), ...steps, ...pyramid };
    this.note = description;
    if (hasSkipped || "models" in delta) setTimeout(() => location.reload());
  }

  /**
   * @param {Action[]} actions the refused one, and those that depended on it
   * @param {Refusal} refusal
   */
  takeRefusal(actions, { status, error = "", warning, pyramid }) {
    this.stored = { ...this.stored, ...pyramid };
    if (warning) this.askToReopen(actions[0].action, warning);
    else if (status === 400 && actions.every(({ action }) => WITHOUT_CONTENT.includes(action))) this.error = error;
    else this.lose(actions, error);
  }

  /**
   * @param {string} action
   * @param {string} warning
   */
  async askToReopen(action, warning) {
    const title = action === "reopen" ? "Reopen the pyramid?" : `Reopen the pyramid with this ${action}?`;
    if (await showDialog(title, [h("p", {}, warning)], { confirm: "Reopen" })) this.act(action, {}, true);
  }

  /**
   * @param {Work} work
   * @param {Action[]} lost
   */
  replace(work, lost) {
    if (work.models.length !== this.work.models.length) setTimeout(() => location.reload());
    else this.stored = work;
    this.note = "";
    this.lose(lost, "This work was changed elsewhere, and the page now shows that. Do again what still applies.");
  }

  /**
   * @param {Action[]} actions
   * @param {string} reason
   */
  lose(actions, reason) {
    this.unsaved.add(actions, reason);
    this.isBehind = actions.length > 0;
  }

  /** @param {string} note */
  say(note) {
    this.note = note;
    this.drawStatus();
  }

  /** @param {string} error */
  refuse(error) {
    this.error = error;
    this.drawStatus();
  }

  drawStatus() {
    const { queue, obstacle, detail } = this.outbox;
    const state = obstacle || this.isBehind ? "failed" : queue.length ? "saving" : "saved";
    byId("saved").dataset.state = state;
    draw(byId("saved"), [{ failed: "Not saved", saving: "Saving…", saved: "Saved ✓" }[state]]);
    draw(byId("note"), [this.note]);
    draw(byId("steps"), this.setup.editable ? ["undo", "redo"].map((name) => this.stepButton(name)) : []);
    const kept = `${queue.length} action${queue.length > 1 ? "s are" : " is"} kept in this browser`;
    const unseen = !this.isForeseen && " The page does not show the latest yet.";
    const login = h(
      "a",
      { href: `${byId("alert").dataset.login}?next=${encodeURIComponent(location.pathname + location.search)}` },
      "Log in again",
    );
    const alerts = {
      login: [`Not saved: your login has expired. ${kept}. `, login],
      server: [
        `Not saved. ${detail || "The server does not answer."} ${kept}, and will be saved when it is back.`,
        unseen,
      ],
      "": this.error ? [this.error, h("button.small", { "data-do": "dismiss" }, "Dismiss")] : [],
    };
    draw(byId("alert"), alerts[obstacle]);
    this.unsaved.draw(this.keys.button("dismiss-unsaved", "Dismiss"));
  }

  /** @param {string} name */
  stepButton(name) {
    const button = this.keys.button(name, name === "undo" ? "Undo" : "Redo", "quiet");
    button.dataset.repeats = "yes";
    return button;
  }

  /**
   * Adds the commands that both workspaces have, after their own, and draws the page.
   * @param {Record<string, string>} marks what the highlights mean, by layer
   */
  start(marks) {
    const { url, editable } = this.setup;
    const isBusy = () => this.outbox.queue.length > 0;
    const group = "Anywhere";
    this.keys.add([
      {
        group,
        name: "undo",
        keys: ["z", "Ctrl+z"],
        title: "Undo",
        when: () => editable && (this.work.can_undo || isBusy()),
        run: () => this.act("undo"),
      },
      {
        group,
        name: "redo",
        keys: ["Shift+z", "Ctrl+Shift+z", "Ctrl+y"],
        shown: "Shift+z",
        title: "Redo",
        when: () => editable && (this.work.can_redo || isBusy()),
        run: () => this.act("redo"),
      },
      ...[
        ["topic", "Topic and documents"],
        ["guidelines", "Guidelines"],
        ["history", "History"],
      ].map(([name, title]) => ({
        group,
        name,
        keys: [name[0]],
        title,
        run: () => showPanel(title, `${url}${name}/`, name[0]),
      })),
      {
        group,
        name: "keys",
        keys: ["?"],
        title: "These keys",
        run: () => showDialog("Keys", [...this.keys.table(), legend(marks)], { kind: "keys", key: "?" }),
      },
      { name: "dismiss", title: "Dismiss", run: () => this.refuse("") },
      {
        name: "dismiss-unsaved",
        keys: ["Shift+d"],
        title: "Dismiss the list of what was not saved",
        run: () => {
          this.unsaved.clear();
          this.isBehind = false;
          this.drawStatus();
        },
      },
    ]);
    this.update();
  }
}
