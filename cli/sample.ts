import { rowCount } from '../cloud/cloud.js';
import { generateSample } from '../cloud/samples.js';

export function printSample(name: string, flags: { points?: number }): void {
  const cloud = generateSample(name, flags.points);
  const row = (i: number): number[] =>
    [cloud.positions, cloud.colors ?? []].flatMap((values) => [...values.slice(3 * i, 3 * i + 3)]);
  console.log(JSON.stringify({ points: Array.from({ length: rowCount(cloud) }, (_, i) => row(i)) }));
}
