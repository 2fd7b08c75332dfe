// The header, and which view the address names.
import { get } from "./api.js";
import { browseView } from "./browse.js";
import { fill, h, latest, toast } from "./dom.js";
import { growView } from "./grow.js";
import { predictView } from "./predict.js";
import { reviewView } from "./review.js";
import { chinese, t } from "./text.js";
import { wordsView } from "./words.js";

const VIEWS = {
  predict: ["Predict", predictView()],
  grow: ["Grow", growView()],
  review: ["Review", reviewView()],
  browse: ["Browse", browseView()],
  words: ["Words", wordsView()],
};
let current;

async function loadInfo() {
  const info = await get("info");
  return { ...info, total: Object.values(info.counts).reduce((a, b) => a + b) };
}

function switchLanguage() {
  localStorage.language = chinese ? "en" : "zh";
  location.reload();
}

function drawHeader({ lexicon, counts, total }) {
  const tab = ([name, [title, view]]) => {
    const waiting = name === "review" && counts.predicted > 0 && h("span.count", counts.predicted.toLocaleString());
    return h("a", { href: `#${name}`, "aria-current": view === current && "page" }, t(title), waiting);
  };
  const own = total - (counts.imported ?? 0);
  const reviewed = t("{} of {} reviewed", (own - counts.predicted).toLocaleString(), own.toLocaleString());
  fill(
    document.querySelector("header"),
    h("span.brand", h("img", { src: "icon.svg", alt: "" }), "lexarbor"),
    h("nav", Object.entries(VIEWS).map(tab)),
    h("span.grow"),
    h("span.muted", lexicon, total > 0 && ` · ${reviewed}`),
    h("a", { href: "docs" }, "API"),
    h("button.quiet", { onclick: switchLanguage, lang: chinese ? "en" : "zh" }, chinese ? "English" : "中文"),
  );
}

const route = latest(loadInfo, (info) => {
  const [name, query] = location.hash.slice(1).split("?");
  const [, view] = Object.hasOwn(VIEWS, name) ? VIEWS[name] : VIEWS[info.counts.predicted ? "review" : "predict"];
  const arriving = view !== current;
  current = view;
  drawHeader(info);
  if (arriving) fill(document.querySelector("main"), view.element);
  view.show(new URLSearchParams(query), info, arriving);
});

document.documentElement.lang = chinese ? "zh-Hans" : "en";
addEventListener("hashchange", () => (location.hash.startsWith("#token=") ? location.reload() : route()));
addEventListener("lexicon-changed", latest(loadInfo, drawHeader));
addEventListener("keydown", (event) => current?.key?.(event));
addEventListener("unhandledrejection", (event) => toast(event.reason.message, true));
route();
