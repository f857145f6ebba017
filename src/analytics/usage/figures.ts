const UNITS = [
  [1e9, 'B'],
  [1e6, 'M'],
  [1e3, 'k'],
] as const;

/** Not `toLocaleString`, whose first call loads locale data and takes longer than a status line may. */
function withCommas(digits: string): string {
  return digits.replace(/\B(?=(\d{3})+$)/g, ',');
}

export function wholeFigure(count: number): string {
  return withCommas(count.toFixed(0));
}

/** 950, 9.5k, 95k, 1.2M. */
export function shortFigure(count: number): string {
  const [size, unit] = UNITS.find(([size]) => Math.abs(count) >= size * 0.9995) ?? [1, ''];
  const scaled = count / size;
  return `${Number(scaled.toFixed(Math.abs(scaled) < 10 && size > 1 ? 1 : 0))}${unit}`;
}

export function dollars(amount: number): string {
  return `$${amount.toFixed(2).replace(/\d+/, withCommas)}`;
}

export function percent(part: number, whole: number): string {
  return `${(whole > 0 ? (part * 100) / whole : 0).toFixed(1)}%`;
}

/** 45m, 2h05m. */
export function duration(minutes: number): string {
  return minutes < 60 ? `${minutes}m` : `${Math.floor(minutes / 60)}h${String(minutes % 60).padStart(2, '0')}m`;
}

export function counted(count: number, noun: string): string {
  return `${wholeFigure(count)} ${noun}${count === 1 ? '' : 's'}`;
}
