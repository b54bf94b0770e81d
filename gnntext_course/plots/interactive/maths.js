// The live figures' numbers, on small dense matrices. tests/site checks each against the package.
const range = (n) => [...Array(n).keys()];
const sum = (values) => values.reduce((a, b) => a + b, 0);
const table = (n, entry) => range(n).map((i) => range(n).map((j) => entry(i, j)));
const times = (A, x) => A.map((row) => sum(row.map((a, j) => a * x[j])));
const looped = (A) => table(A.length, (i, j) => A[i][j] + (i === j));
const byRows = (A) => A.map((row) => row.map((a) => a / (sum(row) || 1)));

function adjacency(n, edges) {
  const A = table(n, () => 0);
  for (const [i, j] of edges) A[i][j] = A[j][i] = 1;
  return A;
}

// D^(-1/2) A D^(-1/2)
function symmetric(A) {
  const d = A.map(sum);
  return table(A.length, (i, j) => A[i][j] && A[i][j] / Math.sqrt(d[i] * d[j]));
}

// Jacobi's method: rotate away each entry off the diagonal. Returns [value, vector] pairs, rising.
function eigen(matrix) {
  const n = matrix.length;
  const M = matrix.map((row) => [...row]);
  const U = table(n, (i, j) => Number(i === j));
  for (let sweep = 0; sweep < 30; sweep++) {
    for (const p of range(n)) {
      for (const q of range(p).filter((q) => Math.abs(M[p][q]) > 1e-14)) {
        const angle = Math.atan((2 * M[p][q]) / (M[q][q] - M[p][p])) / 2;
        const [c, s] = [Math.cos(angle), Math.sin(angle)];
        const turn = (a, b) => [c * a - s * b, s * a + c * b];
        for (const row of [...M, ...U]) [row[p], row[q]] = turn(row[p], row[q]);
        for (const k of range(n)) [M[p][k], M[q][k]] = turn(M[p][k], M[q][k]);
      }
    }
  }
  const signed = (u) => u.map((x) => x * Math.sign(u.find((y) => Math.abs(y) > 1e-8)));
  return range(n).map((k) => [M[k][k], signed(U.map((row) => row[k]))]).sort((a, b) => a[0] - b[0]);
}

// Words, and each Chinese character by itself.
function tokenize(text) {
  const plain = text.normalize("NFKC").toLowerCase().replace(/n['’]t\b/g, " n't");
  return plain.match(/n't\b|\p{sc=Han}|(?:(?!\p{sc=Han})[\p{L}\p{N}\p{M}])+/gu) ?? [];
}

// A text's distinct words, and the matrix that joins those which share a window.
function windowGraph(tokens, size) {
  const words = [...new Set(tokens)];
  const node = tokens.map((token) => words.indexOf(token));
  const pairs = node.flatMap((i, t) => node.slice(t + 1, t + size).map((j) => [i, j]));
  return [words, adjacency(words.length, pairs.filter(([i, j]) => i !== j))];
}
