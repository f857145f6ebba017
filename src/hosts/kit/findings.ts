import type { Finding } from '../../core/host.ts';

/** Makes a finding of each detail that applies. */
const atLevel =
  (level: Finding['level']) =>
  (topic: string, ...details: (string | false | undefined)[]): Finding[] =>
    details.flatMap((detail) => (detail ? { level, topic, detail } : []));

export const ok = atLevel('ok');
export const limited = atLevel('limited');
export const problem = atLevel('problem');
