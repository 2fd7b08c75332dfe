// This tab's decisions, newest last, which outlast a reload. One is { id, revision }, or { run } for many entries.
import { write } from "./api.js";

const KEPT = 500;

const all = () => JSON.parse(sessionStorage.decisions ?? "[]");
const keep = (decisions) => (sessionStorage.decisions = JSON.stringify(decisions.slice(-KEPT)));

export const remember = (decision) => keep([...all(), decision]);
export const latestDecision = () => all().at(-1);

/** Another lexicon may be served at the same address later. */
export function belongTo(lexicon) {
  if (sessionStorage.lexicon !== lexicon) keep([]);
  sessionStorage.lexicon = lexicon;
}

/** Takes back the latest. One that the server refuses is forgotten too, since it would bar the way to earlier ones. */
export async function undoLatest() {
  const { id, revision, run } = latestDecision();
  const forget = () => keep(all().filter((other) => other.id !== id || other.revision !== revision || other.run !== run));
  try {
    const reply = await (run ? write("POST", "run/undo", { number: run }) : write("POST", "entry/undo", { id }, { decision: revision }));
    forget();
    return reply;
  } catch (error) {
    if ([404, 422, !run && 409].includes(error.status)) forget();
    throw error;
  }
}
