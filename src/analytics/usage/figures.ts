export { duration, shortFigure, wholeFigure } from '../../core/figures.ts';
