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
