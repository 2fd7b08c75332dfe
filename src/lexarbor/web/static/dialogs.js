// Modal dialogs. Each resolves to its answer, or to undefined if it is dismissed.
import { fill, h, latest, singly, successor } from "./dom.js";
import { isComposing, tooSoon } from "./keys.js";
import { t } from "./text.js";

export function dialog(title, build) {
  return new Promise((resolve) => {
    const opener = document.activeElement;
    const region = opener.parentElement?.closest("[tabindex]");
    const box = h("dialog", { "aria-label": title, oncancel: () => finish() });
    const finish = (answer) => {
      removeEventListener("popstate", dismiss);
      box.close();
      box.remove();
      (successor(opener) ?? region)?.focus({ preventScroll: true });
      resolve(answer);
    };
    const dismiss = () => finish();
    addEventListener("popstate", dismiss);
    // A click outside is no answer, and leaves the cursor where it is.
    box.addEventListener("mousedown", (event) => event.target === box && event.preventDefault());
    document.body.append(fill(box, h(".body", h("h2", title), build(finish))));
    box.showModal();
  });
}

export const cancel = (finish, name = t("Cancel")) => h("button", { type: "button", onclick: () => finish() }, name);

/** Keys that are typed while an answer is on its way were meant for whatever comes next. */
function whileAnswering(element, answer) {
  const refuse = (event) => {
    if (event.key === "Escape") return;
    event.preventDefault();
    event.stopPropagation();
    tooSoon();
  };
  element.addEventListener("keydown", refuse, true);
  return answer.finally(() => element.removeEventListener("keydown", refuse, true));
}

/** A form that stays open, with the reason, for as long as `save` fails. */
export function form(title, fields, save, action = t("Save")) {
  return dialog(title, (finish) => {
    const problem = h("p.problem", { role: "alert" });
    let saving = false;
    const onsubmit = async (event) => {
      event.preventDefault();
      if (saving) return;
      saving = true;
      const values = Object.fromEntries(new FormData(event.target));
      await whileAnswering(event.target, save(values)).then(finish, (error) => fill(problem, error.message));
      saving = false;
    };
    const onkeydown = (event) => {
      if (event.key !== "Enter" || isComposing(event) || event.target.tagName !== "TEXTAREA") return;
      event.preventDefault();
      event.currentTarget.requestSubmit();
    };
    return h("form", { onsubmit, onkeydown }, fields, problem, h(".actions", h("button.primary", action), cancel(finish)));
  });
}

/** A question whose `answers` are { value: name }. No button has the focus, so that no stray Enter answers it. */
export function ask(title, content, answers) {
  return dialog(title, (finish) => [
    h(".question", { tabindex: -1, autofocus: true }, content),
    h(".actions", Object.entries(answers).map(([value, name]) => h("button", { onclick: singly(() => finish(value)) }, name)), cancel(finish)),
  ]);
}

/** Completion. `search(text)` gives [value, content] pairs. */
export function pick(title, hint, search) {
  return dialog(title, (finish) => {
    let options = [];
    let at = 0;
    let searching;
    const list = h("ul.options", { role: "listbox", id: "options", "aria-label": title });
    const remark = h("p.muted");
    const show = (otherwise = t("Nothing matches.")) => {
      const item = ([value, content], index) => {
        const state = { role: "option", id: `option-${index}`, "aria-selected": String(index === at) };
        return h("li", { ...state, onclick: singly(() => finish(value)) }, content);
      };
      fill(list, options.map(item)).children[at]?.scrollIntoView({ block: "nearest" });
      fill(remark, !options.length && otherwise);
      input.setAttribute("aria-activedescendant", options.length ? `option-${at}` : "");
    };
    const found = (list, otherwise) => {
      [options, at] = [list, 0];
      show(otherwise);
    };
    const update = latest(search, (list) => found(list), (error) => found([], error.message));
    const oninput = (event) => event?.isComposing || (searching = update(input.value.trim()));
    const onkeydown = async (event) => {
      const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (isComposing(event) || !(step || event.key === "Enter")) return;
      event.preventDefault();
      await (step ? searching : whileAnswering(input, searching)); // Enter means the first match of all that was typed
      if (!options.length) return;
      if (!step) return finish(options[at][0]);
      at = (at + step + options.length) % options.length;
      show();
    };
    const aria = { role: "combobox", "aria-controls": "options", "aria-expanded": "true", "aria-label": title };
    const input = h("input", { ...aria, placeholder: hint, autocomplete: "off", oninput, oncompositionend: oninput, onkeydown });
    oninput();
    return [input, list, remark, h(".actions", cancel(finish))];
  });
}
