// The address says what the page shows: #VIEW?NAME=VALUE. Nothing is shown but by changing it.

export function address() {
  const [view, query] = location.hash.slice(1).split("?");
  return { view, parameters: Object.fromEntries(new URLSearchParams(query)) };
}

export function link(view, parameters = {}) {
  const query = String(new URLSearchParams(Object.entries(parameters).filter(([, value]) => value)));
  return `#${view}${query && "?"}${query}`;
}

/** The page follows before this returns, so that no key comes between the address and what it names. */
export function go(hash, replace = false) {
  history[replace || hash === location.hash ? "replaceState" : "pushState"](null, "", hash);
  dispatchEvent(new Event("address-changed"));
}

/** Changes some of a view's parameters, unless the person has left that view meanwhile. */
export function amend(view, changes) {
  const now = address();
  if (now.view === view) go(link(view, { ...now.parameters, ...changes }), true);
}

export function followAddress(show) {
  addEventListener("address-changed", show);
  addEventListener("popstate", show);
  addEventListener("click", (event) => {
    const anchor = event.target.closest("a[href^='#']");
    if (!anchor || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    go(anchor.getAttribute("href"));
  });
}
