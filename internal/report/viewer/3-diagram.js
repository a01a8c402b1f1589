/** Returns a drawing's SVG, with paint(id) giving each element's {tone, badge, tip}. */
function painted(drawing, paint) {
  const holder = document.createElement("template");
  holder.innerHTML = drawing.svg; // the page's only markup from a record; package diagram has escaped it
  const svg = holder.content.firstElementChild;
  const make = (tag) => document.createElementNS(svg.namespaceURI, tag);
  for (const group of svg.querySelectorAll("[data-id]")) {
    const { tone, badge, tip } = paint(group.dataset.id) ?? {};
    if (tone) group.classList.add(tone);
    if (badge) Object.assign(group.dataset, { badge, tone });
    if (tip) group.prepend(fill(make("title"), tip));
  }
  svg.append(...svg.querySelectorAll(".flow.good")); // flows may share a line, and one that was taken must show
  return svg;
}

/** Badges lie above all else, at a shape's corner, which is known only once it is in the document. */
function addBadges(svg) {
  svg.append(...[...svg.querySelectorAll(".node[data-badge]")].map((group) => {
    const { x, y } = group.querySelector(".body").getBBox();
    const badge = document.createElementNS(svg.namespaceURI, "foreignObject");
    for (const [name, value] of Object.entries({ x: x - 8, y: y - 14, width: 90, height: 18 })) badge.setAttribute(name, value);
    return fill(badge, h(".badge." + group.dataset.tone, null, group.dataset.badge));
  }));
}

// How each diagram was left, so that the live view keeps its place when it redraws.
const views = new Map();

/** A model's drawings with tabs, zoom and panning. The result's reveal(id) shows an element. */
function diagram(model, paint, legend, onSelect, firstElement) {
  const { drawings } = model;
  if (!drawings.length) return Object.assign(h("p.muted", null, "This file could not be drawn."), { reveal() {} });
  const holding = (id) => drawings.find((drawing) => drawing.ids.has(id));
  const key = location.hash + model.id;
  if (!views.has(key)) views.set(key, { drawing: (holding(firstElement) ?? drawings[0]).id, left: 0, top: 0 });
  const view = views.get(key);
  const tabs = h(".tabs");
  const port = h(".port", { tabindex: 0, onscroll: () => Object.assign(view, { left: port.scrollLeft, top: port.scrollTop }) });
  let svg;

  const fitting = () => Math.min(1.25, (port.clientWidth - 2) / svg.viewBox.baseVal.width, (0.7 * innerHeight) / svg.viewBox.baseVal.height);
  function zoom(scale, x = port.clientWidth / 2, y = port.clientHeight / 2) {
    const before = view.scale ?? fitting();
    view.scale = Math.min(4, Math.max(Math.min(0.1, fitting()), scale(before)));
    const [left, top] = [port.scrollLeft + x, port.scrollTop + y].map((offset) => (offset * view.scale) / before);
    svg.style.width = svg.viewBox.baseVal.width * view.scale + "px";
    port.scrollTo(left - x, top - y);
  }
  function show(drawing) {
    if (drawing.id !== view.drawing) Object.assign(view, { drawing: drawing.id, scale: undefined, left: 0, top: 0 });
    fill(port, (svg = painted(drawing, paint)));
    svg.style.width = svg.viewBox.baseVal.width * (view.scale ?? fitting()) + "px";
    addBadges(svg);
    port.scrollTo(view.left, view.top);
    fill(tabs, drawings.length > 1 && drawings.map((d) => h("button", { "aria-pressed": String(d === drawing), onclick: () => show(d) }, d.title)));
  }
  function select(group) {
    svg.querySelector(".selected")?.classList.remove("selected");
    group.classList.add("selected");
    onSelect?.(group.dataset.id);
  }
  function reveal(id) {
    if (!holding(id)) return;
    show(holding(id));
    const group = svg.querySelector(`[data-id="${CSS.escape(id)}"]`);
    select(group);
    group.scrollIntoView({ block: "center", inline: "center" });
  }

  port.onclick = ({ target }) => target.closest("[data-id]") && select(target.closest("[data-id]"));
  port.ondblclick = ({ target }) => {
    const inside = drawings.find((drawing) => drawing.id === target.closest("[data-id]")?.dataset.id);
    if (inside) show(inside);
  };
  port.onmousemove = (event) => event.buttons === 1 && port.scrollBy(-event.movementX, -event.movementY);
  port.onwheel = (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    const { x, y } = port.getBoundingClientRect();
    zoom((scale) => scale * Math.exp(-event.deltaY / 400), event.clientX - x, event.clientY - y);
  };
  queueMicrotask(() => show(drawings.find((drawing) => drawing.id === view.drawing)));

  const button = (text, label, scale) => h("button", { "aria-label": label, title: label, onclick: () => zoom(scale) }, text);
  return Object.assign(h(".card.diagram", null, tabs, port, h(".toolbar", null,
    h(".legend", null, legend.map(([tone, text]) => h("span." + tone, null, text))),
    button("−", "Zoom out", (scale) => scale / 1.4), button("+", "Zoom in", (scale) => scale * 1.4), button("Fit", "Show all", fitting),
  )), { reveal });
}
