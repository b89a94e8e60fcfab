import type { Step } from '../../model/trace.js';
import { stepOf, type Layer, type Program } from '../program.js';

export type DenseStep = Extract<Step, { op: 'dense' }>;

export interface Editor {
  /** The program so far, for looking up earlier steps and adding layers. */
  program: Program;
  newId(): number;
  readers(id: number): number;
}

/** Gives the steps to put in a step's place, the last of them with its id, or nothing to leave it. */
export type Rule = (step: Step, editor: Editor) => Step[] | undefined;

/** The step, where it is an affine map of one input. */
export function affineStep(program: Program, id: number): DenseStep | undefined {
  const step = stepOf(program, id);
  return step.op === 'dense' && !step.relu && step.inputs.length === 1 ? step : undefined;
}

/** Applies a rule to each step in turn, then drops the steps and layers that no output depends on. */
export function rewrite(source: Program, rule: Rule): Program {
  const program: Program = { steps: [], outputs: source.outputs, layers: new Map(source.layers) };
  const needed = new Set(Object.values(source.outputs));
  let lastId = Math.max(...source.steps.map(({ id }) => id));
  const readers = (id: number): number =>
    source.steps.filter(({ inputs }) => inputs.includes(id)).length + +needed.has(id);
  for (const step of source.steps)
    program.steps.push(...(rule(step, { program, newId: () => ++lastId, readers }) ?? [step]));

  for (const step of program.steps.toReversed()) if (needed.has(step.id)) step.inputs.forEach((id) => needed.add(id));
  const steps = program.steps.filter(({ id }) => needed.has(id));
  const layers = new Map(
    steps.flatMap((step) =>
      step.op === 'dense' ? [[step.name, program.layers.get(step.name) as Layer] as const] : [],
    ),
  );
  return { steps, outputs: source.outputs, layers };
}
