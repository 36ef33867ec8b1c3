/** @import {Desk} from "./desk.js" */
/** @import {Mode} from "./main.js" */
import { byId } from "../dom.js";
import { marksIn, paint } from "../highlights.js";
import { ScuList } from "../scu_list.js";
import { selectionCommands } from "../selection.js";
import { matchCommands, sentenceCommands } from "./commands.js";
import { align, drawText } from "./notes.js";
import { drawDock, drawSuggestions, scuRow } from "./view.js";

/**
 * Annotating by matching text to SCUs.
 * @param {Desk} desk
 * @returns {Mode}
 */
export function spanMode(desk) {
  const { session, reader } = desk;
  const list = new ScuList({
    scus: () => desk.scus,
    row: (scu) => scuRow(desk, scu),
    empty: "This pyramid has no SCUs.",
    pick: (scu) => (session.setup.editable ? desk.match(scu.number) : list.reveal(scu.number)),
    leave: () => reader.element.focus({ preventScroll: true }),
  });
  const group = "Find an SCU";
  session.keys.add([
    ...sentenceCommands(desk),
    ...selectionCommands(desk.cursor),
    { group, name: "search", keys: ["/"], title: "Search the SCUs; Enter then matches", run: () => list.ask(null) },
    {
      group,
      name: "escape",
      keys: ["Escape"],
      title: "Drop the search, the selection, then the open match",
      run() {
        session.refuse("");
        if (list.purpose || list.input.value) list.close();
        else if (desk.cursor.span) desk.dropSelection();
        else desk.activate(undefined);
      },
    },
    ...matchCommands(desk, list),
  ]);
  document.addEventListener("mouseover", ({ target }) => {
    const row = target instanceof Element && target.closest("[data-scu], [data-match], [data-digit]");
    const { scu, match, digit } = row instanceof HTMLElement ? row.dataset : /** @type {DOMStringMap} */ ({});
    const pointed = desk.matches.filter((each) => String(each.scu) === scu || String(each.number) === match);
    const offered = desk.shortlist.byDigit.get(digit ?? "");
    paint("lit", marksIn(reader, offered ? [desk.cursor.span ?? offered.span] : pointed.flatMap(({ parts }) => parts)));
    paint("similar", marksIn(reader, offered?.words ?? []));
  });
  new ResizeObserver(() => align(desk)).observe(byId("peer"));
  return {
    list,
    marks: {
      "tier-3": "Matched, tinted by the SCU’s weight",
      "tier-0": "A unit with no SCU",
      overlap: "In several matches",
      active: "In the open match",
      proposed: "In the earlier decision that R reuses",
      similar: "Shared with the suggestion that you point at",
    },
    draw() {
      paint("lit", []);
      paint("similar", []);
      drawText(desk);
      drawSuggestions(desk);
      drawDock(desk);
    },
  };
}
