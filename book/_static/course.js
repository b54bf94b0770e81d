// An equation, table or output that scrolls sideways must be reachable by keyboard.
addEventListener("load", async () => {
  await window.MathJax?.startup?.promise;
  for (const box of document.querySelectorAll("article :is(div, pre, mjx-container, dt)")) {
    if (/auto|scroll/.test(getComputedStyle(box).overflowX) && box.scrollWidth > box.clientWidth) box.tabIndex = 0;
  }
  document.body.dataset.ready = "true";
});
