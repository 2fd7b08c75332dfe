// The only way that anything reaches the page. Strings become text nodes, never markup.

/** h("button.primary", { onclick }, "Accept") */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  if (classes.length) element.className = classes.join(" ");
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, ...rest);
}

/** If the focus was inside, it goes to the new element with the same `data-key`, or else to the region around. */
export function fill(element, ...children) {
  const focused = element.contains(document.activeElement) && document.activeElement;
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  if (focused && focused !== document.activeElement) {
    (successor(focused, element) ?? element.closest("[tabindex]"))?.focus({ preventScroll: true });
  }
  return element;
}

export const keyed = (key, within = document) => within.querySelector(`[data-key="${CSS.escape(key)}"]`);

/** An element itself, or the one that a redraw has put in its place. */
export const successor = (element, within) => (element.isConnected ? element : element.dataset.key ? keyed(element.dataset.key, within) : null);

let toastTimer;

export function toast(message, bad = false) {
  const box = fill(document.getElementById("toast"), message);
  box.className = bad ? "shown bad" : "shown";
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (box.className = ""), bad ? 9000 : 2500);
}

/** Of overlapping calls only the newest is shown, so that a slow reply cannot replace a later one. */
export function latest(load, show, fail = (error) => toast(error.message, true)) {
  let calls = 0;
  return async (...values) => {
    const call = ++calls;
    try {
      const result = await load(...values);
      if (call === calls) show(result, ...values);
      return result;
    } catch (error) {
      if (call === calls) fail(error);
    }
  };
}

export function debounced(action, pause) {
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(action, pause);
  };
}

/** Calls `action` when typing pauses, but not in the middle of composing Chinese characters. */
export function whenTyped(element, action, pause = 150) {
  let composing;
  const paused = debounced(() => composing || action(), pause);
  const later = (event) => {
    composing = event.isComposing;
    paused();
  };
  element.addEventListener("input", later);
  element.addEventListener("compositionend", later);
}

/** What can wait, such as asking a model, does so until the person has seen what they asked for. */
export const painted = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));

/** A click handler to which a double click is one click, even if another button has come under the pointer. */
export const singly = (action) => (event) => event.detail > 1 || action(event);

export const options = (names, chosen) => Object.entries(names).map(([value, name]) => h("option", { value, selected: value === chosen }, name));
