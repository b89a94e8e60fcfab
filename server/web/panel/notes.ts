import type { ModelCard } from '../../../model/metadata.js';
import type { Assumptions } from '../../runtime/segment.js';
import { byId } from '../dom.js';
import { formatCount } from '../format.js';

const UNITS_FROM = { option: 'as chosen', file: 'from the file', inferred: 'inferred', default: 'by default' };

/** The small print under a result: how the cloud was understood, and the model's data and terms. */
export function showNotes(
  { up, units, unitsFrom, color, storeys = 1, strays }: Partial<Assumptions> = {},
  card: ModelCard = {},
): void {
  const assumptions = [
    up && `${up} up`,
    units && unitsFrom && `units ${units} (${UNITS_FROM[unitsFrom]})`,
    color === false && 'no colour',
    storeys > 1 && `${storeys} storeys`,
    strays && `stray points: ${formatCount(strays)}`,
  ].filter(Boolean);
  byId('assumed').textContent = assumptions.length > 0 ? `Taken as ${assumptions.join(', ')}.` : '';
  byId('card').textContent = [card.data && `Trained on ${card.data}`, card.terms].filter(Boolean).join(' · ');
}
