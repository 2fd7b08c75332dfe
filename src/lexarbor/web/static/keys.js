// Which key presses count.
import { toast } from "./dom.js";
import { t } from "./text.js";

const PAUSE = 1000; // ms: longer than the gaps within a typed word
let stopped = null;

/** Safari ends a composition before it sends that Enter, which only the key code then tells. */
export const isComposing = (event) => event.isComposing || event.keyCode === 229;
export const isTyping = (event) => isComposing(event) || event.target.closest("input, textarea, select, dialog");

/** Says why a key was not carried out. Those that follow it without a pause counted on it, so they are dropped too. */
export function stop(message) {
  stopped = { message, time: Date.now() };
  toast(message, true);
}

export const tooSoon = () => stop(t("Stopped: that key came before the page was ready for it. Look, then press it again."));

addEventListener("pointerdown", () => (stopped = null), true);
addEventListener(
  "keydown",
  (event) => {
    if (!stopped || event.key === "Escape" || Date.now() - stopped.time > PAUSE) return (stopped = null);
    if (event.key.length > 1 && !/^(Enter|Delete|Arrow)/.test(event.key)) return;
    if ((event.ctrlKey || event.metaKey) && event.key !== "z") return;
    event.preventDefault();
    event.stopImmediatePropagation();
    stop(stopped.message);
  },
  true,
);
