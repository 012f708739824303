// Keyboard shortcuts that work wherever the focus is, except in a field.

const handlers = new WeakMap();

/**
 * While `element` is on the page, `handle(event)` gets the keys, and returns whether it used one.
 * Where such elements are nested, only the innermost gets them.
 */
export function withKeys(element, handle) {
  element.dataset.keys = "";
  handlers.set(element, handle);
  return element;
}

/** On a keyboard that types another script, a key counts as the Latin letter in its place. */
export function letterOf({ key, code }) {
  return (/^[a-z]$/i.test(key) ? key : code.match(/^Key(.)$/)?.[1])?.toLowerCase();
}

addEventListener("keydown", (event) => {
  const isTyping = event.target.closest("input:not([type=checkbox]), textarea, select, dialog");
  if (isTyping || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
  const innermost = [...document.querySelectorAll("[data-keys]")].at(-1);
  if (handlers.get(innermost)?.(event)) event.preventDefault();
});
