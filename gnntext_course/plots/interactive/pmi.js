// The words of four sentences in a ring, joined where their PMI is positive, and bars for the heaviest edges.
const figure = {
  controls: {
    corpus: {
      label: "documents, one on each line",
      rows: 4,
      value: "John likes to watch movies, Mary likes movies too\nJohn also likes to watch football games\nOil prices rose today\nGold prices fell today",
    },
    size: { label: "window", min: 1, max: 10, value: 3 },
  },
  draw({ corpus, size }) {
    const documents = corpus.split("\n").map(tokenize).filter((tokens) => tokens.length);
    const windows = documents.flatMap((d) => range(Math.max(d.length - size + 1, 1)).map((t) => new Set(d.slice(t, t + size))));
    const all = [...new Set(documents.flat())];
    const words = all.slice(0, 40);
    const count = table(words.length, (i, j) => windows.filter((w) => w.has(words[i]) && w.has(words[j])).length);
    const P = table(words.length, (i, j) => (i === j ? 0 : Math.max(0, Math.log((count[i][j] * windows.length) / (count[i][i] * count[j][j])))));
    const xy = ring(words.length, [170, 160], 100);
    const names = words.map((word, k) => {
      const angle = (360 * k) / words.length - 90;
      const left = angle > 90;
      const turn = { transform: `rotate(${Math.round(angle - 180 * left)} 170 160)`, "text-anchor": left ? "end" : "start" };
      return node(xy[k], "", "#99c7e0", { r: 4 }) + label(170 + (left ? -108 : 108), 160, word.slice(0, 9), turn);
    });
    const pairs = P.flatMap((row, i) => range(i).filter((j) => row[j]).map((j) => [row[j], `${words[j].slice(0, 10)} – ${words[i].slice(0, 10)}`]));
    const bars = pairs.sort((a, b) => b[0] - a[0]).slice(0, 12).map(([value, name], k) => {
      const [y, width] = [40 + 23 * k, (140 * value) / pairs[0][0]];
      return label(145, y, name, { "text-anchor": "end" }) + tag("rect", { x: 152, y: y - 7, width, height: 14, fill: BLUE }) + label(170 + width, y, fixed(value));
    });
    return {
      panels: [[320, edges(P, xy, (i, j) => ({ stroke: BLUE, "stroke-width": 0.4 + P[i][j] })) + names.join("")], [320, label(170, 14, "the heaviest edges") + bars.join("")]],
      text: `Windows: ${windows.length}. Words: ${all.length}${all.length > 40 ? ", of which the first 40 are drawn" : ""}. Edges with positive PMI: ${pairs.length}.`,
      numbers: { words, P },
    };
  },
};
