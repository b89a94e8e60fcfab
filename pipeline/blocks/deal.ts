/** Deals the rows of an input, in whatever order they come, to the blocks that need them. */
import { type Cloud, rowCount } from '../../cloud/cloud.js';
import type { Frame } from '../../cloud/frame.js';
import { rowsWhere } from '../../cloud/lattice.js';
import type { Store } from '../../cloud/store.js';
import { LowestRecords } from './lowest.js';
import { asDoubles, type Layout, layoutOf, pack, pickRecords, unpack } from './packed.js';
import { blocksOf, grown, holds, metresAlong, overlap, type Plan } from './plan.js';

/** How far, in metres, a block is shown what lies around it. */
export interface Surroundings {
  /** Every point. */
  near: number;
  /** The lowest point of each of the terrain's cells, which is enough to find it. */
  far: number;
}

/** Stored records. */
interface Parcel {
  count: number;
  records(): Uint8Array;
}

/** Some of a block's own rows, all from one chunk. */
export interface OwnParcel extends Parcel {
  chunk: number;
  /** Their numbers in that chunk, as int32. */
  rows(): Uint8Array;
}

export interface Block {
  area: Plan;
  own: OwnParcel[];
  near: Parcel[];
  lowest?: Parcel;
}

export function countOf(parcels: Parcel[]): number {
  return parcels.reduce((total, { count }) => total + count, 0);
}

/** The rows under `low`, and those from `high` on. With the bounds the other way round, some rows are in both. */
function parted(rows: Int32Array, values: Float64Array, low: number, high: number): [Int32Array, Int32Array] {
  const [under, over] = [new Int32Array(rows.length), new Int32Array(rows.length)];
  let [underCount, overCount] = [0, 0];
  for (let i = 0; i < rows.length; i++) {
    const value = values[(under[underCount] = over[overCount] = rows[i])];
    underCount += +(value < low);
    overCount += +(value >= high);
  }
  return [under.subarray(0, underCount), over.subarray(0, overCount)];
}

export class Dealer {
  readonly blocks: Block[];
  /** The number of rows in each chunk. */
  readonly sizes: number[] = [];
  private readonly byArea: Map<Plan, Block>;
  private layout!: Layout;

  constructor(
    private readonly plan: Plan,
    private readonly frame: Frame,
    private readonly around: Surroundings,
    private readonly store: Store,
  ) {
    this.blocks = blocksOf(plan).map((area) => ({ area, own: [], near: [] }));
    this.byArea = new Map(this.blocks.map((block) => [block.area, block]));
  }

  /** Takes the next chunk, and gives its number of rows. A row without a position goes to no block. */
  deal(cloud: Cloud): number {
    this.layout ??= layoutOf(cloud);
    const chunk = this.sizes.push(rowCount(cloud)) - 1;
    const ground = [0, 1].map((axis) => metresAlong(axis, this.frame, cloud.positions));
    const [x, y] = ground;
    /** `rows` are those within the area or near it, in order. */
    const visit = (area: Plan, rows: Int32Array): void => {
      if (rows.length === 0) return;
      if (area.cut) {
        const { axis, at, sides } = area.cut;
        const halves = parted(rows, ground[axis], at + this.around.near, at - this.around.near);
        return sides.forEach((side, i) => visit(side, halves[i]));
      }
      // Own rows move to the front, in place.
      const near: number[] = [];
      let count = 0;
      for (let i = 0; i < rows.length; i++) {
        if (holds(area, x[rows[i]], y[rows[i]])) rows[count++] = rows[i];
        else near.push(rows[i]);
      }
      const block = this.byArea.get(area) as Block;
      if (near.length > 0) block.near.push(this.parcel(pack(cloud, Int32Array.from(near))));
      if (count === 0) return;
      const own = rows.slice(0, count);
      block.own.push({ ...this.parcel(pack(cloud, own)), chunk, rows: this.store.put(new Uint8Array(own.buffer)) });
    };
    visit(
      this.plan,
      rowsWhere(x.length, (row) => Number.isFinite(x[row] + y[row])),
    );
    return x.length;
  }

  /** The block's own rows, in the input's order, and then those around it. */
  assemble(block: Block): Cloud {
    const [near, far] = [this.around.near, this.around.far].map((by) => grown(block.area, by));
    const others =
      this.around.far > 0 ? this.blocks.filter((other) => other !== block && overlap(other.area, far)) : [];
    const distant = others.map((other) => {
      const records = (other.lowest ??= this.lowestOf(other)).records();
      const [x, y] = [0, 1].map((axis) => this.metres(axis, records));
      const rows = rowsWhere(x.length, (row) => holds(far, x[row], y[row]) && !holds(near, x[row], y[row]));
      return { count: rows.length, records: () => pickRecords(records, this.layout, rows) };
    });
    return unpack(this.join([...block.own, ...block.near, ...distant]), this.layout);
  }

  private parcel(records: Uint8Array): Parcel {
    return { count: records.length / this.layout.size, records: this.store.put(records) };
  }

  private join(parcels: Parcel[]): Uint8Array {
    const { size } = this.layout;
    const records = new Uint8Array(countOf(parcels) * size);
    let at = 0;
    for (const parcel of parcels) {
      records.set(parcel.records(), at);
      at += parcel.count * size;
    }
    return records;
  }

  private metres(axis: number, records: Uint8Array): Float64Array {
    return metresAlong(axis, this.frame, asDoubles(records), this.layout.size / 8);
  }

  private lowestOf(block: Block): Parcel {
    const lowest = new LowestRecords(this.frame, this.layout);
    for (const parcel of block.own) lowest.add(parcel.records());
    return this.parcel(lowest.records());
  }
}
