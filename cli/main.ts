#!/usr/bin/env node
// Each command's module is loaded only when it runs: start-up is most of the time that a small file takes.
import { createRequire } from 'node:module';
import type { z } from 'zod';
import { Command, InvalidArgumentError, Option } from 'commander';
import { exportOptionsSchema } from '../export/precision.js';
import { readOptionsSchema } from '../formats/read-options.js';
import { classifyOptionsSchema, embedOptionsSchema, segmentOptionsSchema } from '../pipeline/options.js';
import { loadOptionsSchema } from '../runtime/options.js';
import { conditionsSchema } from '../training/condition-options.js';
import { datasetOptionsSchema } from '../training/datasets/options.js';
import { scoreOptionsSchema } from '../training/scores/options.js';
import { labelFileOptionsSchema } from '../workflows/label-options.js';
import { withFlags } from './flags.js';
import { report } from './report.js';
import { addServeCommand } from './serve.js';

function number(problem: string, fits: (value: number) => boolean): (text: string) => number {
  return (text) => {
    if (text.trim() === '' || !fits(Number(text))) throw new InvalidArgumentError(`Give ${problem}.`);
    return Number(text);
  };
}
const count = number('a whole number above 0', (value) => Number.isInteger(value) && value > 0);
const whole = number('a whole number', (value) => Number.isInteger(value) && value >= 0);
const share = number('a number between 0 and 1', (value) => value > 0 && value < 1);
const choice = (flags: string, about: string, choices: readonly string[]): Option =>
  new Option(flags, about).choices(choices);

const { version, description } = createRequire(import.meta.url)('shapecontext/package.json');
const program = new Command('shapecontext').description(description).version(version);
const MODEL = 'a built-in name, a checkpoint folder or an .onnx file';

function inferenceCommand(name: string, about: string, ...schemas: z.ZodObject[]): Command {
  return withFlags(program.command(name).description(about), ...schemas, loadOptionsSchema).option(
    '--json',
    'print JSON',
  );
}

function withDataOptions(command: Command): Command {
  command.requiredOption('--data <path>', 'a known dataset, one folder of files per class, or labelled scans');
  return withFlags(command, datasetOptionsSchema);
}

addServeCommand(program);

inferenceCommand('classify', 'say what each object is', classifyOptionsSchema, readOptionsSchema)
  .argument('<paths...>', 'files, or folders of them')
  .option('--model <model>', MODEL)
  .action(async (paths, flags) => (await import('./classify.js')).classifyFiles(paths, flags));

inferenceCommand(
  'embed',
  'find the most similar objects, or print their embeddings',
  embedOptionsSchema,
  readOptionsSchema,
)
  .argument('<paths...>', 'files, or folders of them')
  .option('--model <model>', MODEL)
  .action(async (paths, flags) => (await import('./embed.js')).embedFiles(paths, flags));

inferenceCommand(
  'segment',
  'give every point of a scene, or of an object, a class',
  segmentOptionsSchema,
  readOptionsSchema,
  labelFileOptionsSchema,
)
  .argument('<paths...>', 'files, or folders of them')
  .requiredOption('--out <path>', 'the labelled file, whose extension gives its format; for several inputs, a folder')
  .option('--model <model>', MODEL)
  .action(async (paths, flags) => (await import('./segment.js')).segmentFiles(paths, flags));

withFlags(program.command('info'), readOptionsSchema)
  .description('show what a file holds')
  .argument('<paths...>', 'files, or folders of them')
  .option('--json', 'print JSON')
  .action(async (paths, flags) => {
    const [{ forEachFile, listInputs }, { info }] = await Promise.all([import('./files.js'), import('./info.js')]);
    await forEachFile(await listInputs(paths), ({ path }) => info(path, flags));
  });

program
  .command('sample')
  .description('print a generated cloud as a JSON request')
  .argument('<name>', 'chair, table, airplane, lamp, bottle or room')
  .option('--points <n>', 'how many points', count)
  .action(async (name, flags) => (await import('./sample.js')).printSample(name, flags));

withDataOptions(program.command('train').description('train a model, and leave a checkpoint and its .onnx'))
  .requiredOption('--out <dir>', 'the folder for the model')
  .addOption(choice('--arch <architecture>', 'the network (default: scn-fast)', ['scn-fast', 'scn', 'ascn']))
  .addOption(choice('--task <task>', 'what to learn (default: what the data is for)', ['classify', 'parts', 'scene']))
  .option('--recipe <recipe>', 'a built-in recipe or a JSON file of settings')
  .option('--from <model>', 'fine-tune a built-in model or a checkpoint')
  .option('--judge <model>', "embed this model's judge, or else this model, to tell how an input sits")
  .option('--epochs <n>', 'passes over the data', count)
  .option('--batch-size <n>', 'clouds in a step', count)
  .option('--replicas <n>', 'threads that each take a batch, and share each step (default: 1)', count)
  .option('--learning-rate <rate>', 'the highest learning rate', share)
  .option('--points <n>', 'points in a cloud', count)
  .option('--seed <n>', 'the same seed gives the same model', whole)
  .option('--resume', 'go on with the run in --out')
  .action(async (flags) => (await import('./train.js')).train(flags));

withDataOptions(
  inferenceCommand(
    'eval',
    'score a model on labelled data, through the serving pipeline',
    conditionsSchema,
    scoreOptionsSchema,
  ),
)
  .argument('<model>', MODEL)
  .addOption(
    choice('--split <split>', 'default: test, else validation, else all of the data', ['train', 'validation', 'test']),
  )
  .option('--match <text>', 'score only the examples whose names hold this')
  .option('--out <dir>', 'write scores.json and scores.svg here')
  .option('--overwrite', 'replace scores that are there already')
  .option('--state-up', 'tell the model the up axis')
  .option('--auto-up', 'leave the up axis for the model to find (the default)')
  .action(async (model, flags) => (await import('./eval.js')).evaluateModel(model, flags));

withFlags(program.command('export'), exportOptionsSchema)
  .description('write a model as one ONNX file for other runtimes')
  .argument('<model>', 'a built-in name or a checkpoint folder')
  .requiredOption('--out <file>', 'the .onnx file')
  .action(async (model, flags) => (await import('./export.js')).exportModel(model, flags));

program
  .command('models')
  .description('list the built-in models')
  .option('--json', 'print JSON')
  .action(async (flags) => (await import('./models.js')).listModels(flags));

program
  .command('setup')
  .description('install the training backend and, where there is an NVIDIA GPU, the CUDA provider')
  .addOption(
    choice('--from <source>', 'where TensorFlow comes from (default: conda-forge if micromamba or conda is found)', [
      'conda-forge',
      'stock',
    ]),
  )
  .addOption(choice('--only <part>', 'install one of the two', ['training', 'cuda']))
  .action(async (flags) => (await import('./setup.js')).setup(flags));

program
  .command('doctor')
  .description('report versions, backends and GPUs')
  .option('--json', 'print JSON')
  .action(async (flags) => (await import('./doctor.js')).doctor(flags));

void program.parseAsync().catch(report);
