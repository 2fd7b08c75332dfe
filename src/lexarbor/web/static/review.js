// The queue, least confident first. Entries stay in the list once they are decided, so that one can look back.
import { get } from "./api.js";
import { loadVocabulary } from "./dialogs.js";
import { fill, h } from "./dom.js";
import { Editor } from "./editor.js";
import { badge, emptyLexicon, meter, nameOf } from "./parts.js";
import { t } from "./text.js";

const PAGE = 50;
const KEPT = 200;

export function reviewView() {
  let entries = [];
  const list = h("ol.list", { "aria-label": t("Least confident first") });
  const notice = h("div");
  const place = () => entries.findIndex((entry) => entry.id === editor.entry?.id);

  const editor = new Editor({
    onchange({ entry }) {
      if (place() < 0) entries.unshift(entry);
      entries[place()] = entry;
      draw();
    },
    async ondecide() {
      const waiting = () => [...entries.slice(place() + 1), ...entries].find((entry) => entry.status === "predicted");
      await more();
      await open(waiting());
    },
    async onstep(step) {
      await more();
      const next = entries[place() + step];
      if (next) await open(next);
    },
  });

  async function more() {
    if (entries.length - place() > 10) return;
    entries = entries.slice(-KEPT);
    const listed = new Set(entries.map((entry) => entry.id));
    const limit = entries.filter((entry) => entry.status === "predicted").length + PAGE;
    const found = await get("entries", { status: "predicted", order: "confidence", limit });
    entries.push(...found.filter((entry) => !listed.has(entry.id)));
  }

  async function open(entry) {
    if (entry) await editor.open(entry.id);
    else editor.close();
    if (editor.entry && place() >= 0) entries[place()] = editor.entry;
    draw();
  }

  function draw() {
    const row = (entry) =>
      h(
        "li",
        h(
          "button.row",
          { tabindex: -1, "aria-current": entry.id === editor.entry?.id && "true", onclick: () => open(entry) },
          h("span.grow", nameOf(entry)),
          entry.status === "predicted" ? meter(entry.confidence) : badge(entry.status),
        ),
      );
    fill(list, entries.map(row)).children[place()]?.scrollIntoView({ block: "nearest" });
    fill(notice, !editor.entry && h(".empty", h("p", t("Every entry has been reviewed.")), h("a.button", { href: "#grow" }, t("Export"))));
  }

  return {
    element: h(".split", h("aside", h("h2", t("Least confident first")), list), h("section", editor.element, notice)),
    key: (event) => editor.key(event),
    async show(_, info) {
      entries = [];
      await more();
      await open(entries.find((entry) => entry.id === editor.entry?.id) ?? entries[0]);
      if (!info.total) fill(notice, emptyLexicon());
      await loadVocabulary();
    },
  };
}
