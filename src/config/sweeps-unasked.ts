import type { Settings } from './schema.ts';

/** Whether history is swept without anyone being asked. Apart from the schema, so that the mod need not load that. */
export function sweepsUnasked({ 'longSessions.mode': mode }: Pick<Settings, 'longSessions.mode'>): boolean {
  return mode === 'sweep' || mode === 'auto';
}
