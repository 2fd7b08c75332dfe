// Choosing how a file is read, with its first rows in view.
import { fieldName } from "./changes.js";
import { fill, h, latest, options } from "./dom.js";
import { table } from "./parts.js";
import { t } from "./text.js";

const ENCODINGS = { "": "UTF-8", gb18030: "GB18030 / GBK", big5: "Big5", cp1252: "Windows-1252", "utf-16": "UTF-16" };
const COLUMNS = ["word", "definition", "pos", "id", "language"];

/** Whether the words or the definitions may stand under a header that was not recognised. */
export function isDoubtful({ headers, columns }) {
  const unread = headers.length > Object.keys(columns).length;
  return !(columns.word || columns.id) || (unread && !(columns.definition || columns.kdml || columns.status));
}

/** `preview(encoding)` gives the file's first rows, or null if it is no table. */
export function chooseReading({ preview, encoding: chosen = "", problem, onchosen }) {
  const encoding = h("select", { onchange: () => look() }, options(ENCODINGS, chosen));
  const message = h("p.problem", problem);
  const sample = h("div");
  const go = h("button.primary", { disabled: true }, t("Continue"));
  let found = {};
  let selects = [];

  const select = (name, headers) =>
    h("select", { name }, h("option", { value: "" }, t("None")), headers.map((header) => h("option", { value: header, selected: header === found[name] }, header)));
  const look = latest(
    () => {
      go.disabled = true;
      return preview(encoding.value);
    },
    (first) => {
      found = first?.columns ?? {};
      selects = first ? COLUMNS.map((name) => select(name, first.headers)) : [];
      const labelled = selects.map((one) => h("label.beside", fieldName(one.name), one));
      fill(sample, first && [h("p", t("Which column is which?")), h(".actions", labelled), table(t("First rows"), first.headers, first.rows)]);
      fill(message, encoding.value === chosen && problem);
      go.disabled = false;
    },
    (error) => {
      fill(sample);
      fill(message, error.message);
    },
  );

  function onsubmit(event) {
    event.preventDefault();
    // Choosing no definition is said too: it asks for the words to be read alone.
    const changed = selects.filter(({ name, value }) => value !== (found[name] ?? "") || (name === "definition" && !value));
    onchosen({ encoding: encoding.value, column: changed.map(({ name, value }) => `${name}=${value}`) });
  }

  look();
  return h("form", { onsubmit }, message, sample, h(".actions", h("label.beside", t("Text encoding"), encoding), go));
}
