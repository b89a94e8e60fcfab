import { InputError } from '../../cloud/errors.js';
import type { Network } from '../ops.js';
import type { ModelSettings } from '../settings.js';
import { ascn } from './ascn.js';
import { scnFast } from './scn-fast.js';
import { scn } from './scn.js';

/** The network that the settings describe, or `custom`. Objects are centred and scaled before it sees them. */
export function buildNetwork(model: ModelSettings, custom?: Network): Network {
  const { network } = model;
  return (ops, input, category) => {
    const points = model.task === 'scene' ? input : ops.normalize(input, { align: model.alignHeading });
    switch (network.architecture) {
      case 'scn':
        return scn(ops, points, network, model, category);
      case 'ascn':
        return ascn(ops, points, network, model, category);
      case 'scn-fast':
        return scnFast(ops, points, network, model, category);
      case 'custom':
        if (!custom)
          throw new InputError('This checkpoint is of a custom network: pass its function, or use its .onnx');
        return custom(ops, points, category);
    }
  };
}
