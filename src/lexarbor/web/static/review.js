// The queue, least sure first. Entries stay in the list once they are decided, so that one can look back.
import { address, amend, go, link } from "./address.js";
import { get, write } from "./api.js";
import { remember } from "./decisions.js";
import { form } from "./dialogs.js";
import { fill, h, latest, options, toast } from "./dom.js";
import { Editor } from "./editor.js";
import { badge, emptyLexicon, meter, nameOf } from "./parts.js";
import { t } from "./text.js";

const PAGE = 30;
const DRAWN = 30; // rows on each side of the open one
const QUEUES = {
  tree: {
    name: "Least confident trees first",
    done: () => t("Every entry has been reviewed."),
    score: (entry) => entry.confidence,
    waits: (entry) => entry.status === "predicted",
  },
  parents: {
    name: "Least likely parents first",
    done: () => t("Every parent has been reviewed."),
    score: (entry) => entry.parent_score,
    waits: (entry) => entry.status !== "rejected" && entry.parents_by === "model" && entry.parents.length > 0,
  },
  classes: {
    name: "Proposed classes",
    done: () => t("No proposed class waits."),
    score: (entry) => entry.confidence,
    waits: (entry) => entry.status === "predicted" && "proposed" in entry.extra,
  },
  synonyms: {
    name: "Likely synonyms",
    done: () => t("No likely synonym waits."),
    score: (entry) => Number(entry.extra.likely_synonym_score) || null,
    waits: (entry) => entry.status !== "rejected" && "likely_synonym" in entry.extra,
  },
};

export function reviewView() {
  let part = "tree";
  // A row is an entry and its `place`, from which the server goes on: a decision takes the entry's own score away.
  let rows = [];
  let loading;
  const list = h("ol.list", { tabindex: 0, "aria-label": t("The queue") });
  const notice = h("div");
  const titles = Object.fromEntries(Object.entries(QUEUES).map(([id, { name }]) => [id, t(name)]));
  const order = h("select", { "aria-label": t("What to review") }, options(titles));
  const bulk = h("button.quiet", { onclick: acceptConfident }, t("Accept by confidence…"));

  const waits = (row) => QUEUES[part].waits(row.entry);
  const rowOf = (entry) => ({ entry, place: { after: entry.id, score: QUEUES[part].score(entry) } });
  const indexOf = (id) => rows.findIndex((row) => row.entry.id === id);

  const editor = new Editor("review", {
    async onshow({ entry }) {
      await loading;
      const row = rows[indexOf(entry.id)];
      if (row) row.entry = entry;
      else if (QUEUES[part].waits(entry)) rows.push(rowOf(entry));
      else rows.unshift({ entry });
      draw();
    },
    async afterDecision(entry) {
      if (!QUEUES[part].waits(entry)) return (await following(entry.id)) ?? "";
    },
    async step(step) {
      await loading;
      const id = editor.entry?.id;
      const next = rows[indexOf(id) + step];
      return step < 0 || (next && !waits(next)) ? next?.entry.id : following(id);
    },
    reviewsParents: () => part === "parents",
    reload,
  });

  /** The id of the next entry that waits. The server is asked every time, since others work on the queue too. */
  async function following(id) {
    await loading;
    const row = rows[indexOf(id)];
    const found = await get("queue", { part, limit: PAGE, ...row?.place });
    if (!rows.includes(row)) return;
    rows = rows.slice(0, rows.indexOf(row) + 1);
    const listed = new Set(rows.map(({ entry }) => entry.id));
    const fresh = found.filter((entry) => !listed.has(entry.id));
    rows.push(...fresh.map(rowOf));
    if (!fresh.length) draw(); // else the next entry does
    return fresh[0]?.id;
  }

  /** Lists the queue from its start, and opens its first entry if the address names none. */
  const start = latest(
    async () => {
      const found = await get("queue", { part, limit: PAGE });
      return { found, empty: !found.length && !Object.values((await get("info")).counts).some(Boolean) };
    },
    ({ found, empty }) => {
      const decided = rows.filter((row) => !waits(row) && !found.some(({ id }) => id === row.entry.id));
      rows = [...decided.map(({ entry }) => ({ entry })), ...found.map(rowOf)];
      draw();
      if (address().parameters.id) return;
      if (found.length) return amend("review", { id: found[0].id });
      fill(notice, empty ? emptyLexicon() : h(".empty", h("p", QUEUES[part].done()), h("a.button", { href: "#grow" }, t("Export"))));
    },
  );

  function reload() {
    rows = [];
    amend("review", { id: "" });
  }

  function draw() {
    const at = indexOf(editor.entry?.id);
    const item = (row) => {
      const { entry } = row;
      const about = { "data-key": `row ${entry.id}`, "aria-current": entry.id === editor.entry?.id && "true" };
      const state = waits(row) ? meter(QUEUES[part].score(entry)) : ["tree", "classes"].includes(part) ? badge(entry.status) : h("span.badge.accepted", "✓");
      return h("li", h("a.row", { href: addressOf(entry.id), tabindex: -1, ...about }, h("span.grow", nameOf(entry)), state));
    };
    fill(list, rows.slice(Math.max(0, at - DRAWN), at + DRAWN).map(item));
    list.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
  }

  const addressOf = (id, queue = part) => link("review", { id, part: queue !== "tree" && queue });

  async function acceptConfident() {
    const field = h("input", { name: "confidence", type: "number", min: 0, max: 1, step: "any", required: true, placeholder: "0.9" });
    const count = h("p", { role: "status" });
    let seen = {};
    const recount = latest(
      async (confidence) => ({ confidence, ...(field.validity.valid && (await get("queue/confident", { confidence }))) }),
      (found) => fill(count, (seen = found).entries != null && t("This accepts {} entries unseen, as one step that can be undone.", found.entries)),
    );
    field.addEventListener("input", () => recount(field.value));
    const accept = async ({ confidence }) => {
      if (seen.confidence !== confidence) throw new Error(t("Wait for the count, then try again."));
      const body = { confidence: Number(confidence), expected: seen.entries };
      return write("POST", "queue/accept", {}, body).finally(() => recount(confidence));
    };
    const run = await form(t("Accept by confidence"), [h("label", t("Lowest confidence to accept"), field), count], accept, t("Accept"));
    if (!run?.number) return;
    remember({ run: run.number });
    toast(t("Accepted {} entries. Press u to undo.", run.entries));
    reload();
  }

  order.addEventListener("change", () => {
    go(addressOf("", order.value));
    editor.element.focus(); // or the keys would go on choosing in the menu
  });

  return {
    element: h(".split", h("aside", h(".search", order), bulk, list), h("section", editor.element, notice)),
    key: (event) => editor.key(event),
    hide: () => editor.open(),
    show({ id, part: named }, arriving) {
      const before = part;
      order.value = part = Object.hasOwn(QUEUES, named) ? named : "tree";
      bulk.hidden = part !== "tree";
      const anew = arriving || part !== before;
      if (anew) {
        rows = [];
        editor.open();
      }
      fill(notice);
      if (anew || !id) loading = start();
      editor.open(id);
    },
  };
}
