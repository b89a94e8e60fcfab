import { InputError } from '../cloud/errors.js';
import type { Kind } from '../cloud/frame.js';
import { AERIAL_CHANNELS } from '../cloud/terrain/channels.js';
import { validate } from '../cloud/validate.js';
import { FORMAT_VERSION, type ModelMetadata, type Task, type Tiling } from './metadata.js';
import type { OutputName } from './outputs.js';
import { modelSettingsSchema, type Architecture, type ModelSettings, type NetworkSettings } from './settings.js';

export interface ModelRequest extends Pick<ModelMetadata, 'task' | 'labels' | 'codes' | 'categories'> {
  architecture: Architecture;
  /** For scenes; rooms by default. */
  kind?: Kind;
  channels?: string[];
  outputs?: OutputName[];
  dimensions?: 2 | 3;
  /** Changes to the architecture's settings. */
  network?: object;
  points?: number;
  alignHeading?: boolean;
  tiling?: Partial<Tiling>;
}

const PAPER_WIDTHS = [64, 64, 64, 128, 1024];
const ROOM_VOXEL = 0.05;

/** A survey has millions of points, and its channels tell much already: so large voxels, and a small network. */
const AERIAL = {
  tiles: { voxel: 1, size: 128, margin: 12, cut: 'tiles' as const },
  points: 4096,
  network: {
    stemNeighbours: 12,
    neighbours: 12,
    pointNeighbours: 8,
    neighbourFeatures: 12,
    levels: [32, 64, 128].map((width, level) => ({ width, blocks: level === 0 ? 1 : 2 })),
    dropPath: 0,
  },
};

function networkPreset(
  architecture: Architecture,
  task: Task,
  kind: Kind,
  flat: boolean,
  tiling: Tiling,
): NetworkSettings {
  switch (architecture) {
    case 'scn': {
      const sectors = flat ? { azimuths: 12, polars: 1 } : { azimuths: 3, polars: 3 };
      return { architecture, radius: 0.5, shells: 3, ...sectors, widths: PAPER_WIDTHS, contextBlocks: 5 };
    }
    case 'ascn': {
      const switches = { sharedKeys: false, relu: false, normKeys: false, skip: true, heads: 1 };
      return { architecture, widths: PAPER_WIDTHS, keyWidths: [32, 32, 32, 32, 64], ...switches };
    }
    case 'scn-fast': {
      const sectors = flat ? { azimuths: 8, polars: 1 } : { azimuths: 4, polars: 3 };
      const [widths, blocks] =
        task === 'scene'
          ? [
              [48, 96, 160, 192],
              [1, 1, 2, 1],
            ]
          : [
              [64, 128],
              [1, 2],
            ];
      return {
        architecture,
        radius: task === 'scene' ? 3.2 * tiling.voxel : flat ? 0.25 : 0.18,
        shells: 2,
        ...sectors,
        stemNeighbours: task === 'scene' ? 16 : 20,
        neighbours: 16,
        ...(task === 'scene' && kind !== 'room' && { pointNeighbours: 10 }),
        levels: widths.map((width, level) => ({ width, blocks: blocks[level] })),
        dropPath: 0.1,
        ...(kind === 'aerial' && AERIAL.network),
      };
    }
    case 'custom':
      return { architecture };
  }
}

/** The settings of a new model: the architecture's presets for the task, with the request's changes. */
export function presetSettings(request: ModelRequest): ModelSettings {
  const { architecture, task, labels, categories, dimensions = 3 } = request;
  const flat = dimensions === 2;
  const paper = architecture === 'scn' || architecture === 'ascn';
  const scene = task === 'scene';
  if (task === 'parts' && !categories) throw new InputError('A parts model needs its categories');
  const kind = scene ? (request.kind ?? 'room') : 'object';
  const axes = flat ? ['x', 'y'] : ['x', 'y', 'z'];
  const inRoom = paper && !flat ? ['roomX', 'roomY', 'roomZ'] : [];
  const tiles = paper
    ? { voxel: 0.03, size: 1, margin: 0, cut: 'columns' as const }
    : { voxel: ROOM_VOXEL, size: 4, margin: 0.4, cut: 'tiles' as const };
  const aerial = kind === 'aerial' ? AERIAL : undefined;
  const tiling: Tiling = { ...(aerial?.tiles ?? tiles), floor: kind === 'room' ? 'storey' : 'tile', ...request.tiling };
  const tellsUpright = !flat && architecture !== 'custom' && !scene;
  const ourClassifier = !flat && task === 'classify' && architecture === 'scn-fast';
  const usualOutputs = [...(tellsUpright ? ['upright'] : []), ...(ourClassifier ? ['known', 'embedding'] : [])];
  const trainedPoints = request.points ?? aerial?.points ?? (flat ? 256 : !scene ? 1024 : paper ? 2048 : 8192);
  return validate(modelSettingsSchema, 'The model settings', {
    formatVersion: FORMAT_VERSION,
    task,
    kind,
    labels,
    codes: request.codes,
    categories,
    channels: aerial
      ? AERIAL_CHANNELS
      : (request.channels ?? (scene ? [...axes, 'red', 'green', 'blue', ...inRoom] : axes)),
    outputs: [...new Set(['probabilities', ...(request.outputs ?? usualOutputs)])],
    minPoints: flat ? 8 : 32,
    trainedPoints,
    maxPoints: Math.max(trainedPoints, paper ? 4096 : 65536),

    tiling: scene ? tiling : undefined,
    card: {},
    network: { ...networkPreset(architecture, task, kind, flat, tiling), ...request.network },
    alignHeading: !flat && !scene && (request.alignHeading ?? !paper),
    temperature: 1,
  });
}
