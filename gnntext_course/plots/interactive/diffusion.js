// Bars for what the last word hears from each word under the starting coefficients, and the falling response that they give.
const figure = {
  controls: Object.fromEntries(range(5).map((n) => [`zeta${n}`, { label: `ζ${"₀₁₂₃₄"[n]}`, min: -1, max: 1, step: 0.01, value: [0.5, 0.25, 0.12, 0.06, 0.03][n] }])),
  draw(state) {
    const zeta = range(5).map((n) => state[`zeta${n}`]);
    const [words, graph] = windowGraph(tokenize("I would not, for all its style, call this film good"), 5);
    const A = byRows(looped(graph));
    const walks = [words.map((word) => Number(word === "good"))]; // the last row of each power of A
    for (const n of range(4)) walks.push(times(table(11, (i, j) => A[j][i]), walks[n]));
    const heard = words.map((_, j) => sum(zeta.map((z, n) => z * walks[n][j])));
    const response = range(41).map((k) => sum(zeta.map((z, n) => z * (1 - k / 20) ** n)));

    const widest = Math.max(0.5, ...heard.map(Math.abs));
    const bars = heard.map((value, j) => {
      const [y, width] = [38 + 21 * j, (105 * value) / widest];
      const bar = tag("rect", { x: 165 + Math.min(0, width), y: y - 7, width: Math.abs(width), height: 14, fill: value > 0 ? RED : BLUE });
      return label(48, y, words[j], { "text-anchor": "end" }) + bar + label(330, y, fixed(value, 3), { "text-anchor": "end" });
    });
    const top = Math.ceil(Math.max(1, ...response.map(Math.abs)));
    const axes = line([40, 130], [320, 130]) + line([40, 30], [40, 230]) + label(180, 262, "frequency λ") + label(180, 12, "response g(λ), on the symmetric stand-in")
      + [0, 1, 2].map((x) => label(40 + 140 * x, 244, x)).join("") + [-1, 0, 1].map((y) => label(26, 130 - 100 * y, fixed(y * top, 0))).join("");
    return {
      panels: [
        [270, label(170, 12, 'what "good" hears from each word') + line([165, 26], [165, 260]) + bars.join("")],
        [270, axes + curve(response.map((g, k) => [40 + 7 * k, 130 - (100 * g) / top]), BLUE)],
      ],
      text: `"Good" hears ${fixed(heard[2], 3)} from "not". The response is ${fixed(response[0])} at frequency 0, and ${fixed(response[20])} at frequency 1.`,
      numbers: { zeta, heard, response },
    };
  },
};
