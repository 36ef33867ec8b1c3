// The peer's text with its matches: tints in the text, and labels in the margin.

/** @import {Desk} from "./desk.js" */
import { byId, draw, h } from "../dom.js";
import { marksIn, paint, paintTiers } from "../highlights.js";
import { labelOf, weightBadge } from "../scus.js";
import { reviewBadge } from "./view.js";

/** @param {Desk} desk */
export function drawText(desk) {
  const { reader, matches, scus, cursor, sentence } = desk;
  paintTiers(
    matches.flatMap(({ scu, parts }) => parts.map((span) => ({ reader, span, tier: scus.get(scu)?.tier ?? 0 }))),
  );
  paint("sentence", marksIn(reader, sentence ? [sentence] : []));
  paint("active", marksIn(reader, desk.active?.parts ?? []));
  paint("selected", marksIn(reader, cursor.span ? [cursor.span] : []));
  draw(
    byId("notes"),
    matches.map((match) => note(desk, match)),
  );
  align(desk);
}

/**
 * @param {Desk} desk
 * @param {Desk["matches"][number]} match
 */
function note(desk, match) {
  const scu = desk.scus.get(match.scu);
  const isActive = match.number === desk.activeNumber;
  return h(
    `button.plain.note.tier-${scu?.tier ?? 0}.${isActive ? "active" : ""}`,
    {
      "data-key": match.number,
      "data-do": "open-match",
      "data-match": match.number,
      "aria-current": isActive,
      title: [scu?.label, match.lost_text, match.comment].filter(Boolean).join("\n"),
      tabindex: -1,
    },
    scu ? [weightBadge(scu), labelOf(scu)] : [h("span.weight", {}, "–"), h("span.label.muted", {}, "No SCU")],
    scu && reviewBadge(desk, scu),
    match.repeats && h("span.badge.plain", {}, "Repetition"),
    match.comment && h("span.hint", {}, "❞"),
  );
}

/**
 * Puts each label level with its text, or as near below as the others allow, and the pointer beside the sentence.
 * @param {Desk} desk
 */
export function align({ reader, matches, sentence }) {
  const origin = byId("notes").getBoundingClientRect().top;
  const notes = /** @type {HTMLElement[]} */ ([...byId("notes").children]);
  const places = notes.map((element, index) => {
    const [first] = matches[index].parts;
    return {
      wanted: first ? reader.range(first).getBoundingClientRect().top - origin - 2 : 0,
      height: element.offsetHeight,
    };
  });
  let bottom = 0;
  places.forEach(({ wanted, height }, index) => {
    const top = Math.max(wanted, bottom + 2);
    notes[index].style.marginTop = `${top - bottom}px`;
    bottom = top + height;
  });
  const box = sentence && reader.range(sentence).getBoundingClientRect();
  Object.assign(byId("pointer").style, {
    marginTop: `${box ? box.top - origin : 0}px`,
    height: `${box?.height ?? 0}px`,
  });
}
