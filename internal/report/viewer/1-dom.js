// The viewer's files are joined in the order of their names into one module.

/** Makes an element from "tag.class.class". Children that are strings become text, never markup. */
function h(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (name.startsWith("on")) element[name] = value;
    else if (value !== undefined && value !== false) element.setAttribute(name, value);
  }
  return fill(element, children);
}

function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity)) if (child || child === 0) element.append(child);
  return element;
}

const address = (...parts) => "#/" + parts.map(encodeURIComponent).join("/");
const number = (n) => n.toLocaleString("en");
const counted = (n, noun) => `${number(n)} ${noun}${n === 1 ? "" : "s"}`;
const chip = (tone, text) => h("span.chip." + tone, null, text);
const code = (text) => h("code", null, text);
const section = (title, ...body) => h("section", null, h("h2", null, title), body);

// Rounded down, so that 100% means everything.
const percent = ({ covered, total }) => (total ? Math.floor((100 * covered) / total) + "%" : "–");

function bar({ covered, total }) {
  return h("span.bar", null, h("span", { style: `width:${total ? (100 * covered) / total : 0}%` }));
}

/** A table that grows a page at a time, however many items there are. */
function table(headings, items, toRow, pageSize = 100) {
  const body = h("tbody");
  const more = h("button.more", { onclick: grow });
  function grow() {
    const shown = body.children.length;
    body.append(...items.slice(shown, shown + pageSize).map(toRow));
    more.textContent = `Show more (${number(items.length - body.children.length)} left)`;
    more.hidden = body.children.length === items.length;
  }
  grow();
  return h(".card", null, h("table", null, h("thead", null, h("tr", null, headings.map((text) => h("th", null, text)))), body), more);
}

const row = (...cells) => h("tr", null, cells.map((cell) => h("td", null, cell)));

/** Formats nanoseconds as in 1d 2h 5m 3.5s. */
function duration(nanoseconds) {
  let rest = Math.round(nanoseconds / 1e6);
  const parts = [];
  for (const [unit, size] of [["d", 864e5], ["h", 36e5], ["m", 6e4]]) {
    if (rest >= size) parts.push(Math.floor(rest / size) + unit);
    rest %= size;
  }
  if (rest || !parts.length) parts.push(rest / 1000 + "s");
  return parts.join(" ");
}
