import type { EventEmitter } from 'node:events';
import lazPerf from 'laz-perf';
import { InputError } from '../../errors.js';
import { checkHolds, viewOf } from '../reader.js';
import { AT, findVlr, type LasFile, LASZIP } from './header.js';
import { hasWaveforms } from './point-formats.js';

interface Decoder {
  HEAPU8: Uint8Array;
  _malloc(size: number): number;
  LASZip: new () => {
    open(file: number, size: number): void;
    getPoint(target: number): void;
    getPointLength(): number;
  };
}

const VARIABLE_CHUNKS = 0xffffffff;
/** The decoder's memory ends at 2 GiB, and holds the whole file. */
const MAX_BYTES = 2_000_000_000;
const BATCH_ROWS = 4096;

/** A new decoder for each file, so that a damaged one spoils no other and the memory is given back. */
function createDecoder(): Promise<Decoder> {
  // It adds handlers that would take over the host program's errors.
  const host: EventEmitter = process;
  const before = ['uncaughtException', 'unhandledRejection'].map((event) => ({ event, kept: host.listeners(event) }));
  const decoder = lazPerf.create({ print: () => {}, printErr: () => {} });
  for (const { event, kept } of before) {
    for (const listener of host.listeners(event)) if (!kept.includes(listener)) host.off(event, listener as () => void);
  }
  return decoder;
}

function checkChunks(bytes: Uint8Array, las: LasFile): void {
  const settings = findVlr(las.vlrs, LASZIP.user, LASZIP.id)?.data;
  if (!settings || settings.length < 34) throw new InputError('The LAZ file is damaged: it lacks its laszip record.');
  if (settings[0] < 2)
    throw new InputError('LAZ without chunks, from before LASzip 2, is not read; convert it with laszip.');
  const view = viewOf(bytes);
  const start = view.getUint32(AT.pointsStart, true);
  checkHolds(bytes.length - start, 8, 'the address of the chunk table');
  const table = Number(view.getBigInt64(start, true));
  if (table <= start) throw new InputError('The LAZ file has no chunk table; rewrite it with laszip.');
  checkHolds(bytes.length, table + 8, 'the compressed points');
  const chunks = view.getUint32(table + 4, true);
  checkHolds(table - start, chunks * las.recordSize, `${chunks} chunks`);
  const chunkRows = viewOf(settings).getUint32(12, true);
  // Even identical points cost some bits each.
  const room = Math.min(chunkRows === VARIABLE_CHUNKS ? Infinity : chunks * chunkRows, (table - start) * 4096);
  if (las.count > room)
    throw new InputError(`The LAZ header promises ${las.count} points, more than its chunks can hold.`);
}

export async function decompress(bytes: Uint8Array, las: LasFile): Promise<Uint8Array> {
  const { count, pointFormat, recordSize } = las;
  if (hasWaveforms(pointFormat)) {
    throw new InputError(`Waveform LAZ (point format ${pointFormat}) is not read; decompress it to LAS first.`, 415);
  }
  if (bytes.length > MAX_BYTES) throw new InputError(`A LAZ file may take at most ${MAX_BYTES} bytes.`, 413);
  checkChunks(bytes, las);
  const decoder = await createDecoder();
  const records = new Uint8Array(count * recordSize);
  try {
    const file = decoder._malloc(bytes.length);
    const batch = decoder._malloc(BATCH_ROWS * recordSize);
    decoder.HEAPU8.set(bytes, file);
    const reader = new decoder.LASZip();
    reader.open(file, bytes.length);
    for (let first = 0; first < count; first += BATCH_ROWS) {
      const end = batch + Math.min(BATCH_ROWS, count - first) * recordSize;
      for (let target = batch; target < end; target += recordSize) reader.getPoint(target);
      records.set(decoder.HEAPU8.subarray(batch, end), first * recordSize);
    }
  } catch {
    throw new InputError('The LAZ file is cut short or damaged: its points cannot be decompressed.');
  }
  return records;
}
