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

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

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

/** Calls `action` when typing pauses, but not in the middle of composing Chinese characters. */
export function whenTyped(element, action, pause = 150) {
  let timer;
  const later = (event) => {
    clearTimeout(timer);
    if (!event.isComposing) timer = setTimeout(action, pause);
  };
  element.addEventListener("input", later);
  element.addEventListener("compositionend", later);
}

export const isTyping = (event) => event.target.closest("input, textarea, select, dialog");
