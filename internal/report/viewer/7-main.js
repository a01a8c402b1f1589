function overviewPage() {
  const [models, sweeps, scenarios] = [data.models, data.sweeps, data.scenarios].map((map) => [...map.values()]);
  const troubled = data.live ? scenarios.filter((scenario) => scenario.instances[0].incidents.length) : data.failed;
  const trouble = data.live ? "with an incident" : "failed";
  const suites = [...data.suites.values()].map(({ name, time }) => `${name}, ${new Date(time).toLocaleString()}`);
  return [
    h("header", null, h("h1", null, data.live ? "Live instances" : "Overview"),
      h("p.muted", null, data.live ? "The latest instances of this engine. The page keeps itself up to date." : suites.join(" · "))),
    h(".stats", null,
      h(".card.stat", null, h("h3", null, data.live ? "Instances" : "Scenarios"), h("strong", null, number(scenarios.length)),
        troubled.length ? chip("bad", `${number(troubled.length)} ${trouble}`) : chip("good", `none ${trouble}`)),
      coverageCards(models)),
    troubled.length > 0 && section(data.live ? "Incidents" : "Failed", scenarioTable(troubled, 10)),
    sweeps.length > 0 && section("Sweeps", table(["", "Sweep", "Cases"], sweeps.sort((a, b) => hasFindings(b) - hasFindings(a)),
      (sweep) => row(sweepSummary(sweep), h("a", { href: address("sweep", sweep.key) }, sweep.title), number(sweep.cases.length)), 10)),
    section("Models", models.length ? h(".models", null, models.map(modelCard)) : h("p.muted", null, "Nothing is deployed.")),
  ];
}

function navigation() {
  const link = (href, text, note) => h("a", { href, title: text, "aria-current": href === (location.hash || "#/") && "page" }, h("span", null, text), note);
  const note = (text) => h("small", null, text);
  return [
    h("a.brand", { href: "#/" }, "taskrig"),
    link("#/", "Overview"),
    link(address("scenarios"), data.live ? "Instances" : "Scenarios", data.failed.length ? chip("bad", `${number(data.failed.length)} failed`) : note(number(data.scenarios.size))),
    h("h2", null, "Models"),
    [...data.models.values()].map((model) => link(address("model", model.id), model.title, note(percent(coverage([model])[0])))),
    data.sweeps.size > 0 && h("h2", null, "Sweeps"),
    [...data.sweeps.values()].map((sweep) => link(address("sweep", sweep.key), sweep.title, hasFindings(sweep) ? chip("bad", "✗") : note(number(sweep.cases.length)))),
  ];
}

const pages = new Map([["model", modelPage], ["sweep", sweepPage], ["scenarios", scenariosPage], ["scenario", scenarioPage]]);

function render() {
  const [, page, ...parameters] = location.hash.split("/").map(decodeURIComponent);
  fill(document.getElementById("nav"), navigation());
  fill(document.getElementById("main"), pages.get(page)?.(...parameters) ?? overviewPage());
}

/** Redraws the live view when the engine's state has changed, unless the user is typing. */
async function follow() {
  if (document.hidden) return setTimeout(follow, 2000);
  try {
    const page = new DOMParser().parseFromString(await (await fetch(location.pathname)).text(), "text/html");
    const latest = page.getElementById("records").textContent;
    if (latest !== records && document.activeElement.id !== "search") {
      const top = scrollY;
      data = load((records = latest));
      render();
      queueMicrotask(() => scrollTo(0, top));
    }
    document.body.classList.remove("offline");
  } catch {
    document.body.classList.add("offline");
  }
  setTimeout(follow, 2000);
}

let records = document.getElementById("records").textContent;
let data = load(records);
render();
onhashchange = () => {
  query = "";
  render();
  scrollTo(0, 0);
};
if (data.live && location.protocol !== "file:") setTimeout(follow, 2000);
