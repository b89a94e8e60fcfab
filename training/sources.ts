import { createHash, type Hash } from 'node:crypto';
import type { Cloud } from '../cloud/cloud.js';
import type { Frame } from '../cloud/frame.js';
import { Random } from '../cloud/random.js';
import { aerialSources } from './aerial/source.js';
import type { Dataset, Example } from './datasets/dataset.js';
import { holdOut, withExample, withLabelSets, type Source, type Split } from './feed.js';
import { judgeSource } from './judge/source.js';
import { objectSource } from './objects/source.js';
import type { RunState } from './run-state.js';
import { sceneSources, statedFrame } from './scenes/source.js';
import type { StartOptions } from './start.js';
import { dealDraws, type Team } from './team.js';

/** Enough pieces for a validation split that covers every class. */
const FEWEST_SCENE_PIECES = 12;
/** With fewer examples each, replicas would differ in kind, and so would their batch norms. */
const FEWEST_OF_A_REPLICA = 100;

/** Reads this replica's part of the data. `digest` is that of all the points and labels that it read. */
export async function loadSplit(
  dataset: Dataset,
  examples: Example[],
  { settings, recipe }: RunState,
  team: Team,
  findFrame?: StartOptions['findFrame'],
): Promise<Split & { digest: string }> {
  const digest: Hash = createHash('sha256');
  const frameOf = (cloud: Cloud): Frame | Promise<Frame> =>
    findFrame && !dataset.kind && settings.kind !== 'other' ? findFrame(cloud) : statedFrame(cloud, settings.kind);

  async function load(wanted: Example[], among = wanted.length): Promise<Source[]> {
    const sources: Source[] = [];
    const pieces = Math.ceil(FEWEST_SCENE_PIECES / among);
    for (const example of wanted) {
      await withExample(example, async (loaded) => {
        const { cloud, labels } = loaded;
        digest.update(cloud.positions).update(labels ?? String(example.label));
        const cutScene = settings.kind === 'aerial' ? aerialSources : sceneSources;
        const made =
          settings.task === 'scene'
            ? cutScene(loaded, await frameOf(cloud), settings, pieces)
            : [
                settings.outputs.includes('scale')
                  ? judgeSource(example, cloud)
                  : objectSource(example, loaded, settings, recipe.scanned),
              ];
        sources.push(...made.map((source) => withLabelSets(source, settings.labels.length, dataset.labelSets)));
      });
    }
    return sources;
  }

  /** Every replica holds out the same sources. */
  function divide(sources: Source[], heldShare: number): Split {
    const { train, validation } = holdOut(sources, settings.labels.length, heldShare, new Random(recipe.seed));
    return { train: dealDraws(train, team), validation };
  }

  async function split(): Promise<Split> {
    const held = await dataset.split('validation');
    if (held.length === 0) return divide(await load(examples), recipe.validationShare);
    const train =
      examples.length >= FEWEST_OF_A_REPLICA * team.size
        ? await load(
            examples.filter((_, i) => i % team.size === team.rank),
            examples.length,
          )
        : dealDraws(await load(examples), team);
    if (!recipe.trainedValidation) return { train, validation: team.rank === 0 ? await load(held) : [] };
    const rest = divide(await load(held), 1 - recipe.trainedValidation);
    return { train: [...train, ...rest.train], validation: rest.validation };
  }

  return { ...(await split()), digest: digest.digest('hex') };
}
