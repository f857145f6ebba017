import { markdownLines } from '../core/markdown.ts';
import { UserError } from '../core/user-error.ts';

// No dots, so that `${{ github.ref }}` and the like are ordinary text.
const PLACEHOLDER = /(\{\{ *[\p{L}_][\p{L}\p{M}\p{N}_-]* *\}\})/gu;

const nameIn = (placeholder: string): string => placeholder.slice(2, -2).trim().normalize();

/** The names that a template needs, in the order of their first use. */
export function variablesOf(template: string): string[] {
  return [...new Set(template.match(PLACEHOLDER)?.map(nameIn))];
}

/** Reads `name=value` arguments. A value may hold anything, further equals signs included. */
export function parseAssignments(assignments: readonly string[]): Map<string, string> {
  return new Map(
    assignments.map((assignment) => {
      const at = assignment.indexOf('=');
      if (at > 0) return [assignment.slice(0, at).normalize(), assignment.slice(at + 1)];
      throw new UserError(`"${assignment}" is not name=value. Quote a value that has spaces: topic="two words".`);
    }),
  );
}

/** `{{ x }}` in a piece of code is most likely an example of another template language. */
export function requiredVariables({ body, isAgentSkill }: { body: string; isAgentSkill?: boolean }): string[] {
  const withoutExamples = (code: string): string => code.replaceAll('{{ ', '');
  const lines = markdownLines(isAgentSkill ? '' : body).map(({ text, inCode }) =>
    inCode ? withoutExamples(text) : text.replace(/`[^`]*`/g, withoutExamples),
  );
  return variablesOf(lines.join('\n'));
}

/** Fills every placeholder in one pass, so that a value which looks like a placeholder stays as it is. */
export function fillTemplate(
  template: string,
  values: ReadonlyMap<string, string>,
  required: readonly string[] = variablesOf(template),
): string {
  const missing = required.filter((name) => !values.has(name));
  if (missing.length > 0) {
    const example = missing.map((name) => `${name}=…`).join(' ');
    throw new UserError(`This skill needs a value for ${missing.join(', ')}. Add: ${example}`);
  }
  return template.replace(PLACEHOLDER, (placeholder) => values.get(nameIn(placeholder)) ?? placeholder);
}

/** Rewrites the text between placeholders, which themselves stay as they are. */
export function aroundPlaceholders(template: string, rewrite: (text: string) => string): string {
  // Splitting at a pattern with one group puts that group's matches at the odd places.
  const parts = template.split(PLACEHOLDER);
  return parts.map((part, at) => (at % 2 === 0 ? rewrite(part) : part)).join('');
}
