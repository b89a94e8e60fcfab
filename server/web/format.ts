import type { Color } from '../../cloud/palette.js';

export const formatCount = (count: number): string => count.toLocaleString('en');

export const formatAmount = (amount: number): string => amount.toLocaleString('en', { maximumSignificantDigits: 3 });

export const formatShare = (share: number): string => (share < 0.001 ? '< 0.1%' : `${(100 * share).toFixed(1)}%`);

export const cssColor = (color: Color): string => `rgb(${color.join(' ')})`;
