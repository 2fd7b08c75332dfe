// Modal dialogs. Each resolves to its answer, or to undefined if it is dismissed.
import { get } from "./api.js";
import { fill, h, latest } from "./dom.js";
import { t } from "./text.js";
import { label, nameOf, posOf } from "./parts.js";

export function dialog(title, build) {
  return new Promise((resolve) => {
    const box = h("dialog", { "aria-label": title, oncancel: () => finish() });
    const finish = (answer) => {
      box.close();
      box.remove();
      resolve(answer);
    };
    box.addEventListener("mousedown", (event) => event.target === box && finish());
    document.body.append(fill(box, h(".body", h("h2", title), build(finish))));
    box.showModal();
  });
}

/** A form that stays open, with the reason, for as long as `save` fails. */
export function form(title, fields, save) {
  return dialog(title, (finish) => {
    const problem = h("p.problem", { role: "alert" });
    const onsubmit = (event) => {
      event.preventDefault();
      const values = Object.fromEntries(new FormData(event.target));
      save(values).then(finish, (error) => fill(problem, error.message));
    };
    const onkeydown = (event) => {
      if (event.key !== "Enter" || event.isComposing || event.target.tagName !== "TEXTAREA") return;
      event.preventDefault();
      event.currentTarget.requestSubmit();
    };
    const cancel = h("button", { type: "button", onclick: () => finish() }, t("Cancel"));
    return h("form", { onsubmit, onkeydown }, fields, problem, h(".actions", h("button.primary", t("Save")), cancel));
  });
}

/** Completion. `search(text)` gives [value, content] pairs. */
function pick(title, hint, search) {
  return dialog(title, (finish) => {
    let options = [];
    let at = 0;
    let searching;
    const list = h("ul.options", { role: "listbox", id: "options" });
    const show = () => {
      const item = ([value, content], index) => {
        const state = { role: "option", id: `option-${index}`, "aria-selected": String(index === at) };
        return h("li", { ...state, onclick: () => finish(value) }, content);
      };
      fill(list, options.length ? options.map(item) : h("li.muted", t("Nothing matches.")));
      input.setAttribute("aria-activedescendant", `option-${at}`);
      list.children[at]?.scrollIntoView({ block: "nearest" });
    };
    const update = latest(search, (found) => {
      [options, at] = [found, 0];
      show();
    });
    const oninput = () => (searching = update(input.value.trim()));
    const onkeydown = async (event) => {
      const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (event.isComposing || !(step || event.key === "Enter")) return;
      event.preventDefault();
      await searching; // Enter right after typing means the first match of all that was typed
      if (!options.length) return;
      if (!step) return finish(options[at][0]);
      at = (at + step + options.length) % options.length;
      show();
    };
    const aria = { role: "combobox", "aria-controls": "options", "aria-expanded": "true", "aria-label": title };
    const input = h("input", { ...aria, placeholder: hint, autocomplete: "off", oninput, onkeydown });
    oninput();
    return [input, list];
  });
}

let vocabulary;
export const forgetVocabulary = () => (vocabulary = null);
export async function loadVocabulary() {
  return (vocabulary ??= await get("vocabulary"));
}

/** Whole names first, then those that start with the text, then those that hold it. */
function complete(names, text) {
  const typed = text.toLowerCase();
  const rank = (name) => {
    const halves = [name, ...name.replaceAll('"', "").split("|")].map((half) => half.toLowerCase());
    return halves.includes(typed) ? 0 : halves.some((half) => half.startsWith(typed)) ? 1 : 2;
  };
  const found = names.filter((name) => name.toLowerCase().includes(typed));
  return (text ? found.sort((a, b) => rank(a) - rank(b) || a.length - b.length) : found).slice(0, 50);
}

function completions(names, text, show) {
  const options = complete(names, text).map((name) => [name, show(name)]);
  return text && !names.includes(text) ? [...options, [text, h("span.muted", t("New: {}", text))]] : options;
}

export function pickLabel(title, suggested) {
  return pick(title, t("A sememe in English or Chinese"), async (text) => {
    const { labels } = await loadVocabulary();
    return completions([...new Set([...suggested, "~", "?", "$", ...labels])], text, label);
  });
}

export function pickRole(suggested) {
  return pick(t("Role"), "agent, modifier, …", async (text) => {
    const { roles } = await loadVocabulary();
    const options = completions([...new Set([...suggested, ...roles])], text, String);
    return text ? options : [["", h("span.muted", t("No role"))], ...options];
  });
}

/** Before anything is typed, the entries with the nearest trees are offered. */
export function pickParent(entry) {
  const option = (other) => [[other.id], [h("b", nameOf(other)), posOf(other), h("span.grow.muted", other.definition)]];
  return pick(t("Move {} under", nameOf(entry)), t("Search the lexicon"), async (text) => {
    const near = async () => (entry.kdml ? await get("nearest", { word: entry.id, count: 8 }) : []);
    const found = text ? await get("entries", { text, limit: 30 }) : (await near()).map((item) => item.entry);
    const options = found.filter((other) => other.id !== entry.id).map(option);
    return text ? options : [...options, [[], h("span.muted", t("No parent"))]];
  });
}
