import { type Frame, matrixOf } from '../../cloud/frame.js';
import { TERRAIN_CELL } from '../../cloud/terrain/context.js';
import { VoxelTable } from '../../cloud/voxel-table.js';
import { asDoubles, type Layout } from './packed.js';

/** Keeps the lowest record in each of the terrain's cells, whatever the order of the records. */
export class LowestRecords {
  private readonly cells = new VoxelTable();
  /** [cells, words]; as whole numbers, since a double that is NaN may not keep its bits. */
  private kept = new Int32Array();

  constructor(
    private readonly frame: Frame,
    private readonly layout: Layout,
  ) {}

  add(records: Uint8Array): void {
    const { cells } = this;
    const [xx, xy, xz, yx, yy, yz, zx, zy, zz] = matrixOf(this.frame);
    const doubles = asDoubles(records);
    const words = new Int32Array(records.buffer, records.byteOffset, records.length / 4);
    const perMetre = 1 / TERRAIN_CELL;
    const size = this.layout.size / 4;
    let lastI = 0;
    let lastJ = 0;
    let cell = -1;
    for (let at = 0; at < doubles.length; at += size >> 1) {
      const x = xx * doubles[at] + xy * doubles[at + 1] + xz * doubles[at + 2];
      const y = yx * doubles[at] + yy * doubles[at + 1] + yz * doubles[at + 2];
      const z = zx * doubles[at] + zy * doubles[at + 1] + zz * doubles[at + 2];
      const i = Math.floor(x * perMetre) | 0;
      const j = Math.floor(y * perMetre) | 0;
      const known = cells.count;
      // A scanner's next point is seldom far from its last.
      if (i !== lastI || j !== lastJ || cell < 0) cell = cells.numberOf((lastI = i), (lastJ = j), 0);
      // The table's room for sums holds where the lowest point is.
      const best = cells.sums;
      if (cell < known && (z - best[4 * cell + 2] || x - best[4 * cell] || y - best[4 * cell + 1]) >= 0) continue;
      best[4 * cell] = x;
      best[4 * cell + 1] = y;
      best[4 * cell + 2] = z;
      if (cell * size === this.kept.length) this.grow(size);
      for (let word = 0; word < size; word++) this.kept[cell * size + word] = words[2 * at + word];
    }
  }

  records(): Uint8Array {
    return new Uint8Array(this.kept.buffer.slice(0, this.cells.count * this.layout.size));
  }

  private grow(size: number): void {
    const larger = new Int32Array(2 * this.kept.length + 1024 * size);
    larger.set(this.kept);
    this.kept = larger;
  }
}
