/** Indexes the page's records. Ids are users' text, so they key Maps and never objects. */
function load(text) {
  const data = { live: false, suites: new Map(), models: new Map(), sweeps: new Map(), scenarios: new Map() };
  for (const record of text.split("\n").flatMap(parsed)) {
    data.live = record.suite === "live";
    if (record.start) data.suites.set(record.suite, record.start);
    if (record.model && !data.models.has(record.model.id)) data.models.set(record.model.id, indexModel(record.model));
    if (record.scenario) addScenario(data, record.suite, record.scenario);
  }
  for (const namesakes of Map.groupBy(data.models.values(), (model) => model.title).values()) {
    namesakes.sort((a, b) => b.instances.length - a.instances.length).slice(1).forEach((model, i) => (model.title += ` (${i + 2})`));
  }
  const byTitle = (map) => new Map([...map].sort(([, a], [, b]) => a.title.localeCompare(b.title, undefined, { numeric: true })));
  Object.assign(data, { models: byTitle(data.models), sweeps: byTitle(data.sweeps) });
  data.failed = [...data.scenarios.values()].filter((scenario) => scenario.failed);
  return data;
}

function parsed(line) {
  try {
    return JSON.parse(line);
  } catch {
    return []; // a process that was killed left it unfinished
  }
}

function indexModel(model) {
  const processes = model.processes ?? [];
  const target = (item) => ({ ...item, scenarios: new Set(), modes: new Map(item.modes?.map((mode) => [mode, new Set()])) });
  const elements = processes.flatMap((process) => process.elements ?? []).map(target);
  const flows = processes.flatMap((process) => process.flows ?? []).map(target);
  const drawings = model.drawings ?? [];
  const targets = new Map([...elements, ...flows].map((item) => [item.id, item]));
  for (const drawing of drawings) {
    const inside = [...drawing.svg.matchAll(/<g class="[^"]*" data-id="([^"]*)"/g)].map(([, id]) => id);
    drawing.ids = new Set(inside);
    if (targets.has(drawing.id)) targets.get(drawing.id).inside = inside.map((id) => targets.get(id)).filter(Boolean);
  }
  return {
    ...model, elements, flows, drawings, targets,
    title: processes.map((process) => process.name).join(", ") || model.file,
    instances: [],
  };
}

function addScenario(data, suite, scenario) {
  scenario.instances ??= [];
  scenario.timeline ??= [];
  scenario.suite = data.suites.get(suite)?.name;
  scenario.key = data.live ? scenario.instances[0].id : String(data.scenarios.size + 1);
  data.scenarios.set(scenario.key, scenario);
  for (const instance of scenario.instances) {
    instance.incidents ??= [];
    instance.stuck = instance.incidents.map((incident) => incident.element);
    const model = data.models.get(instance.model);
    if (!model) continue;
    model.instances.push(instance);
    for (const id of [...(instance.elements ?? []), ...(instance.flows ?? [])]) model.targets.get(id).scenarios.add(scenario);
    for (const [task, modes] of Object.entries(instance.modes ?? {})) {
      for (const mode of modes) model.targets.get(task).modes.get(mode)?.add(scenario);
    }
  }
  if (scenario.case) {
    const key = (scenario.sweepKey = `${suite} ${scenario.case.sweep}`);
    if (!data.sweeps.has(key)) data.sweeps.set(key, { key, title: scenario.case.sweep, cases: [] });
    data.sweeps.get(key).cases.push(scenario);
  }
}

/** Returns the three shares of some models, each as {title, covered, total}. */
function coverage(models) {
  const share = (title, setsOf) => {
    const sets = models.flatMap(setsOf);
    return { title, covered: sets.filter((set) => set.size).length, total: sets.length };
  };
  return [
    share("Elements", (model) => model.elements.map((element) => element.scenarios)),
    share("Flows", (model) => model.flows.map((flow) => flow.scenarios)),
    share("Failure modes", (model) => model.elements.flatMap((element) => [...element.modes.values()])),
  ];
}

const nameOf = (target) => target.name?.replace(/\s+/g, " ") || target.id;
const runNoun = () => (data.live ? "instance" : "scenario");
