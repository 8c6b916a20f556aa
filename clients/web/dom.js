// Draws the page from a description of it. Nodes are kept between draws, so that focus, scrolling and a click in
// progress outlive an update. Strings only ever become text nodes: nothing here parses markup.

const SVG = "http://www.w3.org/2000/svg";
const drawnAs = new WeakMap();
let drawPage;
let queued = false;

/**
 * Describes an element, such as h("li.seat", { key: 3, class: { passed: true } }, "Ada").
 * Props are attributes, except `key` (tells siblings apart), `class` (flags), `vars` (CSS variables), `value`,
 * `checked`, `mounted` (called with a new element) and `on…` handlers, after which the page is redrawn.
 */
export function h(selector, props = {}, ...children) {
  return { selector, props, children: present(children) };
}

/** Children with a separator between each two. */
export const joined = (children, separator = ", ") => children.map((child, index) => [index > 0 && separator, child]);

export function mount(root, view) {
  drawPage = () => patch(root, present([view()]));
  redraw();
}

export function redraw() {
  if (queued) return;
  queued = true;
  queueMicrotask(() => {
    queued = false;
    drawPage?.();
  });
}

// The second click of a double click was meant for the button that got the first, as it was then.
let firstClick;
function ignoreStrayClick(event) {
  const button = event.target.closest?.("button:not(.slot), a");
  if (event.detail <= 1) firstClick = { button, text: button?.textContent };
  else if (button && (button !== firstClick?.button || button.textContent !== firstClick.text)) {
    event.preventDefault();
    event.stopPropagation();
  }
}
addEventListener("click", ignoreStrayClick, { capture: true });

function present(children) {
  return children.flat(Infinity).filter((child) => child !== false && child != null && child !== "");
}

function identity(child) {
  return child?.selector ? `${child.selector}/${child.props.key}` : typeof child;
}

function patch(parent, children) {
  const spare = new Map();
  for (const node of parent.childNodes) {
    const kind = identity(drawnAs.get(node));
    if (!spare.has(kind)) spare.set(kind, []);
    spare.get(kind).push(node);
  }
  const nodes = children.map((child) => update(spare.get(identity(child))?.shift() ?? create(parent, child), child));
  for (const node of [...spare.values()].flat()) node.remove();
  nodes.forEach((node, index) => {
    if (parent.childNodes[index] !== node) parent.insertBefore(node, parent.childNodes[index] ?? null);
  });
}

function create(parent, { selector, props }) {
  if (!selector) return document.createTextNode("");
  const [tag, ...classes] = selector.split(".");
  const isSvg = tag === "svg" || parent.namespaceURI === SVG;
  const node = isSvg ? document.createElementNS(SVG, tag) : document.createElement(tag);
  if (classes.length) node.classList.add(...classes);
  if (props.mounted) queueMicrotask(() => props.mounted(node));
  return node;
}

function update(node, child) {
  const before = drawnAs.get(node);
  drawnAs.set(node, child);
  if (child === before) return node;
  if (!child.selector) return Object.assign(node, { data: child });
  patch(node, child.children);
  for (const name in { ...before?.props, ...child.props }) setProp(node, name, child.props[name], before?.props[name]);
  return node;
}

function setProp(node, name, value, before) {
  if (name === "value" || name === "checked") {
    if (node[name] !== value || before === undefined) node[name] = value;
  } else if (value === before || name === "key" || name === "mounted") {
    return;
  } else if (name === "class") {
    for (const flag in { ...before, ...value }) node.classList.toggle(flag, Boolean(value?.[flag]));
  } else if (name === "vars") {
    for (const variable in { ...before, ...value }) node.style.setProperty(`--${variable}`, value?.[variable] ?? "");
  } else if (name.startsWith("on")) {
    node[name] = (event) => {
      value?.(event);
      redraw();
    };
  } else if (value == null || (value === false && !name.startsWith("aria-"))) {
    node.removeAttribute(name);
  } else {
    node.setAttribute(name, value);
  }
}
