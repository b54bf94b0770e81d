// What the live figures share. A figure has `controls`, and `draw(state)`, which returns its
// `panels` (pairs of a height and SVG, each 340 wide), a sentence of `text`, and its `numbers`.
// With `pick(state, node)`, its nodes are buttons.
const [BLUE, ORANGE, GREEN, RED, GREY] = ["#0072B2", "#E69F00", "#009E73", "#D55E00", "#888888"];
const escape = (text) => String(text).replace(/[&<>"]/g, (c) => `&#${c.charCodeAt(0)};`);
const fixed = (x, digits = 2) => (Number(x.toFixed(digits)) + 0).toFixed(digits).replace("-", "−");

function tag(name, attributes, inner = "") {
  const short = (value) => (typeof value === "number" ? Math.round(10 * value) / 10 : escape(value));
  return `<${name}${Object.entries(attributes).map(([k, v]) => ` ${k}="${short(v)}"`).join("")}>${inner}</${name}>`;
}

const label = (x, y, text, more = {}) => tag("text", { x, y: y + 4, "text-anchor": "middle", ...more }, escape(text));
const line = ([x1, y1], [x2, y2], more = {}) => tag("line", { x1, y1, x2, y2, stroke: "#aaaaaa", ...more });
const curve = (points, stroke) => tag("polyline", { points: points.map((p) => p.map(Math.round)).join(" "), fill: "none", stroke, "stroke-width": 2.5 });
const ring = (n, [x, y], radius) => range(n).map((k) => [x + radius * Math.sin((2 * Math.PI * k) / n), y - radius * Math.cos((2 * Math.PI * k) / n)]);
const edges = (A, xy, look = () => ({})) => A.flatMap((row, i) => range(i).filter((j) => row[j]).map((j) => line(xy[i], xy[j], look(i, j)))).join("");

// Blue at -1, white at 0 and red at 1, all light enough to write on.
function paint(value) {
  const share = Math.min(1, Math.abs(value));
  return `rgb(${(value > 0 ? [240, 125, 85] : [95, 165, 225]).map((c) => Math.round(255 + share * (c - 255)))})`;
}

function node([x, y], name, fill, { r = 15, square = false, button = null, on = false } = {}) {
  const look = { fill, stroke: "#333333", "stroke-width": on ? 3.5 : 1 };
  const shape = square ? tag("rect", { x: x - r, y: y - r, width: 2 * r, height: 2 * r, ...look }) : tag("circle", { cx: x, cy: y, r, ...look });
  const roles = button === null ? {} : { "data-node": button, tabindex: 0, role: "button", "aria-label": `node ${name}`, "aria-pressed": on };
  return tag("g", roles, shape + label(x, y, name));
}

function control(name, { label: title, value, options, rows, ...limits }) {
  if (options) return tag("label", {}, title + tag("select", { name }, options.map((option) => tag("option", {}, escape(option))).join("")));
  if (rows) return tag("label", { class: "wide" }, title + tag("textarea", { name, rows, maxlength: 400 }, escape(value)));
  return tag("label", {}, `<span>${title} <b></b></span>` + tag("input", { name, type: "range", ...limits, step: String(limits.step ?? 1), value: String(value) }));
}

function mount(root, figure) {
  const controls = Object.entries(figure.controls).map(([name, spec]) => control(name, spec));
  root.querySelector("img").outerHTML = `<div class="controls">${controls.join("")}</div><div class="panels"></div><p role="status"></p>`;
  const state = { ...structuredClone(figure.state), data: JSON.parse(root.dataset.values) };
  const inputs = root.querySelectorAll("[name]");

  function update() {
    for (const input of inputs) {
      state[input.name] = input.type === "range" ? Number(input.value) : input.value;
      if (input.type === "range") input.parentElement.querySelector("b").textContent = input.value;
    }
    const { panels, text, numbers } = figure.draw(state);
    const svg = ([height, inner], k) => {
      const role = inner.includes("data-node") ? "group" : "img";
      return tag("svg", { viewBox: `0 0 340 ${height}`, role, "aria-label": `Panel ${k + 1}. ${text}` }, inner);
    };
    root.querySelector(".panels").innerHTML = panels.map(svg).join("");
    root.querySelector("[role=status]").textContent = text;
    root.numbers = numbers;
  }

  function pick(event) {
    const picked = event.target.closest("[data-node]")?.dataset.node;
    if (!picked || (event.key && !["Enter", " "].includes(event.key))) return;
    event.preventDefault();
    figure.pick(state, Number(picked));
    update();
    root.querySelector(`[data-node="${picked}"]`).focus({ preventScroll: true });
  }

  root.addEventListener("input", update);
  root.addEventListener("click", pick);
  root.addEventListener("keydown", pick);
  root.addEventListener("keydown", (event) => event.stopPropagation()); // or the arrows turn the page
  update();
}
