import { listSummaries, MAX_STORED_SUMMARIES } from '../compression/summaries/summaries.ts';
import type { Runtime } from '../config/runtime.ts';
import { listSkills } from '../skills/store.ts';
import type { Scope } from '../store/namespace.ts';
import type { ExportFile } from './export-format.ts';
import { listMemories } from './memories.ts';

const iso = (at: number): string => new Date(at).toISOString();

/** The memories, skills and summaries of one scope. */
export function exportNamespace(runtime: Runtime, scope: Scope): Required<ExportFile> & { exportedAt: string } {
  // Seen from a namespace that holds nothing, no user-wide skill is hidden by a project's.
  const viewpoint = scope === 'user' ? { ...runtime, settings: { ...runtime.settings, namespace: '' } } : runtime;
  const skills = listSkills(viewpoint).filter((skill) => skill.scope === scope);
  const summaries = scope === 'project' ? listSummaries(runtime, MAX_STORED_SUMMARIES) : [];
  return {
    version: 1,
    exportedAt: iso(runtime.now()),
    memories: listMemories(runtime, { scope }).map(({ key, content, tags, priority, createdAt, updatedAt }) => {
      return { key, content, tags, priority, createdAt: iso(createdAt), updatedAt: iso(updatedAt) };
    }),
    skills: skills.map(({ name, description, body, isAgentSkill, folder, updatedAt }) => {
      return { name, description, template: body, isAgentSkill, folder, updatedAt: iso(updatedAt) };
    }),
    summaries: summaries.map(({ id, scope, title, text, originalTokens, at }) => {
      return { sessionId: id, scope, title, content: text, originalTokenCount: originalTokens, updatedAt: iso(at) };
    }),
  };
}
