import { stepOf } from '../program.js';
import type { Rule } from './rewrite.js';

/** ReLU never reorders, so `max(relu(X)) = relu(max(X))`, on far fewer values. */
export const maxBeforeRelu: Rule = (step, { program, newId, readers }) => {
  if ((step.op !== 'pool' && step.op !== 'reduce') || step.how !== 'max') return undefined;
  const source = stepOf(program, step.inputs[0]);
  if (source.op !== 'dense' || !source.relu || readers(source.id) > 1) return undefined;
  const linear = { ...source, id: newId(), relu: false };
  const max = { ...step, id: newId(), inputs: step.inputs.with(0, linear.id) };
  return [linear, max, { op: 'relu', id: step.id, inputs: [max.id], width: step.width, rows: step.rows }];
};
