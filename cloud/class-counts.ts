/** The classes that occur among the labels, commonest first. -1 is none. */
export function commonestClasses(labels: ArrayLike<number>, classes: number): { label: number; count: number }[] {
  const counts = new Int32Array(classes);
  for (let row = 0; row < labels.length; row++) if (labels[row] >= 0) counts[labels[row]]++;
  return Array.from(counts, (count, label) => ({ label, count }))
    .filter(({ count }) => count > 0)
    .sort((a, b) => b.count - a.count);
}
