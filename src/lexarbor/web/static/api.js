import { explained } from "./messages.js";
import { t } from "./text.js";

// The token comes in the address's fragment, which is never sent, and is taken out of the address at once.
// It is kept for every tab of this origin, so that a link can be opened in a new one.
if (location.hash.startsWith("#token=")) {
  localStorage.token = location.hash.slice("#token=".length);
  history.replaceState(null, "", location.pathname);
}

/** An error's `status` is the reply's, and undefined if there was none. A list in `query` repeats its name. */
export async function request(method, path, query = {}, body) {
  const pairs = Object.entries(query).flatMap(([name, values]) => [values].flat().map((value) => [name, value]));
  const given = pairs.filter(([, value]) => value !== "" && value != null);
  const json = body && !(body instanceof Blob);
  const headers = {
    "content-type": json ? "application/json" : "application/octet-stream",
    ...(localStorage.token && { authorization: `Bearer ${localStorage.token}` }),
  };
  const options = { method, headers, body: json ? JSON.stringify(body) : body };
  const reply = await fetch(`api/${path}?${new URLSearchParams(given)}`, options).catch(() => {
    throw new Error(t("The server does not answer. Is lexarbor serve still running?"));
  });
  if (reply.ok) return reply;
  const { detail } = await reply.json().catch(() => ({ detail: reply.statusText }));
  const message = reply.status === 401 ? t("Open the address that lexarbor serve printed, with its token.") : explained(detail);
  throw Object.assign(new Error(message), { status: reply.status });
}

export const send = async (...values) => (await request(...values)).json();
export const get = (path, query) => send("GET", path, query);

/** Tells the page that the lexicon's counts are stale. */
export const changed = () => dispatchEvent(new Event("lexicon-changed"));

/** A request that changes the lexicon, under the reviewer's name. */
export const write = (method, path, query, body) => send(method, path, { ...query, reviewer: localStorage.reviewer }, body).finally(changed);
