// Deals each section's blocks onto as many slides as they need, and shows one slide at a time.
const deck = document.getElementById("deck");
const notes = document.getElementById("notes");
let current = 0;

function newSlide(title) {
  const slide = deck.appendChild(document.createElement("div"));
  slide.className = "slide";
  slide.innerHTML = '<div class="content"></div><footer><span></span><span></span></footer>';
  slide.prepend(title.cloneNode(true));
  return slide.querySelector(".content");
}

function deal(section) {
  const [title, ...blocks] = section.children;
  let box = newSlide(title);
  const shown = () => [...box.children].filter((block) => !block.matches(".note"));
  const height = (block) => block.getBoundingClientRect().height;
  const room = (block) => box.clientHeight - shown().reduce((sum, other) => sum + (other === block ? 0 : height(other)), 0);
  for (const block of blocks) {
    box.append(block);
    if (block.matches(".note")) continue;
    const size = block.getBoundingClientRect();
    const widest = Math.min(block.querySelector("img") ? 1.35 : 1, box.clientWidth / size.width);
    // A figure or a table may shrink a little, to stay with the text before it or after it.
    const least = size.height * widest * (block.matches(".whole") ? 0.8 : 1);
    const before = shown().at(-2);
    const lack = least - room(block) + 4;
    if (lack > 0 && block.matches(".text:not(.leads)") && before?.querySelector("img") && height(before) - lack > 380) {
      before.style.zoom *= 1 - lack / height(before);
    }
    if (before && (least > room(block) || block.matches(".first"))) {
      const carried = before.matches(".leads") ? [before] : [];
      if (shown().length > carried.length + 1) {
        box = newSlide(title);
        box.append(...carried, block);
      }
    }
    block.style.zoom = Math.min(widest, room(block) / size.height);
    while (room(block) < height(block) || block.getBoundingClientRect().width > box.clientWidth) block.style.zoom *= 0.98;
  }
  if (!shown().length) box.parentElement.remove();
  section.remove();
}

function go(number) {
  const slides = [...deck.children];
  current = Math.max(0, Math.min(slides.length - 1, number));
  slides.forEach((slide, k) => slide.classList.toggle("current", k === current));
  notes.replaceChildren(...[...slides[current].querySelectorAll(".note")].map((note) => note.cloneNode(true)));
  history.replaceState(null, "", `#${current + 1}`);
}

function fit() {
  deck.style.transform = `scale(${Math.min(innerWidth / 1280, innerHeight / 720)})`;
}

addEventListener("load", async () => {
  await MathJax.startup.promise;
  await document.fonts.ready;
  const answers = deck.querySelectorAll("details");
  answers.forEach((answer) => (answer.open = true)); // leave room for them
  [...deck.children].forEach(deal);
  answers.forEach((answer) => (answer.open = false));
  [...deck.children].forEach((slide, k, all) => {
    const [left, right] = slide.querySelectorAll("footer span");
    left.textContent = k ? document.title : "Arrow keys or a click turn the slides. N shows the notes.";
    right.textContent = `${k + 1} / ${all.length}`;
  });
  fit();
  go((Number(location.hash.slice(1)) || 1) - 1);
  addEventListener("resize", fit);
  addEventListener("keydown", (event) => {
    const steps = { ArrowRight: 1, PageDown: 1, " ": 1, ArrowLeft: -1, PageUp: -1, Home: -Infinity, End: Infinity };
    if (event.key in steps) go(current + steps[event.key]);
    if (event.key.toLowerCase() === "n") notes.hidden = !notes.hidden;
  });
  deck.addEventListener("click", (event) => {
    if (event.target.isConnected && !event.target.closest("a, details, .live")) go(current + (event.clientX > innerWidth / 3 ? 1 : -1));
  });
  document.body.dataset.ready = "true";
});
