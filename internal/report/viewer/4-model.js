function coverageCards(models) {
  return coverage(models).map((share) => h(".card.stat", null,
    h("h3", null, share.title), h("strong", null, percent(share)),
    h("span.muted", null, `${number(share.covered)} of ${number(share.total)}`), bar(share)));
}

function tally(instances, field) {
  const counts = new Map();
  for (const id of instances.flatMap((instance) => instance[field] ?? [])) counts.set(id, (counts.get(id) ?? 0) + 1);
  return counts;
}

/** Paints a suite's coverage or, in the live view, where instances are. */
function modelPaint(model) {
  const [waiting, incidents] = ["waiting", "stuck"].map((field) => tally(data.live ? model.instances : [], field));
  return (id) => {
    const target = model.targets.get(id);
    if (!target) return;
    const tip = `${id}: ${counted(target.scenarios.size, runNoun())}`;
    const stuck = [target, ...(target.inside ?? [])].reduce((sum, item) => sum + (incidents.get(item.id) ?? 0), 0);
    if (stuck) return { tone: "bad", badge: counted(stuck, "incident"), tip };
    if (waiting.has(id)) return { tone: "waiting", badge: number(waiting.get(id)), tip };
    if (!target.scenarios.size) return { tone: data.live ? "idle" : "missed", tip };
    if (!data.live && target.inside) {
      const share = { covered: target.inside.filter((item) => item.scenarios.size).length, total: target.inside.length };
      return { tone: share.covered < share.total ? "warn" : "good", badge: percent(share), tip };
    }
    if (data.live || !target.modes.size) return { tone: "good", tip };
    const met = [...target.modes.values()].filter((scenarios) => scenarios.size).length;
    return { tone: met < target.modes.size ? "warn" : "good", badge: `${met}/${target.modes.size}`, tip };
  };
}

const pathLegend = [["good", "passed"], ["waiting", "waiting"], ["bad", "incident"], ["idle", "not reached"]];
const coverageLegend = [["good", "reached"], ["warn", "in part: failure modes or contents are missing"], ["missed", "never reached"]];

function modeChips(model, task) {
  return [...task.modes].map(([mode, scenarios]) => scenarios.size
    ? h("a.chip.good", { href: address("scenarios", model.id, task.id, mode), title: counted(scenarios.size, runNoun()) }, `✓ ${mode}`)
    : chip("missed", `✗ ${mode}`));
}

function targetKind(model, target) {
  return target.kind ?? `flow from ${nameOf(model.targets.get(target.source))} to ${nameOf(model.targets.get(target.target))}`;
}

function reachedBy(model, target) {
  const text = counted(target.scenarios.size, runNoun());
  return target.scenarios.size ? h("a", { href: address("scenarios", model.id, target.id) }, text) : h("span.muted", null, "never");
}

function modelPage(id) {
  const model = data.models.get(id);
  if (!model) return;
  const detail = h("p.detail.muted", null, "Click an element for its details. Drag to pan, Ctrl and scroll to zoom, double-click a collapsed subprocess to open it.");
  const drawn = diagram(model, modelPaint(model), data.live ? pathLegend : coverageLegend, (selected) => {
    const target = model.targets.get(selected);
    if (target) fill(detail, h("b", null, nameOf(target)), code(target.id), targetKind(model, target), reachedBy(model, target), modeChips(model, target));
  });
  const link = (target) => h("button.link", { onclick: () => drawn.reveal(target.id) }, nameOf(target));
  const tasks = model.elements.filter((element) => element.modes.size);
  const missed = [...model.targets.values()].filter((target) => !target.scenarios.size);
  return [
    h("header", null, h("h1", null, model.title), h("p.muted", null, model.file)),
    h(".stats", null, coverageCards([model])),
    drawn, detail,
    tasks.length > 0 && section("Failure modes", table(["External task", "Topic", "Reached by", "Modes"], tasks,
      (task) => row([link(task), task.name && h(".excerpt", null, task.id)], code(task.topic), reachedBy(model, task), modeChips(model, task)))),
    missed.length > 0 && section(`Never reached (${number(missed.length)})`, table(["Name", "Id", "Kind"], missed,
      (target) => row(link(target), code(target.id), targetKind(model, target)), 25)),
  ];
}

function modelCard(model) {
  return h("a.card.model", { href: address("model", model.id) },
    h(".thumbnail", null, model.drawings.length > 0 && painted(model.drawings[0], modelPaint(model))),
    h("h3", null, model.title), h("p.muted", null, model.file),
    coverage([model]).map((share) => h(".share", null, h("span", null, share.title), bar(share), h("b", null, percent(share)))));
}
