// What is typed goes to the browser's storage at once, in the form of typed.json. The button saves
// all of it as a file, and the next run of the gradebook takes the entries that are newer.
const about = JSON.parse(document.body.dataset.about);
const drawer = `gnntext-marks-${about.name}`;
const kept = () => JSON.parse(localStorage.getItem(drawer) ?? "{}");
const state = document.getElementById("state");

function tell(more = "") {
  const [done, all] = ["section[data-marked=true]", "section"].map(s => document.querySelectorAll(s).length);
  state.textContent = `${done} of ${all} answers have a mark. ${more}`;
}

for (const section of document.querySelectorAll("section")) {
  const { keys, version, columns, stored } = JSON.parse(section.dataset.facts);
  const form = section.querySelector("form");
  const inputs = [...form.querySelectorAll("input")], comment = form.querySelector("textarea");
  for (const [role, column] of Object.entries(columns)) {
    const entry = kept()[keys[0]]?.[column];
    if (entry && entry.time > (stored[role]?.time ?? 0)) stored[role] = entry;
  }
  const value = role => stored[role]?.value ?? "";
  const complete = () => inputs.every(input => input.value !== "" && input.validity.valid);
  const sum = () => complete() ? String(+inputs.reduce((all, one) => all + +one.value, 0).toFixed(2)) : "";

  function enter(role, text) {
    const rows = kept();
    stored[role] = { value: text, time: Math.max(Date.now() / 1000, (stored[role]?.time ?? 0) + 0.001), version };
    for (const key of keys) rows[key] = { ...rows[key], [columns[role]]: stored[role] };
    localStorage.setItem(drawer, JSON.stringify(rows));
  }

  function show() {
    const mark = value("mark"), changed = mark && stored.mark.version !== version;
    const source = mark && +mark.replace(",", ".") !== +(sum() || NaN) ? ", as typed in the sheet" : "";
    form.querySelector("output").textContent = mark
      ? `Mark: ${mark}${source}.${changed ? " The file has changed since." : ""}`
      : "No mark until each part has one, within its range.";
    section.dataset.marked = mark !== "";
  }

  value("parts").split("\n").forEach((line, k) => inputs[k] && (inputs[k].value = line.split(" ")[0]));
  comment.value = value("comment");
  let summed = sum();
  form.addEventListener("submit", event => event.preventDefault());
  form.addEventListener("input", event => {
    if (event.target === comment) enter("comment", comment.value);
    else {
      enter("parts", inputs.map(input => `${input.value} ${input.nextSibling.textContent}`).join("\n"));
      // A mark from the sheet stands until all the parts are there to replace it.
      if (complete() || summed === value("mark")) enter("mark", sum());
      summed = sum();
    }
    show();
    tell("Save the marks when you have finished.");
  });
  show();
}
tell();

document.getElementById("save").addEventListener("click", () => {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([JSON.stringify({ ...about, rows: kept() })], { type: "application/json" }));
  link.download = `marks-${about.assignment}.json`;
  link.click();
  tell(`Move ${link.download} from your downloads to the folder of gradebook.csv, and run the gradebook again.`);
});

// No package here can make a link, load a file, or define a command for another student's formula.
window.MathJax = {
  tex: { packages: ["base", "ams", "boldsymbol", "cancel", "noundefined"] },
  options: { enableMenu: false },
  startup: {
    typeset: false,
    pageReady() {
      for (const place of document.querySelectorAll(".math")) {
        const tex = place.textContent;
        if (tex.length > 5000 || /\\(DeclareMathOperator|mmlToken|label|ref|eqref)/.test(tex)) continue;
        try {
          place.replaceChildren(MathJax.tex2svg(tex, { display: place.tagName === "DIV" }));
        } catch {
          place.classList.add("code"); // it stays as the student wrote it
        }
      }
      MathJax.startup.document.updateDocument();
      document.body.dataset.ready = true;
    },
  },
};
