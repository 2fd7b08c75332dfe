import { t } from "./text.js";

// The token comes in the address's fragment, which is never sent, and is taken out of the address at once.
if (location.hash.startsWith("#token=")) {
  sessionStorage.token = location.hash.slice("#token=".length);
  history.replaceState(null, "", location.pathname);
}

export async function request(method, path, query = {}, body) {
  const given = Object.entries(query).filter(([, value]) => value !== "" && value != null);
  const json = body && !(body instanceof Blob);
  const headers = {
    "content-type": json ? "application/json" : "application/octet-stream",
    ...(sessionStorage.token && { authorization: `Bearer ${sessionStorage.token}` }),
  };
  const options = { method, headers, body: json ? JSON.stringify(body) : body };
  const reply = await fetch(`api/${path}?${new URLSearchParams(given)}`, options).catch(() => {
    throw new Error(t("The server does not answer. Is lexarbor serve still running?"));
  });
  if (reply.ok) return reply;
  const { detail } = await reply.json().catch(() => ({ detail: reply.statusText }));
  const message = reply.status === 401 ? t("Open the address that lexarbor serve printed, with its token.") : detail;
  throw Object.assign(new Error(message), { status: reply.status });
}

export const send = async (...values) => (await request(...values)).json();
export const get = (path, query) => send("GET", path, query);

/** Tells the page that the lexicon's counts are stale. */
export const changed = () => dispatchEvent(new Event("lexicon-changed"));
