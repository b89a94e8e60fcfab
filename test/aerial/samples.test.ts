import { expect, test } from 'vitest';
import { classOfCode } from '../../cloud/classes.js';
import { Random } from '../../cloud/random.js';
import { AERIAL_CHANNELS } from '../../cloud/terrain/channels.js';
import { presetSettings } from '../../model/presets.js';
import { aerialSources } from '../../training/aerial/source.js';
import { statedFrame } from '../../training/scenes/source.js';
import { landscape, VILLAGE } from './landscape.js';

const POINTS = 512;
const { cloud, truth } = landscape({ ...VILLAGE, density: 2 });

/** Samples from as many scenes, and the names of the classes among them. */
function drawn(classes: { labels: string[]; codes: number[] }, scenes: number, channels = AERIAL_CHANNELS) {
  const preset = presetSettings({ architecture: 'scn-fast', task: 'scene', kind: 'aerial', ...classes });
  const labels = Int16Array.from(truth, (code) => classOfCode(classes, code));
  const [source] = aerialSources({ cloud, labels }, statedFrame(cloud, 'aerial'), { ...preset, channels }, 1);
  const samples = Array.from({ length: scenes }, (_, seed) => source.draw(POINTS, 'full', new Random(seed)));
  return { samples, seen: new Set(samples.flatMap(({ labels }) => Array.from(labels, (i) => classes.labels[i]))) };
}

const ALL = { labels: ['other', 'ground', 'vegetation', 'building', 'water'], codes: [1, 2, 5, 6, 9] };

test('simulated scenes are finite, and hold classes that the survey lacks', () => {
  const { samples, seen } = drawn(ALL, 60);
  expect(samples.every(({ points }) => points.every(Number.isFinite))).toBe(true);
  expect(seen).toEqual(new Set(ALL.labels));
});

test('a model is shown only as many channels as it has', () => {
  const fewer = AERIAL_CHANNELS.slice(0, AERIAL_CHANNELS.indexOf('terrainSlope') + 1);
  const [short, full] = [fewer, AERIAL_CHANNELS].map((channels) => drawn(ALL, 1, channels).samples[0].points);
  expect(short).toEqual(full.filter((_, i) => i % AERIAL_CHANNELS.length < fewer.length));
});
