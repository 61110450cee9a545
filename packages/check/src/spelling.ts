/** Insertions, deletions, changes and swaps of neighbours. */
function editDistance(a: string, b: string): number {
  const rows = [Array.from({ length: b.length + 1 }, (_, column) => column)];
  const at = (row: number, column: number): number => rows[row]?.[column] ?? Number.POSITIVE_INFINITY;
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    rows.push(row);
    for (let j = 1; j <= b.length; j++) {
      const swap = a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1] ? at(i - 2, j - 2) + 1 : Number.POSITIVE_INFINITY;
      row.push(Math.min(at(i - 1, j) + 1, at(i, j - 1) + 1, at(i - 1, j - 1) + Number(a[i - 1] !== b[j - 1]), swap));
    }
  }
  return at(a.length, b.length);
}

function folded(word: string): string {
  return word
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[-_\s]/g, "");
}

/** The option that `word` is most likely a slip for. Case, dashes and underscores cost nothing. */
export function nearest(word: string, options: readonly string[]): string | undefined {
  const typed = folded(word);
  let allowed = typed.length < 3 ? 0 : typed.length < 8 ? 1 : 2;
  let best: string | undefined;
  for (const option of options) {
    const known = folded(option);
    if (Math.abs(known.length - typed.length) > allowed) continue;
    const distance = editDistance(typed, known);
    if (distance <= allowed) [best, allowed] = [option, distance - 1];
  }
  return best;
}

export function didYouMean(word: string, options: readonly string[]): string | undefined {
  const meant = nearest(word, options);
  return meant && `did you mean ${meant}?`;
}
