import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { PLUGIN } from '../../support/build-plugin.js';
import { idIn } from '../../support/claude-code.js';
import { sandbox } from '../../support/sandbox.js';
import { condaProgram } from '../support/conda.js';
import { CLIENTS, drive, withCommandHooks } from './drive.js';

const SUITE = `for (let n = 1; n <= 500; n++) console.log('  ✓ cart case ' + n + ' keeps its total (3 ms)');
process.exitCode = Number(process.argv[2]);
console.log(process.exitCode ? 'Error: ledger checksum mismatch' : '500 passing');`;
const MASKED_LINE = 'DB_PASSWORD=[masked#0a1b2c3d]';
const powerShell = (command) => ({ tool: 'PowerShell', input: { command } });

const inPowerShell = (json) => json.replaceAll(/"type": ?"command"/g, '$&, "shell": "powershell"');

/** A copy of the plugin whose hooks the client starts as it does on Windows without Git Bash. */
function pluginUnderPowerShell() {
  const folder = join(sandbox().root, 'plug in');
  cpSync(PLUGIN, folder, { recursive: true });
  const file = join(folder, 'hooks.json');
  writeFileSync(file, inPowerShell(readFileSync(file, 'utf8')));
  return folder;
}

test.each([CLIENTS.current, CLIENTS.noMods])(
  'with PowerShell as the tool and the hooks’ shell, in %s',
  async (client) => {
    const pwsh = await condaProgram('powershell', 'powershell', 'pwsh');
    const env = {
      CLAUDE_CODE_USE_POWERSHELL_TOOL: '1',
      PATH: [dirname(process.execPath), '/usr/bin', '/bin', dirname(pwsh)].join(delimiter),
      DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: '1',
    };
    const write = { tool: 'Write', input: { file_path: '{{project}}/meant.env', content: MASKED_LINE } };
    const steps = [
      powerShell('node suite.js 0'),
      powerShell('node suite.js 3'),
      powerShell(`Set-Content refused.env '${MASKED_LINE}'`),
      write,
      write,
    ];
    const settings = client === CLIENTS.noMods ? JSON.parse(inPowerShell(JSON.stringify(withCommandHooks()))) : {};
    const scenario = { pluginDir: pluginUnderPowerShell(), settings, env, files: { 'suite.js': SUITE }, steps };
    const { toolResults, cli, root } = await drive({ ...scenario, onPermissionPrompt: 'allow' }, client);
    const [passed, failed, byShell, byWrite] = toolResults;
    expect(passed.seen).toMatch(/^\[spillway [\s\S]*500 passing/);
    expect((await cli(['show', idIn(passed.seen), '--raw'])).stdout.match(/cart case/g)).toHaveLength(500);
    expect(failed.isError).toBe(true);
    if (client === CLIENTS.current) expect(failed.seen).toMatch(/^Exit code 3\n\[spillway [\s\S]*checksum mismatch/);
    for (const { seen } of [byShell, byWrite]) expect(seen).toContain('repeat this call unchanged');
    expect(['refused.env', 'meant.env'].map((name) => existsSync(join(root, 'project', name)))).toEqual([false, true]);
  },
);

test('doctor agrees with the client on a plugin that `claude plugin disable` turned off', async () => {
  const spillway = `node '${join(PLUGIN, 'dist/cli.cjs')}'`;
  const { toolResults, cli } = await drive({
    pluginDir: [],
    setup: `${spillway} install claude-code && {{claude}} plugin disable spillway@skills-dir`,
    files: { 'suite.js': SUITE },
    steps: [{ tool: 'Bash', input: { command: 'node suite.js 0' } }],
    onPermissionPrompt: 'allow',
  });
  expect(toolResults[0].seen).not.toContain('[spillway');
  await expect(cli(['doctor', 'claude-code'])).rejects.toThrow('claude plugin enable spillway@skills-dir');
});

test.each([CLIENTS.current, CLIENTS.noMods])(
  'a memory and a checkpoint are saved from the sandbox of %s',
  async (client) => {
    const emptyCheckpoint = String.raw`spillway checkpoint template | grep '^## ' | sed 's/$/\nNone./'`;
    const commands = [
      'spillway memory save deploy "Deploy only from main"',
      `${emptyCheckpoint} | spillway checkpoint save --session "$CLAUDE_CODE_SESSION_ID"`,
      'touch ~/.spillway/from-the-sandbox',
    ];
    const { toolResults, cli } = await drive(
      {
        settings: { sandbox: { enabled: true, enableWeakerNestedSandbox: true } },
        onPermissionPrompt: 'allow',
        steps: commands.map((command) => ({ tool: 'Bash', input: { command } })),
      },
      client,
    );
    const [memory, checkpoint, direct] = toolResults;
    expect([memory.seen, checkpoint.seen]).toEqual([
      expect.stringMatching(/^Saved memory/),
      expect.stringMatching(/^Saved /),
    ]);
    expect(direct.isError).toBe(true);
    expect((await cli(['memory', 'get', 'deploy'])).stdout).toContain('Deploy only from main');
  },
);
