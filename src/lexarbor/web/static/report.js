// What an import or a grow changed or would change, and its bad rows.
import { write } from "./api.js";
import { differences, fieldName } from "./changes.js";
import { ask } from "./dialogs.js";
import { h, toast } from "./dom.js";
import { explained } from "./messages.js";
import { t } from "./text.js";

const OF_EXPORTS = ["stamp", "decided_by", "model"]; // cells that no one mends

/** With `onmend`, bad rows can be corrected. It is given the changed cells of each, by its place. */
export function report({ added, updated, errors, changes, faults, notes }, tried, onmend) {
  const change = ({ word, change, fields }) => h("li", h(".title", h("b", word), h("span.muted", t(change))), differences(fields, true));
  const unlisted = (count) => count > 0 && h("p.muted", t("and {} more", count));
  const list = [h("ul.history", { tabindex: 0, "aria-label": t("Changes") }, changes.map(change)), unlisted(added + updated - changes.length)];
  const counts = [added, updated, errors];
  return [
    h("p", tried ? t("Nothing has changed yet. This would add {} and update {}; {} with errors.", ...counts) : t("{} added, {} updated, {} with errors", ...counts)),
    notes.map((note) => h("p.muted", explained(note))),
    faults.length > 0 && [badRows(faults, onmend), unlisted(errors - faults.length)],
    changes.length > 0 && h("details", { open: tried }, h("summary", t("Changes")), list),
  ];
}

function badRows(faults, onmend) {
  const inputs = [];
  const cell = (place, [name, value]) => {
    const input = h("input", { value });
    inputs.push({ place, name, input, was: input.value });
    return h("label", fieldName(name), input);
  };
  const row = ({ place, word, message, cells }) =>
    h(
      "li",
      h(".title", h("b", word), h("span.muted", explained(place)), h("span.problem", explained(message))),
      onmend && h(".cells", Object.entries(cells).filter(([name]) => !OF_EXPORTS.includes(name)).map((pair) => cell(place, pair))),
    );
  const onsubmit = (event) => {
    event.preventDefault();
    onmend(inputs.filter(({ input, was }) => input.value !== was).map(({ place, name, input }) => [place, { [name]: input.value }]));
  };
  const rows = h("ol.history.faults", { tabindex: 0, "aria-label": t("Rows with errors") }, faults.map(row));
  return h("form", { onsubmit }, rows, inputs.length > 0 && h(".actions", h("button", t("Read again with these corrections"))));
}

/** Asks first, since an undone run cannot be brought back. Gives what was done, as text. */
export async function undoRun(number, name) {
  const question = h("p", t("All its changes are taken back, except where people have decided something since."));
  if (!(await ask(t("Undo {}", name ?? ""), question, { yes: t("Undo") }))) return;
  const { updated, removed } = await write("POST", "run/undo", { number });
  const done = t("Undone: {} updated, {} removed", updated, removed);
  toast(done);
  return done;
}
