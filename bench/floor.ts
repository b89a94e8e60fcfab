import { generateSample } from '../cloud/samples.js';
import { writeLabelledFile } from '../formats/write.js';

export const ROOM_SQUARE_METRES = 30;

/** Rooms of 6 m × 5 m side by side, as binary PLY. */
export async function writeFloor(path: string, rooms: number, roomPoints = 1_000_000): Promise<string> {
  const room = generateSample('room', roomPoints);
  const positions = new Float64Array(3 * rooms * roomPoints);
  const colors = new Uint8Array(positions.length);
  for (let i = 0; i < rooms; i++) {
    const [stretch, shift] = [
      [6 / 5, 5 / 4, 1],
      [6.2 * (i % 5), 5.2 * Math.floor(i / 5), 0],
    ];
    positions.set(
      room.positions.map((value, at) => value * stretch[at % 3] + shift[at % 3]),
      i * room.positions.length,
    );
    colors.set(room.colors ?? [], i * room.positions.length);
  }
  const rows = rooms * roomPoints;
  await writeLabelledFile(
    path,
    { dimensions: 3, positions, colors },
    { classes: ['none'], labels: new Int16Array(rows), confidence: new Float32Array(rows) },
  );
  return path;
}
