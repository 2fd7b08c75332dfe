// Choosing a sememe, a role or a parent.
import { get } from "./api.js";
import { pick } from "./dialogs.js";
import { h } from "./dom.js";
import { nameOf, posOf } from "./parts.js";
import { chineseRole } from "./roles.js";
import { chinese, t } from "./text.js";
import { label, preorder } from "./trees.js";

const MOST_OPTIONS = 50;

let vocabulary;
const own = []; // the nodes that this tab has saved since it was loaded
export const learn = (trees) => own.push(...preorder(trees));

export function loadVocabulary() {
  vocabulary ??= get("vocabulary");
  vocabulary.catch(() => (vocabulary = null));
  return vocabulary;
}

/** Whole names first, then those that start with the text, then those that hold it. `spell` gives all of one's names. */
async function completions(all, text, spell, show) {
  const names = [...new Set(all.filter(Boolean))];
  const plain = /\p{Script=Han}/u.test(text) ? (await get("simplified", { text })).text : text;
  const typed = [text, plain].map((form) => form.toLowerCase().replace("｜", "|"));
  const rank = (name) => {
    const halves = [name, ...spell(name)].map((half) => half.toLowerCase());
    const tests = [(half, form) => half === form, (half, form) => half.startsWith(form), (half, form) => half.includes(form)];
    return tests.findIndex((test) => halves.some((half) => typed.some((form) => test(half, form))));
  };
  const ranked = names.map((name) => [rank(name), name]).filter(([rank]) => rank >= 0);
  if (text) ranked.sort(([a, one], [b, other]) => a - b || one.length - other.length);
  const options = ranked.slice(0, MOST_OPTIONS).map(([, name]) => [name, show(name)]);
  return text && !names.includes(text) ? [...options, [text, h("span.muted", t("New: {}", text))]] : options;
}

/** The nodes in `suggested` come first. */
export function pickLabel(title, suggested) {
  const halves = (name) => name.replaceAll('"', "").split("|");
  return pick(title, t("A sememe in English or Chinese"), async (text) => {
    const { labels } = await loadVocabulary();
    const heads = (nodes) => nodes.map((node) => node.head);
    return completions([...heads(suggested), "~", "?", "$", ...labels, ...heads(own)], text, halves, label);
  });
}

export function pickRole(suggested) {
  const show = (role) => [chinese && chineseRole(role) && h("b", chineseRole(role)), role];
  return pick(t("Role"), t("agent, modifier, …"), async (text) => {
    const { roles } = await loadVocabulary();
    const rolesOf = (nodes) => nodes.map((node) => node.role);
    const options = await completions([...rolesOf(suggested), ...roles, ...rolesOf(own)], text, (role) => [chineseRole(role) ?? ""], show);
    return text ? options : [["", h("span.muted", t("No role"))], ...options];
  });
}

const option = (entry) => [entry, [h("b", nameOf(entry)), posOf(entry), h("span.grow.muted", entry.definition)]];

/** Before anything is typed, the entries with the nearest trees are offered. */
export function pickParent(title, entry) {
  return pick(title, t("Search the lexicon"), async (text) => {
    const near = async () => (entry.kdml ? await get("nearest", { word: entry.id, count: 8 }) : []);
    const found = text ? await get("entries", { text, limit: 30 }) : (await near()).map((item) => item.entry);
    return found.filter((other) => other.id !== entry.id).map(option);
  });
}

export const pickOneOf = (title, entries) =>
  pick(title, "", (text) => entries.filter((entry) => nameOf(entry).toLowerCase().includes(text.toLowerCase())).map(option));
