const UNITS = [
  [1e9, 'B'],
  [1e6, 'M'],
  [1e3, 'k'],
] as const;

export function wholeFigure(count: number): string {
  return Math.round(count).toLocaleString('en-US');
}

/** 950, 9.5k, 95k, 1.2M. */
export function shortFigure(count: number): string {
  const [size, unit] = UNITS.find(([size]) => Math.abs(count) >= size * 0.9995) ?? [1, ''];
  const scaled = count / size;
  return `${Number(scaled.toFixed(Math.abs(scaled) < 10 && size > 1 ? 1 : 0))}${unit}`;
}

/** 45m, 2h05m. */
export function duration(minutes: number): string {
  return minutes < 60 ? `${minutes}m` : `${Math.floor(minutes / 60)}h${String(minutes % 60).padStart(2, '0')}m`;
}

/** To one decimal place, and 0 where there is no whole. */
export function percentOf(part: number, whole: number): number {
  return whole === 0 ? 0 : Math.round((1000 * part) / whole) / 10 || 0;
}

/** To a hundredth of a cent. */
export function roundedUsd(dollars: number): number {
  return Math.round(dollars * 1e4) / 1e4 || 0;
}

export function dollars(amount: number): string {
  return amount.toLocaleString('en-US', { style: 'currency', currency: 'USD' });
}

/** 1 line, 1,200 lines. */
export function counted(count: number, one: string, many = `${one}s`): string {
  return `${wholeFigure(count)} ${count === 1 ? one : many}`;
}

/** 1200 lines. A model pays for a separator, and formatting one would load locale data in every hook. */
export function countedForModel(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}
