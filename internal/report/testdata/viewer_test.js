// Works the report as a user would, and posts "ok" or what went wrong.
const hostile = "</script><img src=x onerror=alert(1)>";
const frame = document.querySelector("iframe");
const failures = [];

const all = (selector) => [...frame.contentDocument.querySelectorAll(selector)];
const texts = (selector) => all(selector).map((element) => element.textContent);
const ids = (selector) => all(`.port g${selector}`).map((element) => element.dataset.id).sort();
const once = (target, event) => new Promise((resolve) => target.addEventListener(event, resolve, { once: true }));
const fire = (selector, type) => all(selector)[0].dispatchEvent(new Event(type, { bubbles: true }));

function expect(what, got, want) {
  if (JSON.stringify(got) !== JSON.stringify(want)) failures.push(`${what}: got ${JSON.stringify(got)}, want ${JSON.stringify(want)}`);
}

async function open(address) {
  frame.src = address;
  await once(frame, "load");
  frame.contentWindow.onerror = (message) => failures.push(message);
}

async function follow(selector) {
  const changed = once(frame.contentWindow, "hashchange");
  all(selector)[0].click();
  await changed;
  expect(`markup from users' text after ${selector}`, all("img, main script").length, 0);
}

async function report() {
  await open("/report");
  expect("totals", texts(".stat strong"), ["5,002", "71%", "75%", "50%"]);
  expect("requests", frame.contentWindow.performance.getEntriesByType("resource").length, 0);

  expect("a failed case names its sweep", texts("td span.muted"), [` in ${hostile}`]);

  await follow("a.model");
  expect("title", texts("h1"), [`Order ${hostile}`]);
  expect("missed on the diagram", ids(".missed"), ["failed", "refused", "toFailed"]);
  expect("badges", texts(".badge"), ["2/4", "100%"]);
  expect("untested modes", texts("td .chip.missed"), ["✗ lock expiry", "✗ error declined", "✗ incident"]);
  const width = () => all(".port svg")[0].getBoundingClientRect().width;
  const before = width();
  all("[aria-label='Zoom in']")[0].click();
  expect("zoom", Math.round((10 * width()) / before), 14);
  fire(".port [data-id=charge]", "click");
  expect("details", texts(".detail a")[0], "5,002 scenarios");
  fire(".port [data-id=ship]", "dblclick");
  expect("inside the subprocess", ids("[data-id]"), ["__proto__", "ready", "toPack"]);

  await follow("td a.chip.good");
  expect("scenarios with a retry", texts("main div > p.muted"), ["5,000 scenarios"]);
  expect("rows at first", all("tbody tr").length, 100);
  all(".more")[0].click();
  expect("rows after more", all("tbody tr").length, 200);
  all("#search")[0].value = "SPEC 4999";
  fire("#search", "input");
  expect("search", texts("tbody a"), ["spec 4999"]);

  await follow("nav a[href^='#/sweep/']");
  expect("matrix", texts(".matrix th, .matrix .cell"), ["", "Charge <img src=x onerror=alert(1)>charge", "outage", "completed", hostile, "✗ LOOP ↻2"]);

  await follow(".cell.bad");
  expect("users' text", texts("h1, pre, .verbatim"), Array(5).fill(hostile));
  expect("time", texts(".time"), ["+1h 30m"]);
  expect("path", [ids(".good"), ids(".bad")], [["start", "toCharge"], ["charge"]]);
}

async function live() {
  await open("/live#/scenario/1");
  expect("waiting at first", ids(".waiting"), ["charge"]);
  await new Promise((resolve) => new MutationObserver(resolve).observe(all("nav")[0], { childList: true }));
  await new Promise(setTimeout);
  expect("waiting after an update", ids(".waiting"), ["ship"]);
}

await report().then(live).catch((error) => failures.push(error.stack));
await fetch("/verdict", { method: "POST", body: failures.join("\n") || "ok" });
