// The header, and which view the address names.
import { address, followAddress, go, link } from "./address.js";
import { get } from "./api.js";
import { browseView } from "./browse.js";
import { belongTo } from "./decisions.js";
import { form } from "./dialogs.js";
import { debounced, fill, h, latest, toast } from "./dom.js";
import { growView } from "./grow.js";
import { predictView } from "./predict.js";
import { reviewView } from "./review.js";
import { chinese, locale, t } from "./text.js";
import { wordsView } from "./words.js";

// A view has an `element` and `show(parameters, arriving)`, and may have `hide()` and `key(event)`.
const TITLES = { predict: "Predict", grow: "Grow", review: "Review", browse: "Browse", words: "Words" };
const VIEWS = { predict: predictView(), grow: growView(), review: reviewView(), browse: browseView(), words: wordsView() };
let current;

const main = document.querySelector("main");
const waiting = h("span.count");
const progress = h("span.muted");
const reviewer = h("button.quiet", { onclick: askName });
const tabs = new Map(Object.entries(TITLES).map(([name, title]) => [name, h("a", { href: link(name) }, t(title), name === "review" && waiting)]));

function switchLanguage() {
  localStorage.language = chinese ? "en" : "zh";
  location.reload();
}

const drawName = () => fill(reviewer, localStorage.reviewer || t("Your name"));

async function askName() {
  const field = h("input", { name: "name", maxlength: 100, value: localStorage.reviewer });
  await form(t("Your name"), h("label", t("The history records it with your changes."), field), async ({ name }) => (localStorage.reviewer = name.trim()));
  drawName();
}

function drawCounts({ lexicon, counts }) {
  const own = Object.values(counts).reduce((a, b) => a + b) - (counts.imported ?? 0);
  fill(waiting, counts.predicted > 0 && counts.predicted.toLocaleString(locale));
  fill(progress, lexicon, own > 0 && ` · ${t("{} of {} reviewed", own - counts.predicted, own)}`);
}

const recount = latest(() => get("info"), drawCounts, () => {}); // what could not be saved says so itself

function route(info) {
  if (location.hash.startsWith("#token=")) return location.reload();
  const { view: name, parameters } = address();
  if (!tabs.has(name)) return go(link(info.counts.predicted ? "review" : "predict"), true);
  tabs.get(name).href = location.hash; // a tab leads back to where one left it
  const arriving = VIEWS[name] !== current;
  if (arriving) {
    current?.hide?.();
    current = VIEWS[name];
    for (const [other, tab] of tabs) tab.ariaCurrent = other === name ? "page" : null;
    fill(main, current.element).scrollTop = 0;
    recount();
  }
  current.show(parameters, arriving);
}

function start(info) {
  belongTo(info.lexicon);
  drawCounts(info);
  followAddress(() => route(info));
  route(info);
}

function refused(error) {
  fill(main, h("p.empty", error.message));
  addEventListener("hashchange", () => location.reload());
}

document.documentElement.lang = chinese ? "zh-Hans" : "en";
fill(
  document.querySelector("header"),
  h("span.brand", h("img", { src: "icon.svg", alt: "" }), "lexarbor"),
  h("nav", [...tabs.values()]),
  h("span.grow"),
  progress,
  drawName(),
  h("a", { href: "docs" }, "API"),
  h("button.quiet", { onclick: switchLanguage, lang: chinese ? "en" : "zh" }, chinese ? "English" : "中文"),
);
addEventListener("lexicon-changed", debounced(recount, 300));
addEventListener("keydown", (event) => current?.key?.(event));
addEventListener("unhandledrejection", (event) => toast(event.reason.message, true));
get("info").then(start, refused);
