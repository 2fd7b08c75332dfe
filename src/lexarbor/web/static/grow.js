// Files in and out, and the log of what they changed.
import { changed, get, request } from "./api.js";
import { fill, h, latest, singly, toast } from "./dom.js";
import { explained } from "./messages.js";
import { entryLink, meter, summary, time } from "./parts.js";
import { undoRun } from "./report.js";
import { locale, t } from "./text.js";
import { Upload } from "./upload.js";

const FORMATS = { xlsx: "Excel", csv: "CSV", jsonl: "JSON Lines", hownet: "HowNet", lmf: "WN-LMF", skos: "SKOS", owl: "OWL", obo: "OBO" };
const MOST_RUNS = 10;

export function growView() {
  const reviewed = h("input", { type: "checkbox" });
  const uploads = h(".stack");
  const exported = h("section.status.exported", { "aria-live": "polite" });
  const runs = h("section", { tabindex: -1 });
  const newest = h("section");

  function drawNewest(entries) {
    const row = (entry) => h("li", entryLink(entry), h("span.grow.muted", summary(entry)), meter(entry.confidence));
    fill(newest, entries.length > 0 && [h("h2", t("Newest entries")), h("ul.rows", entries.map(row))]);
  }

  function drawRuns(all) {
    const standing = all.filter((run) => run.action !== "revert" && !run.undone).reverse();
    const undo = (run) => h("button.quiet", { onclick: singly(() => undoRun(run.number, run.file).then(refresh)) }, t("Undo"));
    const row = (run, index) =>
      h("li", time(run.time), h("b", t(run.action)), h(".grow", run.file, " ", h("span.muted", t("{} entries", run.entries), " ", run.reviewer)), !index && undo(run));
    fill(runs, standing.length > 0 && [h("h2", t("Latest changes to many entries")), h("ul.rows.runs", standing.slice(0, MOST_RUNS).map(row))]);
  }

  const refresh = latest(
    () => Promise.all([get("grow"), get("runs")]),
    ([job, all]) => {
      drawNewest(job.newest);
      drawRuns(all);
      changed();
      Upload.unwatched(job).forEach((other) => add("grow").watch(other));
    },
    () => {},
  );

  function add(path, file, query) {
    const upload = new Upload(path, file, query, { onprogress: (job) => drawNewest(job.newest), onchange: refresh });
    uploads.append(upload.element);
    return upload;
  }

  function dropZone(path, title, hint, accept) {
    const take = (files) => [...files].forEach((file) => add(path, file).begin());
    const input = h("input", { type: "file", multiple: true, accept, name: path });
    input.addEventListener("change", () => {
      take(input.files);
      input.value = "";
    });
    const over = (on) => (event) => {
      event.preventDefault();
      event.currentTarget.classList.toggle("over", on);
      if (event.type === "drop") take(event.dataTransfer.files);
    };
    return h("label.drop", { ondragover: over(true), ondragleave: over(false), ondrop: over(false) }, h("b", title), h("span.muted", hint), input);
  }

  async function download(format) {
    toast(t("Exporting"));
    const reply = await request("GET", "export", { format, reviewed: reviewed.checked });
    const name = decodeURIComponent(reply.headers.get("content-disposition").split("''")[1]);
    const lost = Object.entries(JSON.parse(reply.headers.get("lexarbor-left-out")));
    const kinds = h("dl.fields", lost.map(([kind, count]) => [h("dt", count.toLocaleString(locale)), h("dd", explained(kind))]));
    fill(exported, lost.length > 0 && [h("b", t("Not in {}", name)), kinds]);
    const href = URL.createObjectURL(await reply.blob());
    h("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }

  const predict = (name, query) => h("button.quiet", { onclick: singly(() => add("grow", undefined, query).begin()) }, name);
  const element = h(
    ".page",
    h(
      ".cards",
      dropZone("grow", t("Grow from a glossary"), t("Drop or choose tables of words and definitions."), ".xlsx,.xlsm,.xls,.ods,.csv,.tsv,.jsonl,.txt"),
      dropZone("import", t("Import"), t("A corrected export, HowNet records, SKOS, OWL, OBO or WN-LMF.")),
    ),
    h(".actions", predict(t("Predict missing trees and parents")), predict(t("Predict unreviewed entries again"), { refresh: true })),
    uploads,
    h("h2", t("Export")),
    h(
      ".actions",
      Object.entries(FORMATS).map(([format, name]) => h("button", { onclick: singly(() => download(format)) }, name)),
      h("label.beside", reviewed, t("Leave out what waits for review")),
    ),
    exported,
    runs,
    newest,
  );
  return { element, show: refresh };
}
