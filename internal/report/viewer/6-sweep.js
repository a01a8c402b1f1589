function endingTone(scenario) {
  if (scenario.failed) return "bad";
  const tones = [[/incident/i, "warn"], [/error/i, "thrown"], [/retr|complete|recover/i, "good"]];
  return tones.find(([words]) => words.test(scenario.case.ending))?.[1] ?? "idle";
}

const hasFindings = (sweep) => sweep.cases.some((scenario) => scenario.failed);

function sweepSummary(sweep) {
  const findings = sweep.cases.filter((scenario) => scenario.failed).length;
  return findings ? chip("bad", counted(findings, "finding")) : chip("good", "no findings");
}

function matrix(sweep) {
  const cells = Map.groupBy(sweep.cases, (scenario) => JSON.stringify([scenario.case.task, scenario.case.fault]));
  const [tasks, faults] = ["task", "fault"].map((axis) => [...new Set(sweep.cases.map((scenario) => scenario.case[axis]))]);
  const cell = (task, fault) => h("td", null, cells.get(JSON.stringify([task, fault]))?.map((scenario) =>
    h("a.cell." + endingTone(scenario), { href: address("scenario", scenario.key), title: `${task}: ${fault}` },
      scenario.failed && "✗ ", scenario.case.ending,
      scenario.case.repeats > 0 && h("b", { title: `${counted(scenario.case.repeats, "side effect")} repeated` }, ` ↻${scenario.case.repeats}`))));
  const models = [...new Set(sweep.cases.flatMap((scenario) => scenario.instances.map((instance) => data.models.get(instance.model))))];
  const heading = (task) => {
    const name = models.find((model) => model?.targets.has(task))?.targets.get(task).name;
    return h("th", { scope: "col" }, name && h("", null, name), h("small", null, task));
  };
  return h(".card.matrix", null, h("table", null,
    h("thead", null, h("tr", null, h("th"), tasks.map(heading))),
    h("tbody", null, faults.map((fault) => h("tr", null, h("th", { scope: "row" }, fault), tasks.map((task) => cell(task, fault)))))));
}

function sweepPage(key) {
  const sweep = data.sweeps.get(key);
  if (!sweep) return;
  const findings = sweep.cases.filter((scenario) => scenario.failed);
  return [
    h("header", null, h("h1", null, sweep.title), h("p.detail.muted", null, sweepSummary(sweep),
      `${counted(sweep.cases.length, "case")}. A cell tells how a task ended under a fault; ↻ counts repeated side effects.`)),
    findings.length > 0 && section("Findings", scenarioTable(findings, 10, true)),
    section("Matrix", matrix(sweep)),
  ];
}
