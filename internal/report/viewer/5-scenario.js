const stateOf = (instance) => (instance.incidents.length ? "incident" : instance.state.toLowerCase().replace("_", " "));

function verdict(scenario) {
  if (!data.live) return scenario.failed ? chip("bad", "failed") : chip("good", "passed");
  const state = stateOf(scenario.instances[0]);
  return chip({ incident: "bad", active: "waiting", completed: "good" }[state] ?? "idle", state);
}

function scenarioTable(scenarios, pageSize, withinSweep) {
  return table(["", data.live ? "Instance" : "Scenario", data.live ? "Waits at" : "Ending", data.live ? "Last event" : "Virtual time"], scenarios, (scenario) => row(
    verdict(scenario),
    [h("a", { href: address("scenario", scenario.key) }, scenario.name),
      scenario.case && !withinSweep && h("span.muted", null, ` in ${scenario.case.sweep}`),
      scenario.failure && h(".excerpt", null, scenario.failure.trim().split("\n", 1))],
    data.live ? scenario.instances[0].waiting?.join(", ") : scenario.case?.ending ?? [...new Set(scenario.instances.map(stateOf))].join(", "),
    duration(scenario.timeline.at(-1)?.at ?? 0),
  ), pageSize);
}

let query = "";

/** Lists all scenarios, or those that reached an element or one of its failure modes. */
function scenariosPage(modelID, targetID, mode) {
  const target = data.models.get(modelID)?.targets.get(targetID);
  const all = [...(target?.modes.get(mode) ?? target?.scenarios ?? data.scenarios.values())].sort((a, b) => !a.failed - !b.failed);
  const results = h("");
  const searchText = (scenario) => (scenario.searchText ??=
    [scenario.name, scenario.suite, scenario.case?.sweep, scenario.case?.ending, verdict(scenario).textContent, ...new Set(scenario.instances.map((i) => `${i.process} ${stateOf(i)}`))].join(" ").toLowerCase());
  function search() {
    const words = query.toLowerCase().split(/\s+/).filter(Boolean);
    const found = all.filter((scenario) => words.every((word) => searchText(scenario).includes(word)));
    fill(results, h("p.muted", null, counted(found.length, runNoun())), scenarioTable(found));
  }
  search();
  return [
    h("header", null, h("h1", null, data.live ? "Instances" : "Scenarios"),
      target && h("p.muted", null, mode ? `with ${mode} at ` : "that reached ", h("a", { href: address("model", modelID) }, nameOf(target)))),
    h("input", { type: "search", id: "search", value: query, "aria-label": "Filter", placeholder: "Filter by name, process or ending", oninput: (event) => { query = event.target.value; search(); } }),
    results,
  ];
}

function pathPaint(model, instance) {
  const passed = new Set([...(instance.elements ?? []), ...(instance.flows ?? [])]);
  const visits = new Map(Object.entries(instance.visits ?? {}));
  return (id) => {
    if (!model.targets.has(id)) return;
    const badge = visits.has(id) && `${number(visits.get(id))}×`;
    if ([model.targets.get(id), ...(model.targets.get(id).inside ?? [])].some((target) => instance.stuck.includes(target.id))) {
      return { tone: "bad", badge: "incident", tip: id };
    }
    if (instance.waiting?.includes(id)) return { tone: "waiting", badge, tip: id };
    return { tone: passed.has(id) ? "good" : "idle", badge, tip: id };
  };
}

const eventTones = { completed: "good", retried: "warn", incident: "bad", "bpmn-error": "thrown", "lock-expired": "warn", fault: "bad", delivered: "waiting" };

function timeline(scenario, shown, reveal) {
  const elsewhere = (event) => event.instance && event.instance - 1 !== shown;
  return table(["Time", "", "Element", "What happened"], scenario.timeline, (event) => row(
    h("span.time", null, "+" + duration(event.at)),
    event.kind && chip(eventTones[event.kind] ?? "idle", event.kind.replace("-", " ").replace("bpmn", "BPMN")),
    elsewhere(event)
      ? h("a.muted", { href: address("scenario", scenario.key, event.instance - 1) }, `${event.element ?? ""} in instance ${event.instance}`)
      : event.element && h("button.link", { onclick: () => reveal(event.element) }, event.element),
    h("span.verbatim", null, event.text),
  ), 250);
}

function instancePicker(scenario, chosen) {
  const label = (instance, i) => [`${i + 1}. ${instance.process}`, instance.businessKey, stateOf(instance)].filter(Boolean).join(" · ");
  return h("select", { "aria-label": "Process instance", onchange: (event) => (location.hash = address("scenario", scenario.key, event.target.selectedIndex)) },
    scenario.instances.map((instance, i) => h("option", { selected: instance === chosen }, label(instance, i))));
}

function scenarioPage(key, position = 0) {
  const scenario = data.scenarios.get(key);
  if (!scenario) return;
  const instance = scenario.instances[position];
  const model = data.models.get(instance?.model);
  const drawn = model && diagram(model, pathPaint(model, instance), pathLegend, null, instance.elements?.[0]);
  const variables = Object.entries(instance?.variables ?? {});
  const sweep = data.sweeps.get(scenario.sweepKey);
  return [
    h("header", null, h("h1", null, scenario.name), h("p.detail.muted", null, verdict(scenario), scenario.location && code(scenario.location),
      model && h("a", { href: address("model", model.id) }, model.title),
      sweep && [h("a", { href: address("sweep", sweep.key) }, "its sweep"), `ending: ${scenario.case.ending}`])),
    scenario.failure && h("pre.card.failure", null, scenario.failure),
    scenario.case?.rerun && !scenario.failure && h("pre.card.command", { title: "Runs this case alone" }, scenario.case.rerun),
    scenario.instances.length > 1 && instancePicker(scenario, instance),
    drawn,
    instance?.incidents.length > 0 && section("Open incidents", table(["Element", "Message"], instance.incidents, ({ element, message }) =>
      row(h("button.link", { onclick: () => drawn?.reveal(element) }, element), h("span.verbatim", null, message)))),
    scenario.timeline.length > 0 && section("Timeline", timeline(scenario, Number(position), (id) => drawn?.reveal(id))),
    variables.length > 0 && section("Variables", table(["Name", "Value"], variables, ([name, value]) => row(code(name), h("span.verbatim", null, value)))),
  ];
}
