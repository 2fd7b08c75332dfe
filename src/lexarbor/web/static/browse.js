// The hierarchy, loaded a branch at a time, and search.
import { address, amend, go, link } from "./address.js";
import { get } from "./api.js";
import { fill, h, keyed, latest, options, painted, whenTyped } from "./dom.js";
import { Editor } from "./editor.js";
import { isComposing, isTyping } from "./keys.js";
import { Listing } from "./listing.js";
import { emptyLexicon, nameOf, neighbours, summary } from "./parts.js";
import { roleNamed } from "./roles.js";
import { t, translated } from "./text.js";

const FIELDS = { text: "Word", sememe: "Sememe", role: "Role", subtree: "Subtree", status: "Status" };
const HINTS = { text: "Search", sememe: "teach, 教", role: "agent, modifier, …", subtree: "{teach:agent={~}}" };
const STATUSES = ["predicted", "accepted", "edited", "rejected", "imported"];
const ROOT = "";

// An entry with two parents has two rows, so a row is known by its path: the ids from the top down to it.
const keyOf = (path) => JSON.stringify(path);

export function browseView() {
  const branches = new Map(); // the open ones, by the id of the entry above
  let hits = null;
  let searched = null; // the search that `hits` answers, as the address has it
  let at = []; // the path of the open entry's row
  let shown = null; // the entry as the list last heard of it
  let searching, revealing;

  const query = h("input", { type: "search", "aria-label": t("Search the lexicon") });
  const statuses = Object.fromEntries(STATUSES.map((name) => [name, t(name)]));
  const status = h("select.grow", { "aria-label": t("Status") }, options(statuses));
  const field = h("select", { "aria-label": t("Search by") }, options(translated(FIELDS)));
  const list = h(".list", { tabindex: -1, onkeydown: arrow });
  const below = h("div");

  const editor = new Editor("browse", {
    onshow(detail) {
      for (const listing of [...branches.values(), hits]) listing?.update(detail.entry);
      if (detail !== editor.detail) return draw();
      revealing = reveal(detail);
      similar(detail.entry);
    },
    step,
    reload: () => {
      view.hide();
      amend("browse", { id: "" });
    },
  });

  async function expand(id) {
    if (!branches.has(id)) branches.set(id, new Listing("children", { id }));
    await branches.get(id).start();
  }

  /** Opens the branches down to an entry. If its row is there already, the place in the list is kept. */
  const reveal = latest(
    async ({ entry, paths }) => {
      const before = shown?.id === entry.id ? shown : null;
      const moved = before && keyOf(before.parents) !== keyOf(entry.parents);
      const here = !moved && at.at(-1) === entry.id && keyed(keyOf(at), list);
      if (moved) await Promise.all([...branches.values()].map((listing) => listing.reload()));
      await Promise.all([searching, painted()]);
      if (hits) return [entry.id];
      const steps = here || entry.status === "rejected" ? [] : [...(paths[0] ?? []), entry];
      for (const [depth, step] of steps.entries()) {
        const above = steps[depth - 1]?.id ?? ROOT;
        await expand(above);
        branches.get(above)?.pin(step);
      }
      if (entry.children && !before) await expand(entry.id);
      return here ? at : steps.map((step) => step.id);
    },
    (path, { entry }) => {
      if (entry.id !== address().parameters.id) return;
      [at, shown] = [path, entry];
      draw();
      keyed(keyOf(at), list)?.scrollIntoView({ block: "nearest" });
    },
  );

  const similar = latest(
    (entry) => (entry.kdml ? painted().then(() => get("nearest", { word: entry.id, count: 8 })) : []),
    (near, entry) => entry.id === editor.entry?.id && fill(below, near.length > 0 && [h("h2", t("Nearest entries")), neighbours(near)]),
  );

  /** The id in the next or previous row. The end of a page reads the next one. */
  async function step(by) {
    await Promise.all([searching, revealing]);
    const rows = [...list.querySelectorAll(by > 0 ? ".row, .more" : ".row")];
    // If the row's branch has been closed, the nearest row above it stands in.
    const from = at.map((_, depth) => keyed(keyOf(at.slice(0, depth + 1)), list)).findLast(Boolean);
    const next = rows[rows.indexOf(from) + by];
    if (!next) return;
    const path = JSON.parse(next.dataset.path);
    if (next.matches(".more")) return more(path).then(() => step(by));
    at = path;
    if (list.contains(document.activeElement)) next.focus();
    list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    next.ariaCurrent = true;
    return path.at(-1);
  }

  const listingAt = (path) => hits ?? branches.get(path.at(-1) ?? ROOT);
  const more = (path) => listingAt(path).extend().then(draw);

  async function toggle(id, open) {
    await (open ? expand(id) : branches.delete(id));
    draw();
  }

  /** While the focus is in the list, the arrows are its own. */
  function arrow(event) {
    const row = event.target.closest(".line")?.querySelector(".row");
    if (!event.key.startsWith("Arrow") || event.altKey || event.metaKey) return;
    event.preventDefault();
    event.stopPropagation();
    const path = row ? JSON.parse(row.dataset.path) : at;
    const twist = row?.previousElementSibling?.ariaExpanded;
    if (event.key === "ArrowRight") return twist === "false" && toggle(path.at(-1), true);
    if (event.key === "ArrowLeft") return twist === "true" ? toggle(path.at(-1), false) : keyed(keyOf(path.slice(0, -1)), list)?.focus();
    at = path;
    editor.press(event.key === "ArrowDown" ? "j" : "k", event.repeat);
  }

  function row(entry, path, ...content) {
    const key = keyOf(path);
    const about = { "data-key": key, "data-path": key, "aria-current": key === keyOf(at) && "true", title: entry.definition };
    const href = link("browse", { ...address().parameters, id: entry.id });
    return h(`a.row.${entry.status}`, { href, onclick: () => (at = path), ...about }, content);
  }

  const moreButton = (path) => {
    const about = { "data-key": `more ${keyOf(path)}`, "data-path": keyOf(path) };
    return listingAt(path).more && h("li", h("button.quiet.more", { onclick: () => more(path), ...about }, t("More")));
  };

  function branch(above) {
    const item = (entry) => {
      const path = [...above, entry.id];
      const opened = branches.has(entry.id) && !above.includes(entry.id);
      const about = { "data-key": `twist ${keyOf(path)}`, "aria-expanded": String(opened), "aria-label": nameOf(entry) };
      const twist = entry.children ? h("button.twist", { onclick: () => toggle(entry.id, !opened), ...about }) : h("span.twist");
      const count = entry.children > 0 && h("span.muted", entry.children);
      return h("li", h(".line", twist, row(entry, path, h("span.grow", nameOf(entry)), count)), opened && branch(path));
    };
    const { entries } = listingAt(above);
    return h("ul.branch", entries.map(item), entries.length > 0 && moreButton(above));
  }

  function draw() {
    if (!hits) return fill(list, branches.has(ROOT) && branch([]));
    const about = (entry) => (field.value === "text" ? entry.definition : summary(entry));
    const hit = (entry) => h("li.line.hit", row(entry, [entry.id], h("b", nameOf(entry)), h("span.muted", about(entry))));
    fill(list, hits.entries.length ? h("ul", hits.entries.map(hit), moreButton([])) : h("p.muted", t("Nothing matches.")));
  }

  const search = latest(
    async (by, text) => {
      const listing = text ? new Listing("entries", { [by]: by === "role" ? roleNamed(text) : text }) : null;
      await (listing?.start() ?? expand(ROOT));
      return listing;
    },
    (listing) => {
      hits = listing;
      draw();
      if (editor.detail) revealing = reveal(editor.detail);
    },
    (error) => fill(list, h("p.muted", error.message)),
  );

  const submit = () => amend("browse", { by: field.value !== "text" && field.value, q: field.value === "status" ? status.value : query.value.trim() });

  // The cursor stays in the box until the person takes it out, or what they type next would be taken for commands.
  async function searchKey(event) {
    if (isComposing(event) || !["Enter", "Escape", "ArrowDown"].includes(event.key)) return;
    event.preventDefault();
    if (event.key === "Escape") return editor.element.focus();
    if (event.key === "ArrowDown") return (list.querySelector("[aria-current]") ?? list.querySelector(".row"))?.focus();
    submit();
    const [hash, found] = [location.hash, await searching];
    if (found?.entries.length && hash === location.hash) go(link("browse", { ...address().parameters, id: found.entries[0].id }));
  }

  query.addEventListener("keydown", searchKey);
  whenTyped(query, submit);
  field.addEventListener("change", submit);
  status.addEventListener("change", submit);

  async function openFirst() {
    await searching;
    const first = listingAt([])?.entries[0];
    if (address().parameters.id) return;
    if (first) amend("browse", { id: first.id });
    else fill(below, !hits && emptyLexicon());
  }

  const view = {
    element: h(".split", h("aside", h(".search", { role: "search" }, field, query, status), list), h("section", editor.element, below)),
    key(event) {
      if (event.key === "Escape" && !isTyping(event)) return editor.element.focus();
      if (event.key !== "/" || isTyping(event)) return editor.key(event);
      event.preventDefault();
      query.select();
    },
    /** Others may change the lexicon meanwhile, so only the place is kept. */
    hide() {
      editor.open();
      branches.clear();
      fill(list);
      [searched, shown] = [null, null];
    },
    show({ id, by, q = "" }) {
      if (!Object.hasOwn(FIELDS, by)) by = "text";
      if (searched !== keyOf([by, q])) {
        searched = keyOf([by, q]);
        [field.value, query.hidden, status.hidden, query.placeholder] = [by, by === "status", by !== "status", t(HINTS[by] ?? "")];
        if (by === "status") status.value = q;
        else if (query.value.trim() !== q) query.value = q;
        searching = search(by, q);
      }
      if (id !== editor.entry?.id) fill(below);
      editor.open(id);
      if (id === editor.entry?.id) draw(); // its other row may have been clicked
      if (!id) openFirst();
    },
  };
  return view;
}
