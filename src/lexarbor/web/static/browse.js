// The hierarchy, loaded a branch at a time, and search.
import { get } from "./api.js";
import { fill, h, isTyping, latest, whenTyped } from "./dom.js";
import { Editor } from "./editor.js";
import { emptyLexicon, link, nameOf, neighbours, summary } from "./parts.js";
import { t } from "./text.js";

const PAGE = 200;
const FIELDS = { text: "Word", sememe: "Sememe", role: "Role", subtree: "Subtree", status: "Status" };
const HINTS = { text: "Search", sememe: "teach, 教", role: "agent", subtree: "{teach:agent={~}}", status: "accepted, edited, rejected" };
const ROOT = "";

export function browseView() {
  const branches = new Map(); // the open ones: id → { entries, more }
  let found = null;
  const query = h("input", { type: "search", placeholder: t(HINTS.text), "aria-label": t("Search the lexicon") });
  const field = h("select", { "aria-label": t("Search by") }, Object.entries(FIELDS).map(([value, name]) => h("option", { value }, t(name))));
  const list = h(".list");
  const below = h("div");

  const editor = new Editor({
    async onchange(detail) {
      await reload();
      await reveal(detail);
      if (found) await search();
    },
    onstep(step) {
      const rows = [...list.querySelectorAll("a.row")];
      const next = rows[rows.findIndex((row) => row.ariaCurrent) + step];
      if (next) history.replaceState(null, "", next.hash);
      return next && open(new URLSearchParams(next.hash.split("?")[1]).get("id"));
    },
  });

  async function load(id, more = false) {
    const before = more ? branches.get(id).entries : [];
    const page = await get("children", { id, limit: PAGE, offset: more ? branches.get(id).read : 0 });
    const entries = [...new Map([...before, ...page].map((entry) => [entry.id, entry])).values()];
    branches.set(id, { entries, read: (more ? branches.get(id).read : 0) + page.length, more: page.length === PAGE });
  }

  const reload = () => Promise.all([...new Set([ROOT, ...branches.keys()])].map((id) => load(id)));

  /** Opens the branches down to an entry, and lists it even if it is past the first page. */
  async function reveal({ entry, paths }) {
    let above = ROOT;
    for (const step of entry.status === "rejected" ? [] : [...(paths[0] ?? []), entry]) {
      if (!branches.has(above)) await load(above);
      const { entries } = branches.get(above);
      if (!entries.some((other) => other.id === step.id)) entries.unshift(step);
      above = step.id;
    }
    if (entry.children && !branches.has(entry.id)) await load(entry.id);
    draw();
    list.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
    similar(entry);
  }

  const similar = latest(
    async (entry) => (entry.kdml ? get("nearest", { word: entry.id, count: 8 }) : []),
    (near) => fill(below, near.length > 0 && [h("h2", t("Nearest entries")), neighbours(near)]),
  );

  async function open(id) {
    await editor.open(id);
    if (editor.entry?.id === id) await reveal(await get("entry", { id }));
  }

  const row = (entry, ...rest) =>
    h(`a.row.${entry.status}`, { href: link("browse", { id: entry.id }), "aria-current": entry.id === editor.entry?.id && "true", title: entry.definition }, rest);

  function branch(id) {
    const item = (entry) => {
      const opened = branches.has(entry.id);
      const toggle = async () => {
        await (opened ? branches.delete(entry.id) : load(entry.id));
        draw();
      };
      const twist = entry.children
        ? h("button.twist", { onclick: toggle, "aria-expanded": String(opened), "aria-label": nameOf(entry) })
        : h("span.twist");
      const count = entry.children > 0 && h("span.muted", entry.children);
      return h("li", h(".line", twist, row(entry, h("span.grow", nameOf(entry)), count)), opened && branch(entry.id));
    };
    const { entries, more } = branches.get(id);
    const next = h("li", h("button.quiet", { onclick: () => load(id, true).then(draw) }, t("More")));
    return h("ul.branch", entries.map(item), more && next);
  }

  function draw() {
    if (!found) return fill(list, branch(ROOT));
    const hit = (entry) => h("li.hit", row(entry, h("b", nameOf(entry)), h("span.muted", field.value === "text" ? entry.definition : summary(entry))));
    const remark = !found.length ? t("Nothing matches.") : found.length === PAGE && t("These are the first {}.", PAGE);
    fill(list, h("ul", found.map(hit)), remark && h("p.muted", remark));
  }

  const search = latest(
    () => (query.value.trim() ? get("entries", { [field.value]: query.value.trim(), limit: PAGE }) : null),
    (entries) => {
      found = entries;
      draw();
    },
    (error) => fill(list, h("p.muted", error.message)),
  );
  const onsubmit = async (event) => {
    event.preventDefault();
    const [first] = (await search()) ?? [];
    if (first) location.hash = link("browse", { id: first.id });
    query.blur();
  };
  const form = h("form.search", { onsubmit }, field, query);
  field.addEventListener("change", () => (query.placeholder = t(HINTS[field.value])));
  whenTyped(form, search);

  return {
    element: h(".split", h("aside", form, list), h("section", editor.element, below)),
    key(event) {
      if (event.key !== "/" || isTyping(event)) return editor.key(event);
      event.preventDefault();
      query.select();
    },
    async show(parameters, info, arriving) {
      if (arriving) await reload();
      const id = parameters.get("id") ?? editor.entry?.id ?? branches.get(ROOT).entries[0]?.id;
      draw();
      await (id ? open(id) : fill(below, emptyLexicon()));
    },
  };
}
