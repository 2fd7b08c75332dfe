// Files in and out.
import { changed, get, request, send } from "./api.js";
import { fill, h, toast } from "./dom.js";
import { entryLink, meter, summary } from "./parts.js";
import { t } from "./text.js";

const MAX_UPLOAD = 50e6;
const ENCODINGS = { "": "UTF-8", gb18030: "GB18030 / GBK", big5: "Big5", cp1252: "Windows-1252", "utf-16": "UTF-16" };
const FORMATS = { xlsx: "Excel", csv: "CSV", jsonl: "JSON Lines", hownet: "HowNet", lmf: "WN-LMF", skos: "SKOS", owl: "OWL", obo: "OBO" };
const STAGES = { "": "Reading", trees: "Predicting trees", parents: "Building the hierarchy" };

export function growView() {
  const encoding = h("select", Object.entries(ENCODINGS).map(([value, name]) => h("option", { value }, name)));
  const reviewed = h("input", { type: "checkbox" });
  const status = h("section.status", { "aria-live": "polite" });
  const newest = h("section");
  let timer;
  let notes = []; // of reading the latest upload, such as a sheet that was skipped

  const report = (file, outcome) => [
    h(
      ".title",
      h("b", file),
      h("span.grow", t("{} added, {} updated, {} with errors", outcome.added, outcome.updated, outcome.errors)),
      h("a.button.primary", { href: "#review" }, t("Review")),
      h("a.button", { href: "#browse" }, t("Browse")),
    ),
    [...notes, ...outcome.messages].map((message) => h("p.problem", message)),
  ];

  async function watch() {
    clearTimeout(timer);
    const job = await get("grow");
    const row = (entry) => h("li", entryLink(entry), h("span.grow.muted", summary(entry)), meter(entry.confidence));
    fill(newest, job.newest.length > 0 && [h("h2", t("Newest entries")), h("ul.rows", job.newest.map(row))]);
    changed();
    if (job.state === "done") fill(status, report(job.file, job.outcome));
    if (job.state === "failed") fill(status, h("p.problem", job.error));
    if (job.state !== "running") return;
    const count = job.done > 0 && `${job.done.toLocaleString()} / ${job.total.toLocaleString()}`;
    fill(status, h(".title", h("b", job.file), h("span.grow", t(STAGES[job.stage])), count), h("progress", { max: job.total || 1, value: job.done || null }));
    timer = setTimeout(watch, 400);
  }

  async function upload(path, file, query = {}) {
    try {
      if (file?.size > MAX_UPLOAD) throw new Error(t("The file is larger than 50 MB. Use the command line for it."));
      fill(status, h(".title", h("b", file?.name), t("Reading")), h("progress"));
      const outcome = await send("POST", path, { name: file?.name, encoding: encoding.value, ...query }, file);
      notes = outcome.notes;
      await watch();
      if (path === "import") fill(status, report(file.name, outcome));
    } catch (error) {
      fill(status, h("p.problem", error.message));
    }
  }

  function dropZone(path, title, hint, accept) {
    const input = h("input", { type: "file", accept, name: path });
    input.addEventListener("change", () => input.files[0] && upload(path, input.files[0]).then(() => (input.value = "")));
    const over = (on) => (event) => {
      event.preventDefault();
      event.currentTarget.classList.toggle("over", on);
      if (event.type === "drop" && event.dataTransfer.files[0]) upload(path, event.dataTransfer.files[0]);
    };
    return h("label.drop", { ondragover: over(true), ondragleave: over(false), ondrop: over(false) }, h("b", t(title)), h("span.muted", t(hint)), input);
  }

  async function download(format) {
    toast(t("Exporting"));
    const reply = await request("GET", "export", { format, reviewed: reviewed.checked });
    const name = decodeURIComponent(reply.headers.get("content-disposition").split("''")[1]);
    const lost = Object.entries(JSON.parse(reply.headers.get("lexarbor-left-out")));
    if (lost.length > 0) fill(status, h("p.muted", t("Not in this export: {}", lost.map(([kind, count]) => `${count} ${kind}`).join("; "))));
    const href = URL.createObjectURL(await reply.blob());
    h("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }

  const element = h(
    ".page",
    h(
      ".cards",
      dropZone("grow", "Grow from a glossary", "Drop or choose a table with word and definition columns.", ".xlsx,.xlsm,.xls,.ods,.csv,.tsv,.jsonl,.txt"),
      dropZone("import", "Import", "A corrected export, HowNet records, SKOS, OWL, OBO or WN-LMF."),
    ),
    h(
      ".actions",
      h("label.beside", t("Text encoding"), encoding),
      h("span.grow"),
      h("button.quiet", { onclick: () => upload("grow", undefined, { refresh: true }) }, t("Predict unreviewed entries again")),
    ),
    status,
    h("h2", t("Export")),
    h(
      ".actions",
      Object.entries(FORMATS).map(([format, name]) => h("button", { onclick: () => download(format) }, name)),
      h("label.beside", reviewed, t("Leave out what waits for review")),
    ),
    newest,
  );
  return { element, show: watch };
}
