export { counted, dollars, percentOf, roundedUsd } from '../../core/figures.ts';
export { total } from '../../core/lists.ts';
