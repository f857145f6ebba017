import { loadSource } from './load-source.mjs';

const noteFor = (source) => `<!-- Generated from ${source} by \`npm run bundle\`. -->`;
const cell = (text) => String(text).replaceAll('|', '\\|');
const sentence = (text = '') => text.replace(/\s+/g, ' ').trim();

/** "from 1 to 20" as 1–20, and "of 10 or more" as ≥10. */
function rangeIn(expects) {
  const [least, most] = expects.match(/-?[\d.]+/g) ?? [];
  if (least === undefined) return '';
  return most === undefined ? `≥${least}` : `${least}–${most}`;
}

function settingsPage({ SETTINGS, SETTING_NAMES, MAIN_SETTINGS }) {
  const row = (name) => {
    const { fallback, about, expects, userOnly, less } = SETTINGS[name];
    const values = expects.startsWith('one of ') ? expects.slice('one of '.length) : rangeIn(expects);
    return `| \`${name}\`${userOnly ? ' †' : ''}${less ? ' ↓' : ''} | \`${JSON.stringify(fallback)}\`${values && ` (${values})`} | ${cell(about)} |`;
  };
  const tableOf = (names) =>
    ['| Setting | Default (choices) | Meaning |', '|---|---|---|', ...names.map(row)].join('\n');
  return `${noteFor('src/config/schema.ts')}
# Settings

Spillway needs no settings. To change one:

\`\`\`sh
spillway settings set recallLimit 5             # for you
spillway settings set recallLimit 5 --project   # for everyone in this project
spillway settings unset recallLimit
\`\`\`

## The main settings

A repository may be hostile, so its file cannot set what is marked †. It can turn what is marked ↓ down or off, but never on.

${tableOf(MAIN_SETTINGS)}

## Where settings come from

Each source overrides the ones before it:

1. \`config.json\` in \`SPILLWAY_HOME\`, or \`~/.spillway\`.
2. \`spillway.config.json\` at the top of the project.
3. Variables, such as \`SPILLWAY_MAX_INLINE_CHARS\` or \`SPILLWAY_COMPRESSION_THRESHOLD\`.
4. A command's flags.

\`\`\`jsonc
{
  "maxInlineChars": 16000, // comments and trailing commas are fine
  "compression": { "threshold": 12000 },
}
\`\`\`

\`hooks/settings.schema.json\` is the JSON Schema. Files are UTF-8, up to
1 MB. An unknown name or a wrong value is reported and ignored, unless that might do more than
you meant: a wrong switch counts as off, and a wrong limit on the store as no limit. A file that cannot be read turns Spillway off
until it is mended. What was stored can still be fetched.

## The other settings

${tableOf(SETTING_NAMES.filter((name) => !MAIN_SETTINGS.includes(name)))}
`;
}

function settingsSchema({ SETTINGS, SETTING_NAMES, toJSONSchema }) {
  const properties = { $schema: { type: 'string' }, version: { const: 1 } };
  for (const name of SETTING_NAMES) {
    const { $schema, ...shape } = toJSONSchema(SETTINGS[name].schema());
    properties[name] = { description: SETTINGS[name].about, ...shape, default: SETTINGS[name].fallback };
    const [group, member] = name.split('.');
    if (!member) continue;
    properties[group] ??= { type: 'object', properties: {}, additionalProperties: false };
    properties[group].properties[member] = properties[name];
  }
  const head = { $schema: 'https://json-schema.org/draft/2020-12/schema', title: 'Spillway settings', type: 'object' };
  return `${JSON.stringify({ ...head, properties, additionalProperties: false }, null, 2)}\n`;
}

async function commandsPage({ makeCli, GROUPS }) {
  const commands = (await makeCli()).definitions();
  const sections = Object.keys(GROUPS).map((group) => {
    const rows = commands
      .filter(({ category }) => sentence(category) === group)
      .map(({ usage, description }) => {
        return `| \`${cell(usage.replace('spillway ', ''))}\` | ${cell(sentence(description))} |`;
      });
    return `## ${group}\n\n| Command | What it does |\n|---|---|\n${rows.join('\n')}\n`;
  });
  return `${noteFor('src/cli/commands/')}
# Commands

\`spillway COMMAND --help\` gives each command's flags, examples and limits. Every report but \`status\` takes
\`--json\`. Errors go to stderr with a non-zero status. Output has no colour, with or without \`--no-color\`.

${sections.join('\n')}`;
}

/** The files that are derived from the settings and the commands, by path from the root. */
export async function referenceFiles() {
  const source = await loadSource('config/schema.ts', 'entry/tables/commands.ts', 'cli/command.ts');
  const { toJSONSchema } = await import('zod/mini');
  return {
    'docs/settings.md': settingsPage(source),
    'docs/commands.md': await commandsPage(source),
    'hooks/settings.schema.json': settingsSchema({ ...source, toJSONSchema }),
  };
}
