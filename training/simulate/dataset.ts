import type { Dataset, Example } from '../datasets/dataset.js';
import { S3DIS_CARD } from '../datasets/s3dis.js';
import { SHAPENET } from '../datasets/shapenet.js';
import { loadStock } from './load-stock.js';
import { simulateRoom } from './room.js';

/** The views of NYU from which furniture is cut. */
const STOCK_VIEWS = 370;
/** Each run's seed has a range of rooms to itself, and the first range is the test split's. */
const SEEDS_A_RUN = 10_000;

/** What simulated rooms owe besides ModelNet40 and NYU. */
export const SIMULATED_CARD: Dataset['card'] = {
  data: 'simulated rooms',
  credit: `${S3DIS_CARD.credit} ${SHAPENET.card.credit}`,
  terms: `${S3DIS_CARD.terms} ${SHAPENET.card.terms}`,
};

/** Rooms furnished from the datasets in `folder`, for the run with the given seed or for testing. */
export async function simulatedRooms(
  folder: string,
  count: number,
  run: number | 'test' = 1,
  spacing?: number,
): Promise<Example[]> {
  const stock = await loadStock(folder, STOCK_VIEWS);
  const first = run === 'test' ? 0 : SEEDS_A_RUN * (1 + run);
  return Array.from({ length: count }, (_, i) => ({
    name: `simulated room ${first + i}`,
    load: async () => simulateRoom(first + i, { stock, spacing }),
  }));
}
