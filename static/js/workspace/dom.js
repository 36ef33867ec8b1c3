/** @typedef {Node | string | number | false | null | undefined} Child */

/**
 * Makes an element. Strings become text, never markup.
 * @param {string} selector such as "span.badge.warning"
 * @param {Record<string, string | number | boolean | null | undefined>} attributes
 * @param {...(Child | Child[])} children
 */
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.filter(Boolean).join(" ");
  for (const [name, value] of Object.entries(attributes)) {
    const isOff = value == null || (value === false && !name.startsWith("aria-"));
    if (!isOff) element.setAttribute(name, String(value));
  }
  element.append(...nodes(children.flat()));
  return element;
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * Makes `parent` hold `children`. Elements that are there already stay, and with them focus and scroll position.
 * @param {Element} parent
 * @param {Child[]} children
 */
export function draw(parent, children) {
  const focused = document.activeElement;
  morph(parent, nodes(children));
  if (focused instanceof HTMLElement && focused !== document.activeElement) {
    (focused.isConnected ? focused : parent.closest("section"))?.focus({ preventScroll: true });
  }
}

/** @param {Child[]} children */
function nodes(children) {
  return children
    .filter((child) => child || child === 0)
    .map((child) => (child instanceof Node ? child : new Text(String(child))));
}

/** @param {Node} node */
function keyOf(node) {
  return node instanceof HTMLElement ? `${node.tagName} ${node.dataset.key ?? node.dataset.do ?? ""}` : "text";
}

/**
 * @param {Element} parent
 * @param {Node[]} wanted
 */
function morph(parent, wanted) {
  const spare = Map.groupBy(parent.childNodes, keyOf);
  const result = wanted.map((node) => {
    const old = spare.get(keyOf(node))?.shift();
    if (!old) return node;
    if (!old.isEqualNode(node)) update(old, node);
    return old;
  });
  for (const unused of [...spare.values()].flat()) unused.remove();
  result.forEach((node, index) => {
    if (parent.childNodes[index] !== node) parent.insertBefore(node, parent.childNodes[index] ?? null);
  });
}

/**
 * @param {Node} old
 * @param {Node} fresh
 */
function update(old, fresh) {
  if (!(old instanceof Element && fresh instanceof Element)) {
    old.nodeValue = fresh.nodeValue;
    return;
  }
  for (const name of old.getAttributeNames()) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) old.setAttribute(name, value);
  morph(old, [...fresh.childNodes]);
}
