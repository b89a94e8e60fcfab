import { stepOf } from '../program.js';
import { affineStep, type Rule } from './rewrite.js';

/** Softmax rows add up to 1, so `A (X W + b) = (A X) W + b`: with one head, attention can pool the narrower X. */
export const narrowAttention: Rule = (step, { program, newId }) => {
  if (step.op !== 'attend' || step.heads !== 1) return undefined;
  const [queries, keys, values] = step.inputs;
  const map = affineStep(program, values);
  const x = map && stepOf(program, map.inputs[0]);
  if (!map || !x || x.width > map.width) return undefined;
  const pooled = { ...step, id: newId(), inputs: [queries, keys, x.id], width: x.width };
  return [pooled, { ...map, id: step.id, inputs: [pooled.id] }];
};
