// How often real calls take the two paths that change something: a rewrite, and a wholly masked result.
import { loadSource } from '../../scripts/load-source.mjs';
import { scratchFolder } from '../measure.mjs';

export async function run() {
  const folder = process.env.SPILLWAY_BENCH_TRANSCRIPTS;
  if (!folder) return console.log('Skipped: set SPILLWAY_BENCH_TRANSCRIPTS to a folder of Claude Code transcripts.');
  const { reader, openRuntime, mayBeRewritten, isSecretSource } = await loadSource(
    'hosts/claude-code/transcript.ts',
    'config/runtime.ts',
    'pipeline/rewrite/candidates.ts',
    'rules/secrets.ts',
  );
  const home = scratchFolder();
  const runtime = openRuntime(home, { HOME: home });
  const all = reader.find([folder]).flatMap((path) => reader.read(path).messages.flatMap(({ calls }) => calls));
  const calls = [...new Map(all.map((call) => [call.id, call])).values()];
  const commands = calls.filter(({ name }) => name === 'Bash').map(({ command = '' }) => command);
  const waking = (hasRtk) => commands.filter((command) => mayBeRewritten(command, runtime.settings, hasRtk)).length;
  const secret = calls.filter(({ command, path, target }) => isSecretSource(command ?? path ?? target ?? '', runtime));
  console.log(`${waking(false)} of ${commands.length} Bash calls wake the mod’s child, and ${waking(true)} with RTK`);
  console.log(`${secret.length} of ${calls.length} calls are taken for a secret source`);
}
