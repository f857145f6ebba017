// A sandbox lets no command write to the store, but hooks run outside it. So there the CLI prints what it was asked
// to save, and the hook that sees the result does the saving.

export interface HandedSave {
  args: string[];
  input: string;
  cwd: string;
}

export const HANDED_SAVE_START =
  'Not saved: the sandbox cannot write to Spillway’s store, and no hook took this over: ';

export function isSave([family, action]: readonly string[]): boolean {
  return (family === 'memory' || family === 'checkpoint') && action === 'save';
}

export function handedSaveLine(save: HandedSave): string {
  return `${HANDED_SAVE_START}${JSON.stringify(save)}\n`;
}
