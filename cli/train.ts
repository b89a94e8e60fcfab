import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import { validateJson } from '../cloud/validate.js';
import { PACKAGE_ROOT } from '../model/built-in.js';
import type { Task } from '../model/metadata.js';
import type { ReadingOptions } from '../training/datasets/dataset.js';
import { HEADLINE } from '../training/metrics.js';
import { recipeChangesSchema, type Recipe } from '../training/recipe.js';
import { train as runTraining } from '../workflows/train.js';
import { printClassUses } from './class-uses.js';
import { progressBar } from './progress.js';

export interface TrainFlags
  extends
    ReadingOptions,
    Partial<Pick<Recipe, 'epochs' | 'batchSize' | 'learningRate' | 'points' | 'replicas' | 'seed'>> {
  data: string;
  out: string;
  arch?: Recipe['architecture'];
  task?: Task;
  recipe?: string;
  from?: string;
  resume?: boolean;
}

async function readRecipe(nameOrPath: string): Promise<Partial<Recipe>> {
  const builtIn = join(PACKAGE_ROOT, 'recipes', `${nameOrPath}.json`);
  const path = existsSync(builtIn) ? builtIn : nameOrPath;
  return validateJson(recipeChangesSchema, path, await readFile(path, 'utf8'));
}

/** The card travels with the model, so it must not tell where things lie on this machine. */
function commandForCard(words: string[]): string {
  const plain = words
    .flatMap((word) => (word.startsWith('--') ? word.split(/=(.*)/s, 2) : [word]))
    .filter((word) => word !== '--resume');
  return ['shapecontext', ...plain.map((word) => (isAbsolute(word) ? basename(word) : word))].join(' ');
}

export async function train(flags: TrainFlags): Promise<void> {
  const { arch: architecture, task, epochs, batchSize, learningRate, points, replicas, seed } = flags;
  const given = Object.entries({ architecture, task, epochs, batchSize, learningRate, points, replicas, seed }).filter(
    ([, value]) => value !== undefined,
  );
  const bar = progressBar('training');
  const { settings } = await runTraining({
    ...flags,
    recipe: { ...(flags.recipe ? await readRecipe(flags.recipe) : {}), ...Object.fromEntries(given) },
    command: commandForCard(process.argv.slice(2)),
    onData: ({ found, uses }) => found && printClassUses(found.fields, uses, 'learnt'),
    onStep: ({ step, steps, loss }) => bar.update(step, steps, `| loss ${loss.toFixed(3)}`),
    onEpoch({ epoch, loss, validationScore, seconds }, { recipe, settings }) {
      bar.stop();
      const score = `validation ${HEADLINE[settings.task]} ${(100 * validationScore).toFixed(1)}%`;
      console.log(`epoch ${epoch}/${recipe.epochs}  loss ${loss.toFixed(3)}  ${score}  ${seconds.toFixed(1)} s`);
    },
  }).finally(() => bar.stop());
  console.log(
    `Trained for ${settings.card.training}.\nUse it with --model ${flags.out}, or serve it with --models ${dirname(flags.out)} as ?model=${basename(resolve(flags.out))}.`,
  );
}
